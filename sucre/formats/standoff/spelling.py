"""A document as a text in which each word has its characters, as an annotation tool shows it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from sucre.corpus.document import Document, Span
from sucre.corpus.zeros import empty_nodes
from sucre.formats.multiword import multiword_tokens
from sucre.formats.standoff.annotations import Range
from sucre.formats.standoff.characters import merged, trimmed, words_in
from sucre.formats.text.aligned import aligned_text


class Spelling:
    """The running text, or else the words spelt out, with a sentence on each line.

    The words of a contraction divide its characters, as "de le" do "du". An empty node has none.
    """

    def __init__(self, document: Document, running_text: bool = True) -> None:
        aligned = aligned_text(document if running_text else replace(document, features={}))
        self.text = text = aligned.text
        ranges = list(zip(aligned.begins, aligned.ends, strict=True))
        empty, strings = empty_nodes(document.words), document.words["string"]
        for first, last, form, _ in multiword_tokens(document.words):
            start, rows = (
                ranges[first][0],
                [row for row in range(first, last + 1) if not empty[row]],
            )
            if ranges[last][1] == start:
                for row, (begin, end) in zip(rows, _divide(form, list(strings[rows])), strict=True):
                    ranges[row] = start + begin, start + end
        filled = ((row, trimmed(text, *each)) for row, each in enumerate(ranges) if not empty[row])
        self.ranges = {row: each for row, each in filled if each}
        """By row, for the words that the text shows."""
        self.rows = list(self.ranges)
        self.begins = [begin for begin, _ in self.ranges.values()]
        self.ends = [end for _, end in self.ranges.values()]
        self._after = [row + 1 for row in self.rows]

    def ranges_of(self, spans: Sequence[Span]) -> tuple[Range, ...]:
        """The characters of a markable. Parts with only empty nodes between them are one range."""
        shown = (words_in((first, last + 1), self.rows, self._after) for first, last in spans)
        parts = merged(filter(None, shown))
        return tuple((self.begins[first], self.ends[last]) for first, last in parts)

    def spans_of(self, ranges: Sequence[Range]) -> tuple[Span, ...]:
        """The words that these characters overlap."""
        parts = merged(filter(None, (words_in(each, self.begins, self.ends) for each in ranges)))
        return tuple((self.rows[first], self.rows[last]) for first, last in parts)

    def is_inside_word(self, offset: int) -> bool:
        return words_in((offset, offset), self.begins, self.ends) is not None


def _divide(form: str, words: Sequence[str]) -> list[Range]:
    """Each word's share of a contraction. If it is too short to divide, each has all of it."""
    if len(form) < len(words):
        return [(0, len(form))] * len(words)
    lengths, left = [], len(form)
    for before, word in reversed(list(enumerate(words))[1:]):
        # The stem changes more often than a clitic: "vámonos" is "vamos nos", but "du" is "de le".
        is_intact = bool(word) and form[:left].lower().endswith(word.lower())
        rest = left - sum(map(len, words[:before]))
        lengths.append(max(1, min(len(word) if is_intact else rest, left - before)))
        left -= lengths[-1]
    return list(pairwise(accumulate([left, *reversed(lengths)], initial=0)))
