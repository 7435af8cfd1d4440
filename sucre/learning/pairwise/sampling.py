"""Training examples for a mention-pair model, downsampled by distance to fit in memory."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import Links
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import training_links
from sucre.learning.encoding.encoder import Describe, DescribedRows, Encoder, TrainingMatrix
from sucre.learning.pairwise.classifiers import Examples
from sucre.learning.scorer import TrainingSet
from sucre.learning.supervision import judged


def sample_examples(training: TrainingSet, copies: int) -> tuple[Encoder, Encoder, Examples, Array]:
    """The encoder, its version for the held-out fold, the examples, and each one's fold.

    A link is weighted by the inverse of its sampling probability, so the sample is unbiased.
    """
    features = [feature for feature in training.features if not feature.tree.uses_entities]
    reach = _reach(training, training.max_values // (copies * len(features)))
    collected, labels, weights = TrainingMatrix(features), [], []
    describe = partial(_examples, collected.describe)
    by_document = training.map("Computing features", describe, _sampled_links(training, reach))
    for blocks, fold in zip(by_document, training.folds, strict=True):
        for rows, own_labels, own_weights in blocks:
            collected.add(rows, fold)
            labels.append(own_labels)
            weights.append(own_weights)
    training.pool.rest()  # the classifier's copies of the matrix may take all the memory
    joined = np.concatenate(labels)
    encoder, matrix, folds = collected.finish(joined)
    examples = Examples(matrix, encoder.categorical, joined, np.concatenate(weights), training.seed)
    return encoder, collected.held_out_encoder(encoder), examples, folds


def _sampled_links(training: TrainingSet, reach: float) -> Iterator[list[tuple[Links, Array]]]:
    """For each document, blocks of links with the probability that each had of being kept."""
    random = np.random.default_rng(training.seed)
    for document in training.documents:
        blocks, entities = [], document.entity_numbers()
        for links in training_links(document, training.sampling, training.candidates.mode):
            probabilities = np.minimum(1, reach / _distances(links, links.coreferent(entities)))
            kept = (random.random(links.size) < probabilities) & judged(document, links)
            blocks.append((links.take(kept), probabilities[kept]))
        yield blocks


def _examples(
    describe: Describe, document: Document, blocks: list[tuple[Links, Array]]
) -> list[tuple[DescribedRows, Array, Array]]:
    """The features, labels and weights of each block."""
    evaluator, entities = Evaluator(document), document.entity_numbers()
    weight = document.supervision.weight
    return [
        (describe(evaluator.links(*links)), links.coreferent(entities), weight / probabilities)
        for links, probabilities in blocks
    ]


def _distances(links: Links, labels: Array) -> Array:
    """In markables. Positive links are rare, so they count as adjacent, and are kept most often."""
    return np.where(labels, 1, links.second - links.first)


def _reach(training: TrainingSet, budget: int) -> float:
    """The r for which keeping each link with probability r / distance keeps `budget` links."""
    counts = np.zeros(max(len(document.markables) for document in training.documents) + 1)
    for document in training.documents:
        entities = document.entity_numbers()
        for links in training_links(document, training.sampling, training.candidates.mode):
            distances = _distances(links, links.coreferent(entities))
            counts += np.bincount(distances, minlength=len(counts))
    if counts.sum() <= budget:
        return np.inf
    training.progress.note(
        f"To stay within memory, training uses a weighted sample of about {budget:,} "
        f"of the {int(counts.sum()):,} links; --memory allows more."
    )
    reaches, distances = np.geomspace(1e-3, len(counts), 400), np.arange(1, len(counts))
    sizes = [counts[1:] @ np.minimum(1, reach / distances) for reach in reaches]
    return float(np.interp(budget, sizes, reaches))
