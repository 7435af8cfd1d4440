"""Training the pruner: which features of links it reads, its weights, and how much it keeps."""

from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import Links, join_links, nearest_coreferent
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.tree import M1, walk
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.training import Booster
from sucre.learning.candidates import Candidates
from sucre.learning.encoding.bins import bin_cells, bin_edges, cell_count
from sucre.learning.encoding.encoder import Describe, DescribedRows, TrainingMatrix
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural.optimizer import Weights, adamw, count_steps, normal, pooled
from sucre.learning.ranker.pruner import (
    EMBEDDING_SIZE,
    TOWERS,
    BinnedFeatures,
    ForwardPass,
    Pruner,
    Tower,
    self_links,
    with_columns,
)
from sucre.learning.scorer import TrainingSet
from sucre.learning.supervision import FOLDS, judged, link_loss

_HIDDEN, _BATCH_ANAPHORS, _EPOCHS, _LEARNING_RATE = 48, 128, 3, 6e-3
_LINK_FEATURES, _SELECTION_LINKS, _TRAINING_LINKS = 9, 250_000, 4_000_000
_SELECTION_SETTINGS = {
    "learning_rate": 0.45,
    "num_leaves": 32,
    "lambda_l2": 10.0,
    "max_delta_step": 3.0,
}
_CHEAP = {"and", "or", "not", "equal", "less", "at_most", "one_of", "add", "subtract", "multiply"}
_CHEAP |= {"divide", "abs", "number", "same", "if", "missing", "coalesce", "link", "column"}
_COSTLY_DISCOUNT = 0.15
"""In feature selection, the gain of a feature that is slow to compute is multiplied by this."""
_MIN_ANAPHORS = 300


class PruningLimits(NamedTuple):
    max_links: int
    """For each anaphor."""
    max_lost: float
    """Pruning may remove every true antecedent of at most this share of anaphors."""


class _Batch(NamedTuple):
    """Its links index the rows of `towers`, which hold each tower's input cells."""

    towers: list[Array]
    links: Links
    cells: Array
    loss: ListwiseLoss

    @classmethod
    def joined(cls, parts: list["_Batch"]) -> "_Batch":
        towers, ends = [], []
        for side in range(len(TOWERS)):
            starts = np.cumsum([0, *(len(part.towers[side]) for part in parts)])
            towers.append(np.concatenate([part.towers[side] for part in parts]))
            ends.append(np.concatenate([p.links[side] + starts[i] for i, p in enumerate(parts)]))
        cells = np.concatenate([part.cells for part in parts])
        return cls(towers, Links(*ends), cells, ListwiseLoss.joined([part.loss for part in parts]))


def _is_cheap(feature: Feature) -> bool:
    """Work on one markable is shared by all its links, so only work on both counts."""
    return all(node.op in _CHEAP or len(node.variables) < 2 for node in walk([feature.tree]))


def _sample(training: TrainingSet, anaphors: list[Array], wanted: int) -> list[Array]:
    """Of these masks of anaphors, a sample that has about `wanted` links."""
    window, random = training.candidates.window, np.random.default_rng(training.seed)
    total = sum(np.minimum(np.flatnonzero(each), window).sum() for each in anaphors)
    return [mask & (random.random(len(mask)) * total < wanted) for mask in anaphors]


def _judged_links(candidates: Candidates, evaluator: Evaluator, anaphors: Array) -> Links:
    links = join_links(candidates.blocks(evaluator, anaphors))
    return links.take(judged(evaluator.document, links))


def _selection_rows(
    candidates: Candidates, describe: Describe, document: Document, anaphors: Array
) -> tuple[Array, ListwiseLoss, DescribedRows | None]:
    """The distances, loss and features of the links of the anaphors that have a true one."""
    evaluator = Evaluator(document)
    links = _judged_links(candidates, evaluator, anaphors)
    resolvable = links.second[links.coreferent(document.entity_numbers())]
    links = links.take(np.isin(links.second, resolvable))
    rows = describe(evaluator.links(*links)) if links.size else None
    return links.second - links.first, link_loss(document, links, new_entity=False), rows


def _select_link_features(training: TrainingSet, features: list[Feature]) -> BinnedFeatures:
    """The features of both markables with the highest gain in a few boosted trees."""
    anaphors = [nearest_coreferent(each.entity_numbers()) >= 0 for each in training.documents]
    wanted = min(_SELECTION_LINKS, training.max_values // max(len(features), 1))
    collected, distances, parts = TrainingMatrix(features), [], []
    describe = partial(_selection_rows, training.candidates, collected.describe)
    described = training.map("Sampling links", describe, _sample(training, anaphors, wanted))
    for (own, loss, rows), fold in zip(described, training.folds, strict=True):
        distances.append(own)
        parts.append(loss)
        if rows:
            collected.add(rows, fold)
    loss = ListwiseLoss.joined(parts)
    encoder, matrix, _ = collected.finish(loss.labels)
    matrix = with_columns(matrix, np.concatenate(distances))
    discounts = np.array([*(1 if _is_cheap(each) else _COSTLY_DISCOUNT for each in features), 1])
    settings = {**_SELECTION_SETTINGS, "feature_contri": discounts.tolist(), "seed": training.seed}
    trees = Booster(matrix, encoder.categorical, loss, settings, training.pool).fit(rounds=12)
    gains = (trees.gains * discounts)[:-1]
    useful = sorted(np.argsort(-gains, kind="stable")[:_LINK_FEATURES].tolist())
    encoder = encoder.subset(useful)
    return BinnedFeatures(encoder, bin_edges(matrix[:, [*useful, -1]], encoder.categorical))


def _document_batches(
    candidates: Candidates,
    towers: list[Describe],
    pairs: BinnedFeatures,
    document: Document,
    anaphors: Array,
) -> tuple[list[DescribedRows], list[_Batch]]:
    """Each tower's features, and batches whose `towers` are still indices of markables."""
    evaluator, batches = Evaluator(document), []
    links = _judged_links(candidates, evaluator, anaphors)
    described = [describe(evaluator.links(*self_links(evaluator))) for describe in towers]
    loss = link_loss(document, links)
    for rows in loss.batches(_BATCH_ANAPHORS):
        own = Links(links.first[rows], links.second[rows])
        cells = pairs.cells(evaluator, own, own.second - own.first).astype(np.int16)
        used, ends = zip(*(np.unique(end, return_inverse=True) for end in own), strict=True)
        batches.append(_Batch(list(used), Links(*ends), cells, loss.take(rows)))
    return described, batches


def _batches(
    training: TrainingSet, numbers: list[int], features: list[list[Feature]], pairs: BinnedFeatures
) -> tuple[list[BinnedFeatures], list[list[_Batch]]]:
    """The towers' features, and the batches of each document."""
    everyone = [np.ones(len(training.documents[n].markables), dtype=bool) for n in numbers]
    wanted = min(_TRAINING_LINKS, training.max_values // _LINK_FEATURES)
    collected, offset = [TrainingMatrix(each) for each in features], 0
    of_towers = [tower.describe for tower in collected]
    describe = partial(_document_batches, training.candidates, of_towers, pairs)
    anaphors = _sample(training, everyone, wanted)
    described = training.map("Describing markables", describe, anaphors, numbers=numbers)
    batches: list[list[_Batch]] = []
    for (markables, own), number in zip(described, numbers, strict=True):
        for tower, rows in zip(collected, markables, strict=True):
            tower.add(rows, training.folds[number])
        batches.append([b._replace(towers=[used + offset for used in b.towers]) for b in own])
        offset += len(training.documents[number].markables)
    towers = []
    for place, tower in enumerate(collected):
        encoder, matrix, _ = tower.finish(np.zeros(offset))
        towers.append(BinnedFeatures(encoder, bin_edges(matrix, encoder.categorical)))
        cells = bin_cells(matrix, towers[-1].edges)
        for batch in chain.from_iterable(batches):
            batch.towers[place] = cells[batch.towers[place]]
    return towers, batches


def initial_weights(
    towers: list[BinnedFeatures], pairs: BinnedFeatures, random: np.random.Generator
) -> Weights:
    weights, outputs = {}, EMBEDDING_SIZE + cell_count(pairs.edges)
    for name, tower in zip(TOWERS, towers, strict=True):
        weights[f"{name} bins"] = normal(random, 0.05, cell_count(tower.edges), _HIDDEN)
        weights[f"{name} bias"] = np.zeros(_HIDDEN, np.float32)
        weights[f"{name} out"] = normal(random, 0.05, _HIDDEN, outputs)
    return weights


def _gradients(weights: Weights, random: np.random.Generator, batch: _Batch) -> Weights:
    towers = [Tower(weights, *each, random) for each in zip(TOWERS, batch.towers, strict=True)]
    forward = ForwardPass(towers, batch.links, batch.cells)
    return forward.gradients(batch.loss.gradient(forward.scores))


def _best_true_probabilities(candidates: Candidates, pruner: Pruner, document: Document) -> Array:
    evaluator = Evaluator(document)
    links, probabilities = pruner.prune(evaluator, candidates.blocks(evaluator))
    right = links.coreferent(document.entity_numbers())
    return np.maximum.reduceat(probabilities[right], links.take(right).anaphor_starts())


def _min_probability(
    training: TrainingSet, pruner: Pruner, numbers: list[int], lost: float
) -> float:
    # Where mentions are unjudged, a true antecedent may be kept, and unmarked.
    numbers = [n for n in numbers if training.documents[n].supervision.unjudged != "mentions"]
    best = partial(_best_true_probabilities, training.candidates, pruner)
    found = training.map("Tuning the pruner", best, numbers=numbers)
    probabilities = np.concatenate([np.zeros(0), *found])
    return float(np.quantile(probabilities, lost)) if len(probabilities) >= _MIN_ANAPHORS else 0.0


def train_pruner(training: TrainingSet, limits: PruningLimits) -> Pruner:
    """The first fold is held out, to set the least probability at which a link is kept."""
    usable = [f for f in training.features if not f.tree.uses_entities and f.kind != "text"]
    pairs = _select_link_features(training, [f for f in usable if len(f.tree.variables) == 2])
    alone = [f for f in usable if len(f.tree.variables) < 2]
    of_towers = [[f for f in alone if (M1 in f.tree.variables) == first] for first in (True, False)]
    numbers = range(len(training.documents))
    unseen = [n for n in numbers if training.folds[n] == 0] if FOLDS - 1 in training.folds else []
    towers, by_document = _batches(training, sorted({*numbers} - {*unseen}), of_towers, pairs)
    random = np.random.default_rng(training.seed)
    batches = pooled(by_document, lambda batch: batch.links.size, _Batch.joined, random)
    weights = initial_weights(towers, pairs, random)
    with training.progress.stage(
        "Training the pruner", count_steps(len(batches), _EPOCHS)
    ) as advance:
        gradients = partial(_gradients, weights, random)
        adamw(weights, gradients, batches, _EPOCHS, _LEARNING_RATE, random, advance)
    pruner = Pruner(towers, pairs, weights, limits.max_links, min_probability=0.0)
    pruner.min_probability = _min_probability(training, pruner, unseen, limits.max_lost)
    return pruner
