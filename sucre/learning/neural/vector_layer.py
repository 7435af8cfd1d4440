"""The layer that reads word vectors: linear projections of them, and their elementwise products.

For a link it also reads how strongly each of the encoder's heads attends across it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sucre.corpus.attention import ATTENTION, Attention
from sucre.corpus.document import Document
from sucre.corpus.links import Links
from sucre.corpus.table import Array, Table
from sucre.corpus.zeros import carriers
from sucre.learning.encoding.bins import indicators
from sucre.learning.neural.optimizer import Weights, dropout, normal

_PROJECTED = 128
_DROPOUT = 0.5
_INPUT_LENGTH = 1.2
"""The norm of a standardised input. A small one slows the projection, against overfitting."""
_ATTENTION_DROPOUT = 0.2
_FAINT = 0.02
"""Attention is read on a scale that is linear below this weight, and logarithmic above."""
_LINKS_AT_ONCE = 2_000


class Vectors(NamedTuple):
    """The vectors of each row's parts: a link's anaphor and antecedent, or a span's words."""

    table: Array
    parts: Array
    """Indices into `table`, by part and row. The first part is compared with each other one."""
    attention: Array | None = None
    """By row."""

    def take(self, rows: slice | Array) -> "Vectors":
        attention = None if self.attention is None else self.attention[rows]
        return Vectors(self.table, self.parts[:, rows], attention)

    @classmethod
    def joined(cls, several: Sequence["Vectors"]) -> "Vectors":
        tables, parts, size = [], [], 0
        for each in several:
            used, rows = np.unique(each.parts, return_inverse=True)
            tables.append(each.table[used])
            parts.append(rows.reshape(each.parts.shape) + size)
            size += len(used)
        attention = [each.attention for each in several if each.attention is not None]
        table, rows = np.concatenate(tables), np.hstack(parts)
        return cls(table, rows, np.concatenate(attention) if attention else None)


def _in_text(document: Document) -> Table:
    """Its markables as the encoder saw them: a zero is its verb."""
    markables, shown = document.markables, carriers(document.words)
    heads = shown[markables["head"]]
    alone = markables["begin"] == markables["end"]
    begins, ends = (np.where(alone, heads, markables[edge]) for edge in ("begin", "end"))
    return markables.with_columns(head=heads, begin=begins, end=ends)


def link_vectors(document: Document, links: Links, attention: bool = False) -> Vectors:
    """A markable's vector joins those of its head and first word, and the mean of its words."""
    vectors, markables = document.words["vector"], _in_text(document)
    spans = np.empty((len(markables), 3, vectors.shape[1]), dtype=np.float16)
    spans[:, 0], spans[:, 1] = vectors[markables["head"]], vectors[markables["begin"]]
    for span, begin, end in zip(spans, markables["begin"], markables["end"], strict=True):
        span[2] = vectors[begin] if begin == end else vectors[begin : end + 1].mean(0, np.float32)
    table = spans.reshape(len(markables), 3 * vectors.shape[1])
    parts = np.array([links.second, links.first])
    return Vectors(table, parts, link_attention(document, links) if attention else None)


def link_attention(document: Document, links: Links) -> Array:
    """Three values for each link and attention head.

    They are the weights from the anaphor's head word to the antecedent's head word and to its whole
    span, and from the antecedent's head word to the anaphor's span.
    """
    markables = _in_text(document)
    heads, begins, ends = markables["head"], markables["begin"], markables["end"]
    offsets, weights = Attention.from_column(document.words[ATTENTION][heads])
    targets = offsets.astype(np.int32) + heads[:, None, None].astype(np.int32)
    weights = weights.astype(np.float32)

    def towards(sources: Array, lows: Array, highs: Array) -> Array:
        own = targets[sources]
        inside = (own >= lows[:, None, None]) & (own <= highs[:, None, None])
        return np.asarray((weights[sources] * inside).sum(1))

    found = np.empty((links.size, 3 * targets.shape[2]), dtype=np.float16)
    for start in range(0, links.size, _LINKS_AT_ONCE):
        first, second = (end[start : start + _LINKS_AT_ONCE] for end in links)
        sums = [
            towards(second, heads[first], heads[first]),
            towards(second, begins[first], ends[first]),
            towards(first, begins[second], ends[second]),
        ]
        found[start : start + _LINKS_AT_ONCE] = np.log1p(np.hstack(sums) / _FAINT) / 4
    return found


def candidate_vectors(candidates: Document) -> Vectors:
    parts = [candidates.markables[word] for word in ("head", "begin", "end")]
    parts = [carriers(candidates.words)[rows] for rows in parts]
    return Vectors(candidates.words["vector"], np.array(parts))


def initial_weights(samples: list[Vectors], hidden: int, random: np.random.Generator) -> Weights:
    stride = 1 + sum(len(each.table) for each in samples) // 5000
    some = np.concatenate([each.table[::stride] for each in samples]).astype(np.float32)
    width, parts = some.shape[1], len(samples[0].parts)
    weights = {
        "mean": some.mean(0),
        "scale": np.float32(_INPUT_LENGTH / np.sqrt(width)) / (some.std(0) + 1e-3),
        "project": normal(random, 0.32 / _INPUT_LENGTH, width, (parts + 1) * _PROJECTED),
        "compare": normal(random, 0.02, (3 * parts - 2) * _PROJECTED, hidden),
    }
    if (attention := samples[0].attention) is not None:
        weights["attend"] = normal(random, 0.05, attention.shape[1], hidden)
    return weights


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
        self._attention = None
        if vectors.attention is not None:
            attention = vectors.attention.astype(np.float32)
            self._attention = dropout(attention, _ATTENTION_DROPOUT, random)
            self.output += self._attention @ weights["attend"]

    def gradients(self, d_output: Array) -> Weights:
        parts = len(self._rows)
        terms = np.hsplit(d_output @ self._weights["compare"].T, 3 * parts - 2)
        own = _product_gradients(self._own, terms[parts : 2 * parts - 1])
        shared = _product_gradients(self._shared, terms[2 * parts - 1 :])
        gathers = [indicators(rows[:, None], len(self._inputs)).T for rows in self._rows]
        projected = [gathers[part] @ (own[part] + terms[part]) for part in range(parts)]
        projected.append(sum(gathers[part] @ shared[part] for part in range(parts)))
        found = {
            "compare": self._terms.T @ d_output,
            "project": self._inputs.T @ np.hstack(projected),
        }
        if self._attention is not None:
            found["attend"] = self._attention.T @ d_output
        return found


def _product_gradients(factors: list[Array], d_products: list[Array]) -> list[Array]:
    """The gradient of each factor, where the first was multiplied by each of the others."""
    first = sum(each * other for each, other in zip(d_products, factors[1:], strict=True))
    return [np.asarray(first), *(each * factors[0] for each in d_products)]
