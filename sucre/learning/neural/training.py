"""Training the network, with cross-validation for out-of-fold scores."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.encoding.bins import bin_cells, bin_edges, cell_count
from sucre.learning.encoding.encoder import FOLDS
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural import vector_layer
from sucre.learning.neural.network import ForwardPass, Network
from sucre.learning.neural.optimizer import Weights, adamw, count_steps, normal
from sucre.learning.neural.vector_layer import Vectors

_HIDDEN, _LEARNING_RATE = 96, 3e-3
_BATCH_ROWS, _MIN_BATCH_GROUPS = 600, 128


class DocumentRows(NamedTuple):
    """One document's training rows."""

    matrix: Array
    vectors: Vectors | None
    loss: ListwiseLoss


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
) -> tuple[Network, list[Array]]:
    """The network, and each document's out-of-fold scores.

    With word vectors, the folds' networks differ enough to be a good ensemble, and are the model.
    Without, one more network is trained on all the folds.
    """
    stride = 1 + sum(len(sample.matrix) for sample in samples) // 100_000
    some = np.concatenate([sample.matrix[::stride] for sample in samples])
    edges, random = bin_edges(some, categorical), np.random.default_rng(seed)
    counts = np.bincount(bin_cells(some, edges).ravel(), minlength=cell_count(edges))
    frequencies = (counts / max(len(some), 1)).astype(np.float32)
    vectors = [sample.vectors for sample in samples if sample.vectors]
    folds: list[list[DocumentRows]] = [[] for _ in range(FOLDS)]
    binned = [sample._replace(matrix=bin_cells(sample.matrix, edges)) for sample in samples]
    for number, sample in enumerate(binned):
        cells = sample.matrix
        groups = _BATCH_ROWS * len(sample.loss.starts) // max(len(cells), 1)
        groups = max(groups, _MIN_BATCH_GROUPS)
        folds[number % FOLDS] += [
            DocumentRows(
                cells[rows], sample.vectors and sample.vectors.take(rows), sample.loss.take(rows)
            )
            for rows in sample.loss.batches(groups)
        ]
    # Each network leaves out one fold, or with None, nothing.
    left_out: list[int | None] = [fold for fold in range(FOLDS) if folds[fold]]
    left_out = [None] if len(left_out) < 2 else left_out if vectors else [*left_out, None]
    batches_without = {
        unseen: [batch for fold in range(FOLDS) if fold != unseen for batch in folds[fold]]
        for unseen in left_out
    }
    trained: dict[int | None, Weights] = {}
    steps = sum(count_steps(len(batches), epochs) for batches in batches_without.values())
    with progress.stage(label, steps) as advance:
        for unseen, batches in batches_without.items():
            trained[unseen] = weights = initial_weights(edges, vectors, random)
            gradients = partial(_gradients, weights, random)
            adamw(weights, gradients, batches, epochs, _LEARNING_RATE, random, advance)
    members = [trained[None]] if None in trained else list(trained.values())
    by_fold = [
        Network(edges, frequencies, [trained.get(fold, members[0])]) for fold in range(FOLDS)
    ]
    scores = [
        by_fold[n % FOLDS].scores(each.matrix, each.vectors, binned=True)
        for n, each in enumerate(binned)
    ]
    return Network(edges, frequencies, members), scores


def _gradients(weights: Weights, random: np.random.Generator, batch: DocumentRows) -> Weights:
    forward = ForwardPass(weights, batch.matrix, batch.vectors, random)
    return forward.gradients(batch.loss.gradient(forward.scores))
