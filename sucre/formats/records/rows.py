"""What both kinds of file are read into: numbered rows, some broken, and then records."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sucre.corpus.errors import FileError
from sucre.formats.lookahead import Lookahead, has_bad_bytes
from sucre.formats.source import DOCUMENT_CHARACTERS, NAME_THE_ENCODING

JSON_SUFFIXES = (".jsonl", ".jsonlines", ".ndjson", ".json")
CSV_SUFFIXES = (".csv", ".tsv")
OTHER_ID = "doc_key"
"""Stands in for a missing id field, since SUCRE's own JSON Lines call the id so."""
LINES_TO_RECOGNISE = 20
"""A header, or the first sound object, is among this many lines that are not blank."""


class Fields(NamedTuple):
    """The names of the fields that hold a record's text and its id."""

    text: str = "text"
    id: str = "id"


class Row(NamedTuple):
    line: int
    values: dict[str, Any]
    """By field. Empty if the row is broken."""
    problem: str | None = None


class Record(NamedTuple):
    name: str
    """Its id as text, or for one without an id, its file and line."""
    text: str
    values: dict[str, Any]
    """All its fields, with its id among them."""
    place: str
    """Its file and line, for messages."""


def find_field(wanted: str, names: Iterable[str]) -> str | None:
    """The field of this name, or else one that differs only in case."""
    alike = [name for name in names if name.lower() == wanted.lower()]
    return wanted if wanted in alike else next(iter(alike), None)


def numbered_lines(file: Lookahead) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(file.lines(), 1):
        if len(line) >= DOCUMENT_CHARACTERS:
            cause = f"the limit for a line is {DOCUMENT_CHARACTERS:,} characters"
            raise FileError(file.label, number, cause)
        yield number, line


def encoding_problem(file: Lookahead, text: str) -> str | None:
    if has_bad_bytes(text):
        return f"not {file.encoding or 'UTF-8'} text; {NAME_THE_ENCODING}"
    return None
