"""The scores of a response, beside those of a baseline."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sucre.corpus.document import Document
from sucre.evaluation.scoring import Counts, Settings, no_counts, scores


@dataclass(frozen=True)
class Scores:
    settings: Settings
    by_document: dict[str, Counts]
    floor: Counts | None = None
    """The counts of `same_head_baseline` on the same markables."""

    @property
    def total(self) -> Counts:
        return sum(self.by_document.values(), no_counts())

    def as_dict(self) -> dict[str, Any]:
        """The standard metrics, which the success rate is not among."""
        return {metric: values for metric, values in scores(self.total).items() if metric != "sr"}


def same_head_baseline(document: Document) -> Document:
    """The response that puts all markables with one head lemma in one entity."""
    lemmas = document.words["lemma"][document.markables["head"]]
    entities = np.array([lemma and lemma.lower() for lemma in lemmas], dtype=object)
    return document.with_markables(document.markables.with_columns(entity=entities))
