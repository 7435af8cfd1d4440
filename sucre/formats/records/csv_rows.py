"""The rows of a CSV or TSV file of texts. Cells stay as they are, and a bad row spoils no other."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sucre.corpus.errors import counted
from sucre.formats.delimited import possible_headers
from sucre.formats.lookahead import Lookahead
from sucre.formats.records.rows import (
    LINES_TO_RECOGNISE,
    Fields,
    Row,
    encoding_problem,
    find_field,
    numbered_lines,
)
from sucre.formats.source import DOCUMENT_CHARACTERS

_UNCLOSED = 'a quotation is not closed where its cell ends; put text in quotes, and double each "'


class Header(NamedTuple):
    line: int
    delimiter: str
    names: tuple[str, ...]
    is_padded: bool
    """Whether a space follows each delimiter."""


def line_headers(number: int, line: str, suffix: str) -> list[Header]:
    """The line as a header, under each delimiter that it has, or else as one of a single column."""
    found = [each for each in possible_headers([line.rstrip("\r\n")]) if each.delimiter]
    readings = [(str(each.delimiter), each.names) for each in found]
    headers = []
    for delimiter, names in readings or [("\t" if suffix == ".tsv" else ",", [line.strip()])]:
        while names and not names[-1]:
            names.pop()
        names = [name.strip('"') for name in names]
        headers.append(Header(number, delimiter, tuple(names), f"{delimiter} " in line))
    return headers


def find_header(file: Lookahead, fields: Fields) -> Header | None:
    """The first line that names the text's field. If none does, the likeliest to be the header.

    A title may stand above it. A line as wide as an earlier one must name the id's field too, since
    it may be a row with a cell that says "text".
    """
    lines = enumerate(file.peek(), 1)
    filled = (each for each in lines if each[1].strip(' \t,;"\r\n') not in ("", "sep="))
    passed: list[Header] = []
    for number, line in islice(filled, LINES_TO_RECOGNISE):
        headers = line_headers(number, line, file.path.suffix.lower())
        widest = max((len(each.names) for each in passed), default=0)
        for header in headers:
            stands_out = len(header.names) > widest or find_field(fields.id, header.names)
            if find_field(fields.text, header.names) and stands_out:
                return header
        passed.append(headers[0])
    with_id = [each for each in passed if find_field(fields.id, each.names)]
    return next(iter(with_id + passed), None)


def csv_rows(file: Lookahead, header: Header) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS))
    parser, width = (
        _Parser(islice(numbered_lines(file), header.line, None), header),
        len(header.names),
    )
    for number, cells in parser.rows():
        if cells is None:
            yield Row(number, {}, _UNCLOSED)
        elif not (text := "".join(cells)).strip():
            continue
        elif len(cells) < width or "".join(cells[width:]).strip():
            due = counted(width, "cell")
            cause = f"the header on line {header.line} has {due}, and this row {len(cells)}"
            advice = "; put a text that holds the delimiter in quotes" * (len(cells) > width)
            yield Row(number, {}, cause + advice)
        elif problem := encoding_problem(file, text):
            yield Row(number, {}, problem)
        else:
            yield Row(number, dict(zip(header.names, cells, strict=False)))


class _Parser:
    """Splits lines into rows. After broken quotes, it goes on at the row's second line."""

    def __init__(self, lines: Iterator[tuple[int, str]], header: Header) -> None:
        self._lines, self._header = lines, header
        self._again: deque[tuple[int, str]] = deque()
        self._broken_until = 0
        """A quotation that is open before this line is known to break there."""

    def rows(self) -> Iterator[tuple[int, list[str] | None]]:
        """Each row's first line, and its cells, or None if its quotes are broken."""
        while first := self._next_line():
            number, line = first[0], first[1].rstrip("\r\n")
            cells = self._parse(first) if '"' in line else self._split(line)
            if len(self._header.names) == 1 and (cells is None or any(cells[1:])):
                cells = [line]  # with one column, no delimiter needs quotes
            elif cells is None and self._header.delimiter == "\t":
                cells = self._split(line)  # most programs write TSV with no quoting
            yield number, cells

    def _split(self, line: str) -> list[str]:
        cells = line.split(self._header.delimiter)
        return [cell.lstrip(" ") for cell in cells] if self._header.is_padded else cells

    def _parse(self, first: tuple[int, str]) -> list[str] | None:
        further: list[tuple[int, str]] = []

        def lines() -> Iterator[str]:
            """The parser asks for another only while a quotation is open."""
            yield first[1]
            while first[0] >= self._broken_until and (line := self._next_line()):
                further.append(line)
                if self._are_two_rows(first[1], line[1]):
                    return
                yield line[1]

        if (cells := self._cells(lines())) is not None:
            return cells
        if further:
            self._again.extendleft(reversed(further))
            self._broken_until = further[-1][0]
        return self._cells(iter([first[1].rstrip()]))  # spaces may follow the last quote

    def _cells(self, lines: Iterator[str]) -> list[str] | None:
        delimiter, is_padded = self._header.delimiter, self._header.is_padded
        try:
            return next(
                csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
            )
        except csv.Error:
            return None

    def _are_two_rows(self, first: str, later: str) -> bool:
        """Tabs are rare in running text, so two lines with a row's worth each are not one row."""
        tabs = len(self._header.names) - 1
        return self._header.delimiter == "\t" and 0 < tabs == first.count("\t") == later.count("\t")

    def _next_line(self) -> tuple[int, str] | None:
        return self._again.popleft() if self._again else next(self._lines, None)
