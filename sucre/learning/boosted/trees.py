"""Boosted trees as plain arrays. Scoring with them never loads LightGBM."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sucre.corpus.table import Array

_ROWS_AT_ONCE = 200
"""So that every row's place in every tree stays in the processor's cache."""


@dataclass
class Trees:
    """A test reads which range a column's value is in. The last range is for a missing value."""

    edges: list[Array]
    """For each column, the upper ends of its ranges."""
    gains: Array
    """For each column, how much its tests cut the loss in training."""
    roots: Array
    depths: Array
    """Of each tree, the deepest first."""
    columns: Array
    """This and the rest have a row for each node."""
    children: Array
    """A leaf is both its own children."""
    goes_right: Array
    values: Array

    @property
    def rounds(self) -> int:
        return len(self.roots)

    @cached_property
    def _next(self) -> Array:
        left, right = self.children.T[:, :, None]
        return np.where(self.goes_right, right, left).astype(np.int32).ravel()

    def _blocks(self, matrix: Array) -> Iterator[tuple[slice, Array, Array]]:
        """A few rows at a time: their ranges, and their nodes in each tree, at first the roots."""
        ranges = np.zeros(matrix.shape, dtype=np.uint8)
        for column, edges in enumerate(self.edges):
            if len(edges):
                ranges[:, column] = edges.searchsorted(matrix[:, column])
        ranges[np.isnan(matrix)] = self.goes_right.shape[1] - 1
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            some = ranges[rows := slice(start, start + _ROWS_AT_ONCE)]
            yield rows, some, np.repeat(self.roots[:, None], len(some), axis=1)

    def _descend(self, ranges: Array, nodes: Array, depth: int) -> None:
        """Move the nodes one level down, in the trees that go so deep."""
        nodes = nodes[: np.count_nonzero(self.depths > depth)]
        cells = self.columns.take(nodes)
        cells += np.arange(0, ranges.size, ranges.shape[1])
        nodes *= self.goes_right.shape[1]
        nodes += ranges.take(cells)
        nodes[:] = self._next.take(nodes)

    def scores(self, matrix: Array) -> Array:
        scores = np.zeros(len(matrix))
        for rows, ranges, nodes in self._blocks(matrix):
            for depth in range(self.depths.max(initial=0)):
                self._descend(ranges, nodes, depth)
            scores[rows] = self.values.take(nodes).sum(0)
        return scores

    def contributions(self, matrix: Array) -> Array:
        """Each column's share of each score, and last the share that all rows have.

        A test gets what it changed of its tree's value, on the way down to the leaf.
        """
        shares = np.zeros((len(matrix), matrix.shape[1] + 1))
        shares[:, -1] = self.values[self.roots].sum()
        for rows, ranges, nodes in self._blocks(matrix):
            for depth in range(self.depths.max(initial=0)):
                before = nodes.copy()
                self._descend(ranges, nodes, depth)
                cells = self.columns[before] + np.arange(0, ranges.size, ranges.shape[1])
                changes = (self.values[nodes] - self.values[before]).ravel()
                totals = np.bincount(cells.ravel(), changes, ranges.size)
                shares[rows, :-1] += totals.reshape(ranges.shape)
        return shares


@dataclass
class Correction:
    """Trees that start from a part of a network's score."""

    network_weight: float
    trees: Trees

    def apply(self, scores: Array, matrix: Array) -> Array:
        return np.asarray(self.network_weight * scores + self.trees.scores(matrix))

    def state(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(state["network_weight"], Trees(**state["trees"]))
