"""Gradient-boosted trees that rank an anaphor's candidates against each other."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.bins import indicators
from sucre.learning.choices import Choices

if TYPE_CHECKING:  # it imports scikit-learn and pandas, so it waits until there are trees
    import lightgbm

NETWORK_WEIGHT = 0.5
"""Trees start from this part of a network's score, so the two have about an equal say."""

_PATIENCE = 30


class Trees:
    """Fitted trees, kept as LightGBM's text, which holds no code."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def booster(self) -> "lightgbm.Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Trees, (self.text,)

    def state(self) -> bytes:
        return self.text.encode()

    @classmethod
    def from_state(cls, state: bytes) -> Self:
        return cls(state.decode())

    @property
    def rounds(self) -> int:
        return self.booster.num_trees() if self.text else 0

    def scores(self, matrix: Array) -> Array:
        if not len(matrix) or not self.text:
            return np.zeros(len(matrix))
        return np.asarray(self.booster.predict(matrix, raw_score=True, num_threads=1))

    def gains(self, columns: int) -> Array:
        """How much the tests of each column cut the loss in training."""
        return self.booster.feature_importance("gain") if self.rounds else np.zeros(columns)

    def contributions(self, matrix: Array) -> Array:
        """Each column's share of each score, and last the share that all rows have.

        A test gets what it changed of the tree's value, on the way down to the leaf.
        """
        if not len(matrix) or not self.text:
            return np.zeros((len(matrix), matrix.shape[1] + 1))
        firsts, table = self._leaf_shares
        leaves = self.booster.predict(matrix, pred_leaf=True, num_threads=1)
        cells = np.reshape(leaves, (len(matrix), -1)) + firsts
        return np.asarray(indicators(cells, len(table)) @ table)

    @cached_property
    def _leaf_shares(self) -> tuple[Array, Array]:
        """Each tree's first row in a table of the shares at every leaf."""
        trees = self.booster.dump_model()["tree_info"]
        firsts = np.cumsum([0, *(tree["num_leaves"] for tree in trees)])
        table = np.zeros((firsts[-1], self.booster.num_feature() + 1))
        for first, tree in zip(firsts, trees, strict=False):
            pending = [(tree["tree_structure"], -1, np.zeros(table.shape[1]))]
            while pending:
                node, column, shares = pending.pop()
                shares = shares.copy()
                shares[column] += node.get("internal_value", node.get("leaf_value")) - shares.sum()
                if "leaf_value" in node:
                    table[first + node.get("leaf_index", 0)] = shares
                else:
                    children = node["left_child"], node["right_child"]
                    pending += [(child, node["split_feature"], shares) for child in children]
        return firsts[:-1], table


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
            return Trees("")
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
        # The list of parameters after the trees names the machine's thread count.
        return Trees(booster.model_to_string().partition("\nparameters:")[0])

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
