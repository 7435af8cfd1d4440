"""Two feature files, each trained over the same folds and seeds, and how they differ."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from sucre.analysis.comparison import MetricDifference
from sucre.analysis.experiments.cross_validation import Splits
from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.evaluation.bootstrap import Difference, Estimate
from sucre.evaluation.metrics import CONLL_METRICS, Counts, score
from sucre.evaluation.repeated_folds import RepeatedFolds
from sucre.evaluation.scoring import Settings, conll_f1, count
from sucre.resolver.resolver import Resolver


def count_resolved(settings: Settings, resolver: Resolver, key: Document) -> Counts:
    return count(key, resolver(key).response(), settings)


class Outcomes:
    """The counts of some variants of a model, by variant, seed and held-out document."""

    def __init__(self, counts: Sequence[Sequence[Sequence[Counts]]], splits: Splits) -> None:
        self._counts: list[list[Array]] = [list(map(np.array, each)) for each in counts]
        self._test = RepeatedFolds(splits.folds)

    def by_seed(self, variant: int) -> list[float]:
        return [conll_f1(each.sum(0)) for each in self._counts[variant]]

    def f1(self, variant: int, metric: str = "conll") -> Estimate:
        return self._test.estimate(self._counts[variant], lambda each: score(each, metric).f1)

    def difference(self, variant: int, other: int, metric: str = "conll") -> Difference:
        ours, theirs = self._counts[variant], self._counts[other]
        return self._test.difference(ours, theirs, lambda each: score(each, metric).f1)


@dataclass(frozen=True)
class Experiment:
    features: str
    other: str
    documents: int
    folds: int
    settings: Settings
    metrics: dict[str, MetricDifference]
    by_seed: list[tuple[float, float]]
    """The CoNLL F1 with each file."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "features": self.features,
            "other": self.other,
            **self.metrics["conll"].as_dict(),
            "documents": self.documents,
            "folds": self.folds,
            "seeds": len(self.by_seed),
            "settings": asdict(self.settings),
            "metrics": {name: each.as_dict() for name, each in self.metrics.items()},
            "by_seed": [{"f1": f1, "other_f1": other} for f1, other in self.by_seed],
        }


def summarise_experiment(
    features: str, other: str, outcomes: Outcomes, splits: Splits, settings: Settings
) -> Experiment:
    metrics = {
        name: MetricDifference(
            outcomes.f1(0, name).value, outcomes.f1(1, name).value, outcomes.difference(0, 1, name)
        )
        for name in (*CONLL_METRICS, "conll")
    }
    by_seed = list(zip(outcomes.by_seed(0), outcomes.by_seed(1), strict=True))
    documents = len(splits.documents)
    return Experiment(features, other, documents, splits.fold_count, settings, metrics, by_seed)
