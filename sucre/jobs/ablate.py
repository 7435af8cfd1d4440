"""Cross-validation over documents, with each feature or group left out in turn."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sucre.analysis.ablation import Ablation, weigh
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.evaluation.scoring import Counts, Settings, count
from sucre.fdl.program import Feature
from sucre.jobs.train import Material, fit, gather
from sucre.learning.candidates import has_gold_links
from sucre.pipeline.models import model_resolver
from sucre.pipeline.options import DecodeOptions, TrainOptions
from sucre.pipeline.programs import link_program

FOLDS, QUICK_FOLDS = 3, 2
QUICK_MARKABLES = 8_000
QUICK_RANKER = {"rounds": 50, "learning_rate": 0.25, "num_leaves": 15}

_AS_TRAINED = DecodeOptions(model=Path())


@dataclass(frozen=True)
class Design:
    only: tuple[str, ...] = ()
    """Features and groups to measure; by default, all."""
    each: bool = False
    """Whether the features of a group are left out one by one."""
    quick: bool = False
    folds: int | None = None
    documents: int | None = None
    """The size of a sample to work on."""

    def __post_init__(self) -> None:
        if any(count is not None and count < 2 for count in (self.folds, self.documents)):
            raise SucreError("cross-validation needs at least two folds and two documents")


def omissions(features: Sequence[Feature], design: Design) -> dict[str, list[str]]:
    """What to leave out, by name. A feature outside any group stands for itself."""
    singles = {feature.name: [feature.name] for feature in features}
    groups: dict[str, list[str]] = {}
    for feature in features:
        groups.setdefault(feature.group or feature.name, []).append(feature.name)
    known = singles | groups
    if unknown := [name for name in design.only if name not in known]:
        hint = suggest(unknown[0], groups | singles)
        raise SucreError(f"there is no link feature or group '{unknown[0]}'; {hint}")
    chosen = {name: known[name] for name in design.only} or groups
    if design.each or len(groups) == 1:
        chosen = {name: [name] for names in chosen.values() for name in names}
    of_pairs = {feature.name for feature in features if not feature.tree.uses_entities}
    for name, names in chosen.items():
        if of_pairs <= set(names):
            raise SucreError(
                f"without '{name}', no feature of two markables is left to learn from; "
                "add one, or choose others with --only"
            )
    return chosen


def deal(documents: Sequence[Document], design: Design, mode: str, seed: int) -> list[list[int]]:
    """The documents of each fold. Those with links are dealt first, so all training has some."""
    linked = np.array([has_gold_links(document, mode) for document in documents])
    if linked.sum() < 2:
        raise SucreError("cross-validation needs at least two documents with gold links")
    order = np.random.default_rng(seed).permutation(len(documents))
    size = min(design.documents or len(order), len(order))
    folds = design.folds or (QUICK_FOLDS if design.quick else min(FOLDS, size))
    if design.quick and not design.documents:
        markables = np.cumsum([len(documents[each].markables) for each in order])
        size = max(int(np.searchsorted(markables, QUICK_MARKABLES, "right")), 2 * folds)
    # Two with links head the sample, whatever its size.
    order = order[np.argsort(~(linked[order] & (np.cumsum(linked[order]) <= 2)), kind="stable")]
    sample = order[:size]
    if folds > len(sample):
        raise SucreError(f"{folds} folds need as many documents, but there are {len(sample)}")
    return [sorted(sample[fold::folds].tolist()) for fold in range(folds)]


def _held_out_counts(
    material: Material, folds: list[list[int]], options: TrainOptions, settings: Settings
) -> Iterator[list[Counts]]:
    """For each fold: its documents, under a model trained and tuned on the others."""
    for fold in folds:
        others = sorted(each for other in folds if other is not fold for each in other)
        seen = material._replace(documents=[material.documents[each] for each in others])
        resolver = model_resolver(fit(seen, options, Progress()), _AS_TRAINED)
        keys = (material.documents[each] for each in fold)
        yield [count(key, resolver(key).response(), settings) for key in keys]


def _without(material: Material, names: Collection[str]) -> Material:
    program = material.program
    kept = [feature for feature in program.at("link") if feature.name not in names]
    return material._replace(program=replace(program, features=program.features | {"link": kept}))


def ablate(
    database: Database, corpus: str, options: TrainOptions, design: Design, progress: Progress
) -> Ablation:
    with database.read() as connection:
        language = corpora.find_corpus(connection, corpus).language
        program = link_program(options.features, language, find_user_columns(connection))
    chosen = omissions(program.at("link"), design)
    if design.quick and options.classifier == "ranker":
        options = replace(options, parameters=QUICK_RANKER | options.parameters)
    material = gather(database, corpus, options, progress)
    folds = deal(material.documents, design, options.links.mode, options.seed)
    settings = Settings("exact", options.singletons, options.links.mode)
    results: list[list[Counts]] = []
    with progress.stage("Training models", (len(chosen) + 1) * len(folds)) as advance:
        for names in ([], *chosen.values()):
            results.append([])
            for counts in _held_out_counts(_without(material, names), folds, options, settings):
                results[-1] += counts
                advance()
    without = dict(zip(chosen, zip(chosen.values(), results[1:], strict=True), strict=True))
    return weigh(results[0], without, len(folds), settings)
