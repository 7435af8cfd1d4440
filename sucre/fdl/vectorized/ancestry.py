"""Each word's ancestors and subtree, for a whole document at once."""

from functools import cached_property

import numpy as np

from sucre.corpus.table import Array
from sucre.fdl.tree import MAX_ANCESTORS
from sucre.fdl.vectorized.sequences import Sequences, grouped
from sucre.fdl.vectorized.values import NONE


def _on_cycles(governors: Array) -> Array:
    """A mask of the words on a cycle: those that can still be reached after every root has been."""
    above = governors
    for _ in range(len(governors).bit_length()):
        above = above[above]
    mask = np.zeros(len(governors), dtype=bool)
    mask[above[above >= 0]] = True
    return mask


class Ancestry:
    """The pairs of a word and an ancestor. `governors` and `sentences` end in the missing row."""

    def __init__(self, governors: Array, sentences: Array) -> None:
        governors = np.where(sentences[governors] == sentences, governors, NONE)
        self._size, on_cycle = len(governors) - 1, _on_cycles(governors)
        words = above = np.arange(self._size)
        entries = np.full(self._size, NONE)  # where each climb entered a cycle, and so must stop
        pairs = [(words, above)]
        while len(words) and len(pairs) <= MAX_ANCESTORS:
            entries = np.where((entries < 0) & on_cycle[above], above, entries)
            above = governors[above]
            climbing = (above >= 0) & (above != entries)
            words, above, entries = words[climbing], above[climbing], entries[climbing]
            pairs.append((words, above))
        self._words, self._above = map(np.concatenate, zip(*pairs, strict=True))

    @cached_property
    def ancestors(self) -> Sequences:
        """Nearest first. The first pairs, of each word and itself, are left out."""
        return grouped(self._words[self._size :], self._size, self._above[self._size :])

    @cached_property
    def subtrees(self) -> Sequences:
        order = np.argsort(self._words, kind="stable")
        return grouped(self._above[order], self._size, self._words[order])
