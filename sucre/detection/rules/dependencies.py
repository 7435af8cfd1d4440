"""Markables by rules over dependencies: each structure that a noun or pronoun heads."""

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array
from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.phrases import Phrases


class DependencyDetector:
    def __init__(self, document: Document) -> None:
        self._phrases = Phrases(document)

    def find(self, conventions: Conventions) -> Array:
        """A row for each markable: its first, last and head word."""
        governors, cuts = self._phrases.syntax.governor, self._phrases.cuts(conventions)
        words = np.arange(len(governors))
        attached = (governors != NO_ROW) & ~cuts.punctuation
        firsts, lasts = _subtree_bounds(np.where(attached & ~cuts.detached, governors, NO_ROW))

        # A phrase lies between the nearest dependents on each side that are not part of it.
        floors, ceilings = np.full(len(words), -1), np.full(len(words), len(words))
        left, right = (
            attached & cuts.outside & side for side in (words < governors, words > governors)
        )
        np.maximum.at(floors, governors[left], words[left])
        np.minimum.at(ceilings, governors[right], words[right])
        kept = attached & (floors[governors] < firsts) & (lasts < ceilings[governors])

        begins, ends = words.copy(), words.copy()
        np.minimum.at(begins, governors[kept], firsts[kept])
        np.maximum.at(ends, governors[kept], lasts[kept])
        return np.column_stack([begins, ends, words])[self._phrases.heads(conventions)]


def _subtree_bounds(governors: Array) -> tuple[Array, Array]:
    """The first and last word below each word. Every pass doubles the distance climbed."""
    firsts, lasts = np.arange(len(governors)), np.arange(len(governors))
    ancestors = np.append(governors, NO_ROW)
    for _ in range(len(governors).bit_length()):
        rows = np.flatnonzero(ancestors != NO_ROW)
        np.minimum.at(firsts, ancestors[rows], firsts[rows])
        np.maximum.at(lasts, ancestors[rows], lasts[rows])
        ancestors[rows] = ancestors[ancestors[rows]]
    return firsts, lasts
