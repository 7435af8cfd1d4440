"""CoNLL-U Plus, whose `# global.columns` line names its columns: to and from the usual ten.

Each word's own row is kept in `other_columns`, below that of a multiword token that it begins.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from sucre.corpus.document import Document
from sucre.corpus.errors import counted
from sucre.corpus.table import Array, objects
from sucre.formats.conllu.lines import COLUMN_NAMES
from sucre.formats.rows import Rows

Row = dict[str, str]
"""The cells by the names of their columns."""

_READ = {*COLUMN_NAMES, "IDENTITY"}
_WORD_NUMBER = re.compile(r"(?<![.0-9])[0-9]{1,9}(?![0-9])")


def as_ten_columns(rows: Rows, names: list[str]) -> tuple[Rows, Array]:
    """The rows as plain CoNLL-U, and each word's value for `other_columns`."""
    if "FORM" not in names or len(set(names)) < len(names):
        raise rows.source.error(
            rows.lines[0], "global.columns must name FORM, the words, and no column twice"
        )
    table = list(_split(rows, names))
    texts, kept, token = [], [], ""
    for start, stop in pairwise([*rows.starts, len(table)]):
        offset = _offset(table[start])
        for index, row in enumerate(table[start:stop]):
            head = row.get("HEAD", "_")
            if head.isdecimal() and 0 < int(head[:9]) <= offset:
                cause = f"the head '{head}' is not an id of this sentence's words"
                raise rows.source.error(rows.lines[start + index], cause)
            label = _shifted(row["ID"], -offset) if "ID" in row else str(index + 1)
            cells = row | {"ID": label, "HEAD": _shifted_head(head, -offset)}
            texts.append("\t".join(cells.get(name, "_") for name in COLUMN_NAMES))
            token += "\t".join(row.values()) + "\n"
            if "-" not in label:
                kept.append(token[:-1])
                token = ""
    return replace(rows, texts=texts), objects(kept)


def _split(rows: Rows, names: list[str]) -> Iterator[Row]:
    # A file may leave out the last columns, if they are not read: those after IDENTITY, often.
    widths, first = [len(names)], len(rows.texts[0].split())
    if first < len(names) and not _READ.intersection(names[first:]):
        widths.append(first)
    for line, text in zip(rows.lines, rows.texts, strict=True):
        readings = [cell.strip(" ") or "_" for cell in text.split("\t")], text.split()
        cells = next((each for each in readings if len(each) in widths), None)
        if cells is None:
            found = len(readings["\t" not in text])
            cause = f"{counted(found, 'column')}, where global.columns names {len(names)}"
            raise rows.source.error(line, cause)
        yield dict(zip(names, cells, strict=False))


def _offset(first: Row) -> int:
    """How far a sentence's ids are from counting from 1. Universal Anaphora counts by document."""
    found = _WORD_NUMBER.match(label := first.get("ID", ""))
    return int(found[0]) - ("." not in label) if found else 0


def _shifted(label: str, offset: int) -> str:
    """An id such as 7, 7-8 or 7.1, moved by some words."""
    return _WORD_NUMBER.sub(lambda found: str(int(found[0]) + offset), label) if offset else label


def _shifted_head(head: str, offset: int) -> str:
    return head if head == "0" else _shifted(head, offset)


def kept_column(other_columns: Array, names: list[str], name: str) -> list[str]:
    """Each word's cell of one column, as it was read."""
    return [_kept_rows(text, names)[-1].get(name, "_") for text in other_columns]


def only_ids(kept: str | None) -> str:
    """A word's kept rows, cut to their first cells."""
    return re.sub(r"\t.*", "", kept or "")


def filled_columns(other_columns: Array, names: list[str]) -> list[str]:
    """The columns that hold something and are not read."""
    unread = [name for name in names if name not in _READ]
    rows = [_kept_rows(text, names)[-1] for text in other_columns] if unread else []
    return [name for name in unread if any(row.get(name, "_") not in ("_", "*") for row in rows)]


def _kept_rows(text: str | None, names: list[str]) -> list[Row]:
    return [dict(zip(names, row.split("\t"), strict=False)) for row in (text or "").split("\n")]


def as_plus_rows(
    document: Document, rows: list[str], names: list[str], own: dict[str, list[str]]
) -> Iterator[str]:
    """Each word's rows of ten cells in these columns. `own` has new cells for other columns."""
    kept = document.words["other_columns"]
    for start, stop in pairwise(document.sentence_bounds()):
        offset = _offset(_kept_rows(kept[start], names)[0]) if start < stop else 0
        for word in range(start, stop):
            old, lines = _kept_rows(kept[word], names), list[str]()
            for cells in reversed(_kept_rows(rows[word], COLUMN_NAMES)):
                source = old.pop() if old else {}
                cells["ID"] = _shifted(cells["ID"], offset)
                cells["HEAD"] = _shifted_head(cells["HEAD"], offset)
                if not lines:
                    cells |= {name: column[word] for name, column in own.items()}
                row = source | cells
                lines.append("\t".join(row.get(name, "_") for name in names))
            yield "\n".join(reversed(lines))
