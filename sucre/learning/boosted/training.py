"""Growing gradient-boosted trees that rank an anaphor's candidates against each other."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.boosted.conversion import from_lightgbm
from sucre.learning.boosted.trees import Correction, Trees
from sucre.learning.listwise import Choices

if TYPE_CHECKING:  # it imports scikit-learn and pandas, so it waits until there is training to do
    import lightgbm

_PATIENCE = 30
_NETWORK_WEIGHTS: tuple[float, ...] = (0.5, 0.0)
"""Trees and network do best with an equal say; on a small corpus, the trees may alone."""


class Boosting:
    """A matrix, binned once, from which trees are fitted on any of the rows."""

    def __init__(
        self, matrix: Array, categorical: Sequence[int], choices: Choices, settings: dict[str, Any]
    ) -> None:
        import lightgbm

        self._choices, self._matrix = choices, matrix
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
            self._data = lightgbm.Dataset(
                matrix, categorical_feature=list(categorical), params=self._settings
            ).construct()

    def fit(
        self,
        rounds: int,
        base: Array | float = 0.0,
        unseen: Array | None = None,
        stop_early: bool = False,
        on_round: Callable[[], None] = lambda: None,
    ) -> Trees:
        """Trees that add to the `base` scores, from all rows but the masked ones.

        With `stop_early`, they end when more no longer help on those.
        """
        import lightgbm

        held = np.zeros(len(self._matrix), dtype=bool) if unseen is None else unseen
        if self._data is None:
            return from_lightgbm([], self._matrix.shape[1])
        starts = np.broadcast_to(base, len(held))
        learned, learned_starts = self._choices.take(~held), starts[~held]
        watched, watched_starts = self._choices.take(held), starts[held]
        booster = lightgbm.train(
            {
                **self._settings,
                "objective": lambda scores, _: learned.gradients(scores + learned_starts),
                "early_stopping_round": _PATIENCE if stop_early else 0,
            },
            self._subset(~held),
            rounds,
            valid_sets=[self._subset(held)] if stop_early else None,
            feval=lambda scores, _: ("loss", watched.loss(scores + watched_starts), False),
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
        """A correction of a network's scores, and for the first few folds, its held-out results.

        The first fold also decides the network's weight, and how many rounds are worth it.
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
                best = int(np.argmin([*map(self._choices.take(unseen).loss, results)]))
                corrected[unseen], weights = results[best], (weights[best],)
                if fold == 0:
                    rounds = min(rounds, round(tried[best].trees.rounds * 1.15) + 10)
            return attempt(weights[0], None, False), corrected

    def _subset(self, rows: Array) -> "lightgbm.Dataset":
        assert self._data is not None
        return self._data if rows.all() else self._data.subset(np.flatnonzero(rows).tolist())
