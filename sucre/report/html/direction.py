"""Whether text runs left to right or right to left, in the values of HTML's `dir`.

A browser's own guess goes by the first letter, which may be that of a badge or a foreign name.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias
from unicodedata import bidirectional

from sucre.corpus.document import Document

Phrase: TypeAlias = str | tuple[str]
"""A corpus's words, as elements.js reads them: in an array if they run right to left."""

_STRONG = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_SHARE_OF_DOCUMENT = 0.4  # under half, as Latin words in Hebrew are commoner than the reverse


@lru_cache(maxsize=1 << 14)
def _of_word(word: str) -> str | None:
    """Numbers and punctuation have no direction of their own."""
    return next(filter(None, map(_STRONG.get, map(bidirectional, word))), None)


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(_STRONG.get(bidirectional(each)) == "rtl" for each in text)


class Directions:
    """Of one document, its sentences, its markables and quotations from it."""

    def __init__(self, document: Document) -> None:
        self._words = list(map(_of_word, document.words["string"]))
        self._sentence_of, bounds = document.words["sentence"], document.sentence_bounds().tolist()
        left, right = map(self._words.count, ("ltr", "rtl"))
        self.of_document = "rtl" if right > _SHARE_OF_DOCUMENT * (left + right) else "ltr"
        self.of_sentences = [self._of_line(self._words[a:b]) for a, b in pairwise(bounds)]
        self._starts, self._is_plain = bounds, not right

    def _of_line(self, words: Sequence[str | None]) -> str:
        left, right = map(words.count, ("ltr", "rtl"))
        return "rtl" if right > left else "ltr" if left and not right else self.of_document

    def of_span(self, begin: int, end: int) -> str | None:
        """For a markable in its sentence. It is None in a document that is all left to right.

        As in Unicode's bidirectional algorithm, a number goes with the word before it.
        """
        if self._is_plain:
            return None
        sentence = self._sentence_of[begin]
        found = set(filter(None, self._words[begin : end + 1]))
        found = found or set([*filter(None, self._words[self._starts[sentence] : begin])][-1:])
        return found.pop() if len(found) == 1 else self.of_sentences[sentence]

    def phrase(self, text: str) -> Phrase:
        if has_right_to_left(text) and self._of_line([*map(_of_word, text.split())]) == "rtl":
            return (text,)
        return text
