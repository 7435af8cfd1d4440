"""Markables by rules over constituent trees: the largest noun phrase of each head."""

from dataclasses import replace

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.phrases import Cuts, Phrases
from sucre.preprocess.syntax.constituents import Constituent
from sucre.preprocess.syntax.conversion import head_trees
from sucre.preprocess.syntax.grammar import Grammar


class TreeDetector:
    def __init__(self, document: Document, grammar: Grammar) -> None:
        headed = head_trees(document, grammar)
        words = document.words.with_columns(governor=headed.governor, deprel=headed.deprel)
        self._phrases = Phrases(replace(document, words=words))
        self._constituents = [
            each for tree in headed.trees for each in tree.bottom_up() if each.children
        ]
        self._heads_noun_phrase = np.zeros(len(words), dtype=bool)
        heads = [each.head for each in self._constituents if "noun_phrase" in each.marks]
        self._heads_noun_phrase[heads] = True

    def find(self, conventions: Conventions) -> Array:
        """A row for each markable: its first, last and head word."""
        extents = _Extents(self._phrases.cuts(conventions))
        for phrase in self._constituents:
            extents.grow(phrase)
        rows = np.array(extents.markables)
        return rows[self._phrases.heads(conventions, self._heads_noun_phrase)]


class _Extents:
    """The bounds of each head word's phrase, which grow as the tree is climbed."""

    def __init__(self, cuts: Cuts) -> None:
        self.outside, self.detached, self.punctuation = (flags.tolist() for flags in cuts)
        words = range(len(self.outside))
        self.markables = [(word, word, word) for word in words]
        self.whole = list(words), list(words)
        """On the left and on the right, with all but the detached dependents."""
        self.uncut = list(words), list(words)
        self.closed: set[tuple[int, int]] = set()
        """Each head word and side on which a cut has been met."""

    def grow(self, phrase: Constituent) -> None:
        head = phrase.head
        heads = [child.head for child in phrase.children]
        place = heads.index(head)
        for side, outwards in enumerate((heads[:place][::-1], heads[place + 1 :])):
            for dependent in outwards:
                if not self.punctuation[dependent]:
                    self._take_in(head, side, dependent)
        if "nominal_phrase" in phrase.marks:
            self.markables[head] = self.uncut[0][head], self.uncut[1][head], head

    def _take_in(self, head: int, side: int, dependent: int) -> None:
        edge = self.whole[side][dependent]
        if not self.detached[dependent]:
            self.whole[side][head] = edge
        if self.outside[dependent]:
            self.closed.add((head, side))
        if (head, side) not in self.closed:
            self.uncut[side][head] = edge
