"""Words, sentences and paragraphs for a text that comes without them. It needs no model."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from sucre.corpus.table import Array
from sucre.formats.standoff.annotations import Range
from sucre.formats.standoff.characters import BLANKS

_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Sra|Dra|Mme|Mlle|MM|Hr|Fr|Nr|Sig|Dhr|Mt|Gen|Rev|Capt|vs|cf"
_ELIDED = "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu|un|[ad]ll|dall|dell|nell|sull|quell|quest"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}"
"""Scripts that put no spaces between words. Each character is taken for a word."""
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200c\u200d]--[{_UNSPACED}]]"
_CLITIC = rf"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_WORD = "|".join(
    (
        rf"(?:https?://|www\.)[^{BLANKS}<>\"{_UNSPACED}]*[\w/]",
        r"[a-zA-Z0-9][a-zA-Z0-9._+-]{0,63}@[a-zA-Z0-9-]{1,63}(?:\.[a-zA-Z0-9-]{1,63})+",
        rf"(?<={_LETTER}){_CLITIC}",
        rf"(?:{_TITLES}|(?:\p{{L}}\.){{1,5}}\p{{L}}|(?!I)\p{{Lu}})\.(?![.\w])",
        rf"(?i:{_ELIDED})(?!{_CLITIC})['’](?={_LETTER})",
        r"\d++(?:[.,:]\d++)++",
        rf"{_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|['’](?={_LETTER})))*+",
        r"\.{2,}|-{2,}",
        rf"(?=[^{BLANKS}])\X",
    )
)
_SENTENCE_ENDS = ".!?…。！？．؟۔।॥։።။។"
_LONG_SENTENCE = 1_000
"""In words. A text with no punctuation is cut into sentences of about this length."""
_WRAPPED_SHARE = 0.2


@cache
def _word_pattern() -> Any:
    import regex

    return regex.compile(_WORD, regex.VERSION1)


def find_words(text: str, cuts: Iterable[int]) -> list[Range]:
    """A word also ends at each of the `cuts`."""
    words, pending = [], sorted(set(cuts), reverse=True)
    for found in _word_pattern().finditer(text):
        start, stop = found.span()
        while pending and pending[-1] < stop:
            if (cut := pending.pop()) > start:
                words.append((start, cut))
                start = cut
        words.append((start, stop))
    return words


def line_breaks(text: str, words: Sequence[Range]) -> Array:
    """How many lines end before each word, since the word before it."""
    gaps = (text[before[1] : after[0]] for before, after in pairwise(words))
    return np.array([0, *(gap.count("\n") or gap.count("\r") for gap in gaps)])


def sentence_starts(text: str, words: Sequence[Range], inside: Array) -> Array:
    """Which words begin a sentence. None does that is `inside` a markable, after its first word.

    A line break ends a sentence, unless the text is hard-wrapped.
    """
    breaks, strings = line_breaks(text, words), [text[start:stop] for start, stop in words]
    runs_on = [strings[row][0].islower() for row in np.flatnonzero(breaks == 1)]
    is_wrapped = sum(runs_on) > _WRAPPED_SHARE * len(runs_on)
    starts, ended, last_start = np.zeros(len(words), dtype=bool), False, 0
    for row, string in enumerate(strings):
        is_end = not string.strip(_SENTENCE_ENDS)
        closes = is_end or (ended and not breaks[row] and _closes(text, *words[row]))
        # Georgian counts as lower case, but begins its sentences so: it has no title case.
        goes_on = string[0].islower() and string[0].upper() == string[0].title()
        by_marks = ended and not closes and not (goes_on or string in ",;:")
        by_lines = breaks[row] > 1 or (breaks[row] and (ended or not is_wrapped))
        if (by_marks or by_lines or row - last_start >= _LONG_SENTENCE) and not inside[row]:
            starts[row], last_start = True, row
        ended = is_end or (ended and closes)
    return starts


def _closes(text: str, start: int, stop: int) -> bool:
    """Whether it is a closing mark. Languages disagree on which quotation marks are."""
    category = unicodedata.category(text[start])
    if category not in ("Pi", "Pf") and text[start] not in "\"'":
        return category == "Pe"
    if text[start - 1].isspace():
        return category == "Pf" and not text[stop : stop + 1].isalnum()
    return category != "Pi" or not text[stop : stop + 1].isalnum()
