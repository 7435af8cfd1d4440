"""The default linker: a softmax over an anaphor's candidates and "new entity".

Three stages each look harder at fewer links. The pruner keeps a few for each anaphor, and the
network scores those. Trees then correct the scores of the doubtful links, and they also see the
entities that the network's scores make.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.links import Links, ScoredLinks, entities_of
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.trees import Correction
from sucre.learning.candidates import BLOCK_LINKS
from sucre.learning.encoding.encoder import Encoder
from sucre.learning.listwise import doubtful
from sucre.learning.neural.network import Network
from sucre.learning.neural.vector_layer import link_vectors
from sucre.learning.ranker.pruner import Pruner

VECTORS, BASE = "(vectors)", "(base)"


class Draft:
    """The entities that the network's scores make, and the links that are worth a second look."""

    def __init__(self, links: Links, scores: Array, markable_count: int) -> None:
        antecedents, best = links.antecedents(scores, markable_count)
        self.entities = entities_of(np.where(best >= 0, antecedents, -1))
        self._outcomes = np.unique(links.anaphor_entity_pairs(self.entities), return_inverse=True)[
            1
        ]
        self.doubtful = doubtful(scores, links.anaphor_starts(), self._outcomes)

    def confidence(self, scores: Array) -> Array:
        """The chance of each link against "new entity".

        An anaphor's links to one entity share its probability, so they pool it: the best of them
        gets the whole entity's odds, and the others less in proportion.
        """
        odds, best = np.exp(np.clip(scores, -30, 30)), np.zeros(len(scores))
        np.maximum.at(best, self._outcomes, odds)
        odds = odds * (np.bincount(self._outcomes, odds)[self._outcomes] / best[self._outcomes])
        return np.asarray(odds / (1 + odds))


def _encode(encoder: Encoder, evaluator: Evaluator, links: Links) -> Array:
    starts = range(0, max(links.size, 1), BLOCK_LINKS)
    frames = (evaluator.links(*(end[i : i + BLOCK_LINKS] for end in links)) for i in starts)
    return np.concatenate([encoder.encode(frame) for frame in frames])


@dataclass
class Ranker:
    pruner: Pruner
    pairs: Encoder
    network: Network
    entities: Encoder
    correction: Correction
    """Its trees read the features of pairs, and then those of entities."""

    @property
    def features(self) -> list[Feature]:
        return [*self.pairs.features, *self.entities.features]

    def score(
        self,
        evaluator: Evaluator,
        blocks: Iterable[Links],
        prune: bool = True,
        explain: bool = False,
    ) -> ScoredLinks:
        links, document = self.pruner.survivors(evaluator, blocks, prune)[0], evaluator.document
        if not links.size:
            return ScoredLinks(links, np.zeros(0), {} if explain else None)
        pairs = _encode(self.pairs, evaluator, links)
        vectors = link_vectors(document, links) if self.network.reads_vectors else None
        scores = self.network.scores(pairs, vectors)

        draft = Draft(links, scores, len(document.markables))
        rows = draft.doubtful
        evaluator.set_entities(draft.entities, draft.entities)
        matrix = np.hstack([pairs[rows], _encode(self.entities, evaluator, links.take(rows))])
        scores[rows] = self.correction.apply(scores[rows], matrix)
        shares = None
        if explain:
            shares = self._shares(self.network.contributions(pairs, vectors), rows, matrix)
        return ScoredLinks(links, draft.confidence(scores), shares)

    def _shares(self, of_network: Array, rows: Array, matrix: Array) -> dict[str, Array]:
        of_network[rows] *= self.correction.network_weight
        names = [feature.name for feature in self.features]
        shares = {name: np.zeros(len(of_network)) for name in names}
        shares.update(
            zip([*names[: len(self.pairs.features)], VECTORS, BASE], of_network.T, strict=True)
        )
        of_trees = self.correction.trees.contributions(matrix)
        for name, column in zip([*names, BASE], of_trees.T, strict=True):
            shares[name][rows] += column
        if not self.network.reads_vectors:
            del shares[VECTORS]
        return shares

    def state(self) -> dict[str, Any]:
        return {name: part.state() for name, part in vars(self).items()}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: list[Feature]) -> Self:
        return cls(
            Pruner.from_state(state["pruner"], features),
            Encoder.from_state(state["pairs"], features),
            Network.from_state(state["network"]),
            Encoder.from_state(state["entities"], features),
            Correction.from_state(state["correction"]),
        )
