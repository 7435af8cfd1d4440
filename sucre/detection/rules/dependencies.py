"""Rule-based markable detection on dependency trees: the subtree of each noun or pronoun."""

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array
from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.phrases import PhraseRules
from sucre.preprocess.syntax.dependencies import subtree_bounds


class DependencyDetector:
    def __init__(self, document: Document) -> None:
        self._rules = PhraseRules(document)

    def find(self, conventions: Conventions) -> Array:
        """A row for each markable: its first, last and head word."""
        governors, exclusions = self._rules.syntax.governor, self._rules.exclusions(conventions)
        words = np.arange(len(governors))
        attached = (governors != NO_ROW) & ~exclusions.punctuation
        firsts, lasts = subtree_bounds(np.where(attached & ~exclusions.detached, governors, NO_ROW))

        # A phrase lies between the nearest dependents on each side that are not part of it.
        left_limits, right_limits = np.full(len(words), -1), np.full(len(words), len(words))
        left, right = (
            attached & exclusions.outside & side for side in (words < governors, words > governors)
        )
        np.maximum.at(left_limits, governors[left], words[left])
        np.minimum.at(right_limits, governors[right], words[right])
        kept = attached & (left_limits[governors] < firsts) & (lasts < right_limits[governors])

        begins, ends = words.copy(), words.copy()
        np.minimum.at(begins, governors[kept], firsts[kept])
        np.maximum.at(ends, governors[kept], lasts[kept])
        return np.column_stack([begins, ends, words])[self._rules.heads(conventions)]
