"""Training the pruner: which features of links it reads, its weights, and how much it keeps."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sucre.corpus.links import Links, join_links, nearest_coreferent
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.tree import M1, walk
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.training import Boosting
from sucre.learning.encoding.bins import bin_cells, bin_edges, cell_count
from sucre.learning.encoding.encoder import FOLDS, TrainingMatrix
from sucre.learning.listwise import Choices
from sucre.learning.neural.optimizer import Weights, count_steps, descend, normal
from sucre.learning.ranker.pruner import (
    SIDES,
    VECTOR_LENGTH,
    Binned,
    Pass,
    Pruner,
    Side,
    each_alone,
    with_columns,
)
from sucre.learning.scorer import Lesson

_HIDDEN, _ANAPHORS_A_STEP, _EPOCHS, _RATE = 48, 128, 3, 6e-3
_LINK_FEATURES, _CHOOSING_LINKS, _TRAINING_LINKS = 9, 250_000, 4_000_000
_CHOOSING = {"learning_rate": 0.45, "num_leaves": 32, "lambda_l2": 10.0, "max_delta_step": 3.0}
_CHEAP = {"and", "or", "not", "equal", "less", "at_most", "one_of", "add", "subtract", "multiply"}
_CHEAP |= {"divide", "abs", "number", "same", "if", "missing", "coalesce", "link", "column"}
_COSTLY_WORTH = 0.15
"""A costly feature of links competes with this part of its gain."""
_FEWEST_TO_JUDGE = 300


class Breadth(NamedTuple):
    most: int
    lost: float
    """The share of anaphors that may lose their last antecedent to the least chance."""


class _Batch(NamedTuple):
    """Its links point to rows of its sides' cells."""

    sides: list[Array]
    links: Links
    cells: Array
    choices: Choices


def _is_cheap(feature: Feature) -> bool:
    """Work on one markable is shared by all its links, so only work on both counts."""
    return all(node.op in _CHEAP or len(node.variables) < 2 for node in walk([feature.tree]))


def _sampled(
    lesson: Lesson, anaphors: dict[int, Array], wanted: int, label: str
) -> Iterator[tuple[int, Evaluator, Links]]:
    """About so many links, of a sample of these anaphors, which are masks by document number."""
    window, random = lesson.candidates.window, np.random.default_rng(lesson.seed)
    total = sum(np.minimum(np.flatnonzero(each), window).sum() for each in anaphors.values())
    for number, mask in lesson.progress.track(list(anaphors.items()), label):
        evaluator = Evaluator(lesson.documents[number])
        chosen = mask & (random.random(len(mask)) * total < wanted)
        yield number, evaluator, join_links(lesson.candidates.blocks(evaluator, chosen))


def _choose_link_features(lesson: Lesson, features: list[Feature]) -> Binned:
    """Those that a few trees find of most use for their cost."""
    entities = [document.entity_numbers() for document in lesson.documents]
    anaphors = {n: nearest_coreferent(each) >= 0 for n, each in enumerate(entities)}
    wanted = min(_CHOOSING_LINKS, lesson.cells // max(len(features), 1))
    collected, links, parts = TrainingMatrix(features), [], []
    for number, evaluator, own in _sampled(lesson, anaphors, wanted, "Sampling links"):
        links.append(own.take(np.isin(own.second, own.second[own.coreferent(entities[number])])))
        collected.add(evaluator.links(*links[-1]), number)
        parts.append(Choices(links[-1].coreferent(entities[number]), links[-1].second, False))
    choices = Choices.joined(parts)
    encoder, matrix, _ = collected.finish(choices.truths)
    matrix = with_columns(matrix, np.concatenate([each.second - each.first for each in links]))
    worth = np.array([*(1 if _is_cheap(each) else _COSTLY_WORTH for each in features), 1])
    settings = {**_CHOOSING, "feature_contri": worth.tolist(), "seed": lesson.seed}
    trees = Boosting(matrix, encoder.categorical, choices, settings).fit(rounds=12)
    gains = (trees.gains * worth)[:-1]
    useful = sorted(np.argsort(-gains, kind="stable")[:_LINK_FEATURES].tolist())
    encoder = encoder.subset(useful)
    return Binned(encoder, bin_edges(matrix[:, [*useful, -1]], encoder.categorical))


def _batches(
    lesson: Lesson, numbers: list[int], features: list[list[Feature]], pairs: Binned
) -> tuple[list[Binned], list[_Batch]]:
    everyone = {n: np.ones(len(lesson.documents[n].markables), dtype=bool) for n in numbers}
    wanted = min(_TRAINING_LINKS, lesson.cells // _LINK_FEATURES)
    collected, batches, offset = [TrainingMatrix(each) for each in features], [], 0
    for number, evaluator, links in _sampled(lesson, everyone, wanted, "Describing markables"):
        for side in collected:
            side.add(evaluator.links(*each_alone(evaluator)), number)
        choices = Choices(links.coreferent(evaluator.document.entity_numbers()), links.second)
        for rows in choices.batches(_ANAPHORS_A_STEP):
            own = Links(links.first[rows], links.second[rows])
            cells = pairs.cells(evaluator, own, own.second - own.first).astype(np.int16)
            used, ends = zip(*(np.unique(end, return_inverse=True) for end in own), strict=True)
            markables = [each + offset for each in used]
            batches.append(_Batch(markables, Links(*ends), cells, choices.take(rows)))
        offset += len(everyone[number])
    sides = []
    for place, side in enumerate(collected):
        encoder, matrix, _ = side.finish(np.zeros(offset))
        sides.append(Binned(encoder, bin_edges(matrix, encoder.categorical)))
        cells = bin_cells(matrix, sides[-1].edges)
        for batch in batches:
            batch.sides[place] = cells[batch.sides[place]]
    return sides, batches


def initial_weights(sides: list[Binned], pairs: Binned, random: np.random.Generator) -> Weights:
    weights, outputs = {}, VECTOR_LENGTH + cell_count(pairs.edges)
    for name, side in zip(SIDES, sides, strict=True):
        weights[f"{name} bins"] = normal(random, 0.05, cell_count(side.edges), _HIDDEN)
        weights[f"{name} bias"] = np.zeros(_HIDDEN, np.float32)
        weights[f"{name} out"] = normal(random, 0.05, _HIDDEN, outputs)
    return weights


def _gradients(weights: Weights, random: np.random.Generator, batch: _Batch) -> Weights:
    sides = [Side(weights, *each, random) for each in zip(SIDES, batch.sides, strict=True)]
    forward = Pass(sides, batch.links, batch.cells)
    return forward.gradients(batch.choices.slopes(forward.scores))


def _least_chance(lesson: Lesson, pruner: Pruner, numbers: list[int], lost: float) -> float:
    best = [np.zeros(0)]
    for number in numbers:
        evaluator = Evaluator(lesson.documents[number])
        links, chances = pruner.survivors(evaluator, lesson.candidates.blocks(evaluator))
        right = links.coreferent(evaluator.document.entity_numbers())
        best.append(np.maximum.reduceat(chances[right], links.take(right).anaphor_starts()))
    chances = np.concatenate(best)
    return float(np.quantile(chances, lost)) if len(chances) >= _FEWEST_TO_JUDGE else 0.0


def train_pruner(lesson: Lesson, breadth: Breadth) -> Pruner:
    """The first fold is left out, to see how low a true antecedent's chance may be."""
    usable = [f for f in lesson.features if not f.tree.uses_entities and f.kind != "text"]
    pairs = _choose_link_features(lesson, [f for f in usable if len(f.tree.variables) == 2])
    alone = [f for f in usable if len(f.tree.variables) < 2]
    of_sides = [[f for f in alone if (M1 in f.tree.variables) == first] for first in (True, False)]
    numbers = range(len(lesson.documents))
    unseen = list(numbers[::FOLDS]) if len(numbers) >= FOLDS else []
    sides, batches = _batches(lesson, sorted({*numbers} - {*unseen}), of_sides, pairs)
    random = np.random.default_rng(lesson.seed)
    weights = initial_weights(sides, pairs, random)
    with lesson.progress.stage(
        "Training the pruner", count_steps(len(batches), _EPOCHS)
    ) as advance:
        gradients = partial(_gradients, weights, random)
        descend(weights, gradients, batches, _EPOCHS, _RATE, random, advance)
    pruner = Pruner(sides, pairs, weights, breadth.most, least_chance=0.0)
    pruner.least_chance = _least_chance(lesson, pruner, unseen, breadth.lost)
    return pruner
