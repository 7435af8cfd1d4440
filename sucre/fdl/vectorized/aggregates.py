"""Sums and extremes of each row's sequence of numbers. Missing items are skipped."""

import numpy as np

from sucre.corpus.table import Array, group_starts
from sucre.fdl.vectorized.sequences import Sequences

_SHORT_ROW = 32
_EXACT_INTEGERS = 2.0**53


def sums(sequences: Sequences) -> Array:
    """Fractions are added from the first to the last, so that every back end rounds alike."""
    values, starts, stops = sequences.items.values, sequences.starts, sequences.stops
    values = np.where(np.isnan(values), 0.0, values)
    if np.abs(values).sum() < _EXACT_INTEGERS and (values == np.rint(values)).all():
        before = np.append(0.0, np.cumsum(values))
        return np.asarray(before[stops] - before[starts])
    totals, lengths = np.zeros(len(starts)), sequences.lengths()
    rows = np.flatnonzero(lengths <= _SHORT_ROW)
    for offset in range(_SHORT_ROW):
        rows = rows[lengths[rows] > offset]
        totals[rows] += values[starts[rows] + offset]
    long = np.flatnonzero(lengths > _SHORT_ROW)
    long = long[np.argsort(starts[long])]
    for rows in np.split(long, group_starts(starts[long]))[1:]:  # one running sum for each start
        totals[rows] = np.cumsum(values[starts[rows[0]] : stops[rows].max()])[lengths[rows] - 1]
    return totals


def extremes(pick: np.ufunc, sequences: Sequences) -> Array:
    """A range query by sparse table: two windows, a power of two wide, cover each row."""
    windows, lengths = sequences.items.values, sequences.lengths()
    found = np.full(len(lengths), np.nan)
    for level in range(int(lengths.max(initial=0)).bit_length()):
        width, rows = 1 << level, np.flatnonzero(lengths >> level == 1)
        found[rows] = pick(windows[sequences.starts[rows]], windows[sequences.stops[rows] - width])
        windows = pick(windows[:-width], windows[width:])
    return found
