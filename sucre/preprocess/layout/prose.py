"""Text under rewriting, whose every character remembers its place in the untouched text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sucre.corpus.table import Array

PARAGRAPH_BREAK = "\n\n"
SENTENCE_BREAK = "\x1e"
"""White space to the parser, like a line break, but it ends a sentence."""
OBJECT = "\ufffc"
"""Stands for inline code or an address, which has a part in its sentence but is no word."""

BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_INVISIBLE = re.compile(
    r"(?P<line>\r\n?)|(?P<page>[\f\u2029])|[\x00-\x08\x0b\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]+"
)
_SPACES = [code for code in range(0x3001) if chr(code).isspace()]
_UNSEEN = [*_SPACES, *range(0x20), 0x7F, 0x200B, 0xFEFF]


class Edit(NamedTuple):
    """Put `new` in the place of the characters from `start` up to `end`."""

    start: int
    end: int
    new: str = ""


@dataclass(frozen=True)
class Prose:
    """Character i of `string` stands for `text[begins[i] : ends[i]]`."""

    text: str
    string: str
    begins: Array
    ends: Array

    @classmethod
    def of(cls, text: str) -> "Prose":
        """The text with one kind of line break, and a space for each control character."""
        offsets = np.arange(len(text) + 1, dtype=np.min_scalar_type(-len(text) - 2))
        new = {"line": "\n", "page": PARAGRAPH_BREAK, None: " "}
        edits = (Edit(*found.span(), new[found.lastgroup]) for found in _INVISIBLE.finditer(text))
        return cls(text, text, offsets[:-1], offsets[1:]).edited(edits)

    def edited(self, edits: Iterable[Edit]) -> "Prose":
        """Of two edits that overlap, the later keeps only what reaches beyond the earlier."""
        pieces, firsts, lasts, done = [], [], [], 0
        for start, end, new in sorted(edits):
            if start >= done or end > done:
                start = max(start, done)
                pieces += [self.string[done:start], new]
                firsts += [done, start]
                lasts += [done, max(start, end - 1)]
                done = end
        if not pieces or not self.string:
            return self
        pieces.append(self.string[done:])
        lengths = np.array([*map(len, pieces)])
        # What was kept counts on from its first character; all of a replacement has one place.
        steps = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        steps *= np.repeat(np.arange(len(pieces)) % 2 == 0, lengths)
        begins = np.append(self.begins, self.ends[-1])[np.repeat([*firsts, done], lengths) + steps]
        ends = self.ends.take(np.repeat([*lasts, done], lengths) + steps, mode="clip")
        return Prose(self.text, "".join(pieces), begins, ends)

    def source(self, start: int, end: int) -> str:
        """The untouched text behind `string[start:end]`."""
        return self.text[self.begins[start] : self.ends[end - 1]]

    def visible(self) -> Array:
        """The indices of the characters that make up words."""
        return np.flatnonzero(~np.isin(_code_points(self.string), [*_SPACES, ord(OBJECT)]))

    def left_out(self) -> list[tuple[int, int]]:
        """The ranges of the text that no word holds, without the white space around them."""
        if self.string == self.text and OBJECT not in self.text:
            return []
        visible = self.visible()
        others = np.flatnonzero(~np.isin(_code_points(self.text), _UNSEEN))
        gaps = np.searchsorted(self.begins[visible], others, side="right")
        hidden = others >= np.append(0, self.ends[visible])[gaps]
        others, gaps = others[hidden], gaps[hidden]
        starts, lasts = others[np.diff(gaps, prepend=-1) > 0], others[np.diff(gaps, append=-1) != 0]
        return list(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))


def _code_points(string: str) -> Array:
    return np.frombuffer(string.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def replacing(pattern: re.Pattern[str], string: str, new: str = "") -> Iterator[Edit]:
    return (Edit(*found.span(), new) for found in pattern.finditer(string))
