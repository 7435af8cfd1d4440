"""Training the network, with cross-validation for out-of-fold scores."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np

from sucre.corpus.pool import ONE_CORE, Advance, Pool
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.encoding.bins import bin_cells, bin_edges, cell_count
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural import vector_layer
from sucre.learning.neural.network import ForwardPass, Network, pack, unpack
from sucre.learning.neural.optimizer import (
    Weights,
    adamw,
    count_steps,
    normal,
    pooled,
    skip_training,
)
from sucre.learning.neural.vector_layer import Vectors
from sucre.learning.supervision import FOLDS

_HIDDEN, _LEARNING_RATE, _FINE_TUNING_RATE = 96, 3e-3, 1e-3
_BATCH_ROWS, _MIN_BATCH_GROUPS = 600, 128
_ROWS_FOR_BINS = 100_000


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


class _Fit(NamedTuple):
    """The training of one network, which another process can do."""

    weights: Weights
    batches: list[DocumentRows]
    epochs: int
    rate: float
    random: np.random.Generator

    def run(self, advance: Advance) -> Weights:
        gradients = partial(_gradients, self.weights, self.random)
        adamw(self.weights, gradients, self.batches, self.epochs, self.rate, self.random, advance)
        return unpack(pack(self.weights))  # as its file will hold it


class NetworkTraining:
    """A network without each fold, for out-of-fold scores, and the network of the model.

    With word vectors, the folds' networks differ enough to be a good ensemble, and are the model.
    Without, one last network is trained on all the folds. A `base` network is fine-tuned.
    """

    def __init__(
        self,
        samples: Sequence[DocumentRows],
        categorical: Sequence[int],
        epochs: int,
        seed: int,
        folds: Sequence[int],
        base: Network | None,
        pool: Pool,
    ) -> None:
        stride = 1 + sum(len(sample.matrix) for sample in samples) // _ROWS_FOR_BINS
        edges = base.edges if base else bin_edges(_some_rows(samples, stride), categorical)
        binned = pool.in_threads(partial(_binned, edges), samples)
        frequencies = base.frequencies if base else _frequencies(_some_rows(binned, stride), edges)
        self._network, self._pool = partial(Network, edges, frequencies), pool
        random = np.random.default_rng(seed)
        vectors = [sample.vectors for sample in samples if sample.vectors]
        self._documents = list(zip(binned, folds, strict=True))
        by_fold = []
        for fold in range(FOLDS):
            own = [_batches(each) for each, its in self._documents if its == fold]
            by_fold.append(pooled(own, lambda rows: len(rows.matrix), DocumentRows.joined, random))
        # Each network leaves out one fold, or with None, nothing.
        left_out: list[int | None] = [fold for fold in range(FOLDS) if by_fold[fold]]
        left_out = [None] if len(left_out) < 2 else left_out if vectors else [*left_out, None]
        self._fits: dict[int | None, _Fit] = {}
        self._trained: dict[int | None, Weights] = {}
        for number, unseen in enumerate(left_out):
            batches = [batch for fold in range(FOLDS) if fold != unseen for batch in by_fold[fold]]
            if base:
                weights = deepcopy(base.members[number % len(base.members)])
            else:
                weights = initial_weights(edges, vectors, random)
            rate = _FINE_TUNING_RATE if base else _LEARNING_RATE
            self._fits[unseen] = _Fit(weights, batches, epochs, rate, deepcopy(random))
            skip_training([_mask_sizes(weights, batch) for batch in batches], epochs, random)

    def cross_validate(self, progress: Progress, label: str, last_too: bool = False) -> list[Array]:
        """Each document's out-of-fold scores. A fold with nothing to learn gets the model's."""
        last_too = last_too or any(fold not in self._fits for _, fold in self._documents)
        # The last network takes longest, so it starts first.
        wanted = [*([None] if last_too else []), *range(FOLDS)]
        members = self._start(wanted)(progress, label).members
        unaware = [self._network([self._trained.get(fold, members[0])]) for fold in range(FOLDS)]

        def scores(document: tuple[DocumentRows, int]) -> Array:
            rows, fold = document
            return unaware[fold].scores(rows.matrix, rows.vectors, binned=True)

        return self._pool.in_threads(scores, self._documents)

    def start_last(self) -> Callable[[Progress, str], Network]:
        """After `cross_validate`. The function that is returned waits for the model's network."""
        return self._start([None])

    def _start(self, wanted: list[int | None]) -> Callable[[Progress, str], Network]:
        fits = {unseen: self._fits.pop(unseen) for unseen in wanted if unseen in self._fits}
        results = self._pool.start([fit.run for fit in fits.values()])

        def finish(progress: Progress, label: str) -> Network:
            if fits:
                steps = sum(count_steps(len(fit.batches), fit.epochs) for fit in fits.values())
                with progress.stage(label, steps) as advance:
                    self._trained.update(zip(fits, results(advance), strict=True))
            trained = self._trained
            return self._network([trained[None]] if None in trained else list(trained.values()))

        return finish


def train_network(
    samples: Sequence[DocumentRows],
    categorical: Sequence[int],
    epochs: int,
    seed: int,
    progress: Progress,
    label: str,
    folds: Sequence[int] | None = None,
    base: Network | None = None,
    pool: Pool = ONE_CORE,
) -> tuple[Network, list[Array]]:
    """All of a `NetworkTraining` at once: the network, and each document's out-of-fold scores."""
    folds = folds or [number % FOLDS for number in range(len(samples))]
    training = NetworkTraining(samples, categorical, epochs, seed, folds, base, pool)
    scores = training.cross_validate(progress, label, last_too=True)
    return training.start_last()(progress, label), scores


def _binned(edges: list[Array], sample: DocumentRows) -> DocumentRows:
    cell_type = np.min_scalar_type(cell_count(edges))
    return sample._replace(matrix=bin_cells(sample.matrix, edges).astype(cell_type))


def _some_rows(samples: Sequence[DocumentRows], stride: int) -> Array:
    return np.concatenate([sample.matrix[::stride] for sample in samples])


def _frequencies(cells: Array, edges: list[Array]) -> Array:
    """The share of the rows in each cell."""
    counts = np.bincount(cells.ravel(), minlength=cell_count(edges))
    return (counts / max(len(cells), 1)).astype(np.float32)


def _batches(sample: DocumentRows) -> list[DocumentRows]:
    if sample.judged is not None and not sample.judged.all():
        sample = sample.take(sample.judged)
    groups = _BATCH_ROWS * len(sample.loss.starts) // max(len(sample.matrix), 1)
    return [*map(sample.take, sample.loss.batches(max(groups, _MIN_BATCH_GROUPS)))]


def _mask_sizes(weights: Weights, batch: DocumentRows) -> list[int]:
    """Of each array that a `ForwardPass` puts through dropout."""
    sizes = [batch.matrix.size, len(batch.matrix) * len(weights["second"])]
    if batch.vectors:
        table, parts, attention = batch.vectors
        sizes.append(len(np.unique(parts)) * table.shape[1])
        sizes.append(0 if attention is None else attention.size)
    return sizes


def _gradients(weights: Weights, random: np.random.Generator, batch: DocumentRows) -> Weights:
    forward = ForwardPass(weights, batch.matrix, batch.vectors, random)
    return forward.gradients(batch.loss.gradient(forward.scores))
