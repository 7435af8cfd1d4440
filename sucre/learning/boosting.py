"""Growing gradient-boosted trees that rank an anaphor's candidates against each other."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.choices import Choices
from sucre.learning.tree_import import from_lightgbm
from sucre.learning.trees import Trees

if TYPE_CHECKING:  # it imports scikit-learn and pandas, so it waits until there is training to do
    import lightgbm

_PATIENCE = 30


class Boosting:
    """A matrix, binned once, from which trees are fitted on any of the rows."""

    def __init__(
        self,
        matrix: Array,
        categorical: Sequence[int],
        choices: Choices,
        settings: dict[str, Any],
        base: Array | None = None,
    ) -> None:
        """`base` holds scores that the trees add to."""
        import lightgbm

        self.choices, self._matrix = choices, matrix
        self._base = np.zeros(len(matrix)) if base is None else base
        leaf_rows = int(np.clip(len(matrix) // 2000, 3, 40))
        self._settings = {
            "min_data_in_leaf": leaf_rows,
            "min_data_per_group": 5 * leaf_rows,
            "min_data_in_bin": 1,
            "max_bin": 63,
            "deterministic": True,
            "force_row_wise": True,
            "metric": "None",
            "verbosity": -1,
            **settings,
        }
        varied = len(matrix) and np.any(np.fmax.reduce(matrix) > np.fmin.reduce(matrix))
        self._data = None
        if varied:
            options = {**self._settings, "feature_pre_filter": False}
            self._data = lightgbm.Dataset(
                matrix, init_score=self._base, categorical_feature=list(categorical), params=options
            ).construct()

    def fit(
        self,
        rounds: int,
        rows: Array | None = None,
        held_out: Array | None = None,
        on_round: Callable[[], None] = lambda: None,
    ) -> Trees:
        """With held-out rows, stop when more trees no longer help on them. Both are masks."""
        import lightgbm

        rows = np.ones(len(self._base), dtype=bool) if rows is None else rows
        if self._data is None or not rows.any() or not rounds:
            return from_lightgbm([], self._matrix.shape[1])
        callbacks: list[Any] = [lambda _: on_round()]
        watched: dict[str, Any] = {}
        if held_out is not None and held_out.any():
            callbacks.append(lightgbm.early_stopping(_PATIENCE, verbose=False))
            loss = self.choices.take(held_out).loss
            watched = {"valid_sets": [self._subset(held_out)], "feval": loss}
        settings = {**self._settings, "feature_pre_filter": False}
        settings["objective"] = self.choices.take(rows).gradients
        booster = lightgbm.train(
            settings, self._subset(rows), rounds, callbacks=callbacks, **watched
        )
        return from_lightgbm(booster.dump_model()["tree_info"], self._matrix.shape[1])

    def cross_fit(
        self, rounds: int, folds: Array, fold_count: int, progress: Progress, label: str
    ) -> tuple[Trees, Array]:
        """Trees from all rows; and for the first few folds, scores from trees that never saw them.

        The first fold also decides how many of the rounds are worth it.
        """
        scores = np.zeros(len(folds))
        with progress.stage(label, rounds * (fold_count + 1)) as advance:
            for fold in range(fold_count):
                unseen = folds == fold
                if unseen.any() and not unseen.all():
                    trees = self.fit(rounds, ~unseen, unseen if fold == 0 else None, advance)
                    scores[unseen] = trees.scores(self._matrix[unseen])
                    rounds = min(rounds, round(trees.rounds * 1.15) + 10) if fold == 0 else rounds
            trees = self.fit(rounds, on_round=advance)
        if len(np.unique(folds)) == 1:
            scores = trees.scores(self._matrix)
        return trees, self._base + scores

    def _subset(self, rows: Array) -> "lightgbm.Dataset":
        assert self._data is not None
        return self._data if rows.all() else self._data.subset(np.flatnonzero(rows).tolist())
