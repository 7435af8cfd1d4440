"""Find, read and validate the TOML files of language data: tag sets, lexicons and the like.

A file in the folder that SUCRE_LANGUAGE_DATA names overrides the shipped one with the same path.
"""

import os
import tomllib
from collections.abc import Callable, Collection, Mapping
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from sucre.corpus.errors import SucreError, suggest

VARIABLE = "SUCRE_LANGUAGE_DATA"
SHIPPED = Path(__file__).parent / "data"

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def names(folder: str) -> tuple[str, ...]:
    """The files of one kind, without their extension; the user's come first."""
    return tuple(_paths(os.environ.get(VARIABLE), folder))


def path(folder: str, name: str) -> Path:
    return _paths(os.environ.get(VARIABLE), folder)[name]


def cached(function: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """Keep what a function makes of the files, for as long as the user's folder is the same."""
    by_folder: Callable[..., Made] = cache(
        lambda _, *arguments, **named: function(*arguments, **named)
    )

    @wraps(function)
    def look_up(*arguments: Arguments.args, **named: Arguments.kwargs) -> Made:
        return by_folder(os.environ.get(VARIABLE), *arguments, **named)

    return look_up


def load(folder: str, name: str) -> dict[str, Any]:
    return read(path(folder, name))


@cache
def read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise SucreError(f"{file}: not UTF-8; save it in that encoding") from None
    except tomllib.TOMLDecodeError as error:
        raise SucreError(f"{file}: not valid TOML: {error}") from None
    except OSError as error:
        raise SucreError(f"{file}: {error.strerror}") from None


def check_keys(file: Path, table: object, schema: Mapping[str, Any]) -> None:
    """Validate a TOML table: refuse a key that is not in `schema`, or a value of the wrong type.

    The schema gives each key a type, a list of one type (`[str]`), or a tuple of allowed values.
    """
    if not isinstance(table, dict):
        raise SucreError(f"{file}: expected a table such as {{ key = value }}, not {table!r}")
    for key, value in table.items():
        if key not in schema:
            raise SucreError(f"{file}: unknown key '{key}'; {suggest(key, schema, 'Keys')}")
        if hint := _correction(value, schema[key]):
            raise SucreError(f"{file}: '{key}' cannot be {value!r}; {hint}")


def _correction(value: object, expected: Any) -> str | None:
    """What to tell the user to write instead of this value; None if it is valid."""
    if isinstance(expected, tuple):
        return None if value in expected else suggest(str(value), map(str, expected), "Values")
    if isinstance(expected, list):
        items: Collection[object] = value if isinstance(value, list) else [None]
        fits = all(isinstance(item, expected[0]) for item in items)
        return None if fits else f"write a list, each item {_TYPE_NAMES[expected[0]]}"
    return None if isinstance(value, expected) else f"write {_TYPE_NAMES[expected]}"


_TYPE_NAMES = {str: "text in quotes", bool: "true or false", dict: "a table"}


@cache
def _paths(own: str | None, folder: str) -> dict[str, Path]:
    """The files in `folder` by name. Those under `own`, the user's folder, come first and win."""
    roots = [Path(own).expanduser(), SHIPPED] if own else [SHIPPED]
    if not roots[0].is_dir():
        raise SucreError(f"{VARIABLE} names {own}, which is not a folder; correct it or unset it")
    found: dict[str, Path] = {}
    for root in roots:
        for file in sorted((root / folder).glob("[!.]*.toml")):
            found.setdefault(file.stem, file)
    return found
