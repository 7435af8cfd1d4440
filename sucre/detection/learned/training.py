"""Training the learned detector on a corpus's gold markables."""

from collections.abc import Sequence

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table, integers, objects
from sucre.detection.learned.candidates import find_candidates, learn_scheme
from sucre.detection.learned.detector import NO_SYNTAX, LearnedDetector, choose, has_syntax
from sucre.evaluation.matching import complete_by_head
from sucre.fdl.program import Program
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.training import ADAPTING, Booster
from sucre.learning.encoding.encoder import TrainingMatrix
from sucre.learning.listwise import ListwiseLoss, uncertain_rows
from sucre.learning.neural.training import DocumentRows, train_network
from sucre.learning.neural.vector_layer import candidate_vectors
from sucre.learning.supervision import FOLDS, folds_of, row_weights
from sucre.learning.variation import note_unvarying

_EPOCHS, _ROUNDS = 6, 110
_SETTINGS = {
    "learning_rate": 0.12,
    "num_leaves": 40,
    "max_depth": 9,
    "feature_fraction": 0.4,
    "lambda_l2": 10.0,
    "cat_smooth": 20.0,
    "max_cat_threshold": 16,
    "extra_trees": True,
}


def train_detector(
    keys: Sequence[Document],
    start: Program | LearnedDetector,
    vectors: bool,
    seed: int,
    progress: Progress,
) -> tuple[LearnedDetector, list[Document]]:
    """The detector, and each document with its out-of-fold markables in their gold entities.

    A link scorer that is trained on those meets the same detection errors as in new text.
    It starts from features, or from a detector that is then fine-tuned and given more trees.
    """
    if not any(map(has_syntax, keys)):
        raise SucreError(f"the corpus {NO_SYNTAX}")
    if isinstance(start, LearnedDetector):
        base, features, source = start, start.encoder.features, start.source
    else:
        base, features, source = None, start.at("markable"), start.text
    scheme = learn_scheme(keys)
    scheme = scheme.widened(base.scheme) if base else scheme
    candidates = [
        find_candidates(key, scheme) for key in progress.track(keys, "Finding candidates")
    ]
    if not base:
        frames = (Evaluator(each).atomic("markable") for each in candidates)
        note_unvarying("features of the detector", features, frames, progress)
    collected = TrainingMatrix(features, base.encoder if base else None)
    folds, losses, masks = folds_of(keys).tolist(), [], []
    for number, each in enumerate(progress.track(candidates, "Describing candidates")):
        collected.add(Evaluator(each).atomic("markable"), folds[number])
        labels = gold_rows(keys[number].markables, each.markables) != NO_ROW
        groups = each.markables["group"]
        losses.append(ListwiseLoss(labels, groups, weights=row_weights(each, len(labels))))
        # Where annotation is partial, a head with no markable may simply have been passed over.
        masks.append(np.isin(groups, groups[labels]) | (each.supervision.unjudged is None))
    loss, bounds = ListwiseLoss.joined(losses), np.cumsum([len(e.labels) for e in losses])[:-1]
    encoder, matrix, row_folds = collected.finish(loss.labels, judged := np.concatenate(masks))
    if base and any(folds):
        collected.hide_local_texts(matrix, row_folds)

    inputs = (candidate_vectors(each) if vectors else None for each in candidates)
    samples = list(map(DocumentRows, np.split(matrix, bounds), inputs, losses, masks))
    network, by_document = train_network(
        samples,
        encoder.categorical,
        _EPOCHS,
        seed,
        progress,
        "Training the detector's network",
        folds,
        base.network if base else None,
    )
    scores = np.concatenate(by_document)
    rows = uncertain_rows(scores, loss.starts)
    rows, unjudged = rows[judged[rows]], rows[~judged[rows]]
    settings = _SETTINGS | (ADAPTING if base else {}) | {"seed": seed}
    booster = Booster(matrix[rows], encoder.categorical, loss.take(rows), settings)
    shown = progress, "Training the detector's trees"
    correction, scores[rows] = (
        booster.correct_further(base.correction, scores[rows], _ROUNDS, row_folds[rows], *shown)
        if base
        else booster.correct(scores[rows], _ROUNDS, row_folds[rows], FOLDS, *shown)
    )
    scores[unjudged] = correction.apply(scores[unjudged], matrix[unjudged])

    detected = [
        _with_gold_entities(key, choose(each.markables, own))
        for key, each, own in zip(keys, candidates, np.split(scores, bounds), strict=True)
    ]
    return LearnedDetector(scheme, source, encoder, network, correction), detected


def gold_rows(gold: Table, found: Table) -> Array:
    """For each found markable, the gold one with its span, or else the closest with its head."""
    by_span = {span: row for row, span in enumerate(zip(found["begin"], found["end"], strict=True))}
    exact: dict[int, int] = {}
    for row, span in enumerate(zip(gold["begin"], gold["end"], strict=True)):
        if span in by_span:
            exact.setdefault(by_span[span], row)
    return complete_by_head(gold, found, (integers(exact.values()), integers(exact)), _jaccard)


def _jaccard(gold: Table, found: Table, key_rows: Array, rows: Array) -> Array:
    ends, begins = ((gold[edge][key_rows], found[edge][rows]) for edge in ("end", "begin"))
    common = np.minimum(*ends) - np.maximum(*begins) + 1
    return np.asarray(common / (np.maximum(*ends) - np.minimum(*begins) + 1))


def _with_gold_entities(key: Document, found: Table) -> Document:
    """A false markable has no entity."""
    entities = objects([*map(str, key.entity_numbers().tolist()), None])
    return key.with_markables(found.with_columns(entity=entities[gold_rows(key.markables, found)]))
