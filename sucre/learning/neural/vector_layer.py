"""The layer that reads word vectors: linear projections of them, and their elementwise products."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import Links
from sucre.corpus.table import Array
from sucre.learning.encoding.bins import indicators
from sucre.learning.neural.optimizer import Weights, dropout, normal

_PROJECTED = 128
_DROPOUT = 0.5
_INPUT_LENGTH = 2.4
"""The norm of a standardised input. A small one slows the projection, against overfitting."""


class Vectors(NamedTuple):
    """The vectors of each row's parts: a link's anaphor and antecedent, or a span's words."""

    table: Array
    parts: Array
    """Indices into `table`, by part and row. The first part is compared with each other one."""

    def take(self, rows: slice | Array) -> "Vectors":
        return Vectors(self.table, self.parts[:, rows])


def link_vectors(document: Document, links: Links) -> Vectors:
    """A markable's vector joins those of its head and first word, and the mean of its words."""
    vectors, markables = document.words["vector"], document.markables
    spans = np.empty((len(markables), 3, vectors.shape[1]), dtype=np.float16)
    spans[:, 0], spans[:, 1] = vectors[markables["head"]], vectors[markables["begin"]]
    for span, begin, end in zip(spans, markables["begin"], markables["end"], strict=True):
        span[2] = vectors[begin] if begin == end else vectors[begin : end + 1].mean(0, np.float32)
    table = spans.reshape(len(markables), 3 * vectors.shape[1])
    return Vectors(table, np.array([links.second, links.first]))


def candidate_vectors(candidates: Document) -> Vectors:
    parts = [candidates.markables[word] for word in ("head", "begin", "end")]
    return Vectors(candidates.words["vector"], np.array(parts))


def initial_weights(samples: list[Vectors], hidden: int, random: np.random.Generator) -> Weights:
    stride = 1 + sum(len(each.table) for each in samples) // 5000
    some = np.concatenate([each.table[::stride] for each in samples]).astype(np.float32)
    width, parts = some.shape[1], len(samples[0].parts)
    return {
        "mean": some.mean(0),
        "scale": np.float32(_INPUT_LENGTH / np.sqrt(width)) / (some.std(0) + 1e-3),
        "project": normal(random, 0.32 / _INPUT_LENGTH, width, (parts + 1) * _PROJECTED),
        "compare": normal(random, 0.02, (3 * parts - 2) * _PROJECTED, hidden),
    }


class VectorLayer:
    """A forward pass. Each part has a projection of its own, and one that all parts share."""

    def __init__(
        self, weights: Weights, vectors: Vectors, random: np.random.Generator | None
    ) -> None:
        used, rows = np.unique(vectors.parts, return_inverse=True)
        self._weights, self._rows = weights, rows.reshape(vectors.parts.shape)
        standard = vectors.table[used].astype(np.float32)
        standard -= weights["mean"]
        standard *= weights["scale"]
        self._inputs = dropout(standard, _DROPOUT, random)
        *projections, shared = np.hsplit(self._inputs @ weights["project"], len(self._rows) + 1)
        self._own = [each[rows] for each, rows in zip(projections, self._rows, strict=True)]
        self._shared = [shared[rows] for rows in self._rows]
        products = [side[0] * other for side in (self._own, self._shared) for other in side[1:]]
        self._terms = np.hstack([*self._own, *products])
        self.output = self._terms @ weights["compare"]

    def gradients(self, d_output: Array) -> Weights:
        parts = len(self._rows)
        terms = np.hsplit(d_output @ self._weights["compare"].T, 3 * parts - 2)
        own = _product_gradients(self._own, terms[parts : 2 * parts - 1])
        shared = _product_gradients(self._shared, terms[2 * parts - 1 :])
        gathers = [indicators(rows[:, None], len(self._inputs)).T for rows in self._rows]
        projected = [gathers[part] @ (own[part] + terms[part]) for part in range(parts)]
        projected.append(sum(gathers[part] @ shared[part] for part in range(parts)))
        return {
            "compare": self._terms.T @ d_output,
            "project": self._inputs.T @ np.hstack(projected),
        }


def _product_gradients(factors: list[Array], d_products: list[Array]) -> list[Array]:
    """The gradient of each factor, where the first was multiplied by each of the others."""
    first = sum(each * other for each, other in zip(d_products, factors[1:], strict=True))
    return [np.asarray(first), *(each * factors[0] for each in d_products)]
