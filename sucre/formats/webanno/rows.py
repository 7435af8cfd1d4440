"""The lines of a WebAnno TSV 3 file: its layers, its text, and a row for each token."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sucre.formats.source import DOCUMENT_CHARACTERS, TABLE_COLUMNS, Source
from sucre.formats.standoff.annotations import Range
from sucre.formats.standoff.characters import Ruler, utf16_widths

SPAN, CHAIN, RELATION = "SP", "CH", "RL"

_FORMAT = re.compile(r"#FORMAT=WebAnno\s+TSV\s+3")
_LAYER = re.compile(rf"#T_({SPAN}|{CHAIN}|{RELATION})=(.+)")
_ROW = re.compile(r"([0-9]+-[0-9]+(\.[0-9]+)?)[ \t]+([0-9]{1,10})-([0-9]{1,10})(?:([ \t])(.*))?")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_SPACES = re.compile(r"\s*")
_CUT_OFF = "the file ends before the last token of its last sentence"
_OTHER_OFFSETS = "Tokens that are not at their offsets, and are placed by their #Text= line"


class Layer(NamedTuple):
    kind: str
    name: str
    features: list[str]
    columns: slice


@dataclass
class Row:
    """A token, or a part of one."""

    line: int
    id: str
    is_part: bool
    range: Range
    """As the file gives it, until its sentence is placed in the text."""
    string: str
    cells: list[str]


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), text)


@dataclass
class TsvFile:
    source: Source
    layers: list[Layer] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    sentences: list[Range] = field(default_factory=list)
    text: str = ""

    def read(self) -> None:
        """The format does not hold what lies between sentences, so that becomes white space."""
        pieces, length, offset, is_whole = [], 0, 0, True
        for text, rows in self._sentences():
            start = rows[0].range[0]
            gap = start - offset if start >= offset else 1
            if length + gap + len(text) > DOCUMENT_CHARACTERS:
                cause = f"the limit for a text is {DOCUMENT_CHARACTERS:,} characters"
                raise self.source.error(rows[0].line, cause)
            pieces += [" " * (gap - 1) + "\n" * bool(gap), text]
            length += gap + len(text)
            offset = start + int(utf16_widths(text).sum())
            self.sentences.append((length - len(text), length))
            is_whole = self._place(rows, text, length - len(text))
            self.rows += rows
        if not is_whole:
            raise self.source.error(self.rows[-1].line, _CUT_OFF)
        self.text = "".join(pieces)

    def _sentences(self) -> Iterator[tuple[str, list[Row]]]:
        texts: list[str] = []
        rows: list[Row] = []
        lines = ((number, line.strip(" \t")) for number, line in self.source.lines())
        filled = (each for each in lines if each[1])
        number, line = next(filled, (1, ""))
        if not _FORMAT.match(line):
            cause = "the file does not begin with #FORMAT=WebAnno TSV 3; export it in version 3"
            raise self.source.error(number, cause)
        for number, line in filled:
            if line.startswith("#Text="):
                if rows:
                    yield "\n".join(texts).strip(), rows
                    texts, rows = [], []
                texts.append(unescaped(line.removeprefix("#Text=")))
            elif (found := _LAYER.fullmatch(line)) and not texts:
                self._add_layer(number, found[1], found[2])
            elif found or _FORMAT.match(line):
                raise self.source.error(number, "a second header; give each document its own file")
            elif line[0] != "#":
                rows.append(self._row(number, line))
                if not texts:
                    raise self.source.error(number, "no #Text= line is above this token")
        if rows:
            yield "\n".join(texts).strip(), rows
        elif texts:
            raise self.source.error(number, _CUT_OFF)

    @property
    def _width(self) -> int:
        return self.layers[-1].columns.stop if self.layers else 0

    def _add_layer(self, line: int, kind: str, declaration: str) -> None:
        """A layer with no features still has a column."""
        name, *features = map(str.strip, declaration.split("|"))
        columns = slice(self._width, self._width + max(1, len(features)))
        self.layers.append(Layer(kind, name, features or [""], columns))
        if self._width > TABLE_COLUMNS:
            raise self.source.error(line, f"the limit for a table is {TABLE_COLUMNS} columns")

    def _row(self, number: int, line: str) -> Row:
        if not (found := _ROW.fullmatch(line)):
            cause = f"'{line[:40]}' is no row of a token, such as 1-1<tab>0-3<tab>Ada"
            raise self.source.error(number, cause)
        range_, rest = (int(found[3]), int(found[4])), found[6] or ""
        cells = [cell.strip(" ") for cell in rest.split("\t")]
        if len(cells) != self._width + 1 and "\t" not in rest:
            cells = [""] * (range_[0] == range_[1]) + rest.split()
        if len(cells) != self._width + 1:
            cause = f"{len(cells) + 2} columns, where the header declares {self._width + 3}"
            raise self.source.error(number, cause)
        return Row(number, found[1], bool(found[2]), range_, cells[0], cells[1:])

    def _place(self, rows: list[Row], text: str, start: int) -> bool:
        """Give the rows their ranges in the whole text, where their sentence is at `start`.

        Returns whether they reach its end.
        """
        ruler, end, shift = Ruler(utf16_widths(text), rows[0].range[0]), 0, 0
        covered = []
        for row in rows:
            own = ruler.range(
                row.range[0] + shift * row.is_part, row.range[1] + shift * row.is_part
            )
            if row.is_part and not own:
                raise self.source.error(
                    row.line, f"the offsets of {row.id} are outside its sentence"
                )
            if not own or not row.is_part:
                own = self._token_range(row, own, text, end)
                covered.append(text[slice(*own)])
                end, shift = own[1], ruler.offset(own[0]) - row.range[0]
            row.range = start + own[0], start + own[1]
        if len("".join(text.split())) > sum(len("".join(each.split())) for each in covered):
            place = f"{self.source.path}:{rows[0].line}"
            self.source.selection.remark("Sentences with text that is in no token", place)
        return end == len(text)

    def _token_range(self, row: Row, stated: Range | None, text: str, after: int) -> Range:
        """Scripts often write wrong offsets, so a token may also be the next thing in the text."""
        spellings = row.string, unescaped(row.string)
        if stated and stated[0] >= after and text[slice(*stated)].strip(" ") in spellings:
            return stated
        start = after + len(spaces[0]) if (spaces := _SPACES.match(text, after)) else after
        for string in spellings:
            if string and text.startswith(string, start):
                self.source.selection.remark(_OTHER_OFFSETS, f"{self.source.path}:{row.line}")
                return start, start + len(string)
        cause = (
            f"the token is {row.string[:40]!r}, but its #Text= line has {text[start:][:20]!r} there"
        )
        raise self.source.error(row.line, cause)
