"""Vectorized operations on NumPy columns, so that little Python runs for each word or markable."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, distinct, missing, objects


def map_distinct(function: Callable[[Any], Any], values: Array) -> Array:
    """`function` of every value, called once for each distinct one."""
    keys, codes = distinct(values.tolist())
    return objects(map(function, keys))[codes]


def to_columns(
    names: Sequence[str], rows: Iterable[Sequence[Any]], codes: Array
) -> dict[str, Array]:
    """Named columns whose i-th values are those of `rows[codes[i]]`."""
    columns = objects(chain.from_iterable(rows)).reshape(-1, len(names)).T
    return {name: values[codes] for name, values in zip(names, columns, strict=True)}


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
    return np.append(flags, False)[1:]


def after(flags: Array) -> Array:
    """Which rows stand just after a flagged one."""
    return np.append(False, flags)[:-1]


def last_flagged(flags: Array) -> Array:
    """For each row, the nearest flagged row at or before it, or NO_ROW."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), NO_ROW))


def next_flagged(flags: Array) -> Array:
    """For each row, the nearest flagged row at or after it, or the number of rows."""
    size = len(flags)
    return np.minimum.accumulate(np.where(flags, np.arange(size), size)[::-1])[::-1]


def range_minimum(values: Array, firsts: Array, lasts: Array) -> Array:
    """Range minimum queries: the least of `values[first : last + 1]` for each pair of bounds.

    A sparse table, built one level at a time, keeps long nested ranges from being quadratic.
    """
    least = np.empty(len(firsts), values.dtype)
    lengths = lasts - firsts + 1
    width = 1
    while width <= lengths.max(initial=0):
        rows = (lengths >= width) & (lengths < 2 * width)
        least[rows] = np.minimum(values[firsts[rows]], values[lasts[rows] - width + 1])
        values = np.minimum(values[:-width], values[width:])
        width *= 2
    return least
