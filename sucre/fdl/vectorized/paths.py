"""Dependency paths between pairs of words, through their lowest common ancestor."""

from functools import cached_property

import numpy as np

from sucre.corpus.table import Array, objects
from sucre.fdl.tree import MAX_PATH_STEPS
from sucre.fdl.vectorized.values import NONE, Strings


class DependencyTrees:
    """The trees of one document. `governors` and `sentences` end in the missing row, -1."""

    def __init__(self, governors: Array, sentences: Array, relations: Array) -> None:
        self._governors, self._sentences, self._relations = governors, sentences, relations
        depths, above = (governors >= 0).astype(np.int64), governors
        for _ in range(len(governors).bit_length()):  # pointer jumping, which ends even on a cycle
            if (above < 0).all():
                break
            depths, above = depths + depths[above], above[above]
        self._depths = depths

    def path_lengths(self, first: Array, second: Array) -> Array:
        pairs, up, down = self._steps_to_ancestor(first, second)
        lengths = np.full(len(first), np.nan)
        lengths[pairs] = up + down
        return lengths

    def paths(self, first: Array, second: Array, strings: Strings) -> Array:
        """Each pair's path, such as "nsubj↑↓obj", as a string code."""
        pairs, up, down = self._steps_to_ancestor(first, second)
        codes = np.full(len(first), NONE)
        codes[pairs] = strings.encode(
            self._half_paths(first[pairs], up, upwards=True)
            + self._half_paths(second[pairs], down, upwards=False)
        )
        return codes

    def _steps_to_ancestor(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """The pairs that have a path, and the steps from each word to their common ancestor."""
        pairs = np.flatnonzero((self._sentences[first] == self._sentences[second]) & (first >= 0))
        first, second = first[pairs], second[pairs]
        up, down = np.zeros_like(first), np.zeros_like(first)
        apart = np.flatnonzero(first != second)
        for _ in range(MAX_PATH_STEPS):
            if not len(apart):
                break
            first_deeper = self._depths[first[apart]] >= self._depths[second[apart]]
            for words, steps, rows in ((first, up, first_deeper), (second, down, ~first_deeper)):
                words[apart[rows]] = self._governors[words[apart[rows]]]
                steps[apart[rows]] += 1
            ours, theirs = first[apart], second[apart]
            apart = apart[(ours != theirs) & (ours >= 0) & (theirs >= 0)]
        met = (first == second) & (first >= 0)
        return pairs[met], up[met], down[met]

    def _half_paths(self, words: Array, steps: Array, upwards: bool) -> Array:
        """The relations between each word and an ancestor: "nsubj↑conj↑" up, "↓obj↓nmod" down."""
        halves, words = np.full(len(words), "", dtype=object), words.copy()
        for step in range(steps.max(initial=0)):
            rows = np.flatnonzero(steps > step)
            label = self._labels[words[rows]]
            halves[rows] = halves[rows] + label + "↑" if upwards else "↓" + label + halves[rows]
            words[rows] = self._governors[words[rows]]
        return halves

    @cached_property
    def _labels(self) -> Array:
        return objects("_" if label is None else label for label in self._relations)
