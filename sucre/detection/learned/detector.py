"""The learned detector, which picks markables among candidates by their markable features.

A network scores every candidate, and trees correct the scores that leave room for doubt.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table, group_starts
from sucre.fdl.compiler import UserColumns, compile_text
from sucre.fdl.program import Program
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.training import Boosting
from sucre.learning.boosted.trees import Correction
from sucre.learning.encoding.encoder import FOLDS, Encoder, TrainingMatrix
from sucre.learning.listwise import Choices, doubtful, softmax
from sucre.learning.neural.network import Network
from sucre.learning.neural.training import Sample, train_network
from sucre.learning.neural.vector_layer import candidate_vectors

LEAST_CONFIDENCE = 0.15
"""Doubtful markables go on to the linker, since finding an antecedent is evidence for one."""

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


@dataclass
class Detector:
    scheme: dict[str, list[str]]
    """Which candidates to propose: see `sucre.detection.learned.candidates`."""
    source: str
    encoder: Encoder
    network: Network
    correction: Correction

    def scores(self, candidates: Document) -> Array:
        matrix = self.encoder.encode(Evaluator(candidates).atomic("markable"))
        vectors = candidate_vectors(candidates) if self.network.reads_vectors else None
        scores = self.network.scores(matrix, vectors)
        rows = doubtful(scores, group_starts(candidates.markables["rivalry"]))
        scores[rows] = self.correction.apply(scores[rows], matrix[rows])
        return scores

    def state(self) -> dict[str, Any]:
        learned = {
            name: getattr(self, name).state() for name in ("encoder", "network", "correction")
        }
        return {"scheme": self.scheme, "features": self.source, **learned}

    @classmethod
    def from_state(cls, state: dict[str, Any], user_columns: UserColumns) -> Self:
        features = compile_text(state["features"], user_columns, "its detector").at("markable")
        encoder = Encoder.from_state(state["encoder"], features)
        learned = Network.from_state(state["network"]), Correction.from_state(state["correction"])
        return cls(state["scheme"], state["features"], encoder, *learned)


def choose(candidates: Table, scores: Array) -> Table:
    """The winner of each rivalry, in text order, with the chance that it holds a markable."""
    if not len(candidates):
        return candidates.with_columns(confidence=np.zeros(0))
    starts = group_starts(candidates["rivalry"])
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
    with_vectors: bool,
    seed: int,
    progress: Progress,
) -> tuple[Detector, list[Array]]:
    """Each example is a document of candidates, and which of them are right.

    Also gives each document's scores from a detector that had not seen it.
    """
    collected, choices, vectors = TrainingMatrix(program.at("markable")), [], []
    for number, (candidates, right) in enumerate(examples):
        collected.add(Evaluator(candidates).atomic("markable"), number)
        choices.append(Choices(right, candidates.markables["rivalry"]))
        vectors.append(candidate_vectors(candidates) if with_vectors else None)
    joined, bounds = Choices.joined(choices), np.cumsum([len(c.truths) for c in choices])[:-1]
    encoder, matrix, numbers = collected.finish(joined.truths)
    samples = list(map(Sample, np.split(matrix, bounds), vectors, choices))
    network, by_document = train_network(
        samples, encoder.categorical, _EPOCHS, seed, progress, "Training the detector's network"
    )
    scores = np.concatenate(by_document)
    rows = doubtful(scores, joined.starts)
    settings = {**_SETTINGS, "seed": seed}
    boosting = Boosting(matrix[rows], encoder.categorical, joined.take(rows), settings)
    correction, scores[rows] = boosting.correct(
        scores[rows],
        _ROUNDS,
        numbers[rows] % FOLDS,
        FOLDS,
        progress,
        "Training the detector's trees",
    )
    return Detector(scheme, program.text, encoder, network, correction), np.split(scores, bounds)
