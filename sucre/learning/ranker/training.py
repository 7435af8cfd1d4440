"""Training the ranker's stages, one after another."""

from typing import Any

import numpy as np

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.training import Boosting
from sucre.learning.boosted.trees import Correction
from sucre.learning.encoding.encoder import FOLDS, Encoder, TrainingMatrix
from sucre.learning.listwise import Choices
from sucre.learning.neural.training import Sample, train_network
from sucre.learning.neural.vector_layer import link_vectors
from sucre.learning.ranker.pruner import Pruner
from sucre.learning.ranker.pruner_training import Breadth, train_pruner
from sucre.learning.ranker.scorer import Draft, Ranker
from sucre.learning.scorer import Lesson, Trained

DEFAULTS: dict[str, Any] = {
    "epochs": 4,
    "rounds": 140,
    "learning_rate": 0.12,
    "num_leaves": 40,
    "max_depth": 9,
    "feature_fraction": 0.3,
    "lambda_l2": 20.0,
    "cat_smooth": 20.0,
    "cat_l2": 100.0,
    "max_cat_threshold": 4,
}


def breadth(vectors: bool) -> Breadth:
    """Vectors can find antecedents that look unlikely to the pruner, which does not read them."""
    return Breadth(most=16, lost=0.007) if vectors else Breadth(most=8, lost=0.012)


def _settings(lesson: Lesson) -> dict[str, Any]:
    if unknown := sorted(lesson.parameters.keys() - DEFAULTS.keys()):
        raise SucreError(
            f"the ranker has no parameter '{unknown[0]}'; {suggest(unknown[0], DEFAULTS)}"
        )
    for name, value in lesson.parameters.items():
        if not isinstance(value, int | type(DEFAULTS[name])) or value <= 0:
            raise SucreError(f"the ranker's {name} must be a positive number like {DEFAULTS[name]}")
    return {**DEFAULTS, **lesson.parameters, "extra_trees": True, "seed": lesson.seed}


def train_ranker(lesson: Lesson) -> Trained:
    settings = _settings(lesson)
    pruner = train_pruner(lesson, breadth(lesson.vectors))
    pairs, links, samples = _describe_pairs(lesson, pruner)
    epochs, label = settings.pop("epochs"), "Training the network"
    network, scores = train_network(
        samples, pairs.categorical, epochs, lesson.seed, lesson.progress, label
    )
    # From held-out scores, the trees learn on entities as flawed as those that they will meet.
    drafts = [
        Draft(own, scored, len(document.markables))
        for own, scored, document in zip(links, scores, lesson.documents, strict=True)
    ]
    entities, correction = _train_trees(lesson, settings, pairs, links, samples, drafts, scores)
    held_out = {
        number: ScoredLinks(own, drafts[number].confidence(scores[number]))
        for number, own in enumerate(links)
        if number % FOLDS == 0 and len(links) > 1
    }
    return Trained(Ranker(pruner, pairs, network, entities, correction), held_out)


def _describe_pairs(lesson: Lesson, pruner: Pruner) -> tuple[Encoder, list[Links], list[Sample]]:
    """The links that survive in each document, with their features."""
    collected = TrainingMatrix([each for each in lesson.features if not each.tree.uses_entities])
    links, choices = [], []
    for number, document in enumerate(lesson.progress.track(lesson.documents, "Describing links")):
        evaluator = Evaluator(document)
        links.append(own := pruner.survivors(evaluator, lesson.candidates.blocks(evaluator))[0])
        collected.add(evaluator.links(*own), number)
        choices.append(Choices(own.coreferent(document.entity_numbers()), own.second))
    encoder, matrix, _ = collected.finish(np.concatenate([each.truths for each in choices]))
    matrices = np.split(matrix, np.cumsum([own.size for own in links])[:-1])
    vectors = (
        link_vectors(document, own) if lesson.vectors else None
        for document, own in zip(lesson.documents, links, strict=True)
    )
    return encoder, links, list(map(Sample, matrices, vectors, choices))


def _train_trees(
    lesson: Lesson,
    settings: dict[str, Any],
    pairs: Encoder,
    links: list[Links],
    samples: list[Sample],
    drafts: list[Draft],
    scores: list[Array],
) -> tuple[Encoder, Correction]:
    """Also corrects the scores, in place: those of the first fold by trees that never saw it."""
    collected = TrainingMatrix([each for each in lesson.features if each.tree.uses_entities])
    of_pairs, choices, network_scores = [], [], []
    for number, draft in enumerate(lesson.progress.track(drafts, "Describing entities")):
        evaluator, rows = Evaluator(lesson.documents[number]), draft.doubtful
        evaluator.set_entities(draft.entities, draft.entities)
        collected.add(evaluator.links(*links[number].take(rows)), number)
        of_pairs.append(samples[number].matrix[rows])
        choices.append(samples[number].choices.take(rows))
        network_scores.append(scores[number][rows])
    joined = Choices.joined(choices)
    entities, of_entities, numbers = collected.finish(joined.truths)
    matrix = np.hstack([np.concatenate(of_pairs), of_entities])
    categorical = pairs.categorical + [len(pairs.features) + i for i in entities.categorical]
    rounds, label = settings.pop("rounds"), "Training the trees"
    correction, corrected = Boosting(matrix, categorical, joined, settings).correct(
        np.concatenate(network_scores), rounds, numbers % FOLDS, 1, lesson.progress, label
    )
    for number, own in enumerate(np.split(corrected, np.cumsum([*map(len, of_pairs)])[:-1])):
        scores[number][drafts[number].doubtful] = own
    return entities, correction
