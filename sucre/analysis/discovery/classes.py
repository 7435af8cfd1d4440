"""The classes that a feature's values fall into."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.table import Array
from sucre.learning.encoding.bins import bin_edges
from sucre.learning.encoding.encoder import NO_KEY, VOCABULARY_SIZE, learn_statistic

MISSING = 0
"""The class of a missing value."""


class Classes(NamedTuple):
    """A class for each string, and for each range of numbers that a model tells apart."""

    of_links: Array
    size: int
    edges: Array | None = None
    """Of numbers: the greatest in each range but the last."""


def classify(values: Array) -> Classes:
    if values.dtype == np.uint64:
        keys = np.unique(np.append(values, np.uint64(NO_KEY)))
        return Classes(_compact(np.searchsorted(keys, values), len(keys)), len(keys))
    (edges,) = bin_edges(values[:, None], ())
    ranges = np.where(np.isnan(values), MISSING, 1 + np.searchsorted(edges, values))
    return Classes(_compact(ranges, len(edges) + 2), len(edges) + 2, edges)


def as_encoded(values: Array, kind: str, labels: Array, folds: Array) -> Classes:
    """Only what a model can tell apart: the commonest categories, and the statistics of texts."""
    if kind == "text":
        rows, statistics = np.flatnonzero(values != NO_KEY), np.full(len(values), np.nan)
        statistics[rows] = learn_statistic(values[rows], labels[rows], folds[rows])[2]
        return classify(statistics)
    classes = classify(values)
    if classes.size <= VOCABULARY_SIZE:
        return classes
    counts = np.bincount(classes.of_links, minlength=classes.size)[1:]
    ranks = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), VOCABULARY_SIZE)
    size = VOCABULARY_SIZE + 2
    return Classes(_compact(np.append(MISSING, 1 + ranks), size)[classes.of_links], size)


def _compact(classes: Array, size: int) -> Array:
    return classes.astype(np.min_scalar_type(size))


def label(value: bool | float | str | None) -> str:
    """As the language writes it."""
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if isinstance(value, float):
        return f"{value:z.6g}"
    return "missing" if value is None else str(value).lower()
