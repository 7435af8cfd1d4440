"""Training gradient-boosted trees with LightGBM, under the listwise softmax loss."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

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
    ) -> None:
        self._loss, self._matrix = loss, matrix
        leaf_rows = int(np.clip(len(matrix) // 2000, 3, 40))
        self._settings = {
            "min_data_in_leaf": leaf_rows,
            "min_data_per_group": 5 * leaf_rows,
            "min_data_in_bin": 1,
            "max_bin": 63,
            "deterministic": True,
            "force_row_wise": True,
            "feature_pre_filter": False,
            "metric": "None",
            "verbosity": -1,
            **settings,
        }
        varied = len(matrix) and np.any(np.fmax.reduce(matrix) > np.fmin.reduce(matrix))
        self._data = None
        if varied:
            self._data = (
                import_lightgbm()
                .Dataset(matrix, categorical_feature=list(categorical), params=self._settings)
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
            callbacks=[lambda _: on_round()],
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
        corrected, weights = scores.copy(), _NETWORK_WEIGHTS
        with progress.stage(label, rounds * (fold_count + len(weights))) as advance:

            def attempt(weight: float, unseen: Array | None, stop_early: bool) -> Correction:
                return Correction(
                    weight, self.fit(rounds, weight * scores, unseen, stop_early, advance)
                )

            for fold in range(fold_count):
                if (unseen := folds == fold).all() or not unseen.any():
                    continue
                tried = [attempt(weight, unseen, fold == 0) for weight in weights]
                results = [each.apply(scores[unseen], self._matrix[unseen]) for each in tried]
                best = int(np.argmin([*map(self._loss.take(unseen).mean, results)]))
                corrected[unseen], weights = results[best], (weights[best],)
                if fold == 0:
                    rounds = min(rounds, round(tried[best].trees.rounds * 1.15) + 10)
            return attempt(weights[0], None, False), corrected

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
            for unseen in held_out:
                trees = self.fit(rounds, starts, unseen, True, advance)
                corrected[unseen] += trees.scores(self._matrix[unseen])
                counts.append(trees.rounds)
            rounds = round(np.mean(counts)) if counts else min(rounds, _PATIENCE)
            trees = self.fit(max(rounds, 1), starts, on_round=advance)
        return Correction(base.network_weight, base.trees.joined(trees)), corrected

    def _subset(self, rows: Array) -> "lightgbm.Dataset":
        assert self._data is not None
        return self._data if rows.all() else self._data.subset(np.flatnonzero(rows).tolist())
