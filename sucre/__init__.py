"""A coreference workbench. The names in `__all__` are its public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sucre.api.scores import score
    from sucre.api.text import resolve, resolve_many
    from sucre.api.workbench import Workbench
    from sucre.corpus.errors import SucreError
    from sucre.fdl.plugins import Function
    from sucre.server.serving import serve

__all__ = ["Function", "SucreError", "Workbench", "resolve", "resolve_many", "score", "serve"]

# Each is imported on first use, so that the command starts without the heavy libraries.
_MODULES = {
    "Function": "sucre.fdl.plugins",
    "SucreError": "sucre.corpus.errors",
    "Workbench": "sucre.api.workbench",
    "resolve": "sucre.api.text",
    "resolve_many": "sucre.api.text",
    "score": "sucre.api.scores",
    "serve": "sucre.server.serving",
}

if not TYPE_CHECKING:  # so that type checkers still catch a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'sucre' has no attribute '{name}'")
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)
