"""Markables by rules over constituent trees: the largest noun phrase of each head."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.preprocess.constituents import Constituent
from sucre.preprocess.conventions import Conventions
from sucre.preprocess.grammar import Grammar
from sucre.preprocess.phrases import Cuts, Phrases
from sucre.preprocess.tree_heads import head_trees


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
        rows = np.column_stack([extents.begins, extents.ends, np.arange(len(extents.ends))])
        return rows[self._phrases.heads(conventions, self._heads_noun_phrase)]


class _Extents:
    """For each head word, the bounds of its markable and of all that it governs so far."""

    def __init__(self, cuts: Cuts) -> None:
        self.outside, self.detached, self.punctuation = (flags.tolist() for flags in cuts)
        words = range(len(self.outside))
        self.begins, self.ends = list(words), list(words)
        self.firsts, self.lasts = list(words), list(words)
        self.closed: set[tuple[int, bool]] = set()
        """The head words whose markable has met a cut, and whether on the right."""

    def grow(self, phrase: Constituent) -> None:
        head = phrase.head
        others = [
            child.head
            for child in phrase.children
            if child.head != head and not self.punctuation[child.head]
        ]
        if "nominal_phrase" in phrase.marks:
            for word in self._up_to_cut(head, (w for w in reversed(others) if w < head), False):
                self.begins[head] = self.firsts[word]
            for word in self._up_to_cut(head, (w for w in others if w > head), True):
                self.ends[head] = self.lasts[word]
        else:
            self.closed.update((head, word > head) for word in others)
        for word in others:
            if not self.detached[word]:
                self.firsts[head] = min(self.firsts[head], self.firsts[word])
                self.lasts[head] = max(self.lasts[head], self.lasts[word])

    def _up_to_cut(self, head: int, dependents: Iterable[int], right: bool) -> Iterator[int]:
        for word in dependents:
            if self.outside[word] or (head, right) in self.closed:
                self.closed.add((head, right))
                return
            yield word
