"""The paragraphs and lines of prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sucre.preprocess.layout.prose import SENTENCE_BREAK

_PARAGRAPH = re.compile(r"\S(?:[^\n]++|\n(?![^\S\n]*+\n))*+")
_LINE = re.compile(r"(\S[^\n\x1e]*+)(\s*+)")


class Line(NamedTuple):
    """A line that is not blank, without the white space around it. A sentence break ends one."""

    start: int
    end: int
    string: str
    has_break: bool = False
    """Whether a sentence break follows it."""


def paragraph_matches(string: str) -> Iterator[re.Match[str]]:
    return _PARAGRAPH.finditer(string)


def paragraphs(string: str) -> Iterator[list[Line]]:
    """The lines of each paragraph."""
    for paragraph in paragraph_matches(string):
        lines = []
        for found in _LINE.finditer(string, *paragraph.span()):
            start, line = found.start(), found[1].rstrip()
            lines.append(Line(start, start + len(line), line, SENTENCE_BREAK in found[2]))
        yield lines
