"""Binning and one-hot encoding.

A *cell* is one column of the one-hot matrix. Each feature has a cell for each category value or
range of numbers, and one for a missing value.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from sucre.corpus.table import Array, integers

_BINS, _SMALLEST = 12, 4
_MAX_EDGES = _BINS - 2 + _SMALLEST


def bin_edges(matrix: Array, categorical: Sequence[int]) -> list[Array]:
    """For each column, the upper ends of its bins."""
    return [_edges(column, index in categorical) for index, column in enumerate(matrix.T)]


def _edges(column: Array, categorical: bool) -> Array:
    known = column[~np.isnan(column)]
    if categorical:
        return np.arange(known.max(initial=0), dtype=column.dtype)
    distinct = np.unique(known)
    if len(distinct) <= _BINS:
        return distinct[:-1]
    # Quantiles alone would lump the few small distances, which matter most, together.
    quantiles = np.quantile(known, np.linspace(0, 1, _BINS)[1:-1], method="lower")
    return np.union1d(quantiles, distinct[:_SMALLEST])


def cell_count(edges: list[Array]) -> int:
    return sum(len(own) + 2 for own in edges)


def bin_cells(matrix: Array, edges: list[Array]) -> Array:
    """The index of each value's cell."""
    return np.add(bin_numbers(matrix, edges).T, first_cells(edges), order="C")


def first_cells(edges: list[Array]) -> Array:
    sizes = integers(map(len, edges)) + 2
    return np.asarray(np.cumsum(sizes) - sizes, dtype=np.int32)


def bin_numbers(matrix: Array, edges: list[Array]) -> Array:
    """By column and row: each value's bin among those of its column."""
    sizes = integers(map(len, edges))
    ranges = np.zeros(matrix.shape[::-1], dtype=np.uint8)
    columns = np.ascontiguousarray(matrix.T)
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(sizes == size)
        values = columns[alike]
        if size > _MAX_EDGES:  # only a category has so many, and they are 0, 1, 2…
            found = np.fmin(values, size).astype(np.uint8)
        else:
            found = np.zeros(values.shape, dtype=np.uint8)
            for edge in np.array([edges[index] for index in alike]).T:
                found += (values > edge[:, None]).view(np.uint8)
        ranges[alike] = np.maximum(found, np.isnan(values).view(np.uint8) * np.uint8(size + 1))
    return ranges


def indicators(cells: Array, count: int, values: Array | None = None) -> csr_matrix:
    """The sparse one-hot matrix of these cells, with `values` in place of the ones if given."""
    values = np.ones(cells.shape, dtype=np.float32) if values is None else values
    starts = np.arange(len(cells) + 1, dtype=np.int32) * cells.shape[1]
    return csr_matrix((values.ravel(), cells.ravel(), starts), (len(cells), count))
