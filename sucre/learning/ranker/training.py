"""Training the ranker's stages, one after another."""

from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.library import check_settings
from sucre.learning.boosted.training import ADAPTING, Booster
from sucre.learning.boosted.trees import Correction
from sucre.learning.encoding.encoder import Encoder, TrainingMatrix
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural.network import Network
from sucre.learning.neural.training import DocumentRows, train_network
from sucre.learning.neural.vector_layer import link_vectors
from sucre.learning.ranker.draft import Draft
from sucre.learning.ranker.pruner import Pruner
from sucre.learning.ranker.pruner_training import PruningLimits, train_pruner
from sucre.learning.scorer import TrainingSet
from sucre.learning.supervision import judged, link_loss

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


class Stages(NamedTuple):
    """The fields of a `Ranker`."""

    pruner: Pruner
    pairs: Encoder
    network: Network
    entities: Encoder
    correction: Correction


def train_stages(
    training: TrainingSet, base: Stages | None = None
) -> tuple[Stages, dict[int, ScoredLinks]]:
    """The stages, and the scores of the held-out documents.

    From a `base`, the pruner and the encoders stay, the network is fine-tuned, and trees are added.
    """
    settings = {**DEFAULTS, **(ADAPTING if base else {}), **training.parameters}
    settings |= {"extra_trees": True, "seed": training.seed}
    pruner = base.pruner if base else train_pruner(training, pruning_limits(training.vectors))
    pairs, links, samples = _encode_pairs(training, pruner, base)
    network, scores = train_network(
        samples,
        pairs.categorical,
        settings.pop("epochs"),
        training.seed,
        training.progress,
        "Training the network",
        training.folds,
        base.network if base else None,
    )
    # The scores are out-of-fold, so the trees learn on drafts as flawed as those of new text.
    drafts = [
        Draft(own, scored, len(document.markables))
        for own, scored, document in zip(links, scores, training.documents, strict=True)
    ]
    entities, correction = _train_trees(
        training, settings, pairs, links, samples, drafts, scores, base
    )
    held_out = {
        number: ScoredLinks(links[number], drafts[number].confidence(scores[number]))
        for number, fold in enumerate(training.folds)
        if (base or fold == 0) and any(training.folds)
    }
    return Stages(pruner, pairs, network, entities, correction), held_out


def _encode_pairs(
    training: TrainingSet, pruner: Pruner, base: Stages | None
) -> tuple[Encoder, list[Links], list[DocumentRows]]:
    """The links that the pruner keeps in each document, with their features."""
    features = [each for each in training.features if not each.tree.uses_entities]
    collected = TrainingMatrix(features, base.pairs if base else None)
    attention = base.network.reads_attention if base else training.attention
    links, losses, masks, vectors = [], [], [], []
    documents = training.progress.track(training.documents, "Describing links")
    for document, fold in zip(documents, training.folds, strict=True):
        evaluator = Evaluator(document)
        links.append(own := pruner.prune(evaluator, training.candidates.blocks(evaluator))[0])
        collected.add(evaluator.links(*own), fold)
        losses.append(link_loss(document, own))
        masks.append(judged(document, own))
        vectors.append(link_vectors(document, own, attention) if training.vectors else None)
    labels = np.concatenate([each.labels for each in losses])
    encoder, matrix, _ = collected.finish(labels, np.concatenate(masks))
    matrices = np.split(matrix, np.cumsum([own.size for own in links])[:-1])
    return encoder, links, list(map(DocumentRows, matrices, vectors, losses, masks))


def _train_trees(
    training: TrainingSet,
    settings: dict[str, Any],
    pairs: Encoder,
    links: list[Links],
    samples: list[DocumentRows],
    drafts: list[Draft],
    scores: list[Array],
    base: Stages | None,
) -> tuple[Encoder, Correction]:
    """Also corrects the held-out scores in place, with trees that were trained without them."""
    features = [each for each in training.features if each.tree.uses_entities]
    collected = TrainingMatrix(features, base.entities if base else None)
    of_pairs, losses, network_scores, chosen = [], [], [], []
    for number, draft in enumerate(training.progress.track(drafts, "Describing entities")):
        document, rows = training.documents[number], draft.uncertain
        chosen.append(rows := rows[judged(document, links[number].take(rows))])
        if len(rows):
            frame = Evaluator(document).links(*links[number].take(rows), draft.entities)
            collected.add(frame, training.folds[number])
        of_pairs.append(samples[number].matrix[rows])
        losses.append(samples[number].loss.take(rows))
        network_scores.append(scores[number][rows])
    joined = ListwiseLoss.joined(losses)
    entities, of_entities, folds = collected.finish(joined.labels)
    matrix = np.hstack([np.concatenate(of_pairs), of_entities])
    categorical = pairs.categorical + [len(pairs.features) + i for i in entities.categorical]
    rounds, shown = settings.pop("rounds"), (training.progress, "Training the trees")
    booster, starts = Booster(matrix, categorical, joined, settings), np.concatenate(network_scores)
    correction, corrected = (
        booster.correct_further(base.correction, starts, rounds, folds, *shown)
        if base
        else booster.correct(starts, rounds, folds, 1, *shown)
    )
    for number, own in enumerate(np.split(corrected, np.cumsum([*map(len, chosen)])[:-1])):
        scores[number][chosen[number]] = own
    return entities, correction
