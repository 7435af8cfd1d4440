"""The default linker: a softmax over an anaphor's candidates and "new entity".

Three stages each look harder at fewer links. The pruner keeps a few for each anaphor, and the pair
pass scores those. If any feature speaks of entities, the entity pass then corrects the scores of
the plausible links, looking at the entities that the pair pass built.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.links import Links, Scored, entities_of
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosting import Trees
from sucre.learning.choices import softmax
from sucre.learning.encoding import Encoder
from sucre.learning.links import BLOCK_LINKS
from sucre.learning.pruner import Pruner

PRUNER_COLUMNS = ("(pruner's place)", "(pruner's gap)")
RIVAL_COLUMNS = ("(pair chance)", "(entity chance)", "(best rival)", "(new entity)", "(pair place)")
_PLAUSIBLE = 0.004


def _per_anaphor(reduce: np.ufunc, values: Array, links: Links) -> Array:
    starts = links.anaphor_starts()
    return np.repeat(reduce.reduceat(values, starts), np.diff(starts, append=links.size))


def _per_entity(links: Links, entities: Array) -> Array:
    """A number shared by the links from one anaphor to one entity."""
    return np.unique(links.second * len(entities) + entities[links.first], return_inverse=True)[1]


def pruner_columns(links: Links, scores: Array) -> Array:
    gaps = scores - _per_anaphor(np.maximum, scores, links)
    return np.column_stack([links.places(scores), gaps]).astype(np.float32)


class PairOutcome:
    """What the pair pass concluded about a document, which the entity pass starts from."""

    def __init__(self, links: Links, scores: Array, markable_count: int) -> None:
        chances = softmax(scores, links.anaphor_starts())
        new = 1 - _per_anaphor(np.add, chances, links)
        antecedents, best = links.antecedents(confidence(links, scores), markable_count)
        self.entities = entities_of(np.where(best >= 0.5, antecedents, -1))
        groups = _per_entity(links, self.entities)
        together = np.bincount(groups, chances)[groups]
        leading = together == _per_anaphor(np.maximum, together, links)
        rival = _per_anaphor(np.maximum, np.where(leading, 0, together), links)
        rival = np.where(leading, rival, _per_anaphor(np.maximum, together, links))
        places = links.places(scores)
        self.plausible = np.flatnonzero(chances >= _PLAUSIBLE)
        columns = np.column_stack([chances, together, rival, new, places])
        self.columns = columns[self.plausible].astype(np.float32)


def confidence(links: Links, scores: Array, entities: Array | None = None) -> Array:
    """The chance of the link against "new entity".

    The links to one entity share its probability, so where entities are known they pool it: the
    best of them gets the whole entity's odds, and the others less in proportion.
    """
    odds = np.exp(np.clip(scores, -30, 30))
    if entities is not None:
        groups = _per_entity(links, entities)
        best = np.zeros(links.size)
        np.maximum.at(best, groups, odds)
        odds = odds * (np.bincount(groups, odds)[groups] / best[groups])
    return np.asarray(odds / (1 + odds))


@dataclass
class Pass:
    encoder: Encoder
    trees: Trees

    def state(self) -> dict[str, Any]:
        return {"encoder": self.encoder.state(), "trees": self.trees.text.encode()}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: list[Feature]) -> Self:
        return cls(Encoder.from_state(state["encoder"], features), Trees(state["trees"].decode()))

    def encode(self, evaluator: Evaluator, links: Links) -> Array:
        starts = range(0, max(links.size, 1), BLOCK_LINKS)
        frames = (evaluator.links(*(end[i : i + BLOCK_LINKS] for end in links)) for i in starts)
        return np.concatenate([self.encoder.encode(frame) for frame in frames])

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.encoder.features]


@dataclass
class Ranker:
    pruner: Pruner
    pairs: Pass
    entities: Pass | None

    def score(
        self,
        evaluator: Evaluator,
        blocks: Iterable[Links],
        prune: bool = True,
        explain: bool = False,
    ) -> Scored:
        links, pruner_scores = self.pruner.survivors(evaluator, blocks, prune)
        if not links.size:
            return Scored(links, np.zeros(0), {} if explain else None)
        matrix = np.hstack(
            [self.pairs.encode(evaluator, links), pruner_columns(links, pruner_scores)]
        )
        scores = self.pairs.trees.scores(matrix)
        shares: dict[str, Array] = {}
        names = [*self.pairs.names, *PRUNER_COLUMNS]
        if explain:
            _add_shares(shares, names, self.pairs.trees.contributions(matrix), links.size, ...)
        if self.entities is None:
            return Scored(links, confidence(links, scores), shares or None)

        outcome = PairOutcome(links, scores, len(evaluator.document.markables))
        rows = outcome.plausible
        evaluator.set_entities(outcome.entities, outcome.entities)
        own = self.entities.encode(evaluator, links.take(rows))
        matrix = np.hstack([own, matrix[rows], outcome.columns])
        scores[rows] += self.entities.trees.scores(matrix)
        if explain:
            names = [*self.entities.names, *names, *RIVAL_COLUMNS]
            _add_shares(shares, names, self.entities.trees.contributions(matrix), links.size, rows)
        return Scored(links, confidence(links, scores, outcome.entities), shares or None)

    def state(self) -> dict[str, Any]:
        entities = self.entities and self.entities.state()
        return {"pruner": self.pruner.state(), "pairs": self.pairs.state(), "entities": entities}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: list[Feature]) -> Self:
        entities = state["entities"] and Pass.from_state(state["entities"], features)
        pruner = Pruner.from_state(state["pruner"], features)
        return cls(pruner, Pass.from_state(state["pairs"], features), entities)


def _add_shares(
    shares: dict[str, Array], names: list[str], table: Array, size: int, rows: Any
) -> None:
    for name, column in zip([*names, "(base)"], table.T, strict=True):
        shares.setdefault(name, np.zeros(size))[rows] += column
