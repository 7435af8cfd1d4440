"""The language data: tag sets, lexicons and the like, from the user's folder or the package."""

import os
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sucre.corpus.errors import SucreError, suggest

VARIABLE = "SUCRE_LANGUAGE_DATA"
SHIPPED = Path(__file__).parent / "data"


def names(folder: str) -> tuple[str, ...]:
    """The files of one kind, without their extension; the user's come first."""
    return tuple(_paths(os.environ.get(VARIABLE), folder))


def path(folder: str, name: str) -> Path:
    return _paths(os.environ.get(VARIABLE), folder)[name]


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


def check_keys(file: Path, table: object, kinds: Mapping[str, Any]) -> None:
    """Refuse a table that has a key not in `kinds`, or a value that is not of the key's kind.

    A kind is a type, a list of one type, or a tuple of all the values allowed.
    """
    if not isinstance(table, dict):
        raise SucreError(f"{file}: expected a table such as {{ key = value }}, not {table!r}")
    for key, value in table.items():
        if key not in kinds:
            raise SucreError(f"{file}: unknown key '{key}'; {suggest(key, kinds, 'Keys')}")
        if fault := _fault(value, kinds[key]):
            raise SucreError(f"{file}: '{key}' cannot be {value!r}; {fault}")


def _fault(value: object, kind: Any) -> str | None:
    if isinstance(kind, tuple):
        return None if value in kind else suggest(str(value), map(str, kind), "Values")
    if isinstance(kind, list):
        items: Collection[object] = value if isinstance(value, list) else [None]
        fits = all(isinstance(item, kind[0]) for item in items)
        return None if fits else f"write a list, each item {_KIND_NAMES[kind[0]]}"
    return None if isinstance(value, kind) else f"write {_KIND_NAMES[kind]}"


_KIND_NAMES = {str: "text in quotes", bool: "true or false", dict: "a table"}


@cache
def _paths(own: str | None, folder: str) -> dict[str, Path]:
    roots = [Path(own).expanduser(), SHIPPED] if own else [SHIPPED]
    if not roots[0].is_dir():
        raise SucreError(f"{VARIABLE} names {own}, which is not a folder; correct it or unset it")
    found: dict[str, Path] = {}
    for root in roots:
        for file in sorted((root / folder).glob("[!.]*.toml")):
            found.setdefault(file.stem, file)
    return found
