"""The draft clustering from the network's scores, which the ranker's trees then get to see."""

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.links import Links, entities_of
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Entities
from sucre.learning.listwise import uncertain_rows


class Draft:
    def __init__(self, links: Links, scores: Array, markable_count: int) -> None:
        antecedents, best = links.antecedents(scores, markable_count)
        labels = entities_of(np.where(best >= 0, antecedents, NO_ROW))
        self.entities = Entities(labels, labels)
        self._outcomes = np.unique(links.anaphor_entity_pairs(labels), return_inverse=True)[1]
        self.uncertain = uncertain_rows(scores, links.anaphor_starts(), self._outcomes)
        """The rows of the links that the trees score again."""

    def confidence(self, scores: Array) -> Array:
        """The probability of each link against "new entity".

        The softmax splits an entity's probability among the anaphor's links to it. So the best of
        those links gets the odds of the whole entity, and the others less in proportion.
        """
        odds, best = np.exp(np.clip(scores, -30, 30)), np.zeros(len(scores))
        np.maximum.at(best, self._outcomes, odds)
        odds = odds * (np.bincount(self._outcomes, odds)[self._outcomes] / best[self._outcomes])
        return np.asarray(odds / (1 + odds))
