"""The learned detector: trees that pick markables among candidates, by their markable features."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table
from sucre.fdl.compiler import UserColumns, compile_text
from sucre.fdl.program import Program
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosting import Boosting, Trees
from sucre.learning.choices import Choices, softmax
from sucre.learning.encoding import FOLDS, Encoder, TrainingMatrix

LEAST_CONFIDENCE = 0.15
"""Doubtful markables go on to the linker, since finding an antecedent is evidence for one."""

_ROUNDS = 220
_SETTINGS = {
    "learning_rate": 0.1,
    "num_leaves": 40,
    "feature_fraction": 0.4,
    "lambda_l2": 10.0,
    "cat_smooth": 20.0,
    "max_cat_threshold": 16,
}


@dataclass
class Detector:
    scheme: dict[str, list[str]]
    """Which candidates to propose: see `sucre.preprocess.candidates`."""
    source: str
    encoder: Encoder
    trees: Trees

    def scores(self, candidates: Document) -> Array:
        return self.trees.scores(self.encoder.encode(Evaluator(candidates).atomic("markable")))

    def state(self) -> dict[str, Any]:
        learned = {"encoder": self.encoder.state(), "trees": self.trees.text.encode()}
        return {"scheme": self.scheme, "features": self.source, **learned}

    @classmethod
    def from_state(cls, state: dict[str, Any], user_columns: UserColumns) -> Self:
        features = compile_text(state["features"], user_columns, "its detector").at("markable")
        encoder = Encoder.from_state(state["encoder"], features)
        return cls(state["scheme"], state["features"], encoder, Trees(state["trees"].decode()))


def choose(candidates: Table, scores: Array) -> Table:
    """The winner of each rivalry, in text order, with the chance that the rivalry holds a markable."""
    if not len(candidates):
        return candidates.with_columns(confidence=np.zeros(0))
    starts = np.flatnonzero(np.diff(candidates["rivalry"], prepend=-1))
    confidence = np.add.reduceat(softmax(scores, starts), starts)
    winners = np.lexsort((-scores, candidates["rivalry"]))[starts]
    chosen = candidates.take(winners).with_columns(confidence=confidence)
    chosen = chosen.take(confidence >= LEAST_CONFIDENCE)
    chosen = chosen.take(np.lexsort((-chosen["confidence"], -chosen["end"], chosen["begin"])))
    new_span = (np.diff(chosen["begin"], prepend=-1) != 0) | (
        np.diff(chosen["end"], prepend=-1) != 0
    )
    return chosen.take(new_span)


def train_detector(
    examples: Iterable[tuple[Document, Array]],
    scheme: dict[str, list[str]],
    program: Program,
    seed: int,
    progress: Progress,
) -> tuple[Detector, list[Array]]:
    """Each example is a document of candidates, and which of them are right.

    Also gives each document's scores from trees that had not seen it.
    """
    collected, truths, groups, offset = TrainingMatrix(program.at("markable")), [], [], 0
    for number, (candidates, right) in enumerate(examples):
        collected.add(Evaluator(candidates).atomic("markable"), number)
        truths.append(right)
        groups.append(candidates.markables["rivalry"] + offset)
        offset += 2 * len(candidates.words)
    choices = Choices(np.concatenate(truths), np.concatenate(groups))
    encoder, matrix, numbers = collected.finish(choices.truths)
    boosting = Boosting(matrix, encoder.categorical, choices, {**_SETTINGS, "seed": seed})
    trees, scores = boosting.cross_fit(
        _ROUNDS, numbers % FOLDS, FOLDS, progress, "Training the detector"
    )
    by_document = np.split(scores, np.cumsum([len(right) for right in truths])[:-1])
    return Detector(scheme, program.text, encoder, trees), by_document
