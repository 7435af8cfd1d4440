"""A matrix as cells: one for each category value, each range of a number, and each absence."""

from collections.abc import Sequence

import numpy as np

from sucre.corpus.table import Array

_BINS = 12


def bin_edges(matrix: Array, categorical: Sequence[int]) -> list[Array]:
    """For each column, the upper ends of its ranges."""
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
    return np.union1d(quantiles, distinct[:4])


def cell_count(edges: list[Array]) -> int:
    return sum(len(own) + 2 for own in edges)


def bin_cells(matrix: Array, edges: list[Array]) -> Array:
    """Each value's cell, numbered through all the columns."""
    cells, offset = np.empty(matrix.shape, dtype=np.int32), 0
    for index, (column, own) in enumerate(zip(matrix.T, edges, strict=True)):
        ranges = np.where(np.isnan(column), len(own) + 1, np.searchsorted(own, column))
        cells[:, index] = offset + ranges
        offset += len(own) + 2
    return cells
