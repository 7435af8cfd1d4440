"""What a feature knows that a resolver's scores do not.

The scores become a softmax over each anaphor's candidates and "new entity". A feature is then one
more stage of boosting: a weight for each of its values is added to them. Its gain is the share of
the log loss that this removes, on documents that the weights were not fitted to. A feature that the
model already uses well gains nothing, however well it predicts coreference.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sucre.analysis.discovery.classes import Classes, as_encoded, classify
from sucre.analysis.discovery.judged_links import JudgedLinks, LinkTable
from sucre.analysis.errors import FORMS, form_numbers
from sucre.corpus.links import entities_of
from sucre.corpus.table import Array
from sucre.evaluation.bootstrap import Difference
from sucre.evaluation.repeated_folds import t_test
from sucre.fdl.tree import Node
from sucre.learning.listwise import ListwiseLoss, softmax
from sucre.learning.supervision import FOLDS

_PASSAGES = 16
"""Documents are the units of the test. A few long ones are cut into about this many passages."""

_CONTEXTS = len(FORMS) ** 2
"""A value's weight may differ with the forms of the two markables, as it can in a model."""
_PENALTY, _CONTEXT_PENALTY = 2.0, 4.0
_STEPS, _DAMPING, _LONGEST_STEP = 6, 0.8, 1.5
_LARGEST_LOGIT = 8.0


class Stage(NamedTuple):
    """What one more feature does to links that its weights were not fitted to."""

    shifts: Array
    """Added to each link's score."""
    gains: Array
    """The loss that it removes, by anaphor."""


def _log_odds(judged: JudgedLinks) -> Array:
    """An entity has the odds of its best link, which its links share. Pruned links have NaN."""
    bound = 1 / (1 + np.exp(_LARGEST_LOGIT))
    confidence = np.clip(judged.confidence, bound, 1 - bound)
    odds = np.nan_to_num(confidence / (1 - confidence))
    pairs = judged.links.anaphor_entity_pairs(entities_of(judged.antecedents))
    entities, best = np.unique(pairs, return_inverse=True)[1], np.zeros(len(odds))
    np.maximum.at(best, entities, odds)
    totals = np.maximum(np.bincount(entities, odds * judged.weights)[entities], 1e-30)
    return np.asarray(np.log(np.where(odds > 0, odds * best[entities] / totals, np.nan)))


def _newton_step(gradient: Array, hessian: Array, shared: Array, own: Array) -> tuple[Array, Array]:
    """For the weights of each value, and of each value in each context. The last axis is that."""
    total, curvature = gradient.sum(-1, keepdims=True), hessian.sum(-1, keepdims=True)
    first = -(total + _PENALTY * shared) / (curvature + _PENALTY)
    first = np.clip(first, -_LONGEST_STEP, _LONGEST_STEP)
    second = -(gradient + hessian * first + _CONTEXT_PENALTY * own) / (hessian + _CONTEXT_PENALTY)
    return first, np.clip(second, -_LONGEST_STEP, _LONGEST_STEP)


def _contexts(judged: JudgedLinks) -> Array:
    forms = form_numbers(judged.document)
    return np.asarray(forms[judged.links.first] * len(FORMS) + forms[judged.links.second])


class Residuals:
    """The scores of a table's links, which features can be added to."""

    def __init__(self, table: LinkTable) -> None:
        self.table = table
        self.loss = ListwiseLoss.joined(
            [ListwiseLoss(each.coreferent, each.links.second) for each in table.documents]
        )
        self._contexts = table.column(_contexts)
        self._passages = self._cut_into_passages()
        self.folds = np.repeat(self._passages % FOLDS, np.diff(self.loss.starts, append=len(table)))
        self._calibrate()

    def _cut_into_passages(self) -> Array:
        """The passage of each anaphor."""
        sizes = [len(each.links.anaphor_starts()) for each in self.table.documents]
        counts = [min(size, max(1, _PASSAGES * size // sum(sizes))) for size in sizes]
        parts = zip(np.cumsum([0, *counts]), counts, sizes, strict=False)
        return np.concatenate([first + np.arange(size) * n // size for first, n, size in parts])

    def _calibrate(self) -> None:
        """Make probabilities of any classifier's scores, and of the pruned links' distances."""
        odds = self.table.column(_log_odds)
        distances = self.table.column(lambda each: each.links.second - each.links.first)
        weights = self.table.column(lambda each: each.weights)
        pruned, by_odds = np.isnan(odds), classify(odds)
        by_distance = by_odds.size + np.log2(distances).astype(np.int64)
        ranges = np.where(pruned, by_distance, by_odds.of_links)
        self._set_scores(np.where(pruned, -_LARGEST_LOGIT, odds) + np.log(weights))
        for _ in range(2):
            self._set_scores(self.scores + self.fit(Classes(ranges, int(ranges.max()) + 1)))

    def _centred(self, scores: Array) -> Array:
        """With the right odds of "new entity" for each form, or any feature would gain by them.

        `fit` is slow to find those: its steps ignore that an anaphor's links rise together.
        """
        starts, forms = self.loss.starts, self._contexts % len(FORMS)
        anaphoric = np.maximum.reduceat(self.loss.labels, starts)
        for _ in range(_STEPS):
            linked = np.add.reduceat(softmax(scores, starts), starts)
            surplus, curvature = (
                np.bincount(forms[starts], each, len(FORMS))
                for each in (linked - anaphoric, linked * (1 - linked))
            )
            step = np.clip(surplus / (curvature + _PENALTY), -_LONGEST_STEP, _LONGEST_STEP)
            scores = scores - step[forms]
        return scores

    def _set_scores(self, scores: Array) -> None:
        scores = self._centred(scores)
        self.scores, self._losses = scores, self.loss.by_group(scores)
        self.gradient, self.hessian = self.loss.derivatives(scores)

    def encode(self, trees: Sequence[Node]) -> Iterator[Classes]:
        for tree, values in zip(trees, self.table.values(trees), strict=True):
            yield as_encoded(values, tree.type.kind, self.loss.labels, self.folds)

    def add(self, classes: Classes, reserved: int) -> None:
        """With the same weights in every fold. A stage's would drive the folds apart."""
        self._set_scores(self.scores + self.fit(classes, self.folds != reserved))

    def fit(self, classes: Classes, rows: Array | slice = slice(None)) -> Array:
        """The weight of each link's class and context, fitted to these rows."""
        cells = classes.of_links.astype(np.int64) * _CONTEXTS + self._contexts
        seen, scores = cells[rows], self.scores[rows]
        loss = self.loss if isinstance(rows, slice) else self.loss.take(rows)
        shared, own = np.zeros((classes.size, 1)), np.zeros((classes.size, _CONTEXTS))
        for _ in range(_STEPS if len(seen) else 0):
            derivatives = loss.derivatives(scores + (shared + own).ravel()[seen])
            sums = (np.bincount(seen, each, own.size).reshape(own.shape) for each in derivatives)
            first, second = _newton_step(next(sums), next(sums), shared, own)
            shared, own = shared + _DAMPING * first, own + _DAMPING * second
        return np.asarray((shared + own).ravel()[cells])

    def stage(self, classes: Classes, reserved: int | None = None) -> Stage:
        """Each fold gets weights from the others. The `reserved` fold is never fitted to."""
        shifts = np.zeros(len(self.table))
        for fold in range(FOLDS):
            if (unseen := self.folds == fold).any():
                shifts[unseen] = self.fit(classes, ~unseen & (self.folds != reserved))[unseen]
        return Stage(shifts, self._losses - self.loss.by_group(self.scores + shifts))

    def gain(self, stage: Stage, folds: Sequence[int] = range(FOLDS)) -> Difference:
        """The percentage of these folds' loss that the stage removes, tested across passages."""
        chosen = np.isin(np.arange(self._passages.max() + 1) % FOLDS, folds)
        gains, losses = (
            np.bincount(self._passages, each)[chosen] for each in (stage.gains, self._losses)
        )
        total, count = max(losses.sum(), 1e-9), len(gains)
        value = float(gains.sum() / total)
        if count < 2:
            return Difference(100 * value)
        spread = 100 * (gains - value * losses) / total  # the delta method, for a ratio of sums
        return t_test(100 * value, (float(spread @ spread) * count / (count - 1), count - 1))

    def screen(self, classes: Classes, reserved: int) -> float:
        """A quick estimate of the loss that a stage removes outside a fold: one Newton step."""
        shape = FOLDS, classes.size, _CONTEXTS
        cells = (self.folds * classes.size + classes.of_links) * _CONTEXTS + self._contexts
        gradient, hessian = (
            np.delete(np.bincount(cells, each, int(np.prod(shape))).reshape(shape), reserved, 0)
            for each in (self.gradient, self.hessian)
        )
        others, none = (gradient.sum(0) - gradient, hessian.sum(0) - hessian), np.zeros(1)
        weights = np.add(*_newton_step(*others, none, none))
        return -float((weights * (gradient + hessian * weights / 2)).sum())
