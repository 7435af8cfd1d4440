"""Word lists and look-up tables: reading their entries, and writing them into a feature file."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sucre.corpus.errors import FileError, counted
from sucre.fdl.errors import Source
from sucre.fdl.tree import MAX_NUMBER

MAX_LEXICON_BYTES = 10_000_000
"""For all the lists and tables of a program together."""
QUOTES = '"""'
"""Around entries that stand in the feature file. The closing ones begin a line."""

_NUMBER = re.compile(r"[-+−]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_NUMERAL = re.compile(r"[-+−($€£]*\d[\d\s.,'’]*[%)$€£]?")
"""A number in a spelling that is not read, such as 0,5 or 50%."""
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_GAP = re.compile(r"\s{2,}")
_PLAIN_ROWS = re.compile(r'(?:[^\s"]++(?: [^\s"]++)*+\t[^\s"]++(?: [^\s"]++)*+\n)*+')
"""A table that needs no tidying, as long ones mostly are."""
_SHOWN = 60


@dataclass(frozen=True)
class Lexicon:
    """A list or a table. Those with the same entries are equal, however their files were saved."""

    name: str
    kind: str
    """Of its values: number or category, and for a list boolean."""
    as_json: str
    """An object with the text of each key's value, which is how SQL takes it."""

    @cached_property
    def entries(self) -> dict[str, Any]:
        convert = {"number": float, "boolean": bool}.get(self.kind, str)
        return {key: convert(value) for key, value in json.loads(self.as_json).items()}

    def __reduce__(self) -> tuple[object, ...]:
        return Lexicon, (self.name, self.kind, self.as_json)


class _Entry(NamedTuple):
    line: int
    key: str
    value: str


def written_in(text: str) -> str:
    """A file's entries as they stand in a feature file. Indenting keeps a line from ending them."""
    lines = re.sub(f"(?m)^{QUOTES}", f" {QUOTES}", text).removesuffix("\n")
    return f"{QUOTES}\n{lines}\n{QUOTES}"


def read_lexicon(heading: str, name: str, source: Source, first_line: int = 1) -> Lexicon | None:
    """`heading` is `list`, `table` or `category table`. None if there is no entry."""
    reader = _Reader(source.name)
    if not (lines := dict(reader.lines(source.text, first_line))):
        return None
    if heading == "list":
        kind, values = "boolean", dict.fromkeys(reader.keys(lines), "true")
    else:
        entries = reader.entries(lines)
        kind = "number" if heading == "table" and reader.holds_numbers(entries) else "category"
        values = reader.values(entries, kind)
    return Lexicon(name, kind, json.dumps(values, ensure_ascii=False, sort_keys=True))


def _field(text: str) -> str:
    """Without a spreadsheet's quotes, inside which spaces count."""
    text = text.strip()
    if text[0] == '"' and (quoted := _QUOTED.fullmatch(text)):
        return quoted[1].replace('""', '"')
    return " ".join(text.split())


def _shown(text: str) -> str:
    return f"'{text[:_SHOWN]}{'…' * (len(text) > _SHOWN)}'"


class _Reader:
    def __init__(self, path: str) -> None:
        self._path = path

    def lines(self, text: str, first_line: int) -> Iterator[tuple[int, str]]:
        """Those that are neither blank nor comments, with their numbers."""
        for number, raw in enumerate(text.split("\n"), first_line):
            if "\0" in raw:
                raise FileError(
                    self._path, number, "this is not UTF-8 text; save the file as UTF-8"
                )
            line = raw.strip().lstrip("\ufeff")  # joined files have a byte-order mark each
            if line and not line.startswith("# "):
                yield number, line

    def keys(self, lines: dict[int, str]) -> Iterator[str]:
        for number, line in lines.items():
            if "\t" in line:
                cause = f"{_shown(line)} has a tab, but a list has one entry on each line"
                raise FileError(self._path, number, f"{cause}; for keys with values, write `table`")
            yield _field(line)

    def entries(self, lines: dict[int, str]) -> list[_Entry]:
        """Spaces may stand for a tab where it is plain which of them does."""
        if _PLAIN_ROWS.fullmatch("\n".join([*lines.values(), ""])):
            cells = "\t".join(lines.values()).split("\t")
            return list(map(_Entry, lines, cells[::2], cells[1::2]))
        has_tabs = any("\t" in line for line in lines.values())
        rows: dict[int, list[str]] = {}
        for number, line in lines.items():
            fields = line.split("\t") if "\t" in line else _GAP.split(line)
            if len(fields) == 1 and not has_tabs and len(words := line.split()) == 2:
                fields = words
            rows[number] = [field for field in fields if field.strip()]
        known = {fields[1].strip() for fields in rows.values() if len(fields) == 2}
        return [self._entry(number, lines[number], rows[number], known) for number in lines]

    def _entry(self, number: int, line: str, fields: list[str], known: set[str]) -> _Entry:
        if "\t" not in line:
            if len(fields) != 2 and len(words := line.split()) > 1:
                ends_in_value = words[-1] in known or _NUMBER.fullmatch(words[-1])
                if ends_in_value and " ".join(words[-2:]) not in known:
                    fields = line.rsplit(maxsplit=1)
            if len(fields) != 2 or (len(fields[0]) > 1 and fields[0][-1] in ",;:=|"):
                cause = f"{_shown(line)} needs a tab between a key and a value"
                raise FileError(self._path, number, f"{cause}; for keys alone, write `list`")
        elif len(fields) != 2:
            found = counted(len(fields), "column")
            cause = f"this line has {found}, but a table has two: a key and a value"
            raise FileError(self._path, number, cause)
        return _Entry(number, _field(fields[0]), _field(fields[1]))

    def holds_numbers(self, entries: list[_Entry]) -> bool:
        """Whether all the values are numbers. If only some are, the table is refused."""
        numbers = set(filter(_NUMBER.fullmatch, {entry.value for entry in entries}))
        others = [entry for entry in entries if entry.value not in numbers]
        if not others:
            return True
        fix = "If the values are categories, write `category table`"
        if numeral := next((entry for entry in others if _NUMERAL.fullmatch(entry.value)), None):
            cause = f"{_shown(numeral.value)} is not a number as in 1234.5"
            raise FileError(self._path, numeral.line, f"{cause}. {fix}")
        if len(others) == len(entries):
            return False
        odd, what = others[0], "is not a number, but other values are"
        if 2 * len(others) > len(entries):
            odd = next(entry for entry in entries if _NUMBER.fullmatch(entry.value))
            what = "is a number, but other values are not"
        elif odd is entries[0]:
            fix = f'If this line is a header, begin it with "# ". {fix}'
        raise FileError(self._path, odd.line, f"{_shown(odd.value)} {what}. {fix}")

    def values(self, entries: list[_Entry], kind: str) -> dict[str, str]:
        values: dict[str, str] = {}
        numbers: dict[str, str] = {}
        for entry in entries:
            if kind == "number" and entry.value not in numbers:
                numbers[entry.value] = self._number(entry)
            value = numbers.get(entry.value, entry.value)
            if values.setdefault(entry.key, value) != value:
                first = next(each for each in entries if each.key == entry.key)
                cause = f"{_shown(entry.key)} is {_shown(entry.value)} here"
                cause += f", but {_shown(first.value)} on line {first.line}; keep one"
                raise FileError(self._path, entry.line, cause)
        return values

    def _number(self, entry: _Entry) -> str:
        number = float(entry.value.replace("−", "-")) + 0.0
        if abs(number) > MAX_NUMBER or 0 < abs(number) < 1 / MAX_NUMBER:
            cause = f"{_shown(entry.value)} is out of range; use 0, or a size of 1e-15 to 1e15"
            raise FileError(self._path, entry.line, cause)
        return repr(number)
