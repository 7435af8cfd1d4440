"""Quotation detection: the spans of words between quotation marks, or after a dash."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array
from sucre.preprocess import resources
from sucre.preprocess.arrays import after, among, before
from sucre.preprocess.dialogue.dashes import dashed_speech
from sucre.preprocess.words.lexicon import language_code
from sucre.preprocess.words.people import nickname_marks

LONGEST_QUOTATION = 600
"""In a document without paragraphs, where nothing else would end one that is left open."""

_DOUBLE = frozenset({'"', "“", "”", "„", "«", "»", "``", "''"})
_SINGLE = frozenset({"‘", "’", "`", "'", "‚"})
_NEVER_OPEN = frozenset({"”", "’", "''"})
_STRAIGHT = frozenset({'"', "'"})
_STOPS = frozenset(",.!?")
QUOTES = _DOUBLE | _SINGLE


class Quotation(NamedTuple):
    """Its first and last words, marks included."""

    begin: int
    end: int


def paragraphs_of(document: Document) -> Array:
    """The index of each word's paragraph."""
    return np.asarray(document.sentences["paragraph"][document.words["sentence"]])


def speech_data(document: Document) -> dict[str, Any]:
    """Its language's file in data/speech."""
    return _speech_data(document.features.get("language"))


@resources.cached
def _speech_data(language: str | None) -> dict[str, Any]:
    code = language_code(language)
    return resources.load("speech", code) if code in resources.names("speech") else {}


def find_quotations(document: Document) -> list[Quotation]:
    """The outermost quotations, between marks or, in a language that has that use, after dashes."""
    has_marks = not QUOTES.isdisjoint(document.words["string"].tolist())
    found = list(_between_marks(document)) if has_marks else []
    if not speech_data(document).get("dashes"):
        return found
    outermost: list[Quotation] = []
    for each in sorted([*found, *starmap(Quotation, dashed_speech(document))]):
        if not outermost or each.begin > outermost[-1].end:
            outermost.append(each)
    return outermost


def _between_marks(document: Document) -> Iterator[Quotation]:
    """One that is left open ends with its paragraph, or at LONGEST_QUOTATION."""
    strings, paragraphs = _with_whole_backticks(document.words["string"]), paragraphs_of(document)
    begin, limit = NO_ROW, len(strings)
    for row, may_open in _quotation_marks(document, strings, paragraphs):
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
        if may_open:
            paragraph_end = int(np.searchsorted(paragraphs, paragraphs[row], "right")) - 1
            longest = LONGEST_QUOTATION if len(document.paragraphs) < 2 else len(strings)
            begin, limit = row, min(paragraph_end, row + longest)
    if begin != NO_ROW:
        yield Quotation(begin, limit)


def _with_whole_backticks(strings: Array) -> Array:
    """spaCy splits the `` that opens a quotation in TeX style. Its first half stands for it."""
    ticks = strings == "`"
    if not ticks.any():
        return strings
    first = ticks & before(ticks) & ~after(ticks)
    return np.where(first, "``", np.where(after(first), "", strings))


def _quotation_marks(
    document: Document, strings: Array, paragraphs: Array
) -> Iterator[tuple[int, bool]]:
    """The words that are quotation marks, and whether each can open a quotation."""
    words = document.words
    sentences, pos = words["sentence"], words["pos"]
    no_space_after, spaced = (np.equal(words["space_after"], each) for each in (False, True))
    nicknames = nickname_marks(strings, words["type"] == "proper")
    for row in np.flatnonzero(among(strings, QUOTES) & ~nicknames).tolist():
        mark = strings[row]
        # Both are false in a corpus that does not keep its spaces.
        leans_right = no_space_after[row] and spaced[row - 1]
        leans_left = spaced[row] and no_space_after[row - 1]
        # A single mark after a letter may be an apostrophe, as in "the boys' dog".
        after_letter = row > 0 and strings[row - 1][-1:].isalpha() and not leans_right
        if mark in _SINGLE and after_letter and pos[row] not in ("PUNCT", None):
            continue
        if mark in _NEVER_OPEN or row + 1 == len(words) or paragraphs[row] != paragraphs[row + 1]:
            yield row, False
        elif paragraphs[row - 1] != paragraphs[row]:
            yield row, True
        elif after_letter and (mark == "'" or no_space_after[row - 1]):
            yield row, False
        else:
            # A straight mark at a sentence's end closes, unless no space follows: a sentence
            # splitter may leave an opening mark with the sentence before.
            ends_sentence = sentences[row] != sentences[row + 1] and not no_space_after[row]
            ends_clause = leans_left and strings[row - 1] in _STOPS
            yield row, not (mark in _STRAIGHT and (ends_sentence or ends_clause))
