"""Ranges of characters: trimming them, finding their words, and counting them in other units."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from sucre.corpus.document import Span
from sucre.corpus.table import Array
from sucre.formats.standoff.annotations import Range

BLANKS = r"\s\x00-\x1f\ufeff\ufffe\uffff"
"""For a character class: white space, and what tools drop or XML cannot hold."""
_FILLED = re.compile(f"[^{BLANKS}](?:.*[^{BLANKS}])?", re.DOTALL)


def trimmed(text: str, start: int, stop: int) -> Range | None:
    """The range without the blanks at its edges, or None if that is all it has."""
    found = _FILLED.search(text, start, stop)
    return found.span() if found else None


def words_in(range_: Range, begins: Sequence[int], ends: Sequence[int]) -> Span | None:
    """The first and the last of the words that it overlaps."""
    first, last = bisect_right(ends, range_[0]), bisect_left(begins, range_[1]) - 1
    return (first, last) if first <= last else None


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same words in order, as spans that neither overlap nor touch."""
    result: list[Span] = []
    for first, last in sorted(spans):
        if result and first <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(last, result[-1][1])
        else:
            result.append((first, last))
    return result


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def utf16_widths(text: str) -> Array:
    """Java and JavaScript count two for a character beyond U+FFFF."""
    return (code_points(text) > 0xFFFF).astype(np.int8) + 1


class Ruler:
    """Turns offsets that count each character with some width into indices of the text."""

    def __init__(self, widths: Array, start: int = 0) -> None:
        self._offsets = np.append(0, np.cumsum(widths, dtype=np.int64)) + start

    def index(self, offset: int) -> int | None:
        """None outside the text, and inside a character."""
        index = int(self._offsets.searchsorted(offset))
        return index if index < len(self._offsets) and self._offsets[index] == offset else None

    def offset(self, index: int) -> int:
        return int(self._offsets[index])

    def range(self, start: int, stop: int) -> Range | None:
        first, last = self.index(start), self.index(stop)
        return None if first is None or last is None or first > last else (first, last)
