"""What a model makes of an annotation as it now stands: its suggestions, and its doubts.

A decision is a markable with its antecedent's entity, or with none. Its doubt is the probability
that either is wrong. So an edit changes the doubts of other decisions, with no new scores.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.errors import SucreError
from sucre.corpus.links import nearest_coreferent
from sucre.corpus.mentions import Mention
from sucre.corpus.table import integers
from sucre.correction.scores import Detection, LinkScores
from sucre.resolver.chosen_links import odds_of

_SUGGESTIONS, _LEAST_SUGGESTED = 5, 0.005


class Suggestion(NamedTuple):
    antecedent: int | None
    """The id of the entity's likeliest markable. None stands for a new entity."""
    probability: float


class Doubt(NamedTuple):
    probability: float
    """That the annotation is wrong here."""
    mention: Mention
    markable: int | None
    """Its id. None for a markable that the model proposes, and the annotation lacks."""
    of_span: bool
    """Whether the markable itself is more in doubt than its entity."""


class Advice:
    """Each markable's probabilities over the entities that it could join, and a new one."""

    def __init__(self, detection: Detection, scores: LinkScores) -> None:
        self._mentions, self._detection = scores.mentions, detection
        self._ids = integers(scores.mentions)
        labels = integers(each.entity for each in scores.mentions.values())
        self._entities = np.unique(labels, return_inverse=True)[1]
        links, odds = scores.scored.links, odds_of(scores.scored.confidence)
        # The best link to an entity has the odds of that whole entity.
        pairs = links.anaphor_entity_pairs(self._entities)
        order = np.lexsort((-links.first, -odds, pairs))
        best = order[np.unique(pairs[order], return_index=True)[1]]
        self._links = links.take(best)
        self._of_new = 1 / (1 + np.bincount(self._links.second, odds[best], len(labels)))
        self._of_links = odds[best] * self._of_new[self._links.second]

    def suggestions(self, markable: int) -> list[Suggestion]:
        """The likeliest first. "New entity" is always among them."""
        if markable not in self._mentions:
            raise SucreError(f"the document no longer has markable {markable}")
        row = self._ids.tolist().index(markable)
        rows = np.flatnonzero((self._links.second == row) & (self._of_links >= _LEAST_SUGGESTED))
        rows = rows[np.argsort(-self._of_links[rows], kind="stable")][: _SUGGESTIONS - 1]
        found = [
            *map(Suggestion, self._ids[self._links.first[rows]].tolist(), self._of_links[rows]),
            Suggestion(None, self._of_new[row]),
        ]
        return sorted(found, key=lambda each: -each.probability)

    def doubts(self, checked: Collection[str] = ()) -> list[Doubt]:
        """Of every decision that is not checked, the most doubtful first."""
        own = self._links.coreferent(self._entities)
        linked = np.bincount(self._links.second[own], self._of_links[own], len(self._ids))
        right = np.where(nearest_coreferent(self._entities) == NO_ROW, self._of_new, linked)
        probabilities, doubts = self._detection.probabilities, []
        for number, of_entity in zip(self._ids.tolist(), right.tolist(), strict=True):
            mention = self._mentions[number]
            of_span = probabilities.get(mention.site, 1.0)  # the detector has no view of some
            doubts.append(Doubt(1 - of_span * of_entity, mention, number, of_span < of_entity))
        heads = {(each.head, each.is_zero) for each in self._mentions.values()}
        sites = {each.site for each in self._mentions.values()}
        doubts += (
            Doubt(probabilities[each.site], each, None, True)
            for each in self._detection.proposals
            if (each.head, each.is_zero) not in heads and each.site not in sites
        )
        unchecked = (each for each in doubts if each.mention.site not in checked)
        return sorted(unchecked, key=lambda each: -each.probability)
