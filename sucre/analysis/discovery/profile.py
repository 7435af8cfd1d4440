"""One feature on a run's links: its values, how they go with coreference and errors, examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from sucre.analysis.discovery.classes import MISSING, classify, label
from sucre.analysis.discovery.judged_links import JudgedLinks, LinkTable
from sucre.analysis.discovery.residuals import Residuals
from sucre.evaluation.bootstrap import Difference
from sucre.fdl.program import Feature

OUTCOMES = {
    "right": "made by the run, and coreferent",
    "wrong": "made by the run, but not coreferent",
    "missed": "the nearest true antecedent of an anaphor that the run got wrong",
    "rejected": "not made by the run, and not coreferent",
}
_STRINGS_SHOWN = 12


class ValueCounts(NamedTuple):
    value: str
    links: int
    coreferent: int
    right: int
    wrong: int
    missed: int


class LinkExample(NamedTuple):
    outcome: str
    value: str
    document: str
    markable_id: int | None
    antecedent: str
    anaphor: str


@dataclass(frozen=True)
class FeatureProfile:
    expression: str
    kind: str
    documents: int
    links: int
    fires: int
    """The links on which it is true, a number other than 0, or any string."""
    missing: int
    values: list[ValueCounts]
    gain: Difference
    """The percentage of the run's log loss that it removes on held-out documents."""
    examples: list[LinkExample]

    @property
    def separates(self) -> bool:
        """Whether it tells the run's errors from its right decisions, beyond the run's scores."""
        return self.gain.value > 0 and self.gain.is_significant

    def as_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "values": [each._asdict() for each in self.values],
            "gain": self.gain._asdict(),
            "examples": [each._asdict() for each in self.examples],
            "separates": self.separates,
        }


class _Links:
    """All the candidate links of some documents, with one feature's values."""

    def __init__(self, feature: Feature, table: LinkTable) -> None:
        self._tree, self._table = feature.tree, table
        (self.values,) = table.values([feature.tree])
        self.classes = classify(self.values)
        self.fires = (self.classes.of_links != MISSING) & (self.values != 0)
        self.coreferent, made, missed = (
            table.column(attrgetter(name)) for name in ("coreferent", "made", "missed")
        )
        masks = made & self.coreferent, made & ~self.coreferent, missed, ~made & ~self.coreferent
        self.outcomes = dict(zip(OUTCOMES, masks, strict=True))

    def counts(self) -> Iterator[ValueCounts]:
        """Numbers in order, and the commonest strings. The missing value comes last."""
        classes, size, edges = self.classes
        masks = self.coreferent, *(self.outcomes[name] for name in ValueCounts._fields[3:])
        rows = (classes, *(classes[mask] for mask in masks))
        table = np.array([np.bincount(each, minlength=size) for each in rows]).T
        present, others = 1 + np.flatnonzero(table[1:, 0]), []
        if edges is None:
            present = present[np.argsort(-table[present, 0], kind="stable")]
            present, others = present[:_STRINGS_SHOWN], present[_STRINGS_SHOWN:].tolist()
        for number in present.tolist():
            value = self._table.describe(self._tree, self.values, classes == number)
            yield ValueCounts(value, *table[number].tolist())
        if others:
            yield ValueCounts(f"{len(others):,} more", *table[others].sum(0).tolist())
        if table[MISSING, 0]:
            yield ValueCounts(label(None), *table[MISSING].tolist())

    def examples(self, most: int) -> Iterator[LinkExample]:
        """Of each outcome, some links on which the feature fires, spread evenly over the corpus."""
        for outcome, mask in self.outcomes.items():
            rows = np.flatnonzero(mask & self.fires)
            count = min(most, len(rows))
            for row in rows[(2 * np.arange(count) + 1) * len(rows) // max(2 * count, 1)].tolist():
                value = label(self._table.value(self._tree, row))
                yield LinkExample(outcome, value, *self._table.quote(row))


def profile_feature(
    feature: Feature, documents: Sequence[JudgedLinks], examples: int
) -> FeatureProfile:
    """Counts are of all the links. The test against the run's scores takes a sample of them."""
    links, random = _Links(feature, LinkTable(documents)), np.random.default_rng(0)
    residuals = Residuals(LinkTable(each.sample(random) for each in documents))
    (classes,) = residuals.encode([feature.tree])
    return FeatureProfile(
        expression=feature.source,
        kind=feature.kind,
        documents=len(documents),
        links=len(links.values),
        fires=int(links.fires.sum()),
        missing=int((links.classes.of_links == MISSING).sum()),
        values=list(links.counts()),
        gain=residuals.gain(residuals.stage(classes)),
        examples=list(links.examples(examples)),
    )
