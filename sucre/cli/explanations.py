"""Commands that show why a run went as it did."""

COMMANDS = ()
