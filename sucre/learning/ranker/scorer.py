"""The mention ranker: a softmax over an anaphor's candidates and "new entity".

It is a cascade. The pruner keeps a few links for each anaphor, and the network scores those.
Boosted trees then correct the uncertain scores, and also see the entities that the network drafts.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Entities, Evaluator
from sucre.learning.boosted.trees import Correction
from sucre.learning.candidates import BLOCK_LINKS
from sucre.learning.encoding.encoder import Encoder
from sucre.learning.neural.network import Network
from sucre.learning.neural.vector_layer import link_vectors
from sucre.learning.ranker.draft import Draft
from sucre.learning.ranker.pruner import Pruner
from sucre.learning.ranker.training import Stages, check_parameters, pruning_limits, train_stages
from sucre.learning.scorer import (
    WORD_BYTES,
    ExplainedScores,
    Importance,
    LinkScorer,
    Remainder,
    Trained,
    TrainingSet,
)

_VALUE_BYTES = 8
"""The memory that a feature value takes in training, with its copies, as measured."""


def _encode(
    encoder: Encoder, evaluator: Evaluator, links: Links, entities: Entities | None = None
) -> Array:
    blocks = (slice(i, i + BLOCK_LINKS) for i in range(0, max(links.size, 1), BLOCK_LINKS))
    frames = (evaluator.links(links.first[rows], links.second[rows], entities) for rows in blocks)
    return np.concatenate([encoder.encode(frame) for frame in frames])


@dataclass
class Ranker(LinkScorer):
    pruner: Pruner
    pairs: Encoder
    """Encodes the features of two markables."""
    network: Network
    entities: Encoder
    """Encodes the features of entities."""
    correction: Correction
    """Its trees read the columns of `pairs`, and then those of `entities`."""

    reads_vectors: ClassVar[bool] = True
    reads_entities: ClassVar[bool] = True
    is_calibrated: ClassVar[bool] = True
    quick_parameters: ClassVar[dict[str, Any]] = {
        "rounds": 50,
        "learning_rate": 0.25,
        "num_leaves": 15,
    }

    @classmethod
    def check(cls, name: str, parameters: dict[str, Any]) -> None:
        check_parameters(parameters)

    @classmethod
    def estimate_memory(cls, words: Array, markables: Array, features: int, width: int) -> Array:
        links = markables * pruning_limits(bool(width)).max_links
        # A word's attention is about as wide as its vector, and a link's is 3/8 of that.
        vectors = (2 * words + 3 * markables + links * 3 // 8) * width * np.dtype("f2").itemsize
        return np.asarray(words * WORD_BYTES + links * features * _VALUE_BYTES + vectors)

    @classmethod
    def train(cls, name: str, training: TrainingSet) -> Trained:
        stages, held_out = train_stages(training)
        return Trained(cls(*stages), held_out)

    def adapt(self, training: TrainingSet) -> Trained:
        stages, held_out = train_stages(training, Stages(**vars(self)))
        return Trained(type(self)(*stages), held_out)

    @classmethod
    def load(
        cls, name: str, state: dict[str, Any], features: list[Feature], trust: Collection[str]
    ) -> Self:
        return cls(
            Pruner.from_state(state["pruner"], features),
            Encoder.from_state(state["pairs"], features),
            Network.from_state(state["network"]),
            Encoder.from_state(state["entities"], features),
            Correction.from_state(state["correction"]),
        )

    def state(self) -> dict[str, Any]:
        return {name: part.state() for name, part in vars(self).items()}

    @property
    def features(self) -> list[Feature]:
        return [*self.pairs.features, *self.entities.features]

    @property
    def reads_attention(self) -> bool:
        return self.network.reads_attention

    def score(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> ScoredLinks:
        # This costs no more than the scores: shares are computed only when they are asked for.
        return self.explain(evaluator, blocks, prune).scored

    def explain(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> ExplainedScores:
        links, document = self.pruner.prune(evaluator, blocks, prune)[0], evaluator.document
        if not links.size:
            return ExplainedScores(ScoredLinks(links, np.zeros(0)), lambda _: {})
        pairs = _encode(self.pairs, evaluator, links)
        vectors = None
        if self.network.reads_vectors:
            vectors = link_vectors(document, links, self.reads_attention)
        owners = evaluator.rows.owners("markable")[links.second]
        scores = self.network.scores(pairs, vectors, owners=owners)

        draft = Draft(links, scores, len(document.markables))
        rows = draft.uncertain
        of_entities = _encode(self.entities, evaluator, links.take(rows), draft.entities)
        matrix = np.hstack([pairs[rows], of_entities])
        scores[rows] = self.correction.apply(scores[rows], matrix)
        scored = ScoredLinks(links, draft.confidence(scores))

        def shares(shown: Links) -> dict[str, Array]:
            every = self._shares(self.network.contributions(pairs, vectors), rows, matrix)
            found = scored.rows_of(shown)  # a pruned link is not found, and gets the appended 0
            return {name: np.append(values, 0)[found] for name, values in every.items()}

        return ExplainedScores(scored, shares, draft.entities)

    def _shares(self, of_network: Array, rows: Array, matrix: Array) -> dict[str, Array]:
        of_network[rows] *= self.correction.network_weight
        names = [feature.name for feature in self.features]
        shares = {name: np.zeros(len(of_network)) for name in names}
        columns = [*names[: len(self.pairs.features)], Remainder.VECTORS, Remainder.BASE]
        shares.update(zip(columns, of_network.T, strict=True))
        of_trees = self.correction.trees.contributions(matrix)
        for name, column in zip([*names, Remainder.BASE], of_trees.T, strict=True):
            shares[name][rows] += column
        if not self.network.reads_vectors:
            del shares[Remainder.VECTORS]
        return shares

    def importance(self) -> Importance:
        gains = zip(self.features, self.correction.trees.gains.tolist(), strict=True)
        return Importance("gain in the boosted trees", {each.name: gain for each, gain in gains})
