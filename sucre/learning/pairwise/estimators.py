"""Any scikit-learn-style estimator, named by its import path."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from io import BytesIO
from pkgutil import resolve_name
from typing import Any, Self
from zipfile import ZipFile, ZipInfo

import numpy as np

from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array
from sucre.learning.pairwise.classifiers import (
    Classifier,
    Examples,
    category_rates,
    fit_estimator,
    sigmoid,
    with_rates,
)

# Parts of scikit-learn's own estimators, which skops does not list as trusted.
_SCIKIT_PARTS = (
    *("collections.OrderedDict", "numpy.dtype", "sklearn._loss", "sklearn.ensemble"),
    *("sklearn.metrics._dist_metrics", "sklearn.neighbors"),
    *("sklearn.neural_network", "sklearn.tree"),
)


def make_estimator(path: str, parameters: dict[str, Any]) -> Any:
    try:
        kind = resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise SucreError(f"cannot import the classifier '{path}': {error}") from None
    if not isinstance(kind, type) or not hasattr(kind, "fit") or not hasattr(kind, "predict"):
        raise SucreError(f"'{path}' is not an estimator class with fit and predict")
    try:
        return kind(**parameters)
    except TypeError as error:
        raise SucreError(f"cannot make '{path}': {error}") from None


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
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict_proba(dense)[:, -1], dtype=np.float64)
        if hasattr(self.estimator, "decision_function"):
            return sigmoid(self.estimator.decision_function(dense).astype(np.float64))
        return np.asarray(self.estimator.predict(dense), dtype=np.float64)

    def state(self) -> dict[str, Any]:
        import skops.io

        try:
            saved = _repeatable(skops.io.dumps(self.estimator))
        except Exception as error:
            name = type(self.estimator).__name__
            raise SucreError(f"{name} cannot be saved without pickle: {error}") from None
        return {**vars(self), "estimator": saved}

    @classmethod
    def from_state(cls, state: dict[str, Any], trust: Collection[str] = ()) -> Self:
        """Types outside scikit-learn are imported only if `trust` names them or their package."""
        import skops.io

        unknown = skops.io.get_untrusted_types(data=state["estimator"])
        allowed = tuple(f"{name}." for name in (*trust, *_SCIKIT_PARTS))
        if refused := [name for name in unknown if not f"{name}.".startswith(allowed)]:
            flags = " ".join(f"--trust {name}" for name in refused)
            raise SucreError(
                f"it would import {', '.join(refused)}. If you trust that, pass {flags}"
            )
        return cls(**{**state, "estimator": skops.io.loads(state["estimator"], trusted=unknown)})


def _repeatable(saved: bytes) -> bytes:
    """skops names objects by their addresses. Numbered in order, equal models have equal bytes."""
    names: dict[object, int] = {}
    out = BytesIO()
    with ZipFile(BytesIO(saved)) as source, ZipFile(out, "w") as target:
        files: dict[str, str] = {}

        def renumber(node: dict[str, Any]) -> dict[str, Any]:
            if "__id__" in node:
                node["__id__"] = names.setdefault(node["__id__"], len(names) + 1)
            if "__loader__" in node and isinstance(old := node.get("file"), str):
                node["file"] = files.setdefault(old, f"{len(files)}.{old.rpartition('.')[2]}")
            return node

        schema = json.loads(source.read("schema.json"), object_hook=renumber)
        target.writestr(ZipInfo("schema.json"), json.dumps(schema))
        for old, new in files.items():
            target.writestr(ZipInfo(new), source.read(old))
    return out.getvalue()
