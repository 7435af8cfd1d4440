"""Cross-validation over documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.evaluation.scoring import Counts, Settings, count
from sucre.learning.candidates import has_gold_links
from sucre.resolver.building import build_resolver
from sucre.resolver.spec import ResolverSpec
from sucre.resolver.training import TrainingInput, TrainOptions, train_model

FOLDS, QUICK_FOLDS = 3, 2
QUICK_MARKABLES = 8_000


@dataclass(frozen=True)
class FoldOptions:
    quick: bool = False
    """Whether the defaults are fewer folds, and a sample of about QUICK_MARKABLES."""
    folds: int | None = None
    documents: int | None = None
    """The size of a sample to work on."""

    def __post_init__(self) -> None:
        if any(count is not None and count < 2 for count in (self.folds, self.documents)):
            raise SucreError("cross-validation needs at least two folds and two documents")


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


def cross_validate(
    given: TrainingInput, folds: list[list[int]], options: TrainOptions, settings: Settings
) -> Iterator[list[Counts]]:
    """For each fold: its documents' counts, under a model trained and tuned on the other folds."""
    for fold in folds:
        others = sorted(each for other in folds if other is not fold for each in other)
        training = given._replace(keys=[given.keys[each] for each in others])
        resolver, _ = build_resolver(ResolverSpec(), train_model(training, options, Progress()))
        keys = (given.keys[each] for each in fold)
        yield [count(key, resolver(key).response(), settings) for key in keys]
