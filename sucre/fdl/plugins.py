"""Functions that users add to the language, through the `sucre.functions` entry point."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, Literal

from sucre.corpus.errors import SucreError
from sucre.fdl.trust import check_import

ENTRY_POINT_GROUP = "sucre.functions"


@dataclass(frozen=True)
class Function:
    """A Python function of plain values. Its entry point's name is its name in the language.

    It is called once for each distinct set of arguments. Where one is missing, so is the result.
    """

    call: Callable[..., Any]
    arguments: tuple[Literal["boolean", "number", "text"], ...]
    result: Literal["boolean", "number", "category", "text"]
    sql: Callable[..., Any] | None = None
    """Builds the same from SQLAlchemy expressions. Only SQL extraction on PostgreSQL needs it."""


def installed_names() -> list[str]:
    return sorted(entry_points(group=ENTRY_POINT_GROUP).names)


def load_function(name: str) -> Function | None:
    """Imports only the package that provides this name."""
    for entry_point in entry_points(group=ENTRY_POINT_GROUP, name=name):
        check_import(entry_point.module, name)
        try:
            function = entry_point.load()
        except Exception as error:
            raise SucreError(f"the function '{name}' failed to load: {error!r}") from error
        if not isinstance(function, Function):
            raise SucreError(f"the entry point '{name}' must name a sucre.Function")
        return function
    return None


def call_function(name: str, function: Function, *arguments: Any) -> Any:
    """Call it with plain Python values, and hold it to its declared result."""
    if any(argument is None for argument in arguments):
        return None
    convert: dict[str, Callable[[Any], Any]] = {"boolean": bool, "number": float}
    try:
        typed = zip(function.arguments, arguments, strict=True)
        result = function.call(*(convert.get(kind, str)(argument) for kind, argument in typed))
        return None if result is None else convert.get(function.result, str)(result)
    except Exception as error:
        raise SucreError(f"the function '{name}' failed on {arguments}: {error!r}") from error
