"""Markables by rules over dependencies: each structure that a noun or pronoun heads."""

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array
from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.phrases import Phrases
from sucre.preprocess.syntax.dependencies import subtree_bounds


class DependencyDetector:
    def __init__(self, document: Document) -> None:
        self._phrases = Phrases(document)

    def find(self, conventions: Conventions) -> Array:
        """A row for each markable: its first, last and head word."""
        governors, cuts = self._phrases.syntax.governor, self._phrases.cuts(conventions)
        words = np.arange(len(governors))
        attached = (governors != NO_ROW) & ~cuts.punctuation
        firsts, lasts = subtree_bounds(np.where(attached & ~cuts.detached, governors, NO_ROW))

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
