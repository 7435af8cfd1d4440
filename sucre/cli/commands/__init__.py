"""The commands. Each calls `Workbench`, and prints."""

from importlib import import_module

from sucre.cli.app import app

__all__ = ["app"]

# Importing a module registers its commands, and help lists them in that order.
for _module in ("corpora", "models", "analysis", "features", "experiments", "corrections"):
    import_module(f"{__name__}.{_module}")
