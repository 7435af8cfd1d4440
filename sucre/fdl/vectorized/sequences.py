"""Ragged arrays: each row's sequence is a range of one shared array.

A markable's words, a word's dependents and an entity so far are all ranges. Counting, filtering and
membership then cost the same for a chain of thousands as for one word.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sucre.corpus.table import Array, expand_ranges
from sucre.fdl.vectorized.values import NONE, is_missing, padded

ITEMS_AT_ONCE = 1_000_000
"""About how many items may be copied out of their ranges at one time."""

_SHORT_ROW = 16


class Items:
    """The shared array, with an inverted index from values to positions, built on first use."""

    def __init__(self, values: Array) -> None:
        self.values = values

    @cached_property
    def distinct(self) -> Array:
        return np.unique(self.values[~is_missing(self.values)])

    def _codes(self, values: Array) -> Array:
        """Small integers that are equal where the values are, and negative if no item matches."""
        if self.values.dtype == np.int64:  # strings and rows are such already
            return values
        ranks = np.searchsorted(self.distinct, values)
        return np.where(np.append(self.distinct, np.nan)[ranks] == values, ranks, NONE)

    @cached_property
    def _index(self) -> Array:
        """The sorted keys `code * size + position` of the items that are not missing."""
        present = np.flatnonzero(~is_missing(self.values))
        return np.sort(self._codes(self.values[present]) * len(self.values) + present)

    @cached_property
    def previous_equal(self) -> Array:
        """Each item's previous occurrence: -1 if it has none, and the size if it is missing."""
        size = len(self.values)
        ranks, positions = np.divmod(self._index, max(size, 1))
        previous = np.full(size, size)
        previous[positions] = np.where(np.diff(ranks, prepend=-1) == 0, np.roll(positions, 1), -1)
        return previous

    @cached_property
    def by_value(self) -> Array:
        """The positions of the items that are not missing, ordered by value and then position."""
        return self._index % max(len(self.values), 1)

    def find(self, wanted: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
        """The occurrences of each wanted value in its range, as a range of `by_value`."""
        base = self._codes(wanted) * len(self.values)
        return self._index.searchsorted(base + starts), self._index.searchsorted(base + stops)


@dataclass(frozen=True)
class Sequences:
    """Row i is items.values[starts[i]:stops[i]]."""

    items: Items
    starts: Array
    stops: Array

    def __getitem__(self, rows: Array) -> "Sequences":
        return Sequences(self.items, self.starts[rows], self.stops[rows])

    def lengths(self) -> Array:
        return self.stops - self.starts

    def keep(self, mask: Array) -> "Sequences":
        """Filter every row by a mask over the shared array."""
        kept_before = np.concatenate([[0], np.cumsum(mask)])
        items = Items(self.items.values[mask])
        return Sequences(items, kept_before[self.starts], kept_before[self.stops])

    def unshared(self) -> tuple["Sequences", Array]:
        """A copy in which no two rows share an item, and the row of each item."""
        rows, positions = expand_ranges(self.starts, self.stops)
        stops = np.cumsum(self.lengths())
        return Sequences(Items(self.items.values[positions]), stops - self.lengths(), stops), rows

    def pick(self, positions: Array, kind: str) -> Array:
        """For each row, the item at this position of the shared array; missing if it is empty."""
        return padded(self.items.values, kind)[np.where(self.lengths() > 0, positions, -1)]

    def contains(self, wanted: Array) -> Array:
        return np.less(*self.items.find(wanted, self.starts, self.stops))

    def where_equal(self, keys: Array, wanted: Array) -> "Sequences":
        """Filter by index look-up: row i keeps the items whose key equals wanted[i]."""
        index = Items(keys)
        ranges = index.find(wanted, self.starts, self.stops)
        return Sequences(Items(self.items.values[index.by_value]), *ranges)

    def overlap(self, other: "Sequences") -> Array:
        """How many distinct values each pair of rows shares. Only the shorter row is scanned."""
        shared, ours_shorter = np.zeros(len(self.starts)), self.lengths() <= other.lengths()
        scanned = np.minimum(self.lengths(), other.lengths())
        by_bits = (scanned > _SHORT_ROW) & (scanned.sum() > ITEMS_AT_ONCE)
        if by_bits.any():
            values = np.intersect1d(self.items.distinct, other.items.distinct, assume_unique=True)
            sets = (each[by_bits]._bit_sets(values) for each in (self, other))
            shared[by_bits] = [(a & b).bit_count() for a, b in zip(*sets, strict=True)]
        for short, long, chosen in ((self, other, ours_shorter), (other, self, ~ours_shorter)):
            pairs = np.flatnonzero(chosen & ~by_bits)
            rows, values = short[pairs]._distinct()
            found = long[pairs[rows]].contains(values)
            shared[pairs] = np.bincount(rows[found], minlength=len(pairs))
        return shared

    def _distinct(self) -> tuple[Array, Array]:
        """Each row's distinct values, as two parallel arrays: the rows and the values."""
        rows, positions = expand_ranges(self.starts, self.stops)
        first = self.items.previous_equal[positions] < self.starts[rows]
        return rows[first], self.items.values[positions[first]]

    def _bit_sets(self, values: Array) -> Iterator[int]:
        """For each row, an integer with a bit for each of these sorted values that it holds."""
        items = self.items.values
        places = np.where(np.isin(items, values), np.searchsorted(values, items), len(values))

        @lru_cache(maxsize=1024)  # a markable's links are near one another
        def bits(start: int, stop: int) -> int:
            held = np.zeros(len(values) + 1, dtype=bool)
            held[places[start:stop]] = True
            return int.from_bytes(np.packbits(held[:-1]).tobytes())

        return map(bits, self.starts.tolist(), self.stops.tolist())


def concatenated(parts: Sequence[Sequences]) -> Sequences:
    """The rows of all the parts, in order."""
    sizes = [len(part.items.values) for part in parts]
    offsets = np.repeat(np.cumsum(sizes) - sizes, [len(part.starts) for part in parts])
    values, starts, stops = (
        np.concatenate(each)
        for each in zip(*((p.items.values, p.starts, p.stops) for p in parts), strict=True)
    )
    return Sequences(Items(values), starts + offsets, stops + offsets)


def grouped(owners: Array, count: int, values: Array | None = None) -> Sequences:
    """Row i lists the values, or else the indices, whose owner is i. An extra row, -1, is empty."""
    order = np.argsort(owners, kind="stable")
    bounds = np.searchsorted(owners[order], np.arange(count + 1))
    items = Items(order if values is None else values[order])
    return Sequences(items, np.append(bounds[:-1], 0), np.append(bounds[1:], 0))
