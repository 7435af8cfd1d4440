"""Words and sentences for JSON that has only word pieces, running text or one list of words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from sucre.corpus.document import Span
from sucre.corpus.table import Array

_SENTENCE_ENDS = ".!?…。！？؟।"
_CLOSING_MARKS = ("”", "’", "''", ")", "]")
_PIECE_MARK = re.compile("^(##|▁)")
# RoBERTa's pieces spell UTF-8 bytes, with the letters from U+0100 on for the invisible ones.
_INVISIBLE_BYTES = dict(enumerate([*range(33), *range(127, 161), 173], 0x100))


def join_pieces(pieces: list[str], words: Iterable[list[int]]) -> list[str]:
    """Each word from the rows of its pieces, as WordPiece, SentencePiece or RoBERTa wrote them."""
    are_bytes = pieces[:1] == ["<s>"] and not any(piece[0] == "▁" for piece in pieces)

    def joined(rows: list[int]) -> str:
        word = "".join(_PIECE_MARK.sub("", pieces[row]) for row in rows)
        if are_bytes:
            with suppress(UnicodeError):
                word = word.translate(_INVISIBLE_BYTES).encode("latin-1").decode().strip()
        return word or pieces[rows[0]]

    return list(map(joined, words))


def word_offsets(text: str, cuts: Iterable[int]) -> tuple[list[int], list[int]]:
    """Where each word starts and stops. Words end at spaces, at punctuation and at the `cuts`."""
    # Python's \w would split a word at its combining marks.
    marks = re.escape(".'" + "".join(c for c in set(text) if unicodedata.category(c)[0] in "PS"))
    word = re.compile(rf"(?<=\w)['\u2019]\w{{1,2}}\b|[^\s{marks}]+|\S")
    bounds = sorted({0, len(text), *(cut for cut in cuts if 0 < cut < len(text))})
    found = [each.span() for part in pairwise(bounds) for each in word.finditer(text, *part)]
    return [start for start, _ in found], [stop for _, stop in found]


def guess_sentences(strings: Sequence[str], mentions: Iterable[Span]) -> Array:
    """Each word's sentence. One begins after a full stop or the like, but never in a mention."""
    begins, ended, quoted = np.zeros(len(strings), dtype=bool), False, False
    for row, string in enumerate(strings):
        closes = string in _CLOSING_MARKS or (string == '"' and quoted)
        is_end = not string.strip(_SENTENCE_ENDS)
        begins[row] = ended and not (closes or is_end or string[0].islower() or string[0].isdigit())
        ended, quoted = is_end or (ended and closes), quoted != (string == '"')
    for first, last in mentions:
        begins[first + 1 : last + 1] = False
    return np.cumsum(begins)
