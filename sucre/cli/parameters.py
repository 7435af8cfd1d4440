"""The values of --param and --weight, which take NAME=VALUE."""

import ast
from contextlib import suppress
from typing import Any

from sucre.cli.app import progress
from sucre.corpus.errors import SucreError


def named_values(settings: list[str] | None, flag: str = "--param") -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals or not (name := name.strip()):
            raise SucreError(f"{flag} takes NAME=VALUE, not '{setting}'")
        if name in values:
            progress.note(f"{flag} {name} is repeated, but only the last one counts.")
        values[name] = value
    return values


def parse_parameters(settings: list[str] | None, flag: str = "--param") -> dict[str, Any]:
    """Each value is a Python literal or else a string."""
    parameters: dict[str, Any] = {}
    for name, value in named_values(settings, flag).items():
        parameters[name] = {"true": True, "false": False}.get(value, value)
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            parameters[name] = ast.literal_eval(value)
    return parameters
