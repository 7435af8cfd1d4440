"""Vectorized operations on NumPy columns, so that little Python runs for each word or markable."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, distinct, missing, objects

_UNFLAGGED = np.zeros(1, dtype=bool)


def map_distinct(function: Callable[[Any], Any], values: Array) -> Array:
    """`function` of every value, called once for each distinct one."""
    keys, codes = distinct(values.tolist())
    return objects(map(function, keys))[codes]


def to_columns(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> dict[str, Array]:
    """Rows of values as named columns."""
    columns = objects(chain.from_iterable(rows)).reshape(-1, len(names)).T
    return dict(zip(names, columns.copy(), strict=True))


def scatter(values: Array, rows: Array, size: int) -> Array:
    """A column of `size` rows, with `values` at `rows` and missing elsewhere."""
    column = np.full(size, None, dtype=object)
    column[rows] = values
    return column


def among(values: Array, choices: Iterable[object]) -> Array:
    """Which values are in `choices`: `np.isin` for object arrays, by hashing."""
    wanted = choices if isinstance(choices, Set | Mapping) else frozenset(choices)
    return np.frombuffer(bytearray(map(wanted.__contains__, values.tolist())), dtype=bool)


def coalesce(values: Array, fallback: Array) -> Array:
    """`values`, with `fallback` where they are missing, like SQL's COALESCE."""
    return np.where(missing(values), fallback, values)


def before(flags: Array) -> Array:
    """Which rows stand just before a flagged one."""
    return np.concatenate((flags, _UNFLAGGED))[1:]


def after(flags: Array) -> Array:
    """Which rows stand just after a flagged one."""
    return np.concatenate((_UNFLAGGED, flags))[:-1]


def changes(values: Array) -> Array:
    """Which rows begin a run of equal values."""
    flags = np.empty(len(values), dtype=bool)
    flags[:1], flags[1:] = True, values[1:] != values[:-1]
    return flags


def last_flagged(flags: Array) -> Array:
    """For each row, the nearest flagged row at or before it, or NO_ROW."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), NO_ROW))


def next_flagged(flags: Array) -> Array:
    """For each row, the nearest flagged row at or after it, or the number of rows."""
    size = len(flags)
    return np.minimum.accumulate(np.where(flags, np.arange(size), size)[::-1])[::-1]


def range_minimum(values: Array, firsts: Array, lasts: Array) -> Array:
    """Range minimum queries: the least of `values[first : last + 1]` for each pair of bounds.

    A sparse table keeps long nested ranges from being quadratic: its row k holds the least of
    each 2 ** k values in a row, and two of those cover a range.
    """
    levels = np.frexp(lasts - firsts + 1)[1] - 1
    table = np.empty((levels.max(initial=0) + 1, len(values)), values.dtype)
    table[0] = values
    for level in range(len(table) - 1):
        values = np.minimum(values[: -(1 << level)], values[1 << level :])
        table[level + 1, : len(values)] = values
    return np.asarray(np.minimum(table[levels, firsts], table[levels, lasts + 1 - (1 << levels)]))
