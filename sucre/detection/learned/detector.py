"""The learned detector: it picks one span from each group of candidates that share a head.

If its corpus had zeros, it restores them in a document that has none.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sucre.corpus.batch import bounds, in_batches, members, split
from sucre.corpus.choices import Zeros
from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, group_starts
from sucre.detection.learned.candidates import CandidateScheme, find_candidates
from sucre.detection.learned.scorer import CandidateScorer, best_of_groups
from sucre.detection.zeros.restorer import ZeroRestorer
from sucre.fdl.tree import Node
from sucre.learning.listwise import softmax
from sucre.preprocess.syntax.dependencies import Syntax
from sucre.preprocess.zeros.nodes import without_zeros

MIN_CONFIDENCE = 0.15
"""Low, since an uncertain markable that then finds an antecedent is probably a true one."""
MIN_CONFIDENCE_WITH_ZEROS = 0.05
"""Lower still, since a span's features cannot show that a zero will refer back to it."""

NO_SYNTAX = "has no syntax to find markables in; add it with `sucre annotate`"


def has_syntax(document: Document) -> bool:
    return bool(Syntax(document).parsed.any())


@dataclass
class LearnedDetector:
    scheme: CandidateScheme
    scorer: CandidateScorer
    min_confidence: float
    restorer: ZeroRestorer | None = None
    zeros: Zeros | None = None
    """A choice of decoding. By default, a document's own zeros are used if it has any."""

    def detect_all(self, documents: Sequence[Document]) -> list[Document]:
        if self.zeros == "restored":
            documents = list(map(without_zeros, documents))
        detected = in_batches(self._detect_spans, documents)
        if self.restorer and self.zeros != "given":
            return in_batches(self.restorer.restore_all, detected)
        return detected

    def _detect_spans(self, batch: Document) -> list[Document]:
        parsed = np.append(0, np.cumsum(Syntax(batch).parsed))[bounds(batch, "word")]
        for document, count in zip(members(batch), np.diff(parsed), strict=True):
            if not count and len(document.words) > len(document.sentences):
                raise SucreError(f"document '{document.name}' {NO_SYNTAX}")
        candidates = find_candidates(batch, self.scheme)
        chosen = choose(candidates.markables, self.scorer.scores(candidates), self.min_confidence)
        del chosen.columns["group"]
        return split(batch.with_markables(chosen))

    def span_probabilities(self, document: Document) -> Table:
        """Every candidate, with the `probability` that a markable has just its words."""
        candidates = find_candidates(document, self.scheme)
        table, scores = candidates.markables, self.scorer.scores(candidates)
        return table.with_columns(probability=softmax(scores, group_starts(table["group"])))

    def with_given_zeros(self) -> Self | None:
        return replace(self, zeros="given") if self.zeros == "restored" else None

    def trees(self) -> list[Node]:
        return self.scorer.trees() + (self.restorer.scorer.trees() if self.restorer else [])

    def state(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme._asdict(),
            **self.scorer.state(),
            "min_confidence": self.min_confidence,
            "zeros": self.restorer and self.restorer.state(),
        }

    @classmethod
    def from_state(
        cls, state: dict[str, Any], user_columns: UserColumns, trust: Collection[str]
    ) -> Self:
        scorer, zeros = CandidateScorer.from_state(state, user_columns, trust), state.get("zeros")
        return cls(
            CandidateScheme(**state["scheme"]),
            scorer,
            state.get("min_confidence", MIN_CONFIDENCE),
            ZeroRestorer.from_state(zeros, user_columns, trust) if zeros else None,
        )


def choose(candidates: Table, scores: Array, min_confidence: float = MIN_CONFIDENCE) -> Table:
    """Each group's best span, in text order, with the probability that the group has a markable."""
    chosen = best_of_groups(candidates, scores, min_confidence)
    chosen = chosen.take(np.lexsort((-chosen["confidence"], -chosen["end"], chosen["begin"])))
    # Where two groups chose one span, the more confident stays.
    new_begin, new_end = (np.diff(chosen[edge], prepend=-1) != 0 for edge in ("begin", "end"))
    return chosen.take(new_begin | new_end)
