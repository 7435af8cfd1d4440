"""Cross-validation over documents, repeated with several seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.learning.candidates import has_gold_links
from sucre.resolver.building import build_resolver
from sucre.resolver.resolver import Resolver
from sucre.resolver.spec import ResolverSpec
from sucre.resolver.training import TrainingInput, TrainOptions, train_model

FOLDS, QUICK_FOLDS = 3, 2
SEEDS, QUICK_SEEDS, MAX_SEEDS = 3, 2, 1000
QUICK_MARKABLES = 8_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class FoldOptions:
    quick: bool = False
    """Whether the defaults are fewer folds and seeds, and a sample of about QUICK_MARKABLES."""
    folds: int | None = None
    documents: int | None = None
    """The size of a sample to work on."""
    seeds: int | None = None

    def __post_init__(self) -> None:
        if any(count is not None and count < 2 for count in (self.folds, self.documents)):
            raise SucreError("cross-validation needs at least two folds and two documents")
        if self.seeds is not None and not 1 <= self.seeds <= MAX_SEEDS:
            raise SucreError(f"--seeds must be from 1 to {MAX_SEEDS:,}")


class Splits(NamedTuple):
    """A sample of documents, which each seed divides into folds in its own way."""

    documents: list[int]
    seeds: list[int]
    folds: Array
    """By seed, the fold of each of `documents`."""

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1


def make_folds(
    documents: Sequence[Document], options: FoldOptions, mode: str, seed: int
) -> list[list[int]]:
    """The indices of each fold's documents."""
    linked = np.array([has_gold_links(document, mode) for document in documents])
    if linked.sum() < 2:
        raise SucreError("cross-validation needs at least two documents with gold links")
    order = np.random.default_rng(seed).permutation(len(documents))
    size = min(options.documents or len(order), len(order))
    folds = options.folds or (QUICK_FOLDS if options.quick else min(FOLDS, size))
    if options.quick and not options.documents:
        markables = np.cumsum([len(documents[each].markables) for each in order])
        size = max(int(np.searchsorted(markables, QUICK_MARKABLES, "right")), 2 * folds)
    # Two documents with links go first, into different folds, so every training set has links.
    order = order[np.argsort(~(linked[order] & (np.cumsum(linked[order]) <= 2)), kind="stable")]
    sample = order[:size]
    if folds > len(sample):
        raise SucreError(f"{folds} folds need as many documents, but there are {len(sample)}")
    return [sorted(sample[fold::folds].tolist()) for fold in range(folds)]


def make_splits(
    documents: Sequence[Document], options: FoldOptions, mode: str, seed: int
) -> Splits:
    drawn = make_folds(documents, options, mode, seed)
    sample = sorted(each for fold in drawn for each in fold)
    sampled, again = [documents[each] for each in sample], FoldOptions(folds=len(drawn))
    count = options.seeds or (QUICK_SEEDS if options.quick else SEEDS)
    # Drawn, and not counted up, so that --seed 1 shares no model with --seed 0.
    seeds = np.random.default_rng(seed).integers(2**31, size=count).tolist()
    folds = np.zeros((count, len(sample)), dtype=np.int64)
    for row, own in zip(folds, seeds, strict=True):
        for number, fold in enumerate(make_folds(sampled, again, mode, own)):
            row[fold] = number
    return Splits(sample, seeds, folds)


@dataclass
class CrossValidation(Generic[Result]):
    """A model for each variant, seed and fold. They are numbered, so any worker can train one."""

    variants: Sequence[TrainingInput]
    """They have the same documents."""
    splits: Splits
    options: TrainOptions
    measure: Callable[[Resolver, Document], Result]
    """What to keep of a held-out document."""

    def __len__(self) -> int:
        return int(np.prod(self._shape))

    def __call__(self, number: int) -> list[Result]:
        """Train and tune one model, and measure it on the fold that it left out."""
        variant, repeat, fold = map(int, np.unravel_index(number, self._shape))
        given, held_out = self.variants[variant], self.splits.folds[repeat] == fold
        seen, unseen = (
            [given.keys[each] for each in np.compress(mask, self.splits.documents)]
            for mask in (~held_out, held_out)
        )
        options = replace(self.options, seed=self.splits.seeds[repeat])
        model = train_model(given._replace(keys=seen), options, Progress())
        resolver, _ = build_resolver(ResolverSpec(), model)
        return [self.measure(resolver, key) for key in unseen]

    def arranged(self, results: Sequence[list[Result]]) -> list[list[list[Result]]]:
        """The results of all the models, by variant, seed and document."""
        in_order = (each for of_model in results for each in of_model)

        def by_document(folds: Array) -> list[Result]:
            found = {row: next(in_order) for row in np.argsort(folds, kind="stable").tolist()}
            return [found[row] for row in range(len(folds))]

        return [list(map(by_document, self.splits.folds)) for _ in self.variants]

    @property
    def _shape(self) -> tuple[int, int, int]:
        return len(self.variants), len(self.splits.seeds), self.splits.fold_count
