"""The pruner: a scorer cheap enough for every candidate link, as in coarse-to-fine decoding.

It is a two-tower model, so nearly all its work is done once a markable. From one markable's
features, a small network gives an embedding, and a weight for each bin of a few features of links.
A link's score is the dot product of its two embeddings, plus a bilinear term: the weights that its
antecedent and its anaphor give to the bins that the link falls in.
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
from sucre.learning.encoding.bins import bin_cells, bin_numbers, first_cells, indicators
from sucre.learning.encoding.encoder import Encoder
from sucre.learning.listwise import per_group, softmax
from sucre.learning.neural.optimizer import Weights, dropout
from sucre.learning.neural.products import product

EMBEDDING_SIZE = 16
TOWERS = ("antecedent", "anaphor")

_FEATURE_DROPOUT = 0.2
_LINKS_AT_ONCE = 16_000
"""So that their features stay in the processor's cache."""


@dataclass
class BinnedFeatures:
    encoder: Encoder
    edges: list[Array]

    def cells(self, evaluator: Evaluator, links: Links, *extra_columns: Array) -> Array:
        matrix = self.encoder.encode(evaluator.links(*links))
        return bin_cells(with_columns(matrix, *extra_columns), self.edges)


def with_columns(matrix: Array, *columns: Array) -> Array:
    return np.vstack([matrix.T, *columns], dtype=np.float32).T


def self_links(evaluator: Evaluator) -> Links:
    """Each markable linked to itself, to evaluate link features that read only m1 or only m2."""
    everyone = np.arange(len(evaluator.document.markables))
    return Links(everyone, everyone)


class Tower:
    """The forward pass of one tower: over markables as antecedents, or as anaphors."""

    def __init__(
        self,
        weights: Weights,
        name: str,
        cells: Array,
        random: np.random.Generator | None = None,
        owners: Array | None = None,
    ) -> None:
        self._weights, self._name = weights, name
        present = dropout(np.ones(cells.shape, dtype=np.float32), _FEATURE_DROPOUT, random)
        self._cells = indicators(cells, len(weights[f"{name} bins"]), present)
        self._hidden = np.maximum(
            self._cells @ weights[f"{name} bins"] + weights[f"{name} bias"], 0
        )
        self._hidden[:, 0] = 1  # the output layer's bias
        outputs = np.hsplit(product(self._hidden, weights[f"{name} out"], owners), [EMBEDDING_SIZE])
        self.embeddings, self.bin_weights = map(np.ascontiguousarray, outputs)

    def positions(self, markables: Array, cells: Array) -> Array:
        """The flat indices in `bin_weights` of each link's cells."""
        return np.asarray(cells + (markables * self.bin_weights.shape[1])[:, None])

    def gradients(self, d_embeddings: Array, positions: Array, d_scores: Array) -> Weights:
        d_bin_weights = np.bincount(
            positions.ravel(), d_scores.repeat(positions.shape[1]), self.bin_weights.size
        ).reshape(self.bin_weights.shape)
        d_output = np.hstack([d_embeddings, d_bin_weights], dtype=np.float32)
        d_hidden = (d_output @ self._weights[f"{self._name} out"].T) * (self._hidden > 0)
        d_hidden[:, 0] = 0
        found = {
            "out": self._hidden.T @ d_output,
            "bias": d_hidden.sum(0),
            "bins": self._cells.T @ d_hidden,
        }
        return {f"{self._name} {part}": gradient for part, gradient in found.items()}


class ForwardPass:
    """The scores of some links from both towers, and what backpropagation needs."""

    def __init__(self, towers: list[Tower], links: Links, cells: Array) -> None:
        self._towers, self._links = towers, links
        ends = list(zip(towers, links, strict=True))
        self._positions = [tower.positions(rows, cells) for tower, rows in ends]
        embeddings = (tower.embeddings.take(rows, 0) for tower, rows in ends)
        self.scores = np.einsum("ij,ij->i", *embeddings)
        for tower, positions in zip(towers, self._positions, strict=True):
            self.scores += np.einsum("ij->i", tower.bin_weights.take(positions))

    def gradients(self, d_scores: Array) -> Weights:
        (first, second), positions = self._towers, self._positions
        grid = csr_matrix((d_scores, self._links), (len(first.embeddings), len(second.embeddings)))
        found = first.gradients(grid @ second.embeddings, positions[0], d_scores)
        return found | second.gradients(grid.T @ first.embeddings, positions[1], d_scores)


@dataclass
class Pruner:
    towers: list[BinnedFeatures]
    pairs: BinnedFeatures
    """The features of both markables. One more column holds the distance in markables."""
    weights: Weights
    max_links: int
    min_probability: float
    """An anaphor keeps its best link, and up to `max_links` with at least this probability."""

    def prune(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> tuple[Links, Array]:
        """The links that are kept, with their probabilities."""
        everyone, owners = self_links(evaluator), evaluator.rows.owners("markable")
        towers = [
            Tower(self.weights, name, features.cells(evaluator, everyone), owners=owners)
            for name, features in zip(TOWERS, self.towers, strict=True)
        ]
        kept, kept_probabilities = [], [np.zeros(0)]
        for links in blocks:
            starts = links.anaphor_starts()
            parts = (slice(i, i + _LINKS_AT_ONCE) for i in range(0, links.size, _LINKS_AT_ONCE))
            scores = [self._scores(evaluator, towers, links.take(part)) for part in parts]
            probabilities = softmax(np.concatenate(scores), starts)
            rows = np.arange(links.size)
            if prune:
                best = per_group(np.maximum, probabilities, starts)
                rows = np.flatnonzero(probabilities >= np.minimum(best, self.min_probability))
                rows = rows[links.take(rows).ranks(probabilities[rows]) < self.max_links]
            kept.append(links.take(rows))
            kept_probabilities.append(probabilities[rows])
        return join_links(kept), np.concatenate(kept_probabilities)

    def _scores(self, evaluator: Evaluator, towers: list[Tower], links: Links) -> Array:
        """As `ForwardPass` gives them, but a feature at a time, which is quicker."""
        matrix = self.pairs.encoder.encode(evaluator.links(*links))
        bins = bin_numbers(with_columns(matrix, links.second - links.first), self.pairs.edges)
        ends = list(zip(towers, links, strict=True))
        scores = np.einsum("ij,ij->i", *(tower.embeddings.take(end, 0) for tower, end in ends))
        for tower, end in ends:
            weights, offsets = tower.bin_weights.ravel(), end * tower.bin_weights.shape[1]
            for first, own in zip(first_cells(self.pairs.edges), bins, strict=True):
                scores += weights[first:].take(offsets + own)
        return np.asarray(scores)

    def state(self) -> dict[str, Any]:
        parts = [*self.towers, self.pairs]
        binned = [{"encoder": part.encoder.state(), "edges": part.edges} for part in parts]
        limits = {"most": self.max_links, "least_chance": self.min_probability}
        return {"binned": binned, "weights": self.weights, **limits}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: list[Feature]) -> Self:
        *towers, pairs = (
            BinnedFeatures(Encoder.from_state(part["encoder"], features), part["edges"])
            for part in state["binned"]
        )
        return cls(towers, pairs, state["weights"], state["most"], state["least_chance"])
