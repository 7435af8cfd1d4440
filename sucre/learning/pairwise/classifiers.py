"""scikit-learn's classifiers, each with the encoding it needs.

The four built-in ones are kept as plain arrays, so that a model outlives the version of
scikit-learn that trained it.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array
from sucre.learning.encoding.bins import bin_cells, bin_edges, cell_count, indicators
from sucre.learning.pairwise.fitting import fit_quietly


@dataclass
class Examples:
    matrix: Array
    categorical: list[int]
    labels: Array
    weights: Array
    seed: int

    def take(self, rows: Array) -> "Examples":
        labels, weights = self.labels[rows], self.weights[rows]
        return Examples(self.matrix[rows], self.categorical, labels, weights, self.seed)


class Classifier(ABC):
    """A fitted classifier. It is a dataclass, whose field names are keys in the model file."""

    @classmethod
    @abstractmethod
    def fit(cls, name: str, examples: Examples, parameters: dict[str, Any]) -> Self: ...

    @abstractmethod
    def predict(self, matrix: Array, shares: Array | None = None) -> Array:
        """Each row's confidence. `shares`, if given, is filled with each feature's contribution."""

    def state(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_state(cls, state: dict[str, Any], trust: Collection[str] = ()) -> Self:
        return cls(**state)


def fit_estimator(
    estimator: Any, parameters: dict[str, Any], matrix: Any, examples: Examples
) -> Any:
    if hasattr(estimator, "get_params") and "random_state" in estimator.get_params():
        parameters = {"random_state": examples.seed, **parameters}
    if parameters:
        estimator.set_params(**parameters)
    fit_quietly(estimator, matrix, examples.labels, examples.weights)
    return estimator


def _finite(learned: Array) -> Array:
    if not np.isfinite(learned).all():
        raise SucreError("training divided by zero; is a --param 0 that must be above it?")
    return learned


def category_rates(examples: Examples) -> list[Array]:
    """Target encoding: for each category column, the smoothed rate of positives for each value.

    In that order, a threshold finds the best two-way split of the values. Other columns get none.
    """
    rates = [np.zeros(0)] * examples.matrix.shape[1]
    prior = np.average(examples.labels, weights=examples.weights)
    for index in examples.categorical:
        known = ~np.isnan(column := examples.matrix[:, index])
        codes, weights = column[known].astype(np.int64), examples.weights[known]
        positives = np.bincount(codes, weights * examples.labels[known], minlength=1)
        rates[index] = (positives + 20 * prior) / (np.bincount(codes, weights, minlength=1) + 20)
    return rates


def with_rates(matrix: Array, rates: list[Array]) -> Array:
    matrix = matrix.copy()
    for column, table in zip(matrix.T, rates, strict=True):
        if len(table):
            codes = np.nan_to_num(column, nan=len(table)).astype(np.int64)
            column[:] = np.append(table, np.nan)[np.minimum(codes, len(table))]
    return matrix


@dataclass
class DecisionTree(Classifier):
    rates: list[Array]
    columns: Array
    thresholds: Array
    left: Array
    """Each node's children, or -1 in a leaf."""
    right: Array
    missing_left: Array
    chances: Array
    """Each node's probability that a link is coreferent, under its name in model files."""

    @classmethod
    def fit(cls, name: str, examples: Examples, parameters: dict[str, Any]) -> Self:
        rates = category_rates(examples)
        leaf_rows = int(np.clip(len(examples.labels) // 2000, 2, 50))
        estimator = built_in_estimator("tree").set_params(min_samples_leaf=leaf_rows)
        tree = fit_estimator(
            estimator, parameters, with_rates(examples.matrix, rates), examples
        ).tree_
        probabilities = tree.value[:, 0, -1] / tree.value[:, 0].sum(axis=1)
        branches = tree.children_left, tree.children_right, tree.missing_go_to_left.astype(bool)
        return cls(rates, tree.feature, tree.threshold, *branches, _finite(probabilities))

    def predict(self, matrix: Array, shares: Array | None = None) -> Array:
        """A feature's share is the change in probability at its splits, on the way to the leaf."""
        matrix, nodes = with_rates(matrix, self.rates), np.zeros(len(matrix), dtype=np.int64)
        rows = np.arange(len(matrix))
        while len(rows := rows[self.left[nodes[rows]] > nodes[rows]]):
            here = nodes[rows]
            values = matrix[rows, self.columns[here]]
            left = np.where(
                np.isnan(values), self.missing_left[here], values <= self.thresholds[here]
            )
            nodes[rows] = np.where(left, self.left[here], self.right[here])
            if shares is not None:
                shares[rows, self.columns[here]] += self.chances[nodes[rows]] - self.chances[here]
        return np.asarray(self.chances[nodes])


@dataclass
class Linear(Classifier):
    """Naive Bayes, a linear SVM or logistic regression, on one-hot bins of the features."""

    edges: list[Array]
    weights: Array
    bias: Array

    @classmethod
    def fit(cls, name: str, examples: Examples, parameters: dict[str, Any]) -> Self:
        edges = bin_edges(examples.matrix, examples.categorical)
        ones = indicators(bin_cells(examples.matrix, edges), cell_count(edges))
        estimator = fit_estimator(built_in_estimator(name), parameters, ones, examples)
        if name != "bayes":
            return cls(edges, estimator.coef_[0].astype(np.float64), np.array(estimator.intercept_))
        # A temperature: naive Bayes is so overconfident that probabilities would tie at 1.
        scale = np.sqrt(len(edges))
        weights = np.diff(estimator.feature_log_prob_, axis=0)[0] / scale
        # Smoothing alone would make a value that was never seen speak for the rarer class.
        weights[estimator.feature_count_.sum(axis=0) == 0] = 0
        return cls(edges, _finite(weights), _finite(np.diff(estimator.class_log_prior_) / scale))

    def predict(self, matrix: Array, shares: Array | None = None) -> Array:
        terms = self.weights[bin_cells(matrix, self.edges)]
        if shares is not None:
            shares += terms
        return sigmoid(terms.sum(axis=1) + self.bias)


def sigmoid(scores: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(scores, -500, 500))))


def built_in_estimator(name: str) -> Any:
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC
    from sklearn.tree import DecisionTreeClassifier

    return {
        "tree": DecisionTreeClassifier(criterion="entropy"),
        "svm": LinearSVC(C=0.02, dual=False, tol=1e-3, max_iter=200),
        "maxent": LogisticRegression(C=0.3, max_iter=300, tol=1e-5),
        "bayes": MultinomialNB(),
    }[name]
