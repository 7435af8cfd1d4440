"""Parameters in the user's SQL, written the same on both databases: `:name` and `?`.

The drivers disagree on placeholders, and SQLAlchemy's `text` finds them inside quotes too. So they
are found here, and the driver binds or quotes each value.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from sucre.corpus.errors import SucreError, suggest

Value: TypeAlias = bool | int | float | str | bytes | None

_INTEGERS = range(-(2**63), 2**63)
_PLACEHOLDER = r"""
    (?P<membership> (?P<negated>NOT\s+)? IN \s* (?P<bracket>\(\s*)? )?
    (?P<placeholder> \?\d* | (?<!:):[^\W\d]\w* )
    (?(bracket)\s*\))"""
_QUOTED = r""" '[^']*' | "[^"]*" | --[^\n]* """
_WORD = r"\w[\w$]*"
_SQLITE_TOKEN, _POSTGRESQL_TOKEN = (
    re.compile(f"{_PLACEHOLDER} | {_QUOTED} | {own} | {_WORD}", re.VERBOSE | re.DOTALL | re.I)
    for own in (
        r"`[^`]*` | \[[^]]*] | /\*.*?(?:\*/|\Z)",
        r"\[\w+:\w+] | "  # a slice of an array
        r"E'(?:[^'\\]|\\.|'')*' | (?P<tag>\$\w*\$).*?(?-i:(?P=tag)) | (?P<comment>/\*)",
    )
)
_is_decimal = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?").fullmatch
_COMMENT_EDGE = re.compile(r"/\*|\*/")


class Untyped(str):
    """A value from the command line, which may be compared with text or with numbers.

    PostgreSQL gives a quoted value the type of whatever it meets. SQLite converts only what meets
    a column, so there it is bound as a number if that keeps its spelling: 7, but not 007.
    """

    def for_sqlite(self) -> Value:
        with suppress(ValueError):
            if str(int(self)) == self and int(self) in _INTEGERS:
                return int(self)
        with suppress(ValueError):
            # SQLite turns a number back into text with 15 digits.
            if "." in self and str(float(self)) == self and len(self) <= 16:
                return float(self)
        return str(self)


def numbers_left_as_text(statement: str, params: object) -> Iterator[str]:
    """Notes for SQLite, where any text is greater than any computed number."""
    if not isinstance(params, Mapping):
        return
    for name, value in params.items():
        if isinstance(value, Untyped) and _is_decimal(value) and value.for_sqlite() == value:
            mark = rf":{re.escape(name)}\b"
            if re.search(
                rf"(<|(?<!<)>|[<>]=|BETWEEN|AND)\s*{mark}|{mark}\s*(>|<(?!>))", statement, re.I
            ):
                yield (
                    f"{value} is passed as text, to keep its spelling. To compare it with a "
                    f"computed number on SQLite, write CAST(:{name} AS float)."
                )


def placeholders(text: str, is_sqlite: bool) -> Iterator[re.Match[str]]:
    """Those outside quotes and comments, each with the `IN` before it if there is one."""
    pattern, position = _SQLITE_TOKEN if is_sqlite else _POSTGRESQL_TOKEN, 0
    while token := pattern.search(text, position):
        position = token.end()
        if token["placeholder"]:
            yield token
        elif token.lastgroup == "comment":
            position = _end_of_nested_comment(text, position)


def _end_of_nested_comment(text: str, position: int) -> int:
    depth = 1
    for edge in _COMMENT_EDGE.finditer(text, position):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return edge.end()
    return len(text)


class Parameters:
    """The values for one text of SQL, by the placeholder that each belongs to."""

    def __init__(self, params: object, text: str, is_sqlite: bool) -> None:
        self._is_sqlite, self._named = is_sqlite, isinstance(params, Mapping)
        self._values: dict[str, object] = {}
        self._marks_seen = 0
        if isinstance(params, Mapping):
            self._values = {f":{name}": value for name, value in params.items()}
        elif _is_list(params) and not isinstance(params, Set):
            listed: Any = params
            self._values = {f"? number {n}": value for n, value in enumerate(listed, 1)}
        elif params is not None:
            raise SucreError(
                f"params must be a dict for :name, or a list for ?, not {type(params).__name__}"
            )
        if self._values:
            self._check([found["placeholder"] for found in self._placeholders(text)])

    def __len__(self) -> int:
        return len(self._values)

    def _placeholders(self, text: str) -> list[re.Match[str]]:
        found = list(placeholders(text, self._is_sqlite)) if self._values else []
        if self._named and not self._is_sqlite:
            # Beside named parameters, ? may be PostgreSQL's operator for JSON.
            return [each for each in found if each["placeholder"].startswith(":")] or found
        return found

    def _check(self, wanted: list[str]) -> None:
        for name in self._values:
            if name.startswith("::"):
                raise SucreError(f"give the name of {name[1:]} without its colon")
        for each in wanted:
            if each.startswith("?") and each != "?":
                raise SucreError(f"{each} is not supported; write ? or :name")
            if (each == "?") == self._named:
                raise SucreError(
                    "the values have names, so write :name in place of ?"
                    if self._named
                    else f"{each} needs a value by name; give a dict, or write ? throughout"
                )
            if self._named and each not in self._values:
                raise SucreError(f"{each} has no value; {suggest(each, self._values, 'Given')}")
        if not self._named and len(wanted) != len(self._values):
            count = len(self._values)
            raise SucreError(
                f"the statement has {len(wanted)} ? outside quotes and comments, "
                f"but {count} {'value is' if count == 1 else 'values are'} given"
            )
        if self._named and (unused := [name for name in self._values if name not in wanted]):
            raise SucreError(
                f"a value is given for {', '.join(unused)}, which the statement does not have "
                "outside quotes and comments"
            )

    def bind(self, statement: str) -> tuple[str, list[Value]]:
        """For SQLite: the text's next statement with ? throughout, and its values."""
        values: list[Value] = []

        def mark(value: Value) -> str:
            values.append(value.for_sqlite() if isinstance(value, Untyped) else value)
            return "?"

        return self.substitute(statement, mark), values

    def substitute(self, text: str, spell: Callable[[Value], str]) -> str:
        """The text with each placeholder replaced by the SQL that `spell` gives for its value."""
        pieces: list[str] = []
        position = 0
        for found in self._placeholders(text):
            pieces += text[position : found.start()], self._replacement(found, spell)
            position = found.end()
        return "".join(pieces) + text[position:]

    def _replacement(self, found: re.Match[str], spell: Callable[[Value], str]) -> str:
        name = found["placeholder"]
        if not self._named:
            self._marks_seen += 1
            name = f"? number {self._marks_seen}"
        value: Any = self._values[name]
        if not found["membership"]:
            if _is_list(value):
                raise SucreError(f"{name} is a list, which can only stand directly after IN")
            return spell(_scalar(name, value))
        if isinstance(value, Iterator):  # the name may be used again
            value = self._values[name] = list(value)
        items = [spell(_scalar(name, each)) for each in (value if _is_list(value) else [value])]
        if not items and not self._is_sqlite:  # PostgreSQL has no IN ()
            return "<> ALL ('{}')" if found["negated"] else "= ANY ('{}')"
        return f"{found['negated'] or ''}IN ({', '.join(items)})"


def _is_list(value: object) -> bool:
    """Also a set, a NumPy vector or a column of a frame."""
    single = isinstance(value, str | bytes | bytearray | memoryview | Mapping)
    return isinstance(value, Iterable) and not single and getattr(value, "ndim", 1) == 1


def _scalar(name: str, value: object) -> Value:
    """As a plain Python value that both drivers take. What pandas calls missing is NULL."""
    if value is None:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer) and not isinstance(value, np.timedelta64):
        if int(value) not in _INTEGERS:
            raise SucreError(f"{name} does not fit in a 64-bit integer")
        return int(value)
    if isinstance(value, float | np.floating):
        return None if math.isnan(value) else float(value)
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    if isinstance(value, str):
        if re.search("[\0\ud800-\udfff]", value):
            raise SucreError(f"{name} has a NUL character, or is not valid Unicode")
        return value if isinstance(value, Untyped) else str.__str__(value)
    import pandas as pd  # slow to import, and the command line never comes this far

    if value is pd.NA or value is pd.NaT:
        return None
    raise SucreError(
        f"{name} cannot take a value of type {type(value).__name__}; "
        "give text, a number, a boolean, bytes or None"
    )
