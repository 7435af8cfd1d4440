"""Boosted trees as plain arrays. Scoring with them never loads LightGBM."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sucre.corpus.table import Array
from sucre.learning.boosted.bitsets import SlicedTrees

_ROWS_AT_ONCE = 200
"""So that every row's place in every tree stays in the processor's cache."""


@dataclass
class Trees:
    """Values are binned first, so each split is a table look-up. The last bin is for missing."""

    edges: list[Array]
    """For each column, the upper ends of its bins."""
    gains: Array
    """For each column, how much its splits cut the loss in training."""
    roots: Array
    depths: Array
    """Of each tree, the deepest first."""
    columns: Array
    """This and the rest have a row for each node."""
    children: Array
    """A leaf is both its own children."""
    goes_right: Array
    """By node and bin."""
    values: Array

    @property
    def rounds(self) -> int:
        return len(self.roots)

    def joined(self, other: "Trees") -> "Trees":
        """The trees of both, whose scores add up."""
        edges = [np.union1d(*both) for both in zip(self.edges, other.edges, strict=True)]
        depths, size = np.append(self.depths, other.depths), len(self.columns)
        order = np.argsort(-depths, kind="stable")
        return Trees(
            edges,
            self.gains + other.gains,
            np.append(self.roots, other.roots + size)[order],
            depths[order],
            np.append(self.columns, other.columns),
            np.vstack([self.children, other.children + size]),
            np.vstack([self._rebinned(edges), other._rebinned(edges)]),
            np.append(self.values, other.values),
        )

    def _rebinned(self, finer: list[Array]) -> Array:
        """`goes_right` for bins with these edges, which include its own."""
        old_bins = np.full((len(finer), max(map(len, finer), default=0) + 2), -1)
        for row, own, edges in zip(old_bins, self.edges, finer, strict=True):
            row[: len(edges) + 1] = own.searchsorted(np.append(edges, np.inf))
        return np.take_along_axis(self.goes_right, old_bins[self.columns], axis=1)

    @cached_property
    def _sliced(self) -> SlicedTrees:
        splits = self.edges, self.columns, self.goes_right
        return SlicedTrees(self.roots, self.children, self.values, *splits)

    @cached_property
    def _next(self) -> Array:
        left, right = self.children.T[:, :, None]
        return np.where(self.goes_right, right, left).astype(np.int32).ravel()

    def _blocks(self, matrix: Array) -> Iterator[tuple[slice, Array, Array]]:
        """A few rows at a time: their bins, and their current node in each tree, the root."""
        bins = np.zeros(matrix.shape, dtype=np.min_scalar_type(self.goes_right.shape[1]))
        for column, edges in enumerate(self.edges):
            if len(edges):
                bins[:, column] = edges.searchsorted(matrix[:, column])
        bins[np.isnan(matrix)] = self.goes_right.shape[1] - 1
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            some = bins[rows := slice(start, start + _ROWS_AT_ONCE)]
            yield rows, some, np.repeat(self.roots[:, None], len(some), axis=1)

    def _descend(self, bins: Array, nodes: Array, depth: int) -> None:
        """Move the nodes one level down, in the trees that go so deep."""
        nodes = nodes[: np.count_nonzero(self.depths > depth)]
        cells = self.columns.take(nodes)
        cells += np.arange(0, bins.size, bins.shape[1])
        nodes *= self.goes_right.shape[1]
        nodes += bins.take(cells)
        nodes[:] = self._next.take(nodes)

    def scores(self, matrix: Array) -> Array:
        return self._sliced.scores(matrix) if self.rounds else np.zeros(len(matrix))

    def contributions(self, matrix: Array) -> Array:
        """Each column's share of each score, and last the bias.

        On the way down to the leaf, each split's column is credited with the change in value.
        """
        shares = np.zeros((len(matrix), matrix.shape[1] + 1))
        shares[:, -1] = self.values[self.roots].sum()
        for rows, bins, nodes in self._blocks(matrix):
            for depth in range(self.depths.max(initial=0)):
                before = nodes.copy()
                self._descend(bins, nodes, depth)
                cells = self.columns[before] + np.arange(0, bins.size, bins.shape[1])
                changes = (self.values[nodes] - self.values[before]).ravel()
                totals = np.bincount(cells.ravel(), changes, bins.size)
                shares[rows, :-1] += totals.reshape(bins.shape)
        return shares


@dataclass
class Correction:
    """Trees that were boosted from a network's weighted score."""

    network_weight: float
    trees: Trees

    def apply(self, scores: Array, matrix: Array) -> Array:
        return np.asarray(self.network_weight * scores + self.trees.scores(matrix))

    def state(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(state["network_weight"], Trees(**state["trees"]))
