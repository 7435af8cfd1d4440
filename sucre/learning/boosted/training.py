"""Training gradient-boosted trees with LightGBM, under the listwise softmax loss."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from sucre.corpus.pool import ONE_CORE, Pool, Result
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.boosted.conversion import from_lightgbm
from sucre.learning.boosted.library import import_lightgbm
from sucre.learning.boosted.trees import Correction, Trees
from sucre.learning.listwise import ListwiseLoss

if TYPE_CHECKING:  # it imports scikit-learn and pandas, so it waits until there is training to do
    import lightgbm

ADAPTING: dict[str, Any] = {"learning_rate": 0.06, "num_leaves": 12}
"""Smaller and slower trees, for the few documents that a model is adapted to."""

_PATIENCE = 30
_NO_FOLD = -1
_FITS_AT_ONCE = 2
"""Each takes half the cores. So does a lone one, since a network may be training beside it."""
_NETWORK_WEIGHTS: tuple[float, ...] = (0.5, 0.0)
"""The weights to try for the network's score. On a small corpus, the trees may do best alone."""


class Booster:
    """A LightGBM data set, binned once, on whose folds trees are trained."""

    def __init__(
        self,
        matrix: Array,
        categorical: Sequence[int],
        loss: ListwiseLoss,
        settings: dict[str, Any],
        pool: Pool = ONE_CORE,
    ) -> None:
        self._loss, self._matrix, self._pool = loss, matrix, pool
        leaf_rows = int(np.clip(len(matrix) // 2000, 3, 40))
        self._settings = {
            "min_data_in_leaf": leaf_rows,
            "min_data_per_group": 5 * leaf_rows,
            "min_data_in_bin": 1,
            "max_bin": 63,
            "deterministic": True,
            "force_col_wise": True,  # which sums in one order, whatever the number of threads
            "feature_pre_filter": False,
            "metric": "None",
            "verbosity": -1,
            **settings,
        }
        binning = self._settings.copy()
        if pool.size > 1:  # LightGBM has one count of threads for a process, so all fits use this
            self._settings["num_threads"] = pool.size // _FITS_AT_ONCE
            binning["num_threads"] = pool.size
        varied = len(matrix) and np.any(np.fmax.reduce(matrix) > np.fmin.reduce(matrix))
        self._data = None
        if varied:
            self._data = (
                import_lightgbm()
                .Dataset(matrix, categorical_feature=list(categorical), params=binning)
                .construct()
            )

    def fit(
        self,
        rounds: int,
        base: Array | float = 0.0,
        unseen: Array | None = None,
        stop_early: bool = False,
        on_round: Callable[[], None] = lambda: None,
    ) -> Trees:
        """Boost from the `base` scores, on all rows but the `unseen`, which early stopping uses."""
        held = np.zeros(len(self._matrix), dtype=bool) if unseen is None else unseen
        if self._data is None:
            return from_lightgbm([], self._matrix.shape[1])
        starts = np.broadcast_to(base, len(held))
        train, train_base = self._loss.take(~held), starts[~held]
        valid, valid_base = self._loss.take(held), starts[held]
        booster = import_lightgbm().train(
            {
                **self._settings,
                "objective": lambda scores, _: train.derivatives(scores + train_base),
                "early_stopping_round": _PATIENCE if stop_early else 0,
            },
            self._subset(~held),
            rounds,
            valid_sets=[self._subset(held)] if stop_early else None,
            feval=lambda scores, _: ("loss", valid.mean(scores + valid_base), False),
            callbacks=[lambda _: on_round(), lambda _: self._pool.checkpoint()],
        )
        return from_lightgbm(booster.dump_model()["tree_info"], self._matrix.shape[1])

    def correct(
        self,
        scores: Array,
        rounds: int,
        folds: Array,
        fold_count: int,
        progress: Progress,
        label: str,
    ) -> tuple[Correction, Array]:
        """Trees that correct a network's scores, and out-of-fold scores for `fold_count` folds.

        The first fold also decides the network's weight, and the number of rounds.
        """
        corrected, weight = scores.copy(), _NETWORK_WEIGHTS[0]
        held_out = [fold for fold in range(fold_count) if 0 < np.sum(folds == fold) < len(folds)]
        with progress.stage(label, rounds * (fold_count + len(_NETWORK_WEIGHTS))) as advance:

            def attempt(weight: float, fold: int) -> tuple[Correction, Array]:
                """Trees without a fold, and their scores of it."""
                unseen = folds == fold
                trees = self.fit(rounds, weight * scores, unseen, fold == 0, advance)
                correction = Correction(weight, trees)
                return correction, correction.apply(scores[unseen], self._matrix[unseen])

            if held_out:
                unseen = folds == (first := held_out.pop(0))
                tried = self._together(partial(attempt, fold=first), _NETWORK_WEIGHTS)
                losses = [self._loss.take(unseen).mean(results) for _, results in tried]
                best, corrected[unseen] = tried[int(np.argmin(losses))]
                weight = best.network_weight
                if first == 0:
                    rounds = min(rounds, round(best.trees.rounds * 1.15) + 10)
            (last, _), *others = self._together(partial(attempt, weight), [_NO_FOLD, *held_out])
        for fold, (_, results) in zip(held_out, others, strict=True):
            corrected[folds == fold] = results
        return last, corrected

    def correct_further(
        self,
        base: Correction,
        scores: Array,
        rounds: int,
        folds: Array,
        progress: Progress,
        label: str,
    ) -> tuple[Correction, Array]:
        """`base` with more trees, and every fold's out-of-fold scores.

        A few documents make a noisy fold, so each fold has a say in the number of rounds.
        """
        starts = base.apply(scores, self._matrix)
        corrected, counts = starts.copy(), []
        held_out = [unseen for fold in np.unique(folds) if not (unseen := folds == fold).all()]
        with progress.stage(label, rounds * (len(held_out) + 1)) as advance:
            fit = partial(self.fit, rounds, starts, stop_early=True, on_round=advance)
            for unseen, trees in zip(held_out, self._together(fit, held_out), strict=True):
                corrected[unseen] += trees.scores(self._matrix[unseen])
                counts.append(trees.rounds)
            rounds = round(np.mean(counts)) if counts else min(rounds, _PATIENCE)
            trees = self.fit(max(rounds, 1), starts, on_round=advance)
        return Correction(base.network_weight, base.trees.joined(trees)), corrected

    def _together(self, fit: Callable[[Any], Result], items: Sequence[Any]) -> list[Result]:
        return self._pool.in_threads(fit, items, _FITS_AT_ONCE)

    def _subset(self, rows: Array) -> "lightgbm.Dataset":
        """A copy even of all the rows: training changes a data set that other threads read."""
        assert self._data is not None
        return self._data.subset(np.flatnonzero(rows).tolist(), self._settings.copy())
