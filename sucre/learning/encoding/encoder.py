"""Feature values to a matrix of floats, one column a feature, with NaN for missing.

A category becomes its number in a vocabulary. A text is target-encoded: it becomes the
smoothed log-odds that a training row with that text is positive. Texts are known by a hash, so a
model holds no text of its corpus.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from sucre.corpus.table import Array, integers
from sucre.fdl.program import Feature
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Frame
from sucre.fdl.vectorized.values import FALSE, TRUE, UNKNOWN, truth_as_number
from sucre.learning.supervision import FOLDS

RARE = 0
"""The number of every category value outside the vocabulary."""

VOCABULARY_SIZE = 120
_MIN_COUNT = 2
_PRIOR_WEIGHT = 4.0
_LARGEST = 1e30
_TRUTH_VALUES = truth_as_number(np.array([FALSE, UNKNOWN, TRUE])).astype(np.float32)

Lookup = Callable[[Frame, Node], Array]
"""Gives the numbers that stand for a category's or a text's values."""


NO_KEY = 0

_MIX = np.uint64(0x9E3779B97F4A7C15)


def text_keys(frame: Frame, text: Node) -> Array:
    """A hash of each text. That of a concatenation is mixed from its parts', which is quicker."""
    if text.op == "concatenate":
        left, right = (text_keys(frame, part) for part in text.args)
        joined = ((left ^ (left >> np.uint64(29))) * _MIX + right) | np.uint64(1)
        return np.asarray(joined * ((left != NO_KEY) & (right != NO_KEY)))
    if text.op == "if":
        condition, then, *otherwise = text.args
        other = text_keys(frame, otherwise[0]) if otherwise else np.uint64(NO_KEY)
        return np.where(frame.holds(condition), text_keys(frame, then), other)
    return frame.evaluator.strings.checksums(frame[text])


def _matrix(frame: Frame, features: Sequence[Feature], lookups: dict[str, Lookup]) -> Array:
    columns = np.empty((len(features), frame.size), dtype=np.float32)
    for column, (name, tree, *_) in zip(columns, features, strict=True):
        if tree.type.is_string:
            column[:] = lookups[name](frame, tree)
        elif tree.type.kind == "boolean":
            np.take(_TRUTH_VALUES, frame[tree], out=column, mode="clip")
        else:
            np.maximum(np.minimum(frame[tree], _LARGEST), -_LARGEST, out=column)
    return columns.T


def _numbering(number: Callable[[str], int]) -> Lookup:
    def numbers(strings: Array) -> Array:
        return integers(map(number, strings))

    return lambda frame, tree: frame.evaluator.strings.apply(
        numbers, numbers, frame[tree], np.float32(np.nan)
    )


def _statistic(keys: Array, values: Array) -> Lookup:
    known, found = np.append(keys, np.uint64(NO_KEY)), np.append(values, np.nan)

    def lookup(frame: Frame, tree: Node) -> Array:
        places = np.searchsorted(keys, wanted := text_keys(frame, tree))
        return np.where(known[places] == wanted, found[places], np.nan)

    return lookup


def _log_odds(positives: Array, totals: Array, prior: float) -> Array:
    rate = (positives + _PRIOR_WEIGHT * prior) / (totals + _PRIOR_WEIGHT)
    # Rounded, or a tree could tell the folds apart by the last digits.
    return np.where(totals >= _MIN_COUNT, np.round(np.log(rate / (1 - rate)), 1), np.nan)


@dataclass
class Encoder:
    features: list[Feature]
    vocabularies: dict[str, list[str]]
    statistics: dict[str, dict[str, Array]]

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.features, self.vocabularies, self.statistics)

    @cached_property
    def _lookups(self) -> dict[str, Lookup]:
        def numbering(values: list[str]) -> Lookup:
            numbers = {value: number for number, value in enumerate(values, RARE + 1)}
            return lambda frame, tree: frame.evaluator.strings.numbered(numbers, RARE, frame[tree])

        categories = {name: numbering(values) for name, values in self.vocabularies.items()}
        return categories | {name: _statistic(**table) for name, table in self.statistics.items()}

    @property
    def categorical(self) -> list[int]:
        return [i for i, feature in enumerate(self.features) if feature.name in self.vocabularies]

    def encode(self, frame: Frame) -> Array:
        return _matrix(frame, self.features, self._lookups)

    def subset(self, columns: Sequence[int]) -> "Encoder":
        features = [self.features[column] for column in columns]
        names = {feature.name for feature in features}
        vocabularies = {name: each for name, each in self.vocabularies.items() if name in names}
        statistics = {name: each for name, each in self.statistics.items() if name in names}
        return Encoder(features, vocabularies, statistics)

    def state(self) -> dict[str, Any]:
        names = [feature.name for feature in self.features]
        return {"names": names, "vocabularies": self.vocabularies, "statistics": self.statistics}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: Sequence[Feature]) -> Self:
        by_name = {feature.name: feature for feature in features}
        chosen = [by_name[name] for name in state["names"]]
        return cls(chosen, state["vocabularies"], state["statistics"])


class DescribedRows(NamedTuple):
    """A frame's part of a `TrainingMatrix`, which another process can compute."""

    matrix: Array
    categories: dict[str, dict[str, int]]
    """By feature, the count of each string. Its column holds the strings' places in this."""
    keys: dict[str, Array]
    """By feature, the `text_keys`."""


Describe = Callable[[Frame], DescribedRows]


def _describe(features: Sequence[Feature], fitted: Encoder | None, frame: Frame) -> DescribedRows:
    def numbering(own: dict[str, int]) -> Lookup:
        return _numbering(lambda string: own.setdefault(string, len(own)))

    keys = {each.name: text_keys(frame, each.tree) for each in features if each.kind == "text"}
    if fitted:
        return DescribedRows(fitted.encode(frame), {}, keys)
    seen: dict[str, dict[str, int]] = {f.name: {} for f in features if f.kind == "category"}
    lookups = {name: numbering(own) for name, own in seen.items()}
    # `TrainingMatrix.finish` fills in the texts' statistics.
    lookups |= dict.fromkeys(keys, lambda frame, _: np.full(frame.size, np.nan))
    matrix = _matrix(frame, features, lookups)
    categories = {}
    for column, (name, *_) in zip(matrix.T, features, strict=True):
        if name in seen:
            counts = np.bincount(_places(column, len(seen[name])), minlength=len(seen[name]))
            categories[name] = dict(zip(seen[name], counts.tolist(), strict=False))
    return DescribedRows(matrix, categories, keys)


def _places(column: Array, count: int) -> Array:
    """A missing value takes the place after the last."""
    return np.asarray(np.fmin(column, count), np.intp)


class TrainingMatrix:
    """Collects the rows of many documents, then fits an `Encoder` to them, unless one is given."""

    def __init__(self, features: Sequence[Feature], fitted: Encoder | None = None) -> None:
        self.features, self._fitted = fitted.features if fitted else list(features), fitted
        self._counts = {each.name: Counter[str]() for each in features if each.kind == "category"}
        self._keys: dict[str, list[Array]] = {
            feature.name: [] for feature in features if feature.kind == "text"
        }
        self._blocks: list[tuple[Array, dict[str, dict[str, int]]]] = []
        self._folds: list[Array] = []
        self._held_out_statistics: dict[str, dict[str, Array]] = {}
        self.describe: Describe = partial(_describe, self.features, fitted)

    def add(self, rows: Frame | DescribedRows, fold: int) -> None:
        matrix, categories, keys = self.describe(rows) if isinstance(rows, Frame) else rows
        for name, counts in categories.items():
            self._counts[name].update(counts)
        for name, own in keys.items():
            self._keys[name].append(own)
        self._blocks.append((matrix, categories))
        self._folds.append(np.full(len(matrix), fold, dtype=np.int32))

    def finish(self, labels: Array, judged: Array | None = None) -> tuple[Encoder, Array, Array]:
        """The encoder, the encoded matrix, and each row's fold. Only `judged` labels are read."""
        folds = np.concatenate([np.zeros(0, dtype=np.int32), *self._folds])
        judged = np.ones(len(folds), dtype=bool) if judged is None else judged
        matrix, stop = np.empty((len(folds), len(self.features)), np.float32), len(folds)
        vocabularies = {name: _learn_vocabulary(counts) for name, counts in self._counts.items()}
        numbers = {
            name: {string: number for number, string in enumerate(strings, RARE + 1)}
            for name, strings in vocabularies.items()
        }
        while self._blocks:  # each block is freed as it is copied
            block, categories = self._blocks.pop()
            for column, (name, *_) in zip(block.T, self.features, strict=True):
                if strings := categories.get(name):
                    own = [*(numbers[name].get(string, RARE) for string in strings), np.nan]
                    column[:] = np.take(own, _places(column, len(strings)))
            matrix[stop - len(block) : stop], stop = block, stop - len(block)
        if self._fitted:
            return self._fitted, matrix, folds
        statistics = {}
        for column, feature in zip(matrix.T, self.features, strict=True):
            if feature.kind == "text":
                keys = np.concatenate([np.zeros(0, np.uint64), *self._keys.pop(feature.name)])
                rows = np.flatnonzero(keys != NO_KEY)
                learned = learn_statistic(keys[rows], labels[rows], folds[rows], judged[rows])
                statistics[feature.name], self._held_out_statistics[feature.name], column[rows] = (
                    learned
                )
        return Encoder(self.features, vocabularies, statistics), matrix, folds

    def hide_local_texts(self, matrix: Array, folds: Array) -> None:
        """After `finish` with a given encoder: make missing the texts that only one fold has.

        If that encoder was fitted to the same documents, their statistics are their own labels.
        """
        for column, feature in zip(matrix.T, self.features, strict=True):
            if feature.kind == "text":
                keys, codes = np.unique(
                    np.concatenate(self._keys[feature.name]), return_inverse=True
                )
                present = np.zeros((len(keys), FOLDS), dtype=bool)
                present[codes, folds] = True
                column[present.sum(1)[codes] < 2] = np.nan

    def held_out_encoder(self, encoder: Encoder) -> Encoder:
        """The same encoder, with text statistics that leave out the first fold."""
        return Encoder(encoder.features, encoder.vocabularies, self._held_out_statistics)


def _learn_vocabulary(counts: Counter[str]) -> list[str]:
    common = (string for string, count in counts.items() if count >= _MIN_COUNT)
    return sorted(common, key=lambda string: (-counts[string], string))[:VOCABULARY_SIZE]


def learn_statistic(
    keys: Array, labels: Array, folds: Array, judged: Array | None = None
) -> tuple[dict[str, Array], dict[str, Array], Array]:
    """Target encoding: its table, the same without the first fold, and the training rows' values.

    A training row gets the out-of-fold statistic, so its own label never leaks into it.
    """
    keys, codes = np.unique(keys, return_inverse=True)
    cells, shape = codes * FOLDS + folds, (len(keys), FOLDS)
    if judged is not None:
        cells, labels = cells[judged], labels[judged]
    totals = np.bincount(cells, minlength=len(keys) * FOLDS).reshape(shape)
    positives = np.bincount(cells, labels, minlength=totals.size).reshape(shape)
    prior = float(labels.sum() + 1) / (len(labels) + 2)
    hits, seen = (counts.sum(1)[codes] - counts[codes, folds] for counts in (positives, totals))

    def table(first_fold: int) -> dict[str, Array]:
        values = _log_odds(positives[:, first_fold:].sum(1), totals[:, first_fold:].sum(1), prior)
        known = ~np.isnan(values)
        return {"keys": keys[known], "values": values[known].astype(np.float32)}

    return table(0), table(1), _log_odds(hits, seen, prior)
