"""Scoring candidate markables by their features, and training that.

A network scores every candidate, and boosted trees correct the uncertain scores. Candidates come
in groups, of which each holds at most one true markable.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.pool import ONE_CORE, Pool
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table, group_starts
from sucre.fdl.compiler import compile_text
from sucre.fdl.program import Program
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.training import ADAPTING, Booster
from sucre.learning.boosted.trees import Correction
from sucre.learning.encoding.encoder import Describe, DescribedRows, Encoder, TrainingMatrix
from sucre.learning.listwise import ListwiseLoss, softmax, uncertain_rows
from sucre.learning.neural.network import Network
from sucre.learning.neural.optimizer import one_blas_thread
from sucre.learning.neural.training import DocumentRows, train_network
from sucre.learning.neural.vector_layer import candidate_vectors
from sucre.learning.supervision import FOLDS, folds_of, row_weights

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
class CandidateScorer:
    source: str
    """The text of its feature file."""
    encoder: Encoder
    network: Network
    correction: Correction

    def trees(self) -> list[Node]:
        return [feature.tree for feature in self.encoder.features]

    def scores(self, candidates: Document) -> Array:
        evaluator = Evaluator(candidates)
        matrix = self.encoder.encode(evaluator.atomic("markable"))
        vectors = candidate_vectors(candidates) if self.network.reads_vectors else None
        scores = self.network.scores(matrix, vectors, owners=evaluator.rows.owners("markable"))
        rows = uncertain_rows(scores, group_starts(candidates.markables["group"]))
        scores[rows] = self.correction.apply(scores[rows], matrix[rows])
        return scores

    def state(self) -> dict[str, Any]:
        return {
            "features": self.source,
            "encoder": self.encoder.state(),
            "network": self.network.state(),
            "correction": self.correction.state(),
        }

    @classmethod
    def from_state(
        cls, state: dict[str, Any], user_columns: UserColumns, trust: Collection[str]
    ) -> Self:
        program = compile_text(state["features"], user_columns, "its detector", trust)
        return cls(
            state["features"],
            Encoder.from_state(state["encoder"], program.at("markable")),
            Network.from_state(state["network"]),
            Correction.from_state(state["correction"]),
        )


def best_of_groups(candidates: Table, scores: Array, least_confidence: float) -> Table:
    """Each group's best candidate, with the probability that the group has a markable."""
    if not len(candidates):
        return candidates.with_columns(confidence=np.zeros(0))
    starts = group_starts(candidates["group"])
    confidence = np.add.reduceat(softmax(scores, starts), starts)
    best = np.lexsort((-scores, candidates["group"]))[starts]
    chosen = candidates.take(best).with_columns(confidence=confidence)
    return chosen.take(confidence >= least_confidence)


class Labelled(NamedTuple):
    candidates: Document
    labels: Array
    judged: Array
    """The candidates that the annotation calls true or false."""


class ScorerTraining(NamedTuple):
    vectors: bool
    seed: int
    progress: Progress
    pool: Pool = ONE_CORE


def _describe(describe: Describe, candidates: Document) -> DescribedRows:
    return describe(Evaluator(candidates).atomic("markable"))


@one_blas_thread()
def train_scorer(
    examples: Sequence[Labelled], start: Program | CandidateScorer, how: ScorerTraining, name: str
) -> tuple[CandidateScorer, list[Array]]:
    """The scorer, and each document's out-of-fold scores. `name` is for the progress bars.

    It starts from features, or from a scorer that is then fine-tuned and given more trees.
    """
    if isinstance(start, CandidateScorer):
        base, features, source = start, start.encoder.features, start.source
    else:
        base, features, source = None, start.at("markable"), start.text
    (vectors, seed, progress, pool), documents = how, [each.candidates for each in examples]
    collected = TrainingMatrix(features, base.encoder if base else None)
    folds, losses, masks = folds_of(documents).tolist(), [], [each.judged for each in examples]
    described = pool.map(partial(_describe, collected.describe), documents)
    for number, own in enumerate(progress.track(described, "Describing candidates", len(folds))):
        collected.add(own, folds[number])
        each, labels, _ = examples[number]
        weights = row_weights(each, len(labels))
        losses.append(ListwiseLoss(labels, each.markables["group"], weights=weights))
    loss, bounds = ListwiseLoss.joined(losses), np.cumsum([len(e.labels) for e in losses])[:-1]
    encoder, matrix, row_folds = collected.finish(loss.labels, judged := np.concatenate(masks))
    if base and any(folds):
        collected.hide_local_texts(matrix, row_folds)

    inputs = (candidate_vectors(each) if vectors else None for each in documents)
    samples = list(map(DocumentRows, np.split(matrix, bounds), inputs, losses, masks))
    network, by_document = train_network(
        samples,
        encoder.categorical,
        _EPOCHS,
        seed,
        progress,
        f"Training the {name}'s network",
        folds,
        base.network if base else None,
        pool,
    )
    scores = np.concatenate(by_document)
    rows = uncertain_rows(scores, loss.starts)
    rows, unjudged = rows[judged[rows]], rows[~judged[rows]]
    settings = _SETTINGS | (ADAPTING if base else {}) | {"seed": seed}
    booster = Booster(matrix[rows], encoder.categorical, loss.take(rows), settings, pool)
    shown = progress, f"Training the {name}'s trees"
    correction, scores[rows] = (
        booster.correct_further(base.correction, scores[rows], _ROUNDS, row_folds[rows], *shown)
        if base
        else booster.correct(scores[rows], _ROUNDS, row_folds[rows], FOLDS, *shown)
    )
    scores[unjudged] = correction.apply(scores[unjudged], matrix[unjudged])
    return CandidateScorer(source, encoder, network, correction), np.split(scores, bounds)
