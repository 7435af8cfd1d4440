"""The listwise softmax loss, over groups of rows such as an anaphor's candidate links."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from sucre.corpus.table import Array, group_starts

_PLAUSIBLE, _CERTAIN = 0.015, 0.98


def per_group(reduce: np.ufunc, values: Array, starts: Array) -> Array:
    """For each row, the sum or the maximum of its group."""
    return np.repeat(reduce.reduceat(values, starts), np.diff(starts, append=len(values)))


def softmax(scores: Array, starts: Array, new_entity: bool = True) -> Array:
    """Each row's probability in its group. "New entity" competes in each, with a score of 0."""
    weights = np.exp(np.clip(scores, -60, 60))
    return np.asarray(weights / (per_group(np.add, weights, starts) + new_entity))


def uncertain_rows(scores: Array, starts: Array, outcomes: Array | None = None) -> Array:
    """The rows with a plausible probability, in the groups where no outcome is near certain.

    Rows with equal `outcomes` link the anaphor to the same entity, so their probabilities add up.
    """
    probabilities = softmax(scores, starts)
    pooled = probabilities if outcomes is None else np.bincount(outcomes, probabilities)[outcomes]
    uncertain = per_group(np.maximum, pooled, starts) < _CERTAIN
    return np.flatnonzero(uncertain & (probabilities >= _PLAUSIBLE))


@dataclass
class ListwiseLoss:
    """The negative log of the probability that each group's softmax gives to its true rows.

    In a group with no true row, "new entity" is right. For one row, this is the logistic loss.
    """

    labels: Array
    groups: Array
    """Equal for the rows of a group, which are adjacent."""
    new_entity: bool = True
    weights: Array | None = None
    """How much each row's group counts. By default, 1."""

    @classmethod
    def joined(cls, parts: Sequence["ListwiseLoss"]) -> Self:
        """Over several documents, each of which numbers its own groups."""
        groups = [part.groups * len(parts) + number for number, part in enumerate(parts)]
        labels = np.concatenate([part.labels for part in parts])
        weights = np.concatenate([part._row_weights for part in parts])
        return cls(labels, np.concatenate(groups), parts[0].new_entity, weights)

    @property
    def _row_weights(self) -> Array:
        return np.broadcast_to(1 if self.weights is None else self.weights, len(self.labels))

    @cached_property
    def starts(self) -> Array:
        return group_starts(self.groups)

    def take(self, rows: Array | slice) -> "ListwiseLoss":
        weights = self._row_weights[rows]
        return ListwiseLoss(self.labels[rows], self.groups[rows], self.new_entity, weights)

    def batches(self, groups: int) -> list[slice]:
        """The rows, in slices of this many groups."""
        bounds = [*self.starts[::groups].tolist(), len(self.labels)]
        return [slice(start, stop) for start, stop in pairwise(bounds)]

    def mean(self, scores: Array) -> float:
        return float((self.by_group(scores) * self._row_weights[self.starts]).mean())

    def by_group(self, scores: Array) -> Array:
        probabilities = softmax(scores, self.starts, self.new_entity)
        true, any_link = (
            np.add.reduceat(p, self.starts) for p in (probabilities * self.labels, probabilities)
        )
        likelihood = np.where(np.maximum.reduceat(self.labels, self.starts), true, 1 - any_link)
        return np.asarray(-np.log(np.maximum(likelihood, 1e-12)))

    def derivatives(self, scores: Array) -> tuple[Array, Array]:
        """The gradient and a diagonal Hessian, as LightGBM wants them."""
        p = softmax(scores, self.starts, self.new_entity)
        true = p * self.labels
        totals = np.maximum(per_group(np.add, true, self.starts), 1e-36)
        weights = self._row_weights
        return (p - true / totals) * weights, np.maximum(p * (1 - p), 1e-6) * weights

    def gradient(self, scores: Array) -> Array:
        """In single precision, and with tiny values flushed to 0: denormals make products slow."""
        gradient = self.derivatives(scores.astype(np.float64))[0]
        return np.where(abs(gradient) > 1e-9, gradient, 0).astype(np.float32)
