"""How far two annotators agree: the coreference metrics, and Cohen's kappa on links."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.evaluation import scoring
from sucre.evaluation.matching import match_markables
from sucre.evaluation.scoring import Counts, Settings

METRICS = ("md", "muc", "bcub", "ceafe", "lea", "conll")
"""Their F1 is the same whichever annotator is taken for the key."""


class PairCounts(NamedTuple):
    """Of the pairs of markables that both annotators have: all, and those that corefer."""

    pairs: int
    in_one: int
    in_other: int
    in_both: int

    @property
    def kappa(self) -> float | None:
        """None where chance alone would give full agreement, as it does with no links."""
        pairs, one, other, both = self
        best = pairs * (one + other) - 2 * one * other
        return 2 * (pairs * both - one * other) / best if best else None


def _coreferent_pairs(entities: Array) -> int:
    sizes = np.unique(entities, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def count_pairs(one: Document, other: Document, settings: Settings) -> PairCounts:
    rows, other_rows = match_markables(one, other, settings.match)
    ours, theirs = one.entity_numbers()[rows], other.entity_numbers()[other_rows]
    both = ours * len(other.markables) + theirs
    return PairCounts(
        len(rows) * (len(rows) - 1) // 2, *map(_coreferent_pairs, (ours, theirs, both))
    )


class DocumentAgreement(NamedTuple):
    id: int
    name: str
    finished: bool
    """By both."""
    counts: Counts
    pairs: PairCounts
    differences: int

    def figures(self) -> dict[str, Any]:
        """The F1 of each metric in percent, then `kappa` and `differences`."""
        scores = scoring.scores(self.counts)
        f1 = {metric: scores[metric]["f1"] for metric in METRICS}
        return f1 | {"kappa": self.pairs.kappa, "differences": self.differences}


@dataclass(frozen=True)
class Agreement:
    run: str
    other: str
    settings: Settings
    documents: list[DocumentAgreement]

    @property
    def total(self) -> DocumentAgreement:
        *_, finished, counts, pairs, differences = zip(*self.documents, strict=True)
        summed = PairCounts(*map(sum, zip(*pairs, strict=True)))
        return DocumentAgreement(
            0, "All", all(finished), sum(counts, scoring.no_counts()), summed, sum(differences)
        )

    def as_dict(self) -> dict[str, Any]:
        documents = {each.name: each.figures() for each in self.documents}
        return self.total.figures() | {"documents": documents}
