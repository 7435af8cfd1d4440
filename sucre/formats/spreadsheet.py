"""Typed columns from a CSV, TSV or Parquet file, and the escaping of spreadsheet formulas."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from sucre.corpus.columns import Kind
from sucre.corpus.errors import FileError, SucreError
from sucre.corpus.table import Array, integers, objects
from sucre.formats.delimited import DelimitedFile
from sucre.formats.source import Source

# Text that a spreadsheet would run (CSV injection). A sign before only a number or more signs, as
# in "-5" and "--", is harmless.
FORMULA = r"^\s*(=|@.|[-+].*[^-+0-9.]|[-+].*[0-9.][-+])"

_looks_like_formula = re.compile(FORMULA, re.DOTALL).match
_NUMBER = r"[-+−]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"
_is_number = re.compile(_NUMBER).fullmatch
_has_digit = re.compile(r"\d").search
_has_leading_zero = re.compile(r"0[0-9]+").fullmatch
_has_decimal_comma = re.compile(_NUMBER.replace("[.]", ",")).fullmatch
# Meant as a number, but not a plain one: 1,200.5  12%  (2)  2-  １２  inf  #DIV/0!
_is_formatted = re.compile(
    r"[-+−(]?(\d+|\d{1,3}([.,'’\s]\d{3})+)([.,．]\d+)?\s?[-%)]?"
    r"|[-+]?(?i:inf|infinity)|#[A-Z/0]+[!?]"
).fullmatch
_may_be_thousands = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}").fullmatch
_BOOLEANS = {"true": 1.0, "false": 0.0}
_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "<na>", "\\n"}
_is_pandas_index = re.compile(r"Unnamed: 0|__index_level_[0-9]+__").fullmatch
_BLOCK_ROWS = 2_000

Names = Collection[str]


def as_text(cell: object) -> object:
    """The cell, with an apostrophe before it if a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _looks_like_formula(cell) else cell


def _unescaped(cell: str) -> str | None:
    return cell[1:] if cell[:1] == "'" and _looks_like_formula(cell[1:]) else cell or None


@dataclass
class Sheet:
    path: Path
    columns: dict[str, Any]
    """Arrow arrays. Those of a CSV file hold strings."""
    lines: Array | None = None
    """Each row's line. A Parquet file has none, and its columns have types of their own."""
    header_line: int = 1

    def place(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"

    def error(self, row: int | None, cause: str) -> SucreError:
        """An error that names a row, or the header if `row` is None."""
        if self.lines is not None:
            line = self.header_line if row is None else int(self.lines[row])
            return FileError(self.path, line, cause)
        place = "" if row is None else f"{self.place(row)}: "
        return SucreError(f"{self.path}: {place}{cause}")

    def refuse(self, faulty: Array, cause: Callable[[int], str]) -> None:
        """Raise at the first row where the mask `faulty` is true, if there is one."""
        if faulty.any():
            row = int(faulty.argmax())
            raise self.error(row, cause(row))

    def kind(self, name: str) -> Kind:
        """A Parquet column's own type, or the kind that fits all the cells of a CSV column."""
        import pyarrow as pa

        if self.lines is None:
            stored = self.columns[name].type
            if pa.types.is_boolean(stored):
                return "boolean"
            numeric = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
            return "number" if any(test(stored) for test in numeric) else "text"
        cells = [cell for cell in self._cells(name)[0] if cell and cell.lower() not in _MISSING]
        if cells and all(cell.lower() in _BOOLEANS for cell in cells):
            return "boolean"
        if any(map(_has_leading_zero, cells)) or not any(map(_has_digit, cells)):
            return "text"
        numeric = _is_number, _has_decimal_comma, _is_formatted
        return "number" if all(any(test(cell) for test in numeric) for cell in cells) else "text"

    def values(self, name: str, kind: Kind) -> Array:
        """Strings with None for what is missing, or floats with NaN."""
        cells, codes = self._cells(name)

        def refuse(faulty: list[bool] | Array, cause: str) -> None:
            rows = np.asarray(faulty, dtype=bool)[codes]
            self.refuse(rows, lambda row: f"{name} is {cells[codes[row]][:60]!r}, {cause}")

        if kind in ("text", "category"):
            refuse(["\0" in cell for cell in cells], "with a NUL character; remove it")
            read = _unescaped if self.lines is not None else lambda cell: cell or None
            return objects(map(read, cells))[codes]
        numbers = _numbers(cells, booleans=kind == "boolean")
        if kind == "boolean":
            refuse(~np.isnan(numbers) & ~np.isin(numbers, (0, 1)), "not true or false")
        refuse(np.isinf(numbers), "not a plain number; write it as 1234.5, or leave it empty")
        return numbers[codes]

    def _cells(self, name: str) -> tuple[list[str], Array]:
        """The column's distinct cells as text, and each row's index among them."""
        import pyarrow as pa

        try:
            coded = self.columns[name].cast(pa.large_string()).fill_null("")
        except pa.ArrowException:
            cause = f"{name} holds {self.columns[name].type}, not booleans, numbers or text"
            raise self.error(None, cause) from None
        coded = coded.combine_chunks().dictionary_encode()
        cells = coded.dictionary.to_pylist()
        trimmed = cells if self.lines is None else [cell.strip() for cell in cells]
        return trimmed, coded.indices.to_numpy()


def has_decimal_commas(cells: list[str]) -> bool:
    """Whether some comma cannot be a thousands separator, and no cell has a point."""
    commas = [cell for cell in cells if "," in cell]
    return not all(map(_may_be_thousands, commas)) and not any("." in cell for cell in cells)


def _numbers(cells: list[str], booleans: bool) -> Array:
    """NaN marks a missing value, and infinity a cell that is not a number."""
    decimal_comma = has_decimal_commas(cells)

    def read(cell: str) -> float:
        if _is_number(cell) or (decimal_comma and _has_decimal_comma(cell)):
            return float(cell.replace(",", ".").replace("−", "-"))
        if not cell or cell.lower() in _MISSING:
            return np.nan
        return _BOOLEANS.get(cell.lower(), np.inf) if booleans else np.inf

    return np.fromiter(map(read, cells), dtype=np.float64)


def read_sheet(
    path: Path, keys: Names, others: Names | None = None, encoding: str | None = None
) -> Sheet:
    """Read a file whose header names one of `keys`, the columns of ids.

    With `others`, only those columns and the keys are read. Both are matched in any case.
    """
    if path.suffix.lower() in (".parquet", ".pq"):
        sheet = _read_parquet(path, keys, others)
    else:
        sheet = _read_csv(path, keys, others, encoding)
    if sheet.columns and not len(next(iter(sheet.columns.values()))):
        raise sheet.error(None, "there are no rows under the header")
    return sheet


def _select(sheet: Sheet, header: list[str], keys: Names, others: Names | None) -> dict[str, int]:
    """The name and index of each column to read."""
    known, selected = {*keys, *(others or ())}, {}
    for index, name in enumerate(map(str.strip, header)):
        name = name.lower() if name.lower() in known else name
        if name in selected:
            raise sheet.error(None, f"two columns are named '{name}'; rename one")
        if name in known or (others is None and name and not _is_pandas_index(name)):
            selected[name] = index
    return selected


def _read_parquet(path: Path, keys: Names, others: Names | None) -> Sheet:
    import pyarrow as pa
    from pyarrow import parquet

    sheet = Sheet(path, {})
    try:
        with path.open("rb") as stream, parquet.ParquetFile(stream) as file:
            header = file.schema_arrow.names
            selected = _select(sheet, header, keys, others)
            table = file.read([header[index] for index in selected.values()])
    except (OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "not a whole Parquet file; write it again"
        raise sheet.error(None, cause) from None
    return Sheet(path, {name: table[header[index]] for name, index in selected.items()})


def _read_csv(path: Path, keys: Names, others: Names | None, encoding: str | None) -> Sheet:
    """Rows become Arrow arrays a block at a time, which take far less memory than strings."""
    import pyarrow as pa

    def suffice(names: list[str]) -> bool:
        """A title has one cell, or a date or a number beside it, or words that name no column."""
        values = [name.lower() for name in names if name and name.lower() not in keys]
        if others is not None:
            return not set(values).isdisjoint(others)
        return bool(values) and not any(name[0].isdigit() for name in values)

    source = Source(path, encoding=encoding)
    file = DelimitedFile(source, lambda name: name.lower() in keys, suffice)
    if not any(name.lower() in keys for name in file.names):
        cause = f"no header names a column of ids; call it one of {', '.join(keys)}"
        raise FileError(path, 1, cause)
    sheet = Sheet(path, {}, integers(()), file.header_line)
    selected, rows = _select(sheet, file.names, keys, others), file.rows()
    chunks: dict[str, list[Any]] = {name: [] for name in selected}
    lines = [integers(())]
    while block := list(islice(rows, _BLOCK_ROWS)):
        lines.append(integers(line for line, _ in block))
        for name, index in selected.items():
            chunks[name].append(pa.array([cells[index] for _, cells in block], pa.string()))
    columns = {name: pa.chunked_array(each, pa.string()) for name, each in chunks.items()}
    return Sheet(path, columns, np.concatenate(lines), file.header_line)
