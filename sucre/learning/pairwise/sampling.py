"""Training examples for a mention-pair model, downsampled by distance to fit in memory."""

import numpy as np

from sucre.corpus.links import Links
from sucre.corpus.table import Array
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import training_links
from sucre.learning.encoding.encoder import Encoder, TrainingMatrix
from sucre.learning.pairwise.classifiers import Examples
from sucre.learning.scorer import TrainingSet
from sucre.learning.supervision import judged


def sample_examples(training: TrainingSet, copies: int) -> tuple[Encoder, Encoder, Examples, Array]:
    """The encoder, its version for the held-out fold, the examples, and each one's fold.

    A link is weighted by the inverse of its sampling probability, so the sample is unbiased.
    """
    features = [feature for feature in training.features if not feature.tree.uses_entities]
    reach = _reach(training, training.max_values // (copies * len(features)))
    random = np.random.default_rng(training.seed)
    collected, labels, weights = TrainingMatrix(features), [], []
    documents = training.progress.track(training.documents, "Computing features")
    for document, fold in zip(documents, training.folds, strict=True):
        evaluator, entities = Evaluator(document), document.entity_numbers()
        for links in training_links(document, training.sampling, training.candidates.mode):
            coreferent = links.coreferent(entities)
            probabilities = np.minimum(1, reach / _distances(links, coreferent))
            kept = (random.random(links.size) < probabilities) & judged(document, links)
            collected.add(evaluator.links(*links.take(kept)), fold)
            labels.append(coreferent[kept])
            weights.append(document.supervision.weight / probabilities[kept])
    joined = np.concatenate(labels)
    encoder, matrix, folds = collected.finish(joined)
    examples = Examples(matrix, encoder.categorical, joined, np.concatenate(weights), training.seed)
    return encoder, collected.held_out_encoder(encoder), examples, folds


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
