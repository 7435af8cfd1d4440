"""A scorer so cheap that it can see every link, which picks each anaphor's likely antecedents.

Nearly all its work is done once a markable. From the features of one markable alone, a small
network gives it a vector, and a weight for each bin of a few features of links. A link's score is
the product of its two vectors, plus what both markables think of its bins.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from sucre.corpus.links import Links, join_links
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.encoding.bins import bin_cells, indicators
from sucre.learning.encoding.encoder import Encoder
from sucre.learning.listwise import per_group, softmax
from sucre.learning.neural.optimizer import Weights, dropped

VECTOR_LENGTH = 16
SIDES = ("antecedent", "anaphor")

_DROPPED_FEATURES = 0.2


@dataclass
class Binned:
    """Some features, and the bins of their values."""

    encoder: Encoder
    edges: list[Array]

    def cells(self, evaluator: Evaluator, links: Links, *more: Array) -> Array:
        matrix = self.encoder.encode(evaluator.links(*links))
        return bin_cells(with_columns(matrix, *more), self.edges)


def with_columns(matrix: Array, *columns: Array) -> Array:
    return np.vstack([matrix.T, *columns], dtype=np.float32).T


def each_alone(evaluator: Evaluator) -> Links:
    """Each markable linked to itself, which shows the features of one markable."""
    everyone = np.arange(len(evaluator.document.markables))
    return Links(everyone, everyone)


class Side:
    """Markables as antecedents, or as anaphors."""

    def __init__(
        self, weights: Weights, name: str, cells: Array, random: np.random.Generator | None = None
    ) -> None:
        self._weights, self._name = weights, name
        present = dropped(np.ones(cells.shape, dtype=np.float32), _DROPPED_FEATURES, random)
        self._cells = indicators(cells, len(weights[f"{name} bins"]), present)
        self._hidden = np.maximum(
            self._cells @ weights[f"{name} bins"] + weights[f"{name} bias"], 0
        )
        self._hidden[:, 0] = 1  # so that a link's bins count even with no other feature
        output = self._hidden @ weights[f"{name} out"]
        self.vectors, self.opinions = map(np.ascontiguousarray, np.hsplit(output, [VECTOR_LENGTH]))

    def places(self, markables: Array, cells: Array) -> Array:
        """Where each link's cells are among the opinions."""
        return np.asarray(cells + (markables * self.opinions.shape[1])[:, None])

    def gradients(self, of_vectors: Array, places: Array, of_scores: Array) -> Weights:
        of_opinions = np.bincount(
            places.ravel(), of_scores.repeat(places.shape[1]), self.opinions.size
        )
        output = np.hstack([of_vectors, of_opinions.reshape(self.opinions.shape)], dtype=np.float32)
        hidden = (output @ self._weights[f"{self._name} out"].T) * (self._hidden > 0)
        hidden[:, 0] = 0
        found = {
            "out": self._hidden.T @ output,
            "bias": hidden.sum(0),
            "bins": self._cells.T @ hidden,
        }
        return {f"{self._name} {part}": gradient for part, gradient in found.items()}


class Pass:
    def __init__(self, sides: list[Side], links: Links, cells: Array) -> None:
        self._sides, self._links = sides, links
        pairs = list(zip(sides, links, strict=True))
        self._places = [side.places(markables, cells) for side, markables in pairs]
        self.scores = np.einsum("ij,ij->i", *(side.vectors.take(rows, 0) for side, rows in pairs))
        for side, places in zip(sides, self._places, strict=True):
            self.scores += np.einsum("ij->i", side.opinions.take(places))

    def gradients(self, of_scores: Array) -> Weights:
        (first, second), places = self._sides, self._places
        grid = csr_matrix((of_scores, self._links), (len(first.vectors), len(second.vectors)))
        found = first.gradients(grid @ second.vectors, places[0], of_scores)
        return found | second.gradients(grid.T @ first.vectors, places[1], of_scores)


@dataclass
class Pruner:
    sides: list[Binned]
    pairs: Binned
    """After its features comes the distance in markables."""
    weights: Weights
    most: int
    least_chance: float
    """An anaphor keeps its best link, and up to `most` that have this chance."""

    def survivors(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> tuple[Links, Array]:
        """The links that are kept, with their chances."""
        sides = [
            Side(self.weights, name, side.cells(evaluator, each_alone(evaluator)))
            for name, side in zip(SIDES, self.sides, strict=True)
        ]
        kept, kept_chances = [], [np.zeros(0)]
        for links in blocks:
            cells = self.pairs.cells(evaluator, links, links.second - links.first)
            starts = links.anaphor_starts()
            chances = softmax(Pass(sides, links, cells).scores, starts)
            rows = np.arange(links.size)
            if prune:
                best = per_group(np.maximum, chances, starts)
                rows = np.flatnonzero(chances >= np.minimum(best, self.least_chance))
                rows = rows[links.take(rows).ranks(chances[rows]) < self.most]
            kept.append(links.take(rows))
            kept_chances.append(chances[rows])
        return join_links(kept), np.concatenate(kept_chances)

    def state(self) -> dict[str, Any]:
        parts = [*self.sides, self.pairs]
        binned = [{"encoder": part.encoder.state(), "edges": part.edges} for part in parts]
        limits = {"most": self.most, "least_chance": self.least_chance}
        return {"binned": binned, "weights": self.weights, **limits}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: list[Feature]) -> Self:
        *sides, pairs = (
            Binned(Encoder.from_state(part["encoder"], features), part["edges"])
            for part in state["binned"]
        )
        return cls(sides, pairs, state["weights"], state["most"], state["least_chance"])
