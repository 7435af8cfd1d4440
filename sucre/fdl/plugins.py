"""Plug-in functions, which installed packages provide through the `sucre.functions` entry point."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, Literal

from sucre.corpus.errors import SucreError

ENTRY_POINT_GROUP = "sucre.functions"
UNRESERVED_FUNCTIONS = ("c_commands", "dominates", "markables_between", "mean", "sum")
"""The built-ins that a plug-in of the same name hides. Every new one belongs here."""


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


def load_function(name: str, trusted: Collection[str] | None) -> Function | None:
    """Import the plug-in function of this name, and no other. None if there is no such plug-in.

    Unless `trusted` is None, the function's module must be one of them or lie inside one.
    """
    for entry_point in entry_points(group=ENTRY_POINT_GROUP, name=name):
        module = entry_point.module
        if trusted is not None and not any(f"{module}.".startswith(f"{p}.") for p in trusted):
            raise SucreError(
                f"it would import {module}, for the function '{name}'. "
                f"If you trust that, pass --trust {module}"
            )
        try:
            function = entry_point.load()
        except Exception as error:
            raise SucreError(f"the function '{name}' failed to load: {error!r}") from error
        if not isinstance(function, Function):
            raise SucreError(f"the entry point '{name}' must name a sucre.Function")
        return function
    return None


def call_function(name: str, function: Function, *arguments: Any) -> Any:
    """Call a plug-in, converting its arguments and its result to their declared types."""
    if any(argument is None for argument in arguments):
        return None
    convert: dict[str, Callable[[Any], Any]] = {"boolean": bool, "number": float}
    try:
        typed = zip(function.arguments, arguments, strict=True)
        result = function.call(*(convert.get(kind, str)(argument) for kind, argument in typed))
        return None if result is None else convert.get(function.result, str)(result)
    except Exception as error:
        raise SucreError(f"the function '{name}' failed on {arguments}: {error!r}") from error
