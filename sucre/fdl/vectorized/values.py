"""How the language's values are represented in arrays.

Numbers are floats, with NaN for missing. Strings are integer codes and rows are indices, both with
-1 for missing. Booleans are FALSE < UNKNOWN < TRUE, which makes SQL's AND a minimum and its OR a
maximum.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import count, islice
from typing import Any
from zlib import crc32

import numpy as np

from sucre.corpus.table import Array, objects

FALSE, UNKNOWN, TRUE = np.int8(0), np.int8(1), np.int8(2)
NONE = -1

_TRUTH_NUMBERS = np.array([0.0, np.nan, 1.0])
_TRUTH_OBJECTS = np.array([False, None, True])


def missing_value(kind: str) -> Any:
    return {"boolean": UNKNOWN, "number": np.nan}.get(kind, NONE)


def is_missing(values: Array) -> Array:
    if values.dtype == np.int8:
        return values == UNKNOWN
    return np.isnan(values) if values.dtype.kind == "f" else values < 0


def truth(holds: Array, unknown: Array | None = None) -> Array:
    """Three-valued booleans from a NumPy mask, with UNKNOWN wherever `unknown` is set."""
    if unknown is None:
        return holds.view(np.int8) * TRUE
    return np.asarray((holds > unknown).view(np.int8) * TRUE + unknown.view(np.int8))


def truth_as_number(values: Array) -> Array:
    return _TRUTH_NUMBERS.take(values)


def padded(values: Array, kind: str) -> Array:
    """The values with a missing one appended, so that index -1 reads as missing."""
    longer = np.empty(len(values) + 1, values.dtype)
    longer[:-1], longer[-1] = values, missing_value(kind)
    return longer


def _distinct_codes(codes: Array) -> Array:
    present = np.zeros(codes.max() + 1, dtype=bool)
    present[codes] = True
    return present.nonzero()[0]


class Strings:
    """Dictionary encoding: gives each distinct string of a document an integer code."""

    def __init__(self) -> None:
        self._codes: dict[str | None, int] = defaultdict(count().__next__, {None: NONE})
        self._strings = objects([None])
        self._size = 0
        self._memos: dict[Hashable, tuple[Array, Array]] = {}

    def __len__(self) -> int:
        return self._size

    def encode(self, strings: Iterable[str | None]) -> Array:
        listed = strings.tolist() if isinstance(strings, np.ndarray) else list(strings)
        codes = np.fromiter(map(self._codes.__getitem__, listed), np.int64, len(listed))
        if (stop := len(self._codes) - 1) > self._size:
            if stop >= len(self._strings):  # grow by doubling; the last stays None, for code -1
                self._strings = np.append(self._strings, np.full(stop, None))
            newest = objects(islice(reversed(self._codes), stop - self._size))
            self._strings[self._size : stop], self._size = newest[::-1], stop
        return codes

    def decode(self, codes: Array) -> Array:
        return self._strings[codes]

    def code(self, string: str) -> int:
        return self._codes[string] if string in self._codes else int(self.encode([string])[0])

    def numbered(self, numbers: Mapping[str, int], other: float, codes: Array) -> Array:
        """Each coded string's number, or `other` if it has none, and NaN for a missing one."""
        table = np.full(self._size + 2, other, dtype=np.float32)
        table[[self._codes.get(string, self._size) for string in numbers]] = [*numbers.values()]
        table[NONE] = np.nan
        return table.take(codes)

    def apply(
        self, name: Hashable, function: Callable[[Array], Array], codes: Array, missing: Any
    ) -> Array:
        """Map the coded strings through `function`, memoised under `name` for the document.

        `function` takes an array of strings. A missing string gives `missing`.
        """
        if name not in self._memos:
            self._memos[name] = np.array([missing]), np.ones(1, dtype=bool)
        results, known = self._memos[name]
        if len(known) <= self._size:  # grow; the last entry stays that of code -1
            room = 2 * self._size + 1 - len(known)
            results = np.concatenate([results[:-1], results[-1:].repeat(room + 1)])
            known = np.concatenate([known[:-1], np.zeros(room, dtype=bool), known[-1:]])
            self._memos[name] = results, known
        if len(new := codes[~known[codes]]):
            new = _distinct_codes(new)
            results[new], known[new] = function(self.decode(new)), True
        return np.asarray(results[codes])

    def checksums(self, codes: Array) -> Array:
        """CRC-32 + 1 of each string, or 0 if missing. Unlike codes, equal across documents."""

        def compute(strings: Array) -> Array:
            return np.fromiter(map(crc32, map(str.encode, strings)), np.uint64) + np.uint64(1)

        return self.apply("checksum", compute, codes, np.uint64(0))

    def to_array(self, values: Array, kind: str) -> Array:
        """Convert a table's column, or plain Python values, to this module's representation."""
        if kind in ("text", "category"):
            return self.encode(values)
        numbers = values.astype(np.float64)
        return truth(numbers != 0, np.isnan(numbers)) if kind == "boolean" else numbers

    def to_python(self, values: Array, kind: str) -> Array:
        """Convert back to plain Python values, with None for missing."""
        if kind in ("text", "category"):
            return self.decode(values)
        if kind == "boolean":
            return _TRUTH_OBJECTS[values]
        return np.where(np.isnan(values), np.array(None), values)


def on_distinct(compute: Callable[..., Array], kind: str, *arguments: Array) -> Array:
    """Call `compute` on the distinct tuples of codes only. A missing code gives a missing value."""
    known = np.flatnonzero(np.minimum.reduce(arguments) >= 0)
    keys = arguments[0][known]
    for codes in arguments[1:]:
        keys = keys * (int(codes.max(initial=0)) + 1) + codes[known]
    distinct, inverse = np.unique(keys, return_inverse=True)
    representatives = np.empty(len(distinct), dtype=np.int64)
    representatives[inverse] = known
    results = compute(*(codes[representatives] for codes in arguments))
    values = np.full(len(arguments[0]), missing_value(kind), dtype=results.dtype)
    values[known] = results[inverse]
    return values
