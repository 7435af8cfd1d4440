"""A document as one string with its words' offsets: its running text, or else its words joined."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from sucre.corpus.document import Document
from sucre.corpus.offsets import word_offsets
from sucre.formats.multiword import multiword_tokens
from sucre.formats.rows import word_flags


class AlignedText(NamedTuple):
    """An empty node has length 0, and so have the words of a contraction such as French "du"."""

    text: str
    begins: list[int]
    ends: list[int]
    gaps: list[str]
    """What follows each word in a phrase: a space, nothing, or a contraction. Never markup."""
    verbatim: Sequence[Sequence[int]] = ()
    """The sorted ranges of code, marks, URLs and emoji."""

    def verbatim_in(self, start: int, stop: int) -> list[Sequence[int]]:
        first = last = bisect_right(self.verbatim, start, key=itemgetter(1))
        while last < len(self.verbatim) and self.verbatim[last][0] < stop:
            last += 1
        return list(self.verbatim[first:last])

    def spelling(self, word: int) -> str:
        """The word as the text spells it, such as `AT&amp;T`, without any tags inside it."""
        start, stop, pieces = self.begins[word], self.ends[word], []
        for opening, closing in self.verbatim_in(start, stop):
            pieces.append(self.text[start:opening])
            start = closing
        return "".join([*pieces, self.text[start:stop]])


def aligned_text(document: Document) -> AlignedText:
    """Without running text, each sentence gets a line."""
    words, features = document.words, document.features
    empty, spaces = word_flags(document, "empty", False), word_flags(document, "space_after", True)
    gaps = [" " if space else "" for space in spaces & ~empty]
    if features.get("text") is not None and (offsets := word_offsets(document)) is not None:
        begins, ends = [begin for begin, _ in offsets], [end for _, end in offsets]
        return AlignedText(features["text"], begins, ends, gaps, features.get("verbatim") or ())
    forms = ["" if no else string for string, no in zip(words["string"], empty, strict=True)]
    for first, last, form, _ in multiword_tokens(words):
        gaps[first:last] = [""] * (last - first)
        if "".join(forms[first : last + 1]) != form:
            forms[first : last + 1] = [""] * (last - first + 1)
            gaps[last] = form + gaps[last]
    paragraphs = document.sentences["paragraph"].tolist()
    for row, stop in enumerate(document.sentence_bounds()[1:].tolist()):
        ends_paragraph = len(set(paragraphs[row : row + 2])) > 1
        gaps[stop - 1] = gaps[stop - 1].rstrip() + "\n" * (1 + ends_paragraph)
    begins, ends, position = [], [], 0
    for form, gap in zip(forms, gaps, strict=True):
        begins.append(position)
        ends.append(position + len(form))
        position += len(form) + len(gap)
    return AlignedText("".join(map(str.__add__, forms, gaps)), begins, ends, gaps)
