"""The feature columns of the bare tables: the kind of each, and its cells parsed as that kind."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.columns import Column, Kind
from sucre.corpus.errors import suggest
from sucre.corpus.table import Array, Table, objects
from sucre.formats.spreadsheet import has_decimal_commas
from sucre.formats.tables.sheet import KEYS, TextSheet, built_in

_BOOLEAN_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
BOOLEANS = _BOOLEAN_WORDS | {"1": 1.0, "1.0": 1.0, "t": 1.0, "0": 0.0, "0.0": 0.0, "f": 0.0}
_MISSING = ("", "_", "-", "na", "n/a", "#n/a", "nan", "null")
# A leading zero or a sixteenth digit marks a code, which would not survive as a number.
_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]{1,2})?")
_LARGEST_INTEGER = 2**31 - 1


class Features(NamedTuple):
    table: Table
    user_columns: tuple[Column, ...]


def read_features(sheet: TextSheet, level: str) -> Features:
    """Every feature column that has a value. The kind of a user's column is inferred."""
    table, own, known = Table(len(sheet.lines)), [], built_in(level)
    for name, cells in sheet.columns.items():
        if name in KEYS.get(level, ()) or "." in name or not any(cells):
            continue
        if name not in known:
            own.append(Column(name, _inferred_kind(sheet, name)))
        table[name] = _values(sheet, known.get(name) or own[-1], name in known)
    return Features(table, tuple(own))


def _number_parser(sheet: TextSheet, name: str) -> Callable[[str], float | None]:
    """Between semicolons a comma is decimal. Between bars it is if it can be nothing else."""
    proven = sheet.delimiter == "|" and has_decimal_commas(sheet.columns[name])
    point = "," if sheet.delimiter == ";" or proven else "."

    def parse(cell: str) -> float | None:
        text = cell.replace(point, ".")
        return float(text) if _NUMBER.fullmatch(text.lower()) else None

    return parse


def _inferred_kind(sheet: TextSheet, name: str) -> Kind:
    cells, parse = sheet.columns[name], _number_parser(sheet, name)
    given = {cell: n for cell, n in Counter(cells).items() if cell.lower() not in _MISSING}
    if given and all(cell.lower() in _BOOLEAN_WORDS for cell in given):
        return "boolean"
    others = [cell for cell in given if parse(cell) is None]
    if others and 2 * sum(given[cell] for cell in others) < sum(given.values()):
        cause = f"{name} is '{others[0][:40]}', not a number like most, so it is read as a category"
        sheet.source.warn(str(sheet.error(cells.index(others[0]), cause)))
    return "number" if given and not others else "category"


def _values(sheet: TextSheet, column: Column, is_built_in: bool) -> Array:
    parse = _number_parser(sheet, column.name)

    def whole_number(cell: str) -> float | None:
        number = parse(cell)
        return None if number is None or number % 1 or abs(number) > _LARGEST_INTEGER else number

    if column.kind == "boolean":
        return _parsed(sheet, column.name, lambda cell: BOOLEANS.get(cell.lower()), "true or false")
    if column.kind == "number" and is_built_in and not column.name.endswith("_likelihood"):
        return _parsed(sheet, column.name, whole_number, "a whole number")
    if column.kind == "number":
        return _parsed(sheet, column.name, parse, "a number")
    cells = sheet.columns[column.name]
    blanks = ("", "_") if is_built_in and column.kind == "category" else ("",)
    meanings: dict[str, Any] = dict.fromkeys(blanks)
    if column.values:
        meanings |= _listed_values(sheet, column)
    return objects(map(meanings.get, cells, cells))


def _parsed(
    sheet: TextSheet, name: str, parse: Callable[[str], float | None], wanted: str
) -> Array:
    cells = sheet.columns[name]
    values = {
        cell: np.nan if cell.lower() in _MISSING else parse(cell) for cell in dict.fromkeys(cells)
    }
    for cell, value in values.items():
        if value is None:
            cause = f"{name} is '{cell[:40]}', not {wanted}"
            raise sheet.error(cells.index(cell), f"{cause}; mend it, or rename the column")
    return np.array([values[cell] for cell in cells], dtype=np.float64)


def _listed_values(sheet: TextSheet, column: Column) -> dict[str, str | None]:
    """Map each cell to the column's listed value, in any case. Others stay, with a warning."""
    cells = sheet.columns[column.name]
    listed = dict.fromkeys(_MISSING) | {value.lower(): value for value in column.values}
    meanings = {cell: listed.get(cell.lower(), cell) for cell in dict.fromkeys(cells)}
    if unlisted := next((cell for cell in meanings if cell.lower() not in listed), None):
        advice = ". Name a column of tags upos or xpos to have it mapped" * (column.name == "pos")
        cause = f"the shipped features know no {column.name} '{unlisted[:40]}'"
        choices = suggest(unlisted[:40], column.values, "Values")
        sheet.source.warn(str(sheet.error(cells.index(unlisted), f"{cause}; {choices}{advice}")))
    return meanings
