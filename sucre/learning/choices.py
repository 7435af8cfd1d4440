"""The ranking objective: a softmax over each group of rivals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sucre.corpus.table import Array


def softmax(scores: Array, starts: Array, new_entity: bool = True) -> Array:
    """Each row's probability in its group. "New entity" competes in each, with a score of 0."""
    sizes = np.diff(starts, append=len(scores))
    weights = np.exp(np.clip(scores, -60, 60))
    return np.asarray(weights / np.repeat(np.add.reduceat(weights, starts) + new_entity, sizes))


@dataclass
class Choices:
    """Rows in groups. Any true row of a group is a right choice; with none, "new entity" is.

    A group of one row is a plain yes or no.
    """

    truths: Array
    groups: Array
    """Equal for the rows of a group, which stand together."""
    new_entity: bool = True

    @cached_property
    def starts(self) -> Array:
        return np.flatnonzero(np.diff(self.groups, prepend=-1))

    def take(self, rows: Array) -> "Choices":
        return Choices(self.truths[rows], self.groups[rows], self.new_entity)

    def gradients(self, scores: Array, _data: object = None) -> tuple[Array, Array]:
        chances = softmax(scores, self.starts, self.new_entity)
        right = chances * self.truths
        totals = np.repeat(
            np.add.reduceat(right, self.starts), np.diff(self.starts, append=len(right))
        )
        return chances - right / np.maximum(totals, 1e-300), np.maximum(
            chances * (1 - chances), 1e-6
        )

    def loss(self, scores: Array, _data: object = None) -> tuple[str, float, bool]:
        chances = softmax(scores, self.starts, self.new_entity)
        right, any_link = (
            np.add.reduceat(c, self.starts) for c in (chances * self.truths, chances)
        )
        likelihood = np.where(np.maximum.reduceat(self.truths, self.starts), right, 1 - any_link)
        return "loss", float(-np.log(np.maximum(likelihood, 1e-12)).mean()), False
