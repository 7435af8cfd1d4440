"""Tables in CSV, TSV and Parquet files, as spreadsheets and data frames save them."""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from sucre.corpus.columns import Kind
from sucre.corpus.errors import FileError, SucreError
from sucre.corpus.table import Array, integers, objects
from sucre.formats.source import Source

# A sign that is followed by nothing but a number or more signs ("-5", "--") computes nothing.
FORMULA = r"^\s*(=|@.|[-+].*[^-+0-9.]|[-+].*[0-9.][-+])"

_looks_like_formula = re.compile(FORMULA, re.DOTALL).match
_NUMBER = r"[-+−]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"
_is_number = re.compile(_NUMBER).fullmatch
_has_digit = re.compile(r"\d").search
_is_code = re.compile(r"0[0-9]+").fullmatch
_has_decimal_comma = re.compile(_NUMBER.replace("[.]", ",")).fullmatch
# What stands for a number without being a plain one: 1,200.5  12%  (2)  2-  １２  inf  #DIV/0!
_is_formatted = re.compile(
    r"[-+−(]?(\d+|\d{1,3}([.,'’\s]\d{3})+)([.,．]\d+)?\s?[-%)]?"
    r"|[-+]?(?i:inf|infinity)|#[A-Z/0]+[!?]"
).fullmatch
_may_be_thousands = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}").fullmatch
_TRUTHS = {"true": 1.0, "false": 0.0}
_GAPS = {"na", "n/a", "#n/a", "nan", "null", "none", "<na>", "\\n"}
_DELIMITERS = ",\t;|"
_LINES_BEFORE_HEADER = 20
_BLOCK_ROWS = 2_000


def as_text(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _looks_like_formula(cell) else cell


def _from_text(cell: str) -> str | None:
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
        """At a row, or with None at the header."""
        if self.lines is not None:
            line = self.header_line if row is None else int(self.lines[row])
            return FileError(self.path, line, cause)
        place = "" if row is None else f"{self.place(row)}: "
        return SucreError(f"{self.path}: {place}{cause}")

    def refuse(self, faulty: Array, cause: Callable[[int], str]) -> None:
        """Raise at the first faulty row, if there is one."""
        if faulty.any():
            row = int(faulty.argmax())
            raise self.error(row, cause(row))

    def kind(self, name: str) -> Kind:
        import pyarrow as pa

        if self.lines is None:
            stored = self.columns[name].type
            if pa.types.is_boolean(stored):
                return "boolean"
            numeric = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
            return "number" if any(test(stored) for test in numeric) else "text"
        cells = [cell for cell in self._cells(name)[0] if cell and cell.lower() not in _GAPS]
        if cells and all(cell.lower() in _TRUTHS for cell in cells):
            return "boolean"
        if any(map(_is_code, cells)) or not any(map(_has_digit, cells)):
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
            read = _from_text if self.lines is not None else lambda cell: cell or None
            return objects(map(read, cells))[codes]
        numbers = _numbers(cells, truths=kind == "boolean")
        if kind == "boolean":
            refuse(~np.isnan(numbers) & ~np.isin(numbers, (0, 1)), "not true or false")
        refuse(np.isinf(numbers), "not a plain number; write it as 1234.5, or leave it empty")
        return numbers[codes]

    def _cells(self, name: str) -> tuple[list[str], Array]:
        """The distinct cells as text, and which of them each row has."""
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


def _numbers(cells: list[str], truths: bool) -> Array:
    """Infinite where a cell is no number. A comma is decimal only if it can be nothing else."""
    commas = [cell for cell in cells if "," in cell]
    decimal_comma = not all(map(_may_be_thousands, commas)) and not any("." in c for c in cells)

    def read(cell: str) -> float:
        if _is_number(cell) or (decimal_comma and _has_decimal_comma(cell)):
            return float(cell.replace(",", ".").replace("−", "-"))
        if not cell or cell.lower() in _GAPS:
            return np.nan
        return _TRUTHS.get(cell.lower(), np.inf) if truths else np.inf

    return np.fromiter(map(read, cells), dtype=np.float64)


def read_sheet(path: Path, keys: Collection[str], others: Collection[str] | None = None) -> Sheet:
    """The header has one of `keys`. With `others`, no columns but those and the keys are read.

    These names are recognised in any case.
    """
    known = {*keys, *(others or ())}

    def choose(sheet: Sheet, header: list[str]) -> dict[str, int]:
        chosen: dict[str, int] = {}
        for index, name in enumerate(map(str.strip, header)):
            name = name.lower() if name.lower() in known else name
            if name in chosen:
                raise sheet.error(None, f"two columns are named '{name}'; rename one")
            if name in known or (others is None and name and not _is_row_label(name)):
                chosen[name] = index
        return chosen

    sheet = _read_parquet(path, choose) if _is_parquet(path) else _read_csv(path, keys, choose)
    if sheet.columns and not len(next(iter(sheet.columns.values()))):
        raise sheet.error(None, "there are no rows under the header")
    return sheet


_Choose = Callable[[Sheet, list[str]], dict[str, int]]
_is_row_label = re.compile(r"Unnamed: 0|__index_level_[0-9]+__").fullmatch  # pandas adds these


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


def _read_parquet(path: Path, choose: _Choose) -> Sheet:
    import pyarrow as pa
    from pyarrow import parquet

    sheet = Sheet(path, {})
    try:
        with path.open("rb") as stream, parquet.ParquetFile(stream) as file:
            header = file.schema_arrow.names
            chosen = choose(sheet, header)
            table = file.read([header[index] for index in chosen.values()])
    except (OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "not a whole Parquet file; write it again"
        raise sheet.error(None, cause) from None
    sheet.columns = {name: table[header[index]] for name, index in chosen.items()}
    return sheet


def _read_csv(path: Path, keys: Collection[str], choose: _Choose) -> Sheet:
    import pyarrow as pa

    source = Source(path)
    lines = source.lines()
    header_line, header, delimiter = _find_header(source, lines, keys)
    sheet = Sheet(path, {}, integers(()), header_line)
    chosen, rows = choose(sheet, header), _rows(source, lines, header_line, header, delimiter)
    chunks: dict[str, list[Any]] = {name: [] for name in chosen}
    numbers = [integers(())]
    while block := list(islice(rows, _BLOCK_ROWS)):
        numbers.append(integers(line for line, _ in block))
        for name, index in chosen.items():
            chunks[name].append(pa.array([cells[index] for _, cells in block], pa.string()))
    sheet.columns = {name: pa.chunked_array(each, pa.string()) for name, each in chunks.items()}
    sheet.lines = np.concatenate(numbers)
    return sheet


def _find_header(
    source: Source, lines: Iterator[tuple[int, str]], keys: Collection[str]
) -> tuple[int, list[str], str]:
    """Its line, its names and the delimiter. A title may stand above it."""
    for number, line in islice(lines, _LINES_BEFORE_HEADER):
        delimiter = max(_DELIMITERS, key=line.count)
        names = [name.strip().strip('"') for name in line.split(delimiter)]
        if any(name.strip().lower() in keys for name in names):
            return number, names, delimiter
    raise source.error(1, f"no header names a column of ids; call it one of {', '.join(keys)}")


def _rows(
    source: Source, lines: Iterator[tuple[int, str]], offset: int, header: list[str], delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with its line. A nameless first column labels the rows."""
    texts = (f"{text.rstrip(' ')}\n" for _, text in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    width = max(index for index, name in enumerate(header) if name) + 1
    nameless = [index for index in range(1, width) if not header[index]]
    swallowed_row = re.compile(rf"\n\s*[0-9]+{re.escape(delimiter)}").search
    line = offset + 1
    try:
        for cells in reader:
            if offset + reader.line_num > line and any(map(swallowed_row, cells)):
                raise csv.Error("a quotation runs into the next row")
            if any(map(str.strip, cells)):
                if len(cells) < width or "".join(cells[width:]).strip():
                    raise source.error(line, f"{len(cells)} columns, but the header names {width}")
                if nameless and any(cells[index].strip() for index in nameless):
                    raise source.error(line, "a value in a column with no name; name the column")
                yield line, cells
            line = offset + reader.line_num + 1
    except csv.Error as error:
        raise source.error(line, f'{error}; put text in quotes, and double each " in it') from None
