"""The report on a run: one page that needs no other file."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sucre.analysis.comparison import Change, Comparison
from sucre.analysis.decisions import Decisions
from sucre.analysis.errors import Error, count_errors
from sucre.analysis.explain.explainer import Explainer
from sucre.analysis.scores import Scores
from sucre.analysis.testbed.results import Testbed
from sucre.evaluation import scoring
from sucre.report.html.direction import Directions
from sucre.report.html.document_view import DocumentView
from sucre.report.html.examples import Examples, ListEntry
from sucre.report.html.panels import Panels
from sucre.report.html.templates import render
from sucre.report.terminal.results import METRIC_NAMES, settings_text
from sucre.resolver.spec import ResolverSpec


class Section(NamedTuple):
    """One document's part of the page."""

    name: str
    f1: float | None
    errors: list[Error]
    html: str


@dataclass
class Page:
    """Give it the scores and the comparison first, and then add the documents."""

    run: str
    corpus: str
    spec: ResolverSpec
    settings: scoring.Settings
    warnings: list[str] = field(default_factory=list)
    """Why the results of this run or the other cannot be trusted."""
    notes: list[str] = field(default_factory=list)
    scores: Scores | None = None
    testbed: Testbed | None = None
    against: str | None = None
    comparison: Comparison | None = None
    way_back: tuple[str, str] | None = None
    """The title and the address of the page that leads to it, where an app serves it."""
    sections: list[Section] = field(default_factory=list)
    error_entries: list[ListEntry] = field(default_factory=list)
    change_entries: list[ListEntry] = field(default_factory=list)

    @cached_property
    def _changes(self) -> dict[str, list[tuple[Change, str]]]:
        """By document, each with the name of its list."""
        changes = defaultdict(list)
        for tag in ("fixed", "broken") if self.comparison else ():
            for change in getattr(self.comparison, tag):
                changes[change.document].append((change, tag))
        return changes

    def add(self, decisions: Decisions, explainer: Explainer, remark: str | None) -> None:
        name, view = decisions.key.name, DocumentView.of(decisions)
        directions = view.directions.get("key") or Directions(decisions.key)
        examples = Examples(len(self.sections) + 1, decisions, view.directions)
        changes, runs = self._changes[name], (self.run, str(self.against))
        self.error_entries += map(examples.of_error, decisions.errors)
        self.change_entries += (examples.of_change(*each, *runs) for each in changes)
        data = Panels(decisions, directions).data(
            explainer, [change for change, _ in changes], examples.others
        )
        addressed = {word for each in examples.others for word in range(each.begin, each.end + 1)}
        html = render(
            "document.html",
            sides=view.sides(addressed),
            data=data | {"against": self.against},
            remark=remark,
        )
        counts = self.scores.by_document.get(name) if self.scores else None
        f1 = None if counts is None else scoring.conll_f1(counts)
        self.sections.append(Section(name, f1, decisions.errors, html))

    def html(self) -> str:
        floor = self.scores.floor if self.scores else None
        return render(
            "page.html",
            page=self,
            settings=settings_text(self.settings),
            scores=self.scores and scoring.scores(self.scores.total),
            floor=None if floor is None else scoring.conll_f1(floor),
            metric_names=METRIC_NAMES,
            error_counts=count_errors(error for each in self.sections for error in each.errors),
        )
