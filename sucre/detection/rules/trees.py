"""Rule-based markable detection on constituent trees: the largest noun phrase of each head."""

from dataclasses import replace

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.phrases import Exclusions, PhraseRules
from sucre.preprocess.syntax.constituents import Constituent
from sucre.preprocess.syntax.conversion import head_trees
from sucre.preprocess.syntax.grammar import Grammar


class TreeDetector:
    def __init__(self, document: Document, grammar: Grammar) -> None:
        headed = head_trees(document, grammar)
        words = document.words.with_columns(governor=headed.governor, deprel=headed.deprel)
        self._rules = PhraseRules(replace(document, words=words))
        self._constituents = [
            each for tree in headed.trees for each in tree.bottom_up() if each.children
        ]
        self._heads_noun_phrase = np.zeros(len(words), dtype=bool)
        heads = [each.head for each in self._constituents if "noun_phrase" in each.properties]
        self._heads_noun_phrase[heads] = True

    def find(self, conventions: Conventions) -> Array:
        """A row for each markable: its first, last and head word."""
        spans = _PhraseSpans(self._rules.exclusions(conventions))
        for phrase in self._constituents:
            spans.extend(phrase)
        rows = np.array(spans.markables)
        return rows[self._rules.heads(conventions, self._heads_noun_phrase)]


class _PhraseSpans:
    """The span of each head word's phrase, extended as the trees are visited bottom-up."""

    def __init__(self, exclusions: Exclusions) -> None:
        self.outside, self.detached, self.punctuation = (flags.tolist() for flags in exclusions)
        words = range(len(self.outside))
        self.markables = [(word, word, word) for word in words]
        self.whole = list(words), list(words)
        """Each head's first and last word, with all but the detached dependents."""
        self.included = list(words), list(words)
        """The same, but stopping before the first dependent that is outside the markable."""
        self.closed: set[tuple[int, int]] = set()
        """The (head, side) pairs that have met such a dependent. Side 0 is the left."""

    def extend(self, phrase: Constituent) -> None:
        head = phrase.head
        heads = [child.head for child in phrase.children]
        place = heads.index(head)
        for side, outwards in enumerate((heads[:place][::-1], heads[place + 1 :])):
            for dependent in outwards:
                if not self.punctuation[dependent]:
                    self._add_dependent(head, side, dependent)
        if "nominal_phrase" in phrase.properties:
            self.markables[head] = self.included[0][head], self.included[1][head], head

    def _add_dependent(self, head: int, side: int, dependent: int) -> None:
        edge = self.whole[side][dependent]
        if not self.detached[dependent]:
            self.whole[side][head] = edge
        if self.outside[dependent]:
            self.closed.add((head, side))
        if (head, side) not in self.closed:
            self.included[side][head] = edge
