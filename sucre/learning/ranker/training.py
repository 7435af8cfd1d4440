"""Training the ranker's stages, one after another."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Entities, Evaluator
from sucre.learning.boosted.library import check_settings
from sucre.learning.boosted.training import ADAPTING, Booster
from sucre.learning.boosted.trees import Correction
from sucre.learning.candidates import Candidates
from sucre.learning.encoding.encoder import Describe, DescribedRows, Encoder, TrainingMatrix
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural.network import Network
from sucre.learning.neural.optimizer import one_blas_thread
from sucre.learning.neural.training import DocumentRows, NetworkTraining
from sucre.learning.neural.vector_layer import Vectors, link_vectors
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


@one_blas_thread()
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
    networks = NetworkTraining(
        samples,
        pairs.categorical,
        settings.pop("epochs"),
        training.seed,
        training.folds,
        base.network if base else None,
        training.pool,
    )
    scores = networks.cross_validate(training.progress, "Training the folds' networks")
    # The scores are out-of-fold, so the trees learn on drafts as flawed as those of new text.
    drafts = [
        Draft(own, scored, len(document.markables))
        for own, scored, document in zip(links, scores, training.documents, strict=True)
    ]
    entities, rows = _encode_entities(training, pairs, links, samples, drafts, base)
    del samples  # the largest matrix, which the trees need no longer
    last_network = networks.start_last()  # the trees do not need it, so it is trained beside them
    correction = _train_trees(training, settings, rows, scores, base)
    training.meanwhile()
    network = last_network(training.progress, "Training the network")
    held_out = {
        number: ScoredLinks(links[number], drafts[number].confidence(scores[number]))
        for number, fold in enumerate(training.folds)
        if (base or fold == 0) and any(training.folds)
    }
    return Stages(pruner, pairs, network, entities, correction), held_out


def _describe_pairs(
    candidates: Candidates,
    pruner: Pruner,
    describe: Describe,
    vectors: bool,
    attention: bool,
    document: Document,
) -> tuple[Links, DescribedRows, Vectors | None]:
    evaluator = Evaluator(document)
    links = pruner.prune(evaluator, candidates.blocks(evaluator))[0]
    rows = describe(evaluator.links(*links))
    return links, rows, link_vectors(document, links, attention) if vectors else None


def _encode_pairs(
    training: TrainingSet, pruner: Pruner, base: Stages | None
) -> tuple[Encoder, list[Links], list[DocumentRows]]:
    """The links that the pruner keeps in each document, with their features."""
    features = [each for each in training.features if not each.tree.uses_entities]
    collected = TrainingMatrix(features, base.pairs if base else None)
    attention = base.network.reads_attention if base else training.attention
    describe = partial(
        _describe_pairs,
        training.candidates,
        pruner,
        collected.describe,
        training.vectors,
        attention,
    )
    links, losses, masks, vectors = [], [], [], []
    for number, (own, rows, own_vectors) in enumerate(training.map("Describing links", describe)):
        collected.add(rows, training.folds[number])
        links.append(own)
        losses.append(link_loss(training.documents[number], own))
        masks.append(judged(training.documents[number], own))
        vectors.append(own_vectors)
    labels = np.concatenate([each.labels for each in losses])
    encoder, matrix, _ = collected.finish(labels, np.concatenate(masks))
    matrices = np.split(matrix, np.cumsum([own.size for own in links])[:-1])
    return encoder, links, list(map(DocumentRows, matrices, vectors, losses, masks))


class _TreeRows(NamedTuple):
    """The uncertain links, which the trees learn from."""

    chosen: list[Array]
    """Their rows among each document's links."""
    matrix: Array
    categorical: list[int]
    loss: ListwiseLoss
    folds: Array


def _describe_entities(
    describe: Describe, document: Document, links: Links, entities: Entities
) -> DescribedRows | None:
    return describe(Evaluator(document).links(*links, entities)) if links.size else None


def _encode_entities(
    training: TrainingSet,
    pairs: Encoder,
    links: list[Links],
    samples: list[DocumentRows],
    drafts: list[Draft],
    base: Stages | None,
) -> tuple[Encoder, _TreeRows]:
    features = [each for each in training.features if each.tree.uses_entities]
    collected = TrainingMatrix(features, base.entities if base else None)
    chosen = [
        draft.uncertain[judged(document, own.take(draft.uncertain))]
        for document, own, draft in zip(training.documents, links, drafts, strict=True)
    ]
    described = training.map(
        "Describing entities",
        partial(_describe_entities, collected.describe),
        map(Links.take, links, chosen),
        (draft.entities for draft in drafts),
    )
    for rows, fold in zip(described, training.folds, strict=True):
        if rows:
            collected.add(rows, fold)
    taken = list(zip(samples, chosen, strict=True))
    loss = ListwiseLoss.joined([sample.loss.take(own) for sample, own in taken])
    entities, of_entities, folds = collected.finish(loss.labels)
    matrix = np.hstack([np.concatenate([sample.matrix[own] for sample, own in taken]), of_entities])
    categorical = pairs.categorical + [len(pairs.features) + i for i in entities.categorical]
    return entities, _TreeRows(chosen, matrix, categorical, loss, folds)


def _train_trees(
    training: TrainingSet,
    settings: dict[str, Any],
    rows: _TreeRows,
    scores: list[Array],
    base: Stages | None,
) -> Correction:
    """Also corrects the held-out scores in place, with trees that were trained without them."""
    chosen, matrix, categorical, loss, folds = rows
    rounds, shown = settings.pop("rounds"), (training.progress, "Training the trees")
    booster = Booster(matrix, categorical, loss, settings, training.pool)
    starts = np.concatenate([own[taken] for own, taken in zip(scores, chosen, strict=True)])
    correction, corrected = (
        booster.correct_further(base.correction, starts, rounds, folds, *shown)
        if base
        else booster.correct(starts, rounds, folds, 1, *shown)
    )
    for number, own in enumerate(np.split(corrected, np.cumsum([*map(len, chosen)])[:-1])):
        scores[number][chosen[number]] = own
    return correction
