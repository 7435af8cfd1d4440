"""Training the learned detector on a corpus's gold markables."""

from collections.abc import Sequence

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, integers, objects
from sucre.detection.learned.candidates import find_candidates, learn_scheme
from sucre.detection.learned.detector import NO_SYNTAX, LearnedDetector, choose, has_syntax
from sucre.detection.learned.scorer import Labelled, ScorerTraining, train_scorer
from sucre.evaluation.matching import complete_by_head
from sucre.fdl.program import Program
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.variation import note_unvarying


def train_detector(
    keys: Sequence[Document],
    start: Program | LearnedDetector,
    how: ScorerTraining,
    min_confidence: float,
) -> tuple[LearnedDetector, list[Document]]:
    """The detector, and each document with its out-of-fold markables in their gold entities.

    A link scorer that is trained on those meets the same detection errors as in new text.
    """
    if not any(map(has_syntax, keys)):
        raise SucreError(f"the corpus {NO_SYNTAX}")
    scheme, progress = learn_scheme(keys), how.progress
    if isinstance(start, LearnedDetector):
        scheme = scheme.widened(start.scheme)
    candidates = [
        find_candidates(key, scheme) for key in progress.track(keys, "Finding candidates")
    ]
    if isinstance(start, Program):
        frames = (Evaluator(each).atomic("markable") for each in candidates)
        note_unvarying("features of the detector", start.at("markable"), frames, progress)
    scorer, scores = train_scorer(
        list(map(_labelled, keys, candidates)),
        start if isinstance(start, Program) else start.scorer,
        how,
        "detector",
    )
    detected = [
        _with_gold_entities(key, choose(each.markables, own, min_confidence))
        for key, each, own in zip(keys, candidates, scores, strict=True)
    ]
    return LearnedDetector(scheme, scorer, min_confidence), detected


def _labelled(key: Document, candidates: Document) -> Labelled:
    """Where annotation is partial, a head with no markable may simply have been passed over."""
    labels = gold_rows(key.markables, candidates.markables) != NO_ROW
    groups = candidates.markables["group"]
    judged = np.isin(groups, groups[labels]) | (key.supervision.unjudged is None)
    return Labelled(candidates, labels, judged)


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
    """A false markable has no entity. All of the key's have one."""
    entities = objects([*key.markables["entity"], None])
    return key.with_markables(found.with_columns(entity=entities[gold_rows(key.markables, found)]))
