"""Scoring with trees by bit slicing: each node has a bit for each row, set if the row reaches it.

One machine word then takes 64 rows through a split. That is several times as quick as walking each
row down each tree, though it visits every node.
"""

from itertools import pairwise

import numpy as np

from sucre.corpus.table import Array, group_starts

_WORD = 64
_WORDS_AT_ONCE = 400_000
"""Over all nodes, so that their bits stay in the processor's cache."""


class Splits:
    """Which rows go right at each of some nodes.

    A split is the XOR of a few tests "is in bin b or a later one", one for each b at which its
    answer changes. The nodes share those tests.
    """

    def __init__(self, edges: list[Array], columns: Array, goes_right: Array) -> None:
        width, self._count = goes_right.shape[1], len(columns)
        nodes, bins = np.nonzero(np.diff(goes_right, axis=1, prepend=False))
        tests, numbers = np.unique(columns[nodes] * width + bins, return_inverse=True)
        ranks = np.arange(len(nodes)) - np.searchsorted(nodes, nodes)
        order = np.argsort(ranks, kind="stable")
        rounds = np.split(order, group_starts(ranks[order]))[1:]
        self._terms = [(nodes[each], numbers[each]) for each in rounds]
        # No value is at most NaN, and only a missing one fails to be at most infinity.
        limits = np.full((len(edges), width), np.inf)
        for row, own in zip(limits, edges, strict=True):
            row[0], row[1 : len(own) + 1] = np.nan, own
        exact = limits.ravel()[tests, None]
        with np.errstate(over="ignore"):  # rounded down, a limit divides 32-bit values alike
            rounded = exact.astype(np.float32)
        self._limits = np.where(rounded > exact, np.nextafter(rounded, -np.inf), rounded)
        starts = group_starts(tests // width)
        spans = map(slice, starts.tolist(), [*starts[1:].tolist(), len(tests)])
        self._columns = list(zip((tests[starts] // width).tolist(), spans, strict=True))

    def bits(self, columns: Array) -> Array:
        """By node. `columns` has the values of a whole number of words of rows."""
        below = np.empty((len(self._limits), columns.shape[1]), dtype=bool)
        for column, tests in self._columns:
            np.less_equal(columns[column], self._limits[tests], out=below[tests])
        passed = ~np.packbits(below, axis=1).view(np.uint64)
        right = np.zeros((self._count, passed.shape[1]), dtype=np.uint64)
        for nodes, numbers in self._terms:
            right[nodes] ^= passed[numbers]
        return right


class SlicedTrees:
    """The arguments are the arrays of `Trees`, which must have a tree."""

    def __init__(
        self,
        roots: Array,
        children: Array,
        values: Array,
        edges: list[Array],
        columns: Array,
        goes_right: Array,
    ) -> None:
        is_leaf = children[:, 0] == np.arange(len(children))
        inner, self._levels = [], []
        nodes, owners = roots, np.arange(len(roots))
        tree_of = np.zeros(len(is_leaf), dtype=np.int64)
        while len(nodes):
            tree_of[nodes] = owners
            nodes, owners = nodes[~is_leaf[nodes]], owners[~is_leaf[nodes]]
            inner.append(nodes)
            self._levels.append((nodes, *children[nodes].T))
            nodes, owners = children[nodes].ravel(), owners.repeat(2)
        self._spans = list(pairwise(np.cumsum([0, *map(len, inner)]).tolist()))
        nodes = np.concatenate(inner)
        self._splits = Splits(edges, columns[nodes], goes_right[nodes])
        self._roots, self._nodes = roots, len(is_leaf)

        leaves = np.flatnonzero(is_leaf)
        leaves = leaves[np.argsort(tree_of[leaves], kind="stable")]
        numbers = np.arange(len(leaves)) - np.searchsorted(tree_of[leaves], tree_of[leaves])
        self._leaves = np.full((1 << int(numbers.max()).bit_length(), len(roots)), self._nodes)
        """By number and tree. Where a tree has too few, it is an extra node that no row reaches."""
        self._leaves[numbers, tree_of[leaves]] = leaves
        self._values = np.append(values, 0)[self._leaves.T]

    def scores(self, matrix: Array) -> Array:
        """The matrix has 32-bit floats, as `Encoder` makes it."""
        scores, step = np.empty(len(matrix)), _WORD * (1 + _WORDS_AT_ONCE // self._nodes)
        offsets = np.arange(0, self._values.size, self._values.shape[1])[:, None]
        for start in range(0, len(matrix), step):
            rows = matrix[start : start + step]
            columns = np.zeros((rows.shape[1], -(-len(rows) // _WORD) * _WORD), np.float32)
            columns[:, : len(rows)] = rows.T
            leaves = self._leaf_numbers(self._reached(self._splits.bits(columns)))
            scores[start : start + step] = self._values.take(leaves + offsets).sum(0)[: len(rows)]
        return scores

    def _reached(self, goes_right: Array) -> Array:
        reached = np.zeros((self._nodes + 1, goes_right.shape[1]), dtype=np.uint64)
        reached[self._roots] = np.iinfo(np.uint64).max
        for (nodes, left, right), (start, stop) in zip(self._levels, self._spans, strict=True):
            here = reached.take(nodes, 0)
            reached[right] = turned = here & goes_right[start:stop]
            reached[left] = here ^ turned
        return reached

    def _leaf_numbers(self, reached: Array) -> Array:
        """By tree and row. A number's top bit says that the leaf is in the upper half."""
        leaves = reached.take(self._leaves, 0)
        shape = leaves.shape[1], leaves.shape[2] * _WORD
        numbers = np.zeros(shape, dtype=np.min_scalar_type(len(leaves) - 1))
        while half := len(leaves) // 2:
            numbers += numbers
            numbers += np.unpackbits(np.bitwise_or.reduce(leaves[half:]).view(np.uint8), axis=1)
            leaves = leaves[:half] | leaves[half:]
        return numbers
