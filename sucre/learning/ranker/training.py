"""Training the ranker's stages, one after another."""

from typing import Any

import numpy as np

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.library import check_settings
from sucre.learning.boosted.training import Booster
from sucre.learning.boosted.trees import Correction
from sucre.learning.encoding.encoder import FOLDS, Encoder, TrainingMatrix
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural.network import Network
from sucre.learning.neural.training import DocumentRows, train_network
from sucre.learning.neural.vector_layer import link_vectors
from sucre.learning.ranker.draft import Draft
from sucre.learning.ranker.pruner import Pruner
from sucre.learning.ranker.pruner_training import PruningLimits, train_pruner
from sucre.learning.scorer import TrainingSet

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


def pruning_limits(vectors: bool) -> PruningLimits:
    """Vectors can find antecedents that look unlikely to the pruner, which does not read them."""
    return (
        PruningLimits(max_links=16, max_lost=0.007)
        if vectors
        else PruningLimits(max_links=8, max_lost=0.012)
    )


def check_parameters(parameters: dict[str, Any]) -> None:
    if unknown := sorted(parameters.keys() - DEFAULTS.keys()):
        raise SucreError(
            f"the ranker has no parameter '{unknown[0]}'; {suggest(unknown[0], DEFAULTS)}"
        )
    for name, value in parameters.items():
        if not isinstance(value, int | type(DEFAULTS[name])) or value <= 0:
            raise SucreError(f"the ranker's {name} must be a positive number like {DEFAULTS[name]}")
    check_settings(parameters)


def train_stages(
    training: TrainingSet,
) -> tuple[tuple[Pruner, Encoder, Network, Encoder, Correction], dict[int, ScoredLinks]]:
    """The fields of a `Ranker`, and the scores of the held-out documents."""
    settings = {**DEFAULTS, **training.parameters, "extra_trees": True, "seed": training.seed}
    pruner = train_pruner(training, pruning_limits(training.vectors))
    pairs, links, samples = _encode_pairs(training, pruner)
    epochs, label = settings.pop("epochs"), "Training the network"
    network, scores = train_network(
        samples, pairs.categorical, epochs, training.seed, training.progress, label
    )
    # The scores are out-of-fold, so the trees learn on drafts as flawed as those of new text.
    drafts = [
        Draft(own, scored, len(document.markables))
        for own, scored, document in zip(links, scores, training.documents, strict=True)
    ]
    entities, correction = _train_trees(training, settings, pairs, links, samples, drafts, scores)
    held_out = {
        number: ScoredLinks(own, drafts[number].confidence(scores[number]))
        for number, own in enumerate(links)
        if number % FOLDS == 0 and len(links) > 1
    }
    return (pruner, pairs, network, entities, correction), held_out


def _encode_pairs(
    training: TrainingSet, pruner: Pruner
) -> tuple[Encoder, list[Links], list[DocumentRows]]:
    """The links that the pruner keeps in each document, with their features."""
    collected = TrainingMatrix([each for each in training.features if not each.tree.uses_entities])
    links, losses = [], []
    for number, document in enumerate(
        training.progress.track(training.documents, "Describing links")
    ):
        evaluator = Evaluator(document)
        links.append(own := pruner.prune(evaluator, training.candidates.blocks(evaluator))[0])
        collected.add(evaluator.links(*own), number)
        losses.append(ListwiseLoss(own.coreferent(document.entity_numbers()), own.second))
    encoder, matrix, _ = collected.finish(np.concatenate([each.labels for each in losses]))
    matrices = np.split(matrix, np.cumsum([own.size for own in links])[:-1])
    vectors = (
        link_vectors(document, own) if training.vectors else None
        for document, own in zip(training.documents, links, strict=True)
    )
    return encoder, links, list(map(DocumentRows, matrices, vectors, losses))


def _train_trees(
    training: TrainingSet,
    settings: dict[str, Any],
    pairs: Encoder,
    links: list[Links],
    samples: list[DocumentRows],
    drafts: list[Draft],
    scores: list[Array],
) -> tuple[Encoder, Correction]:
    """Also corrects the first fold's scores in place, with trees that were trained without it."""
    collected = TrainingMatrix([each for each in training.features if each.tree.uses_entities])
    of_pairs, losses, network_scores = [], [], []
    for number, draft in enumerate(training.progress.track(drafts, "Describing entities")):
        evaluator, rows = Evaluator(training.documents[number]), draft.uncertain
        first, second = links[number].take(rows)
        collected.add(evaluator.links(first, second, draft.entities), number)
        of_pairs.append(samples[number].matrix[rows])
        losses.append(samples[number].loss.take(rows))
        network_scores.append(scores[number][rows])
    joined = ListwiseLoss.joined(losses)
    entities, of_entities, numbers = collected.finish(joined.labels)
    matrix = np.hstack([np.concatenate(of_pairs), of_entities])
    categorical = pairs.categorical + [len(pairs.features) + i for i in entities.categorical]
    rounds, label = settings.pop("rounds"), "Training the trees"
    correction, corrected = Booster(matrix, categorical, joined, settings).correct(
        np.concatenate(network_scores), rounds, numbers % FOLDS, 1, training.progress, label
    )
    for number, own in enumerate(np.split(corrected, np.cumsum([*map(len, of_pairs)])[:-1])):
        scores[number][drafts[number].uncertain] = own
    return entities, correction
