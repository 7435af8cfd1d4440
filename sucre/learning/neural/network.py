"""A feed-forward scorer. Its errors differ from those of trees, so the two combine well.

Each feature's bin has an embedding. A row's embeddings are summed, with the output of the vector
layer if there are word vectors. Two ReLU layers then give the score.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from sucre.corpus.batch import block_starts
from sucre.corpus.table import Array, group_starts
from sucre.learning.encoding.bins import bin_cells, cell_count, indicators
from sucre.learning.neural.optimizer import Weights, dropout
from sucre.learning.neural.products import product
from sucre.learning.neural.vector_layer import VectorLayer, Vectors

_FEATURE_DROPOUT, _UNIT_DROPOUT = 0.15, 0.2
_ROWS_AT_ONCE = 2_000
_STEPS = "_steps"
"""Ends the name under which a packed matrix keeps each column's unit."""


class ForwardPass:
    """The scores of some rows, and what backpropagation needs. `random` turns dropout on."""

    def __init__(
        self,
        weights: Weights,
        cells: Array,
        vectors: Vectors | None,
        random: np.random.Generator | None = None,
        owners: Array | None = None,
    ) -> None:
        self._weights = weights
        present = dropout(np.ones(cells.shape, dtype=np.float32), _FEATURE_DROPOUT, random)
        self._cells = indicators(cells, len(weights["bins"]), present)
        summed = self._cells @ weights["bins"]
        self.vector_layer = VectorLayer(weights, vectors, random) if vectors else None
        if self.vector_layer:
            summed += self.vector_layer.output
        self._gate = dropout((summed > 0).astype(np.float32), _UNIT_DROPOUT, random)
        self._first = summed * self._gate
        self._second = np.maximum(
            product(self._first, weights["second"], owners) + weights["bias"], 0
        )
        self.scores = product(self._second, weights["out"], owners) + weights["out_bias"]

    def backward(self, d_scores: Array) -> tuple[Array, Array]:
        """The gradients at the inputs of the first and the second layer."""
        second = np.outer(d_scores, self._weights["out"]) * (self._second > 0)
        return (second @ self._weights["second"].T) * self._gate, second

    def gradients(self, d_scores: Array) -> Weights:
        summed, second = self.backward(d_scores)
        found = {
            "out": d_scores @ self._second,
            "out_bias": d_scores.sum(keepdims=True),
            "second": self._first.T @ second,
            "bias": second.sum(0),
            "bins": self._cells.T @ summed,
        }
        return found | (self.vector_layer.gradients(summed) if self.vector_layer else {})


@dataclass
class Network:
    edges: list[Array]
    frequencies: Array
    """The share of the training rows in each cell."""
    members: list[Weights]
    """An ensemble, whose scores are averaged."""

    @property
    def reads_vectors(self) -> bool:
        return "project" in self.members[0]

    @property
    def reads_attention(self) -> bool:
        return "attend" in self.members[0]

    def _passes(
        self,
        matrix: Array,
        vectors: Vectors | None,
        binned: bool = False,
        owners: Array | None = None,
    ) -> Iterator[tuple[slice, Array, Weights, ForwardPass]]:
        owners = np.zeros(len(matrix), dtype=np.int64) if owners is None else owners
        starts = block_starts(np.ones_like(owners), owners, _ROWS_AT_ONCE)
        if vectors:  # their products take far longer than the calls, so a batch would save nothing
            starts = np.union1d(starts, group_starts(owners))
        for start, stop in pairwise([*starts.tolist(), len(matrix)]):
            rows = slice(start, stop)
            cells = matrix[rows] if binned else bin_cells(matrix[rows], self.edges)
            for weights in self.members:
                own = vectors and vectors.take(rows)
                yield rows, cells, weights, ForwardPass(weights, cells, own, owners=owners[rows])

    def scores(
        self,
        matrix: Array,
        vectors: Vectors | None,
        binned: bool = False,
        owners: Array | None = None,
    ) -> Array:
        """If `binned`, the matrix holds cells already. `owners` are the rows' documents."""
        scores = np.zeros(len(matrix))
        for rows, _, _, forward in self._passes(matrix, vectors, binned, owners):
            scores[rows] += forward.scores
        return scores / len(self.members)

    def contributions(self, matrix: Array, vectors: Vectors | None) -> Array:
        """Each column's share of each score, then that of the vectors, then the rest.

        This is gradient times input: a ReLU network is linear near a row, and a column's share is
        what its embedding adds there, over what its mean embedding would.
        """
        shares = np.zeros((len(matrix), matrix.shape[1] + 2))
        for rows, cells, weights, forward in self._passes(matrix, vectors):
            gradient = forward.backward(np.ones_like(forward.scores))[0]
            own = np.take_along_axis(gradient @ self._centred(weights).T, cells, axis=1)
            read = (gradient * forward.vector_layer.output).sum(1) if forward.vector_layer else 0
            shares[rows, :-2] += own
            shares[rows, -2] += read
            shares[rows, -1] += forward.scores - own.sum(1) - read
        return shares / len(self.members)

    def _centred(self, weights: Weights) -> Array:
        columns = np.repeat(np.arange(len(self.edges)), [cell_count([own]) for own in self.edges])
        means = np.zeros((len(self.edges), len(weights["second"])), dtype=np.float32)
        np.add.at(means, columns, weights["bins"] * self.frequencies[:, None])
        return np.asarray(weights["bins"] - means[columns])

    def state(self) -> dict[str, Any]:
        return {**vars(self), "members": [*map(pack, self.members)]}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(**{**state, "members": [*map(unpack, state["members"])]})


def pack(weights: Weights) -> Weights:
    """A network that reads vectors is large, so its matrices take 8 bits a weight."""
    if "project" not in weights:
        return weights
    packed = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim == 2:
            # Powers of two, so that packing what was unpacked loses nothing more.
            steps = np.exp2(np.ceil(np.log2(abs(matrix).max(0) / 127 + 1e-30)))
            packed[name], packed[name + _STEPS] = np.round(matrix / steps).astype(np.int8), steps
    return packed


def unpack(weights: Weights) -> Weights:
    """Models of the first format hold nothing packed."""
    return {
        name: each * weights[name + _STEPS] if name + _STEPS in weights else each
        for name, each in weights.items()
        if not name.endswith(_STEPS)
    }
