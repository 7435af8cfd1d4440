"""Training the network, fold by fold."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.encoding.bins import bin_cells, bin_edges, cell_count
from sucre.learning.encoding.encoder import FOLDS
from sucre.learning.listwise import Choices
from sucre.learning.neural import vector_layer
from sucre.learning.neural.network import Network, Pass
from sucre.learning.neural.optimizer import Weights, count_steps, descend, normal
from sucre.learning.neural.vector_layer import Vectors

_HIDDEN, _RATE = 96, 3e-3
_ROWS_A_STEP, _FEWEST_GROUPS_A_STEP = 600, 128


class Sample(NamedTuple):
    """One document's rows."""

    matrix: Array
    vectors: Vectors | None
    choices: Choices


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
    samples: Sequence[Sample],
    categorical: Sequence[int],
    epochs: int,
    seed: int,
    progress: Progress,
    label: str,
) -> tuple[Network, list[Array]]:
    """Also gives each sample's scores, from a network that had not seen its fold.

    Vectors make each network's errors more its own, so with them the folds' networks together
    are the model. Without, one network learns from all the folds.
    """
    stride = 1 + sum(len(sample.matrix) for sample in samples) // 100_000
    some = np.concatenate([sample.matrix[::stride] for sample in samples])
    edges, random = bin_edges(some, categorical), np.random.default_rng(seed)
    counts = np.bincount(bin_cells(some, edges).ravel(), minlength=cell_count(edges))
    frequencies = (counts / max(len(some), 1)).astype(np.float32)
    vectors = [sample.vectors for sample in samples if sample.vectors]
    folds: list[list[Sample]] = [[] for _ in range(FOLDS)]
    for number, sample in enumerate(samples):
        cells = bin_cells(sample.matrix, edges)
        groups = _ROWS_A_STEP * len(sample.choices.starts) // max(len(cells), 1)
        groups = max(groups, _FEWEST_GROUPS_A_STEP)
        folds[number % FOLDS] += [
            Sample(
                cells[rows], sample.vectors and sample.vectors.take(rows), sample.choices.take(rows)
            )
            for rows in sample.choices.batches(groups)
        ]
    # What each network learns from: all but one fold, or with None, everything.
    left_out: list[int | None] = [fold for fold in range(FOLDS) if folds[fold]]
    left_out = [None] if len(left_out) < 2 else left_out if vectors else [*left_out, None]
    lessons = {
        unseen: [batch for fold in range(FOLDS) if fold != unseen for batch in folds[fold]]
        for unseen in left_out
    }
    trained: dict[int | None, Weights] = {}
    steps = sum(count_steps(len(batches), epochs) for batches in lessons.values())
    with progress.stage(label, steps) as advance:
        for unseen, batches in lessons.items():
            trained[unseen] = weights = initial_weights(edges, vectors, random)
            gradients = partial(_gradients, weights, random)
            descend(weights, gradients, batches, epochs, _RATE, random, advance)
    members = [trained[None]] if None in trained else list(trained.values())
    blind = [Network(edges, frequencies, [trained.get(fold, members[0])]) for fold in range(FOLDS)]
    scores = [blind[n % FOLDS].scores(each.matrix, each.vectors) for n, each in enumerate(samples)]
    return Network(edges, frequencies, members), scores


def _gradients(weights: Weights, random: np.random.Generator, batch: Sample) -> Weights:
    forward = Pass(weights, batch.matrix, batch.vectors, random)
    return forward.gradients(batch.choices.slopes(forward.scores))
