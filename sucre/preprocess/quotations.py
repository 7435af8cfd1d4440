"""The stretches of words between quotation marks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array
from sucre.preprocess.arrays import after, among, before

LONGEST_QUOTATION = 600

_DOUBLE = frozenset({'"', "“", "”", "„", "«", "»", "``", "''"})
_SINGLE = frozenset({"‘", "’", "`", "'", "‚"})
_NEVER_OPEN = frozenset({"”", "’", "''"})
_STRAIGHT = frozenset({'"', "'"})
MARKS = _DOUBLE | _SINGLE


class Quotation(NamedTuple):
    """Its first and last words, marks included."""

    begin: int
    end: int


def paragraphs_of(document: Document) -> Array:
    return np.asarray(document.sentences["paragraph"][document.words["sentence"]])


def find_quotations(document: Document) -> Iterator[Quotation]:
    """The outermost ones. One that is left open ends with its paragraph."""
    strings, paragraphs = document.words["string"], paragraphs_of(document)
    marks, opening = _marks(document)
    begin, limit = NO_ROW, len(strings)
    for row in np.flatnonzero(marks).tolist():
        mark = strings[row]
        if begin != NO_ROW and row > limit:
            yield Quotation(begin, limit)
            begin = NO_ROW
        if begin != NO_ROW:
            if (mark in _DOUBLE) != (strings[begin] in _DOUBLE):
                continue
            reopens = mark == strings[begin] and mark not in _STRAIGHT
            yield Quotation(begin, row - reopens)
            begin = NO_ROW
            if not reopens:
                continue
        if opening[row]:
            paragraph_end = int(np.searchsorted(paragraphs, paragraphs[row], "right")) - 1
            begin, limit = row, min(paragraph_end, row + LONGEST_QUOTATION)
    if begin != NO_ROW:
        yield Quotation(begin, limit)


def _marks(document: Document) -> tuple[Array, Array]:
    """Which words are quotation marks, and which of those can open a quotation."""
    words = document.words
    strings = words["string"]
    single, marks = among(strings, _SINGLE), among(strings, _DOUBLE)
    if not (single.any() or marks.any()):
        return marks, marks
    # After a letter it is an apostrophe, as in "the boys' dog", or else it ends a word or two.
    lettered = after(np.fromiter((each[-1:].isalpha() for each in strings), bool, len(strings)))
    attached = after(np.equal(words["space_after"], False))
    marks |= single & (among(words["pos"], ("PUNCT", None)) | ~lettered)
    closing = among(strings, _NEVER_OPEN) | (strings == "'") & lettered | attached & lettered
    ends_paragraph = np.diff(paragraphs_of(document), append=-1) != 0
    ends_sentence = np.diff(words["sentence"], append=-1) != 0
    # A splitter may leave an opening mark with the sentence before, but then no space follows.
    stranded = among(strings, _STRAIGHT) & ends_sentence & ~before(attached)
    return marks, marks & ~(closing | ends_paragraph | stranded)
