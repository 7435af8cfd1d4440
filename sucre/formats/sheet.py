"""One TSV or CSV file with a header, as programs and spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from sucre.corpus.errors import FileError
from sucre.formats.limits import TABLE_COLUMNS
from sucre.formats.source import Source
from sucre.formats.spreadsheet import as_text

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_LINE_BREAK = re.compile(r"\r\n?|\n")

Row = tuple[int, list[str]]
"""A line's number and its cells."""


@dataclass
class Sheet:
    source: Source
    header_line: int
    lines: list[int]
    columns: dict[str, list[str]]
    decimal_comma: bool = False

    def error(self, row: int, cause: str) -> FileError:
        return self.source.error(self.lines[row], cause)

    def leave_out(self, row: int, cause: str) -> None:
        self.source.leave_out(self.lines[row], cause)

    def cells(self, name: str) -> list[str]:
        """A column that the file lacks is empty."""
        return self.columns.get(name) or [""] * len(self.lines)


def read_sheet(source: Source) -> Sheet:
    lines = source.lines()
    first = next((each for each in lines if _is_filled(each[1])), None)
    if first is None:
        raise source.error(1, "the file is empty; its first line must name the columns")
    delimiter = max("\t,;", key=first[1].strip().count)
    if delimiter not in first[1].strip():
        rows = _split_rows(chain([first], lines), None)
    elif delimiter == "\t":
        rows = _split_rows(chain([first], lines), "\t")
    else:
        rows = _csv_rows(source, chain([first], lines), delimiter)
    header, *body = [row for row in rows if any(row[1])] or [(first[0], [""])]
    # An editor that trims lines takes the tabs of empty last cells, but then from every line.
    trimmed = "\t" in first[1].strip() and all(cells[-1] for _, cells in body)
    columns = _columns(source, header, body, trimmed)
    return Sheet(source, header[0], [line for line, _ in body], columns, delimiter == ";")


def _is_filled(line: str) -> bool:
    """Excel's `sep=;` line says no more than the header does."""
    return line.strip(" \t,;") not in ("", "sep=")


def _split_rows(lines: Iterator[tuple[int, str]], delimiter: str | None) -> Iterator[Row]:
    """A quotation mark is a common word, so only a whole cell in quotes counts as quoted."""
    width = 0
    for number, line in lines:
        cells = [cell.strip(" ") for cell in line.split(delimiter)]
        width = width or len(cells)
        if '"' in line:
            cells = _rejoined(line) if delimiter and any(cells[width:]) else cells
            quoted = map(_QUOTED.fullmatch, cells)
            cells = [
                found[1].replace('""', '"') if found else cell
                for found, cell in zip(quoted, cells, strict=True)
            ]
        yield number, cells


def _rejoined(line: str) -> list[str]:
    """The cells of a line that has tabs between quotes."""
    return [cell.strip(" ") for cell in re.findall(r'("(?:[^"]|"")*+" *|[^\t]*)\t', line + "\t")]


def _csv_rows(source: Source, lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line.rstrip(" \t") + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield numbers[0], [cell.strip(" ") for cell in cells]
            numbers.clear()
    except csv.Error as error:
        cause = f'not CSV ({error}); write a quotation mark as """", or save the table as TSV'
        raise source.error(numbers[0], cause) from None


def _columns(source: Source, header: Row, body: list[Row], trimmed: bool) -> dict[str, list[str]]:
    header_line, names = header
    width = max((index + 1 for index, name in enumerate(names) if name), default=0)
    if width > TABLE_COLUMNS:
        raise source.error(header_line, f"{width:,} columns; the limit is {TABLE_COLUMNS}")
    for line, cells in body:
        if any(cells[width:]) or (len(cells) < width and not trimmed):
            cause = f"{len(cells)} columns, where the header on line {header_line} has {width}"
            raise source.error(line, cause)
        cells += [""] * (width - len(cells))
    columns: dict[str, list[str]] = {}
    for index, name in enumerate(names[:width]):
        if name in columns:
            raise source.error(header_line, f"two columns are named '{name}'; rename one")
        values = [_unguarded(cells[index]) for _, cells in body]
        if name:
            columns[name] = values
        # A first column with no name is the row index that pandas and R write.
        elif index and any(values):
            raise source.error(header_line, f"column {index + 1} has values but no name")
    return columns


def _is_guarded(cell: str) -> bool:
    """Whether it gets an apostrophe: a formula does, and so does one that has some already."""
    bare = cell.lstrip("'")
    return as_text(bare) != bare


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _is_guarded(cell) else cell


def tsv_cell(text: str) -> str:
    """Text that a spreadsheet will not run, and that `read_sheet` reads back."""
    text = _LINE_BREAK.sub(" ", text)
    text = f"'{text}" if _is_guarded(text) else text
    if '"' in text or "\t" in text or text != text.strip():
        return '"' + text.replace('"', '""') + '"'
    return text
