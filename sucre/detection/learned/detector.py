"""The learned detector: it scores candidate spans by their markable features.

A network scores every candidate, and boosted trees correct the uncertain scores. A softmax then
picks one span from each group of candidates that share a head.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, group_starts
from sucre.detection.learned.candidates import CandidateScheme, find_candidates
from sucre.fdl.compiler import compile_text
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosted.trees import Correction
from sucre.learning.encoding.encoder import Encoder
from sucre.learning.listwise import softmax, uncertain_rows
from sucre.learning.neural.network import Network
from sucre.learning.neural.vector_layer import candidate_vectors
from sucre.preprocess.syntax.dependencies import Syntax

MIN_CONFIDENCE = 0.15
"""Low, since an uncertain markable that then finds an antecedent is probably a true one."""

NO_SYNTAX = "has no syntax to find markables in; add it with `sucre annotate`"


def has_syntax(document: Document) -> bool:
    return bool(Syntax(document).parsed.any())


@dataclass
class LearnedDetector:
    scheme: CandidateScheme
    source: str
    """The text of its feature file."""
    encoder: Encoder
    network: Network
    correction: Correction

    def detect(self, document: Document) -> Document:
        if not has_syntax(document) and len(document.words) > len(document.sentences):
            raise SucreError(f"document '{document.name}' {NO_SYNTAX}")
        candidates = find_candidates(document, self.scheme)
        return document.with_markables(choose(candidates.markables, self._scores(candidates)))

    def trees(self) -> list[Node]:
        return [feature.tree for feature in self.encoder.features]

    def _scores(self, candidates: Document) -> Array:
        matrix = self.encoder.encode(Evaluator(candidates).atomic("markable"))
        vectors = candidate_vectors(candidates) if self.network.reads_vectors else None
        scores = self.network.scores(matrix, vectors)
        rows = uncertain_rows(scores, group_starts(candidates.markables["group"]))
        scores[rows] = self.correction.apply(scores[rows], matrix[rows])
        return scores

    def state(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme._asdict(),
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
            CandidateScheme(**state["scheme"]),
            state["features"],
            Encoder.from_state(state["encoder"], program.at("markable")),
            Network.from_state(state["network"]),
            Correction.from_state(state["correction"]),
        )


def choose(candidates: Table, scores: Array) -> Table:
    """Each group's best span, in text order, with the probability that the group has a markable."""
    if not len(candidates):
        return candidates.with_columns(confidence=np.zeros(0))
    starts = group_starts(candidates["group"])
    confidence = np.add.reduceat(softmax(scores, starts), starts)
    best = np.lexsort((-scores, candidates["group"]))[starts]
    chosen = candidates.take(best).with_columns(confidence=confidence)
    chosen = chosen.take(confidence >= MIN_CONFIDENCE)
    chosen = chosen.take(np.lexsort((-chosen["confidence"], -chosen["end"], chosen["begin"])))
    # Where two groups chose one span, the more confident stays.
    new_begin, new_end = (np.diff(chosen[edge], prepend=-1) != 0 for edge in ("begin", "end"))
    return chosen.take(new_begin | new_end)
