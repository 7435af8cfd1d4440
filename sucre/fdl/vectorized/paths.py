"""Paths between words in the dependency tree."""

import numpy as np

from sucre.corpus.table import Array
from sucre.fdl.tree import MAX_PATH_STEPS


def depths(governors: Array) -> Array:
    """How many governors stand above each word. `governors` ends in a -1, for the index -1."""
    depth, above = (governors >= 0).astype(np.int64), governors
    for _ in range(len(governors).bit_length()):  # doubling, which also ends on a cycle
        if (above < 0).all():
            break
        depth, above = depth + depth[above], above[above]
    return depth


def climb(governors: Array, depth: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """Steps up from each word to the lowest word above both, or -1 where there is no path."""
    first, second = first.copy(), second.copy()
    up, down = np.zeros_like(first), np.zeros_like(first)
    apart = np.flatnonzero(first != second)
    for _ in range(MAX_PATH_STEPS):
        if not len(apart):
            break
        first_deeper = depth[first[apart]] >= depth[second[apart]]
        for words, steps, rows in ((first, up, first_deeper), (second, down, ~first_deeper)):
            words[apart[rows]] = governors[words[apart[rows]]]
            steps[apart[rows]] += 1
        apart = apart[(first[apart] != second[apart]) & (first[apart] >= 0) & (second[apart] >= 0)]
    met = (first == second) & (first >= 0)
    return np.where(met, up, -1), np.where(met, down, -1)


def spell(governors: Array, labels: Array, words: Array, steps: Array, upwards: bool) -> Array:
    """One leg of each path as text: "nsubj↑conj↑" going up, "↓obj↓nmod" coming down."""
    legs, words = np.full(len(words), "", dtype=object), words.copy()
    for step in range(steps.max(initial=0)):
        rows = np.flatnonzero(steps > step)
        label = labels[words[rows]]
        legs[rows] = legs[rows] + label + "↑" if upwards else "↓" + label + legs[rows]
        words[rows] = governors[words[rows]]
    return legs
