"""The scores of a response, beside those of a baseline."""

from dataclasses import dataclass, field
from statistics import fmean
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
    by_file: dict[str, Counts] = field(default_factory=dict)
    """Where the key is a folder, the counts of each of its files."""

    @property
    def total(self) -> Counts:
        return sum(self.by_document.values(), no_counts())

    def as_dict(self) -> dict[str, Any]:
        """The standard metrics, which the success rate is not among."""
        totals = _standard(scores(self.total))
        if not self.by_file:
            return totals
        files = {name: _standard(scores(counts)) for name, counts in self.by_file.items()}
        return totals | {"files": files, "mean": _standard(self.mean())}

    def mean(self) -> dict[str, dict[str, float]]:
        """The macro-average of each figure over the files, in which every file counts alike."""
        files = list(map(scores, self.by_file.values()))
        return {
            metric: {name: fmean(each[metric][name] for each in files) for name in values}
            for metric, values in files[0].items()
        }


def _standard(figures: dict[str, dict[str, float]]) -> dict[str, Any]:
    return {metric: values for metric, values in figures.items() if metric != "sr"}


def same_head_baseline(document: Document) -> Document:
    """The response that puts all markables with one head lemma in one entity."""
    lemmas = document.words["lemma"][document.markables["head"]]
    entities = np.array([lemma and lemma.lower() for lemma in lemmas], dtype=object)
    return document.with_markables(document.markables.with_columns(entity=entities))
