"""The ranking objective: a softmax over each group of rivals."""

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


def doubtful(scores: Array, starts: Array, outcomes: Array | None = None) -> Array:
    """The rows that have a chance, in the groups where no outcome is all but certain.

    `outcomes` numbers the rows of a group that come to the same thing alike.
    """
    chances = softmax(scores, starts)
    pooled = chances if outcomes is None else np.bincount(outcomes, chances)[outcomes]
    still_open = per_group(np.maximum, pooled, starts) < _CERTAIN
    return np.flatnonzero(still_open & (chances >= _PLAUSIBLE))


@dataclass
class Choices:
    """Rows in groups. Any true row of a group is a right choice; with none, "new entity" is.

    A group of one row is a plain yes or no.
    """

    truths: Array
    groups: Array
    """Equal for the rows of a group, which stand together."""
    new_entity: bool = True

    @classmethod
    def joined(cls, parts: Sequence["Choices"]) -> Self:
        """From several documents, each with its own numbers for its groups."""
        groups = [part.groups * len(parts) + number for number, part in enumerate(parts)]
        truths = np.concatenate([part.truths for part in parts])
        return cls(truths, np.concatenate(groups), parts[0].new_entity)

    @cached_property
    def starts(self) -> Array:
        return group_starts(self.groups)

    def take(self, rows: Array | slice) -> "Choices":
        return Choices(self.truths[rows], self.groups[rows], self.new_entity)

    def batches(self, groups: int) -> list[slice]:
        """The rows, so many groups at a time."""
        bounds = [*self.starts[::groups].tolist(), len(self.truths)]
        return [slice(start, stop) for start, stop in pairwise(bounds)]

    def gradients(self, scores: Array) -> tuple[Array, Array]:
        chances = softmax(scores, self.starts, self.new_entity)
        right = chances * self.truths
        totals = np.maximum(per_group(np.add, right, self.starts), 1e-36)
        return chances - right / totals, np.maximum(chances * (1 - chances), 1e-6)

    def slopes(self, scores: Array) -> Array:
        """The gradient alone, without the tiny values that would make products slow."""
        gradient = self.gradients(scores.astype(np.float64))[0]
        return np.where(abs(gradient) > 1e-9, gradient, 0).astype(np.float32)

    def loss(self, scores: Array) -> float:
        chances = softmax(scores, self.starts, self.new_entity)
        right, any_link = (
            np.add.reduceat(c, self.starts) for c in (chances * self.truths, chances)
        )
        likelihood = np.where(np.maximum.reduceat(self.truths, self.starts), right, 1 - any_link)
        return float(-np.log(np.maximum(likelihood, 1e-12)).mean())
