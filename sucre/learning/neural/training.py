"""Training the network, with cross-validation for out-of-fold scores."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np

from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.encoding.bins import bin_cells, bin_edges, cell_count
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural import vector_layer
from sucre.learning.neural.network import ForwardPass, Network, pack, unpack
from sucre.learning.neural.optimizer import Weights, adamw, count_steps, normal, pooled
from sucre.learning.neural.vector_layer import Vectors
from sucre.learning.supervision import FOLDS

_HIDDEN, _LEARNING_RATE, _FINE_TUNING_RATE = 96, 3e-3, 1e-3
_BATCH_ROWS, _MIN_BATCH_GROUPS = 600, 128


class DocumentRows(NamedTuple):
    """One document's training rows."""

    matrix: Array
    vectors: Vectors | None
    loss: ListwiseLoss
    judged: Array | None = None
    """A mask of the rows to learn from, by default all. The others are only scored."""

    def take(self, rows: slice | Array) -> "DocumentRows":
        vectors = self.vectors and self.vectors.take(rows)
        return DocumentRows(self.matrix[rows], vectors, self.loss.take(rows))

    @classmethod
    def joined(cls, parts: list["DocumentRows"]) -> "DocumentRows":
        vectors = [part.vectors for part in parts if part.vectors]
        return cls(
            np.concatenate([part.matrix for part in parts]),
            Vectors.joined(vectors) if vectors else None,
            ListwiseLoss.joined([part.loss for part in parts]),
        )


def initial_weights(
    edges: list[Array], vectors: list[Vectors], random: np.random.Generator
) -> Weights:
    weights = {
        "bins": normal(random, 0.3 / np.sqrt(len(edges)), cell_count(edges), _HIDDEN),
        "second": normal(random, _HIDDEN**-0.5, _HIDDEN, _HIDDEN),
        "bias": np.zeros(_HIDDEN, np.float32),
        "out": normal(random, _HIDDEN**-0.5, _HIDDEN),
        "out_bias": np.zeros(1, np.float32),
    }
    return weights | (vector_layer.initial_weights(vectors, _HIDDEN, random) if vectors else {})


def train_network(
    samples: Sequence[DocumentRows],
    categorical: Sequence[int],
    epochs: int,
    seed: int,
    progress: Progress,
    label: str,
    folds: Sequence[int] | None = None,
    base: Network | None = None,
) -> tuple[Network, list[Array]]:
    """The network, and each document's out-of-fold scores.

    With word vectors, the folds' networks differ enough to be a good ensemble, and are the model.
    Without, one more network is trained on all the folds. A `base` network is fine-tuned.
    """
    folds = folds or [number % FOLDS for number in range(len(samples))]
    edges, frequencies = (base.edges, base.frequencies) if base else _bins(samples, categorical)
    random = np.random.default_rng(seed)
    vectors = [sample.vectors for sample in samples if sample.vectors]
    cell_type = np.min_scalar_type(cell_count(edges))
    binned = [s._replace(matrix=bin_cells(s.matrix, edges).astype(cell_type)) for s in samples]
    by_fold = []
    for fold in range(FOLDS):
        own = [_batches(each) for each, its in zip(binned, folds, strict=True) if its == fold]
        by_fold.append(pooled(own, lambda rows: len(rows.matrix), DocumentRows.joined, random))
    # Each network leaves out one fold, or with None, nothing.
    left_out: list[int | None] = [fold for fold in range(FOLDS) if by_fold[fold]]
    left_out = [None] if len(left_out) < 2 else left_out if vectors else [*left_out, None]
    batches_without = {
        unseen: [batch for fold in range(FOLDS) if fold != unseen for batch in by_fold[fold]]
        for unseen in left_out
    }
    trained: dict[int | None, Weights] = {}
    steps = sum(count_steps(len(batches), epochs) for batches in batches_without.values())
    with progress.stage(label, steps) as advance:
        for number, (unseen, batches) in enumerate(batches_without.items()):
            if base:
                weights = deepcopy(base.members[number % len(base.members)])
            else:
                weights = initial_weights(edges, vectors, random)
            rate = _FINE_TUNING_RATE if base else _LEARNING_RATE
            gradients = partial(_gradients, weights, random)
            adamw(weights, gradients, batches, epochs, rate, random, advance)
            trained[unseen] = unpack(pack(weights))  # as its file will hold it
    members = [trained[None]] if None in trained else list(trained.values())
    unaware = [Network(edges, frequencies, [trained.get(f, members[0])]) for f in range(FOLDS)]
    scores = [
        unaware[fold].scores(each.matrix, each.vectors, binned=True)
        for each, fold in zip(binned, folds, strict=True)
    ]
    return Network(edges, frequencies, members), scores


def _bins(samples: Sequence[DocumentRows], categorical: Sequence[int]) -> tuple[list[Array], Array]:
    """The edges of the bins, and the share of the rows in each."""
    stride = 1 + sum(len(sample.matrix) for sample in samples) // 100_000
    some = np.concatenate([sample.matrix[::stride] for sample in samples])
    edges = bin_edges(some, categorical)
    counts = np.bincount(bin_cells(some, edges).ravel(), minlength=cell_count(edges))
    return edges, (counts / max(len(some), 1)).astype(np.float32)


def _batches(sample: DocumentRows) -> list[DocumentRows]:
    if sample.judged is not None and not sample.judged.all():
        sample = sample.take(sample.judged)
    groups = _BATCH_ROWS * len(sample.loss.starts) // max(len(sample.matrix), 1)
    return [*map(sample.take, sample.loss.batches(max(groups, _MIN_BATCH_GROUPS)))]


def _gradients(weights: Weights, random: np.random.Generator, batch: DocumentRows) -> Weights:
    forward = ForwardPass(weights, batch.matrix, batch.vectors, random)
    return forward.gradients(batch.loss.gradient(forward.scores))
