"""The CSV and TSV reader: it finds the header and the delimiter, and yields rows of text cells."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice, tee
from typing import NamedTuple

from sucre.corpus.errors import counted
from sucre.formats.source import Source

_HEADER_WITHIN_LINES = 20
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_TSV_CELL = re.compile(rf"({_QUOTED.pattern} *|[^\t]*)\t")
_DIALECTS = {
    delimiter: csv.reader((), delimiter=delimiter, skipinitialspace=True, strict=True).dialect
    for delimiter in "\t,;|"
}


def _unquoted(cells: list[str]) -> list[str]:
    """Only a cell that is wholly in quotes loses them. Any other quotation mark is text."""
    cells = [cell.strip(" ") for cell in cells]
    return [c[1:-1].replace('""', '"') if '"' in c and _QUOTED.fullmatch(c) else c for c in cells]


class _Header(NamedTuple):
    line: int
    """Its index among the lines that were searched."""
    delimiter: str | None
    names: list[str]
    height: int
    """In lines, since a name in quotes may hold line breaks."""


def _header(line: int, delimiter: str | None, cells: list[str]) -> _Header:
    names = [cell.strip().strip('"').strip() for cell in cells]
    return _Header(line, delimiter, names, 1 + "".join(cells).count("\n"))


def possible_headers(texts: list[str]) -> Iterator[_Header]:
    """Each line as a header, under each delimiter that it has.

    White space is tried last, since it also splits a title such as "Scores by id".
    """
    for index, text in enumerate(map(str.strip, texts)):
        for delimiter in sorted(filter(text.count, _DIALECTS), key=text.count, reverse=True):
            names = texts[index].split(delimiter)
            with suppress(csv.Error):
                lines = (each.rstrip(" \t") + "\n" for each in texts[index:])
                names = next(csv.reader(lines, _DIALECTS[delimiter]))
            yield _header(index, delimiter, names)
    for index, text in enumerate(map(str.strip, texts)):
        if not re.search("[\t,;]", text):
            yield _header(index, None, text.split())


class DelimitedFile:
    """A table whose header is the first line with a name that `is_id`, and names that `suffice`.

    A title above it may well have the first but not the second. If no line has both, the nearest
    to that is taken, so that the caller can say what it lacks. A `delimiter` of None means white
    space. A tab-separated line that is not a row under CSV's quoting rules is split at its tabs
    instead, since `"` is a common word.
    """

    def __init__(
        self, source: Source, is_id: Callable[[str], bool], suffice: Callable[[list[str]], bool]
    ) -> None:
        lines = dropwhile(lambda line: line[1].strip(" \t,;") in ("", "sep="), source.lines())
        self._lines, ahead = tee(lines)
        texts = [text for _, text in islice(ahead, _HEADER_WITHIN_LINES)] or [""]
        headers = list(possible_headers(texts))
        first = min(headers, key=lambda header: header.line)
        with_id = [each for each in headers if any(map(is_id, each.names))]
        complete = [each for each in with_id if suffice(each.names)]
        index, self.delimiter, self.names, height = [*complete, *with_id, first][0]
        header = list(islice(self._lines, index, index + height))
        self.source, self.header_line = source, header[0][0] if header else 1
        while self.names and not self.names[-1]:
            self.names.pop()
        self._header_tabs = texts[index].count("\t")
        # A first column with no name holds an index, which tells rows apart as an id does.
        ids = (i for i, name in enumerate(self.names) if is_id(name) or not (i or name))
        self._id_column = next(ids, 0)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not blank: its first line's number, and a cell for every name.

        Only the first column may have values but no name: pandas and R write their index there.
        """
        width, error = len(self.names), self.source.error
        nameless = [column for column in range(1, width) if not self.names[column]]
        # An editor that trims lines removes the tabs of empty last cells, but from every line.
        may_be_trimmed, uneven = self.delimiter == "\t", None
        for line, text in self._lines:
            cells = self._cells(line, text if self.delimiter == "\t" else text.rstrip(" \t"))
            if not any(map(str.strip, cells)):
                continue
            may_be_trimmed = may_be_trimmed and len(cells) <= width and cells[-1] != ""
            if len(cells) != width and not self._fits(cells):
                if not uneven or len(cells) > width:
                    found = counted(len(cells), "column")
                    cause = f"{found}, where the header on line {self.header_line}"
                    uneven = error(line, f"{cause} has {width}")
                cells += [""] * (width - len(cells))
            if uneven and not may_be_trimmed:
                raise uneven
            if nameless and any(cells[column].strip() for column in nameless):
                raise error(line, "a value in a column with no name; name the column")
            yield line, cells

    def _fits(self, cells: list[str]) -> bool:
        """Whether there is a cell for every name, and only blank ones after those."""
        return len(cells) >= len(self.names) and not "".join(cells[len(self.names) :]).strip()

    def _cells(self, line: int, text: str) -> list[str]:
        """The cells of the row that begins with this line. Its further lines are consumed."""
        if '"' not in text or not self.delimiter:
            cells = text.split(self.delimiter)
            return _unquoted(cells) if " " in text or '"' in text else cells
        dialect = _DIALECTS[self.delimiter]
        try:
            try:  # most rows are one line, and this is four times as fast
                cells = next(parser := csv.reader((text.rstrip(" "),), dialect))
            except csv.Error:
                cells = next(parser := csv.reader(self._row_lines(text), dialect))
        except csv.Error as error:
            if self.delimiter == "\t":
                return self._split_at_tabs(text)
            cause = f'{error}; put text in quotes, and double each " in it'
            raise self.source.error(line, cause) from None
        stripped = [cell.strip(" ") for cell in cells]
        holds_tab = self.delimiter == "\t" and "\t" in "".join(cells)
        if parser.line_num > 1 and (self._fits(cells) or not holds_tab):
            list(islice(self._lines, parser.line_num - 1))
        elif holds_tab or (self.delimiter == "\t" and stripped != cells):
            return self._split_at_tabs(text)  # the parser does not say which cells had quotes
        return stripped

    def _split_at_tabs(self, text: str) -> list[str]:
        """One line of TSV, where quotes protect spaces, and tabs too if the row's width says so."""
        plain, joined = _unquoted(text.split("\t")), _unquoted(_TSV_CELL.findall(text + "\t"))
        # Two cells of just `"` are a word and its lemma, not the ends of a cell that holds tabs.
        likely = text.count("\t") == self._header_tabs or text.split("\t").count('"') > 1
        too_long = any(plain[len(self.names) :])
        return joined if too_long or (self._fits(joined) and not likely) else plain

    def _row_lines(self, first: str) -> Iterator[str]:
        """The parser's input. It asks for another line only while a quotation is open."""
        yield first.rstrip(" ") + "\n"
        for _, text in tee(self._lines)[1]:  # a copy, so that no line is consumed yet
            if self._are_two_rows(first, text):
                raise csv.Error("a quotation runs into the next row")
            yield text.rstrip(" " if self.delimiter == "\t" else " \t") + "\n"

    def _are_two_rows(self, first: str, later: str) -> bool:
        """Whether a line inside an open quotation has the width of a row, and a similar id.

        Ids are similar if only the numbers in them differ. Between tabs, or beside a lone `"`,
        any two that are not numbers are similar too.
        """
        one, other = (_unquoted(text.split(self.delimiter)) for text in (first, later))
        # Tabs are rare in running text and commas are not, so commas need more evidence.
        width, tabs = len(self.names), self.delimiter == "\t"
        if tabs and first.count('"') == 1 and '"' in one[:-1]:
            return True  # the mark is a word: hardly any cell of two lines begins with a tab
        if len(other) < width or len(one) < (self._id_column + 1 if tabs else width):
            return False
        if self.delimiter == "," and ", " in later.rstrip() and ", " not in first:
            return False
        shapes = {re.sub(r"\d[\d.-]*", "0", row[self._id_column]) for row in (one, other)}
        return len(shapes) == 1 or ("0" not in shapes and (tabs or '"' in one + other))
