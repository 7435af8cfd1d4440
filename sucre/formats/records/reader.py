"""From the rows of a file to its records. A bad one is reported, and the rest are read."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, tee
from typing import Any

from sucre.corpus.errors import FileError, suggest
from sucre.formats.jsonlines.layout import dumps
from sucre.formats.lookahead import Lookahead
from sucre.formats.records.csv_rows import Header, csv_rows
from sucre.formats.records.json_rows import json_rows
from sucre.formats.records.rows import (
    OTHER_ID,
    Fields,
    Record,
    Row,
    encoding_problem,
    find_field,
)
from sucre.formats.source import refuse_nul

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_PIPED_ROWS_TO_CHECK = 1_000
_LISTED_FIELDS = 100
_USUAL_ID = Fields().id


@dataclass
class BadRecords:
    """Names each record that is left out, and counts them."""

    note: Callable[[str], None]
    count: int = 0

    def report(self, place: str, cause: str) -> None:
        self.count += 1
        self.note(f"left out {place}: {cause}")


class _BadRecordError(Exception):
    """Its text is the cause."""


@dataclass
class RecordFile:
    file: Lookahead
    fields: Fields
    header: Header | None = None
    """None for JSON."""
    _lines_by_name: dict[str, int] = field(default_factory=dict)

    def check(self) -> None:
        """Refuse a file that cannot be read at all, before any work is done."""
        first = next(self.file.peek(), "")
        refuse_nul(self.file.label, first)
        if self.header:
            names, line = self.header.names, self.header.line
            cause = encoding_problem(self.file, "".join(names)) or self._lacking(list(names))
            if twice := [name for name in names if name and names.count(name) > 1]:
                cause = cause or f"two columns are named '{twice[0]}'; rename one"
            if cause:
                raise FileError(self.file.label, line, cause)
        elif not self.file.is_pipe:
            self._check_fields(self._rows())

    def records(self, bad: BadRecords) -> Iterator[Record]:
        rows = self._rows()
        if self.file.is_pipe:
            rows, ahead = tee(rows)
            self._check_fields(islice(ahead, _PIPED_ROWS_TO_CHECK))
            del ahead  # or it would keep every row
        before, has_begun = bad.count, False
        for row in rows:
            place = f"{self.file.label}:{row.line}"
            try:
                record = self._record(row, place)
            except _BadRecordError as error:
                bad.report(place, str(error))
                continue
            if not has_begun and self._id_field(row.values) is None:
                bad.note(
                    f"{place}: there is no field '{self.fields.id}', so the record is named "
                    f"{record.name}, by its line; --id-field names another field."
                )
            has_begun = True
            yield record
        if not self._lines_by_name and bad.count == before:
            bad.note(f"{self.file.label} holds no records.")

    def count(self) -> int:
        """Its rows, good and bad. It must not be a pipe."""
        return sum(1 for _ in self._rows())

    def _rows(self) -> Iterator[Row]:
        return csv_rows(self.file, self.header) if self.header else json_rows(self.file)

    def _check_fields(self, rows: Iterable[Row]) -> None:
        """If no row has the fields, their names are wrong, and not the rows."""
        names: dict[str, None] = {}
        first = None
        for row in (each for each in rows if not each.problem):
            if all(find_field(wanted, row.values) is not None for wanted in self._needed.values()):
                return
            first = first or row.line
            if len(names) < _LISTED_FIELDS:
                names |= dict.fromkeys(row.values)
        if first and (cause := self._lacking(list(names))):
            raise FileError(self.file.label, first, cause)

    @property
    def _needed(self) -> dict[str, str]:
        """By option: the text's field, and the id's if the user named it."""
        ids = {} if self.fields.id == _USUAL_ID else {"--id-field": self.fields.id}
        return {"--text-field": self.fields.text} | ids

    def _lacking(self, names: list[str]) -> str | None:
        """What to say if these fields lack one that is needed."""
        for option, wanted in self._needed.items():
            if find_field(wanted, names) is None:
                fields = suggest(wanted, (name[:40] for name in names), "Fields")
                return f"there is no field '{wanted}'; name the right one with {option}; {fields}"
        return None

    def _id_field(self, values: dict[str, Any]) -> str | None:
        return find_field(self.fields.id, values) or find_field(OTHER_ID, values)

    def _record(self, row: Row, place: str) -> Record:
        if row.problem:
            raise _BadRecordError(row.problem)
        values, id_field = row.values, self._id_field(row.values)
        name = _name(values[id_field]) if id_field else ""
        whose = f" of '{name[:60]}'" if name else ""
        if (text_field := find_field(self.fields.text, values)) is None:
            listed = ", ".join(values)[:200] or "none"
            raise _BadRecordError(
                f"the field '{self.fields.text}'{whose} is missing; it has: {listed}"
            )
        if not isinstance(text := values[text_field], str):
            raise _BadRecordError(f"the text{whose} is {dumps(text)[:40]}, not a string")
        if found := _NOT_TEXT.search(text):
            raise _BadRecordError(f"the text{whose} {_not_text(found[0])}")
        if not name:
            name = f"{self.file.stem}-{row.line}"
            values = values | {id_field: name} if id_field else {self.fields.id: name} | values
        if (earlier := self._lines_by_name.get(name)) is not None:
            raise _BadRecordError(f"the id '{name[:60]}' is also on line {earlier}")
        self._lines_by_name[name] = row.line
        return Record(name, text, values, place)


def _name(value: object) -> str:
    """An id as text; empty if it is missing. A data frame may have written 7 as 7.0."""
    if value is None or value != value:  # NaN, as pandas writes it
        return ""
    if type(value) not in (str, int, float):
        raise _BadRecordError(f"the id is {dumps(value)[:40]}, not a string or a number")
    name = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if found := _NOT_TEXT.search(name):
        raise _BadRecordError(f"the id {_not_text(found[0])}")
    return name


def _not_text(character: str) -> str:
    kind = "a NUL character" if character == "\0" else "half of a surrogate pair"
    return f"holds \\u{ord(character):04x}, {kind}; remove it"
