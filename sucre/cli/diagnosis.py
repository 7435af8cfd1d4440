"""Commands that measure stages, runs and features."""

COMMANDS = ()
