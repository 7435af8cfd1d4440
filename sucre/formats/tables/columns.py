"""The columns of the three bare tables: what each name means, and the type of its values."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.columns import COLUMNS, WORD_SLOTS, Column, Kind
from sucre.corpus.errors import suggest
from sucre.corpus.table import Array, Table, objects
from sucre.formats.sheet import Sheet

# Each column that is not a feature, with its other names.
KEYS: dict[str, dict[str, tuple[str, ...]]] = {
    "word": {
        "id": ("word_id",),
        "document_id": ("document", "doc_id"),
        "paragraph_id": ("paragraph",),
        "sentence_id": ("sentence",),
        "string": ("word_string",),
        "governor_id": ("governor",),
        **dict.fromkeys(("speaker", "addressee", "genre", "multiword"), ()),
        **dict.fromkeys(("position", "other_columns"), ()),
    },
    "markable": {
        "id": ("markable_id",),
        "document_id": ("document", "doc_id"),
        "begin_word_id": ("begin",),
        "end_word_id": ("end",),
        "head_word_id": ("head",),
        "entity": ("entity_id",),
        **dict.fromkeys(("parts", "source", "run_id", "words"), ()),
    },
    "link": {
        "id": ("link_id",),
        "document_id": ("document", "doc_id"),
        "first_markable_id": ("first",),
        "second_markable_id": ("second",),
        "status": ("coreference_status",),
        "confidence": ("status_confidence_level",),
        "run_id": (),
    },
}
REQUIRED = {
    "word": ("id", "string"),
    "markable": ("id", "begin_word_id", "end_word_id"),
    "link": ("first_markable_id", "second_markable_id"),
}

_ROW_IDS = {
    *("id", "governor_id", "begin_word_id", "end_word_id", "head_word_id"),
    *("first_markable_id", "second_markable_id"),
}
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
FLAGS = _TRUTHS | {"1": 1.0, "1.0": 1.0, "t": 1.0, "0": 0.0, "0.0": 0.0, "f": 0.0}
_NO_VALUE = ("", "_", "-", "na", "n/a", "#n/a", "nan", "null")
# A leading zero or a sixteenth digit marks a code, which would not survive as a number.
_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]{1,2})?")
_NAME_BYTES = 63
_LARGEST_INTEGER = 2**31 - 1


class Features(NamedTuple):
    table: Table
    user_columns: tuple[Column, ...]


def built_in(level: str) -> dict[str, Column]:
    return {each.name: each for each in COLUMNS.get(level, ()) if each.name not in KEYS[level]}


def bare(name: str) -> str:
    return re.sub(r"[-_\s]", "", name.lower())


def name_columns(sheet: Sheet, level: str) -> None:
    """Give the sheet's columns the names that they have in the database."""
    known = {bare(name): name for name in built_in(level)}
    known |= {bare(each): name for name, others in KEYS[level].items() for each in (name, *others)}
    for slot, column in enumerate(WORD_SLOTS if level == "word" else ()):
        known |= {f"f{slot}": column.name, f"wordfeature{slot}": column.name}
    headers: dict[str, str] = {}
    for header in sheet.columns:
        own = re.sub(r"\W+", "_", header.lower()).strip("_")
        name = known.get(bare(own), own)
        if name in headers:
            cause = f"the columns '{headers[name]}' and '{header}' both mean {name}; keep one"
            raise sheet.source.error(sheet.header_line, cause)
        headers[name] = header
    for name in REQUIRED[level]:
        if name not in headers:
            cause = f"the {level} table needs the column {name} or {KEYS[level][name][0]}"
            found = ", ".join(sheet.columns)[:200]
            raise sheet.source.error(sheet.header_line, f"{cause}; this header has: {found}")
    for name, header in headers.items():
        if not name.isidentifier() or len(name.encode()) > _NAME_BYTES:
            cause = f"a column's name begins with a letter and has at most {_NAME_BYTES} bytes"
            raise sheet.source.error(sheet.header_line, f"rename '{header[:70]}': {cause}")
    sheet.columns = {name: sheet.columns[header] for name, header in headers.items()}
    for name in _ROW_IDS & sheet.columns.keys():
        sheet.columns[name] = _without_points(sheet.columns[name])


def _without_points(ids: list[str]) -> list[str]:
    """pandas writes 7.0 for 7 all through a column that has a gap."""
    if all(key.endswith(".0") and key[:-2].isdecimal() for key in ids if key):
        return [key[:-2] for key in ids]
    return ids


def read_features(sheet: Sheet, level: str) -> Features:
    """Every feature column that has a value. The type of the user's own fits all its cells."""
    table, own, known = Table(len(sheet.lines)), [], built_in(level)
    for name, cells in sheet.columns.items():
        if name in KEYS[level] or not any(cells):
            continue
        if name not in known:
            own.append(Column(name, _kind(sheet, name)))
        table[name] = _values(sheet, known.get(name) or own[-1], name in known)
    return Features(table, tuple(own))


def _number(sheet: Sheet, cell: str) -> float | None:
    text = cell.replace(",", ".") if sheet.decimal_comma else cell
    return float(text) if _NUMBER.fullmatch(text.lower()) else None


def _kind(sheet: Sheet, name: str) -> Kind:
    cells = sheet.columns[name]
    given = {cell: n for cell, n in Counter(cells).items() if cell.lower() not in _NO_VALUE}
    if given and all(cell.lower() in _TRUTHS for cell in given):
        return "boolean"
    others = [cell for cell in given if _number(sheet, cell) is None]
    if others and 2 * sum(given[cell] for cell in others) < sum(given.values()):
        cause = f"{name} is '{others[0][:40]}', not a number like most, so it is read as a category"
        sheet.source.warn(str(sheet.error(cells.index(others[0]), cause)))
    return "number" if given and not others else "category"


def _values(sheet: Sheet, column: Column, is_built_in: bool) -> Array:
    def whole_number(cell: str) -> float | None:
        number = _number(sheet, cell)
        return None if number is None or number % 1 or abs(number) > _LARGEST_INTEGER else number

    if column.kind == "boolean":
        return _parsed(sheet, column.name, lambda cell: FLAGS.get(cell.lower()), "true or false")
    if column.kind == "number" and is_built_in and column.name != "confidence":
        return _parsed(sheet, column.name, whole_number, "a whole number")
    if column.kind == "number":
        return _parsed(sheet, column.name, lambda cell: _number(sheet, cell), "a number")
    cells = sheet.columns[column.name]
    blanks = ("", "_") if is_built_in and column.kind == "category" else ("",)
    meanings: dict[str, Any] = dict.fromkeys(blanks)
    if column.values:
        meanings |= _closed_values(sheet, column)
    return objects(map(meanings.get, cells, cells))


def _parsed(sheet: Sheet, name: str, parse: Callable[[str], float | None], due: str) -> Array:
    cells = sheet.columns[name]
    values = {
        cell: np.nan if cell.lower() in _NO_VALUE else parse(cell) for cell in dict.fromkeys(cells)
    }
    for cell, value in values.items():
        if value is None:
            cause = f"{name} is '{cell[:40]}', not {due}"
            raise sheet.error(cells.index(cell), f"{cause}; mend it, or rename the column")
    return np.array([values[cell] for cell in cells], dtype=np.float64)


def _closed_values(sheet: Sheet, column: Column) -> dict[str, str | None]:
    """Our spelling of each cell. A value that is not ours stays, with a warning."""
    cells = sheet.columns[column.name]
    ours = dict.fromkeys(_NO_VALUE) | {value.lower(): value for value in column.values}
    meanings = {cell: ours.get(cell.lower(), cell) for cell in dict.fromkeys(cells)}
    if stray := next((cell for cell in meanings if cell.lower() not in ours), None):
        advice = ". Name a column of tags upos or xpos to have it mapped" * (column.name == "pos")
        cause = f"the shipped features know no {column.name} '{stray[:40]}'"
        choices = suggest(stray[:40], column.values, "Values")
        sheet.source.warn(str(sheet.error(cells.index(stray), f"{cause}; {choices}{advice}")))
    return meanings
