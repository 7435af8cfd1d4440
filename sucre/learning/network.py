"""A small neural scorer, in NumPy. Its mistakes differ from those of trees, so their mean is better.

Each feature's bin has a learned vector, and a row's vectors are summed. Given word vectors, it
also compares learned projections of the two markables. Two layers then give the score.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_matrix

from sucre.corpus.document import Document
from sucre.corpus.links import Links
from sucre.corpus.table import Array
from sucre.learning.bins import bin_cells, bin_edges, cell_count
from sucre.learning.choices import Choices

_HIDDEN, _PROJECTED = 96, 128
_ANAPHORS_A_STEP = 96
_EPOCHS, _RATE, _DECAY = 6, 2e-3, 0.05
_DROP_FEATURES, _DROP_VECTORS, _DROP_HIDDEN = 0.15, 0.3, 0.2
_ROWS_AT_ONCE = 20_000

Weights = dict[str, Array]


def span_vectors(document: Document) -> Array:
    """For each markable, the vectors of its head and first word and the mean of all, side by side."""
    vectors, markables = document.words["vector"], document.markables
    spans = np.empty((len(markables), 3, vectors.shape[1]), dtype=np.float16)
    spans[:, 0], spans[:, 1] = vectors[markables["head"]], vectors[markables["begin"]]
    for span, begin, end in zip(spans, markables["begin"], markables["end"], strict=True):
        span[2] = vectors[begin] if begin == end else vectors[begin : end + 1].mean(0, np.float32)
    return spans.reshape(len(markables), 3 * vectors.shape[1])


class Sample(NamedTuple):
    """One document's rows."""

    matrix: Array
    links: Links
    spans: Array | None
    choices: Choices


class _Pass:
    """One pass forward, which keeps what the pass back needs. With `random`, it drops units out."""

    def __init__(
        self,
        weights: Weights,
        cells: Array,
        links: Links,
        spans: Array | None,
        random: np.random.Generator | None,
    ) -> None:
        self._weights, self._random = weights, random
        present = self._dropped(np.ones(cells.shape, dtype=np.float32), _DROP_FEATURES)
        starts = np.arange(len(cells) + 1, dtype=np.int32) * cells.shape[1]
        self._cells = csr_matrix(
            (present.ravel(), cells.ravel(), starts), (len(cells), len(weights["bins"]))
        )
        summed = self._cells @ weights["bins"]
        self._spans = None
        if spans is not None:
            used, self._ends = np.unique(np.append(*links), return_inverse=True)
            standard = (spans[used].astype(np.float32) - weights["mean"]) * weights["scale"]
            self._spans = self._dropped(standard, _DROP_VECTORS)
            projected = (self._spans @ weights["project"])[self._ends]
            # As antecedent, as anaphor, and as either.
            (a1, _, s1), (_, b2, s2) = (np.hsplit(half, 3) for half in np.split(projected, 2))
            self._sides = a1, b2, s1, s2
            self._pairs = np.hstack([a1, b2, a1 * b2, s1 * s2])
            summed += self._pairs @ weights["compare"]
        self._gate = self._dropped((summed > 0).astype(np.float32), _DROP_HIDDEN)
        self._first = summed * self._gate
        self._second = np.maximum(self._first @ weights["second"] + weights["bias"], 0)
        self.scores = self._second @ weights["out"] + weights["out_bias"]

    def _dropped(self, values: Array, share: float) -> Array:
        if self._random is None:
            return values
        kept = np.frombuffer(self._random.bytes(values.size), np.uint8) >= 256 * share
        return np.asarray(values * (kept.reshape(values.shape) * np.float32(1 / (1 - share))))

    def gradients(self, of_scores: Array) -> Weights:
        weights = self._weights
        second = np.outer(of_scores, weights["out"]) * (self._second > 0)
        summed = (second @ weights["second"].T) * self._gate
        found = {
            "out": of_scores @ self._second,
            "out_bias": of_scores.sum(keepdims=True),
            "second": self._first.T @ second,
            "bias": second.sum(0),
            "bins": self._cells.T @ summed,
        }
        if self._spans is not None:
            (a1, b2, s1, s2), none = self._sides, np.zeros_like(self._sides[0])
            a, b, ab, ss = np.hsplit(summed @ weights["compare"].T, 4)
            ends = np.block([[a + ab * b2, none, ss * s2], [none, b + ab * a1, ss * s1]])
            rows = np.arange(len(ends) + 1)
            gather = csr_matrix(
                (np.ones(len(ends), np.float32), self._ends, rows), (len(ends), len(self._spans))
            )
            found |= {
                "compare": self._pairs.T @ summed,
                "project": self._spans.T @ (gather.T @ ends),
            }
        return found


@dataclass
class Network:
    edges: list[Array]
    weights: Weights

    @property
    def reads_vectors(self) -> bool:
        return "project" in self.weights

    def scores(self, matrix: Array, links: Links, spans: Array | None) -> Array:
        cells, scores = bin_cells(matrix, self.edges), np.empty(len(matrix))
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(matrix)))
            scores[rows] = _Pass(self.weights, cells[rows], links.take(rows), spans, None).scores
        return scores

    def state(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(**state)


def _initial_weights(
    edges: list[Array], samples: Sequence[Sample], random: np.random.Generator
) -> Weights:
    def normal(deviation: float, *shape: int) -> Array:
        return random.normal(0, deviation, shape).astype(np.float32)

    weights = {
        "bins": normal(0.3 / np.sqrt(len(edges)), cell_count(edges), _HIDDEN),
        "second": normal(_HIDDEN**-0.5, _HIDDEN, _HIDDEN),
        "bias": np.zeros(_HIDDEN, np.float32),
        "out": normal(_HIDDEN**-0.5, _HIDDEN),
        "out_bias": np.zeros(1, np.float32),
    }
    if spans := [sample.spans[::10] for sample in samples if sample.spans is not None]:
        some = np.concatenate(spans).astype(np.float32)
        # Inputs are scaled to a length of about 8, so that one learning rate suits all weights.
        weights |= {
            "mean": some.mean(0),
            "scale": np.float32(8 / np.sqrt(some.shape[1])) / (some.std(0) + 1e-3),
        }
        weights["project"] = normal(0.04, some.shape[1], 3 * _PROJECTED)
        weights["compare"] = normal(0.02, 4 * _PROJECTED, _HIDDEN)
    return weights


class _Adam:
    def __init__(self, weights: Weights) -> None:
        self._weights, self._steps = weights, 0
        self._moments = {name: (np.zeros_like(w), np.zeros_like(w)) for name, w in weights.items()}

    def step(self, gradients: Weights, rate: float) -> None:
        self._steps += 1
        corrected = rate * np.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        for name, gradient in gradients.items():
            mean, square = self._moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient + 1e-12 - square)
            self._weights[name] *= np.float32(1 - rate * _DECAY)
            self._weights[name] -= np.float32(corrected) * mean / np.sqrt(square)


def _batches(sample: Sample) -> list[Array]:
    return np.split(
        np.arange(sample.links.size), sample.choices.starts[_ANAPHORS_A_STEP::_ANAPHORS_A_STEP]
    )


def count_steps(samples: Sequence[Sample]) -> int:
    return _EPOCHS * sum(len(_batches(sample)) for sample in samples if sample.links.size)


def train_network(
    samples: Sequence[Sample], categorical: Sequence[int], seed: int, on_step: Callable[[], None]
) -> Network:
    random, samples = np.random.default_rng(seed), [each for each in samples if each.links.size]
    stride = 1 + sum(sample.links.size for sample in samples) // 100_000
    edges = bin_edges(np.concatenate([sample.matrix[::stride] for sample in samples]), categorical)
    weights = _initial_weights(edges, samples, random)
    batches = [
        (
            bin_cells(sample.matrix[rows], edges),
            sample.links.take(rows),
            sample.spans,
            sample.choices.take(rows),
        )
        for sample in samples
        for rows in _batches(sample)
    ]
    order = np.concatenate([random.permutation(len(batches)) for _ in range(_EPOCHS)])
    optimizer = _Adam(weights)
    for step, batch in enumerate(order):
        cells, links, spans, choices = batches[batch]
        forward = _Pass(weights, cells, links, spans, random)
        of_scores = choices.gradients(forward.scores.astype(np.float64))[0].astype(np.float32)
        done = step / len(order)
        optimizer.step(forward.gradients(of_scores), _RATE * min(0.05 + 20 * done, 1 - done))
        on_step()
    return Network(edges, weights)
