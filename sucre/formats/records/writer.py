"""Write records back as they came, each with its resolved text in one more field."""

import csv
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from sucre.formats.jsonlines.layout import dumps
from sucre.formats.records.reader import RecordFile
from sucre.formats.records.rows import CSV_SUFFIXES, JSON_SUFFIXES, OTHER_ID, Record, find_field
from sucre.formats.spreadsheet import as_text

Results = Iterable[tuple[Record, str]]
"""Each record with its resolved text."""


def write_records(
    results: Results, files: Sequence[RecordFile], are_all: bool, path: Path | None, out: TextIO
) -> None:
    """As CSV or JSON Lines: as the suffix of `path` says, or else as the `files` were.

    `are_all` is false if some results come from other files, and so have only an id and a text.
    """
    suffix, fields, header = path.suffix.lower() if path else "", files[0].fields, files[0].header
    if not are_all or len({each.header and each.header.names for each in files}) > 1:
        header = None
    if suffix in JSON_SUFFIXES or not (header or suffix in CSV_SUFFIXES):
        for record, resolved in results:
            line = dumps(record.values | {_new_field(record.values): resolved})
            # Another field may hold half of a surrogate pair, which only an escape can spell.
            out.write(line.encode(errors="backslashreplace").decode() + "\n")
        return
    delimiter = header.delimiter if header else ","
    if suffix in CSV_SUFFIXES and (suffix == ".tsv") != (delimiter == "\t"):
        delimiter = "\t" if suffix == ".tsv" else ","
    names = list(header.names if header else (fields.id, fields.text))
    if not (find_field(fields.id, names) or find_field(OTHER_ID, names)):
        names.insert(0, fields.id)
    # With CSV's own line ending, a cell that holds either of its characters is quoted.
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\r\n")
    writer.writerow(map(as_text, [*names, _new_field(names)]))
    for record, resolved in results:
        cells: Iterable[Any] = map(record.values.get, names) if header else record[:2]
        writer.writerow(map(as_text, [*cells, resolved]))


def _new_field(taken: Collection[str]) -> str:
    """A record may have a `resolved` of its own, as a support ticket does."""
    name = "resolved"
    while name in taken:
        name += "_text"
    return name
