"""Training the ranker's stages, one after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.links import Links, Scored
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosting import Boosting, Trees
from sucre.learning.choices import Choices
from sucre.learning.encoding import FOLDS, Encoder, TrainingMatrix
from sucre.learning.linker import Lesson, Trained
from sucre.learning.pruner import Pruner, train_pruner
from sucre.learning.ranker import PairOutcome, Pass, Ranker, confidence, pruner_columns

DEFAULTS: dict[str, Any] = {
    "rounds": 500,
    "learning_rate": 0.08,
    "num_leaves": 63,
    "feature_fraction": 0.4,
    "lambda_l2": 20.0,
    "cat_smooth": 20.0,
    "cat_l2": 20.0,
    "max_cat_threshold": 16,
}
# The entity pass does the fine work, so the pair pass before it can be coarse and quick.
_BEFORE_ENTITIES = {"rounds": 100, "learning_rate": 0.2, "num_leaves": 40}


@dataclass
class _Rows:
    """The links of all training documents, with their features."""

    links: list[Links]
    matrix: Array
    categorical: list[int]
    choices: Choices
    folds: Array

    def by_document(self, values: Array) -> Iterator[tuple[int, Links, Array]]:
        stops = np.cumsum([links.size for links in self.links])
        for number, (links, stop) in enumerate(zip(self.links, stops, strict=True)):
            yield number, links, values[stop - links.size : stop]


def train_ranker(lesson: Lesson) -> Trained:
    if unknown := sorted(lesson.parameters.keys() - DEFAULTS.keys()):
        raise SucreError(
            f"the ranker has no parameter '{unknown[0]}'; {suggest(unknown[0], DEFAULTS)}"
        )
    for name, value in lesson.parameters.items():
        if not isinstance(value, int | type(DEFAULTS[name])) or value <= 0:
            raise SucreError(f"the ranker's {name} must be a positive number like {DEFAULTS[name]}")
    settings = {**DEFAULTS, **lesson.parameters, "seed": lesson.seed}
    pruner = train_pruner(lesson)
    encoder, rows = _pair_rows(lesson, pruner)
    if any(feature.tree.uses_entities for feature in lesson.features):
        return _train_both_passes(lesson, pruner, encoder, rows, settings)
    trees, scores = _fit(lesson, "Training the ranker", rows, settings, folds=1)
    held_out = {
        number: Scored(links, confidence(links, own))
        for number, links, own in rows.by_document(scores)
        if number % FOLDS == 0 and len(lesson.documents) > 1
    }
    return Trained(Ranker(pruner, Pass(encoder, trees), None), held_out)


def _choices(lesson: Lesson, links: list[Links]) -> Choices:
    offsets = np.cumsum([0, *(len(document.markables) for document in lesson.documents)])
    pairs = zip(lesson.documents, links, strict=True)
    truths = [each.coreferent(document.entity_numbers()) for document, each in pairs]
    groups = [each.second + offset for each, offset in zip(links, offsets, strict=False)]
    return Choices(np.concatenate(truths), np.concatenate(groups))


def _pair_rows(lesson: Lesson, pruner: Pruner) -> tuple[Encoder, _Rows]:
    features = [feature for feature in lesson.features if not feature.tree.uses_entities]
    collected, kept, extra = TrainingMatrix(features), [], []
    for number, document in enumerate(
        lesson.progress.track(lesson.documents, "Computing features")
    ):
        evaluator = Evaluator(document)
        links, scores = pruner.survivors(evaluator, lesson.candidates.blocks(evaluator))
        collected.add(evaluator.links(*links), number)
        kept.append(links)
        extra.append(pruner_columns(links, scores))
    choices = _choices(lesson, kept)
    encoder, matrix, numbers = collected.finish(choices.truths)
    matrix = np.hstack([matrix, np.concatenate(extra)])
    return encoder, _Rows(kept, matrix, encoder.categorical, choices, numbers % FOLDS)


def _fit(
    lesson: Lesson,
    label: str,
    rows: _Rows,
    settings: dict[str, Any],
    folds: int,
    base: Array | None = None,
) -> tuple[Trees, Array]:
    settings = dict(settings)
    rounds = settings.pop("rounds")
    boosting = Boosting(rows.matrix, rows.categorical, rows.choices, settings, base)
    return boosting.cross_fit(rounds, rows.folds, folds, lesson.progress, label)


def _train_both_passes(
    lesson: Lesson, pruner: Pruner, encoder: Encoder, rows: _Rows, settings: dict[str, Any]
) -> Trained:
    """The entity pass learns on entities as flawed as those it will meet: from held-out scores."""
    trees, scores = _fit(lesson, "Training on pairs", rows, settings | _BEFORE_ENTITIES, FOLDS)
    collected = TrainingMatrix([each for each in lesson.features if each.tree.uses_entities])
    outcomes, kept, plausible, offset = [], [], [], 0
    by_document = rows.by_document(scores)
    for number, links, own in lesson.progress.track(
        by_document, "Building entities", len(rows.links)
    ):
        evaluator = Evaluator(lesson.documents[number])
        outcomes.append(outcome := PairOutcome(links, own, len(evaluator.document.markables)))
        evaluator.set_entities(outcome.entities, outcome.entities)
        kept.append(links.take(outcome.plausible))
        collected.add(evaluator.links(*kept[-1]), number)
        plausible.append(outcome.plausible + offset)
        offset += links.size
    chosen, choices = np.concatenate(plausible), _choices(lesson, kept)
    entity_encoder, matrix, numbers = collected.finish(choices.truths)
    categorical = entity_encoder.categorical + [matrix.shape[1] + i for i in rows.categorical]
    matrix = np.hstack([matrix, rows.matrix[chosen], np.concatenate([o.columns for o in outcomes])])
    entity_rows = _Rows(kept, matrix, categorical, choices, numbers % FOLDS)
    corrections, scores[chosen] = _fit(
        lesson, "Training on entities", entity_rows, settings, folds=1, base=scores[chosen]
    )
    held_out = {
        number: Scored(links, confidence(links, own, outcomes[number].entities))
        for number, links, own in rows.by_document(scores)
        if number % FOLDS == 0 and len(lesson.documents) > 1
    }
    ranker = Ranker(pruner, Pass(encoder, trees), Pass(entity_encoder, corrections))
    return Trained(ranker, held_out)
