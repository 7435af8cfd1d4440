"""Any scikit-learn-style estimator, named by its import path."""

from collections.abc import Collection
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np

from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array
from sucre.learning.boosted.library import quiet_parameters
from sucre.learning.pairwise.classifiers import (
    Classifier,
    Examples,
    category_rates,
    fit_estimator,
    sigmoid,
    with_rates,
)
from sucre.learning.pairwise.fitting import check_values, explained, is_lightgbm
from sucre.learning.pairwise.persistence import dump_estimator, load_estimator


def make_estimator(path: str, parameters: dict[str, Any]) -> Any:
    if is_lightgbm(path):
        parameters = quiet_parameters(parameters)
    try:
        kind = resolve_name(path)
    except (ImportError, AttributeError, ValueError, OSError) as error:
        raise SucreError(f"cannot import the classifier '{path}': {error}") from None
    if not isinstance(kind, type) or not hasattr(kind, "fit") or not hasattr(kind, "predict"):
        raise SucreError(f"'{path}' is not an estimator class with fit and predict")
    try:
        estimator = kind(**parameters)
    except (TypeError, ValueError) as error:
        raise SucreError(f"cannot make '{path}': {error}") from None
    check_values(estimator)
    return estimator


@dataclass
class Estimator(Classifier):
    """Its input is dense and scaled from 0 to 1, with an indicator column for missing values."""

    estimator: Any
    rates: list[Array]
    low: Array
    high: Array
    gapped: Array
    """Which columns had missing values in training."""

    @classmethod
    def fit(cls, name: str, examples: Examples, parameters: dict[str, Any]) -> Self:
        rates = category_rates(examples)
        matrix = with_rates(examples.matrix, rates)
        low, high = (np.nan_to_num(end.reduce(matrix)) for end in (np.fmin, np.fmax))
        gapped = np.asarray(np.isnan(matrix).any(axis=0))
        made = cls(make_estimator(name, parameters), rates, low, high, gapped)
        del matrix
        seeded = {key: value for key, value in parameters.items() if key == "random_state"}
        fit_estimator(made.estimator, seeded, made._dense(examples.matrix), examples)
        return made

    def _dense(self, matrix: Array) -> Array:
        matrix = with_rates(matrix, self.rates)
        scaled = np.clip((matrix - self.low) / np.maximum(self.high - self.low, 1e-9), 0, 1)
        return np.hstack([np.nan_to_num(scaled, copy=False), np.isnan(matrix[:, self.gapped])])

    def predict(self, matrix: Array, shares: Array | None = None) -> Array:
        """A feature's share is what the confidence loses when that feature is missing."""
        confidence = self._confidence(matrix)
        if shares is not None:
            for index in range(matrix.shape[1]):
                without = np.where(np.arange(matrix.shape[1]) == index, np.float32("nan"), matrix)
                shares[:, index] = confidence - self._confidence(without)
        return confidence

    def _confidence(self, matrix: Array) -> Array:
        dense = self._dense(matrix)
        with explained(self.estimator, "cannot score the links"):
            if hasattr(self.estimator, "predict_proba"):
                scores = self.estimator.predict_proba(dense)[:, -1]
            elif hasattr(self.estimator, "decision_function"):
                scores = sigmoid(self.estimator.decision_function(dense).astype(np.float64))
            else:
                scores = self.estimator.predict(dense)
            if np.isnan(confidence := np.asarray(scores, dtype=np.float64)).any():
                raise ValueError("its confidence is not a number; try other parameters")
        return confidence

    def state(self) -> dict[str, Any]:
        return {**vars(self), "estimator": dump_estimator(self.estimator)}

    @classmethod
    def from_state(cls, state: dict[str, Any], trust: Collection[str] = ()) -> Self:
        return cls(**{**state, "estimator": load_estimator(state["estimator"], trust)})
