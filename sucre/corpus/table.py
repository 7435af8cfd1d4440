"""A table of NumPy columns, and the array operations that every stage uses on them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import count
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Key = TypeVar("Key", bound=Hashable)


def objects(values: Iterable[Any]) -> Array:
    """A one-dimensional object array, whatever the values are."""
    return np.fromiter(values, dtype=object)


def integers(values: Iterable[int]) -> Array:
    return np.fromiter(values, dtype=np.int64)


def missing(values: Array) -> Array:
    """A mask of the missing values: None in an object column, and NaN in a float one."""
    if values.dtype == object:
        # Comparing a copy of the objects' addresses does `is None` without a Python loop.
        return np.asarray(np.frombuffer(values.tobytes(), np.uintp) == id(None))
    return np.isnan(values) if values.dtype.kind == "f" else np.zeros(len(values), dtype=bool)


def or_zero(values: Array) -> Array:
    """A column of whole numbers as integers, with 0 where they are missing."""
    return np.nan_to_num(values.astype(float)).astype(int)


def distinct(values: Iterable[Key]) -> tuple[list[Key], Array]:
    """The distinct values, and each value's index among them."""
    seen: dict[Key, int] = defaultdict(count().__next__)
    codes = integers(map(seen.__getitem__, values))
    return list(seen), codes


def group_starts(groups: Array) -> Array:
    """The index at which each run of equal values begins. No value may be negative."""
    return np.flatnonzero(np.diff(groups, prepend=-1))


def expand_ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every position in the ranges [start, stop), as two arrays: its range, and the position."""
    lengths = stops - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (stops - np.cumsum(lengths))[owners]


class Table:
    """Columns of arrays. A missing value is None in an object column and NaN in a float one.

    A column that the table lacks reads as wholly missing.
    """

    def __init__(self, size: int, columns: Mapping[str, Array] | None = None) -> None:
        self.size = size
        self.columns: dict[str, Array] = {}
        for name, values in (columns or {}).items():
            self[name] = values

    def __len__(self) -> int:
        return self.size

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> Array:
        if name in self.columns:
            return self.columns[name]
        return np.empty(self.size, dtype=object)  # which is all None

    def __setitem__(self, name: str, values: Array) -> None:
        if len(values) != self.size:
            raise ValueError(f"column {name} has {len(values)} rows, not {self.size}")
        self.columns[name] = values

    def take(self, rows: Array) -> "Table":
        """The rows at these indices, or where this mask is true."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Table(len(rows), {name: values[rows] for name, values in self.columns.items()})

    def between(self, start: int, stop: int) -> "Table":
        """The rows from `start` up to `stop`. They share this table's memory."""
        part = Table(stop - start)
        part.columns = {name: values[start:stop] for name, values in self.columns.items()}
        return part

    def followed_by(self, other: "Table") -> "Table":
        """The rows of both, with the columns of either."""
        columns = {}
        for name in self.columns | other.columns:
            kind = (self if name in self else other)[name].dtype.kind
            blank = None if kind == "O" else np.nan
            parts = (t[name] if name in t else np.full(len(t), blank) for t in (self, other))
            columns[name] = np.concatenate(list(parts))
        return Table(self.size + other.size, columns)

    def with_columns(self, **columns: Array) -> "Table":
        return Table(self.size, {**self.columns, **columns})
