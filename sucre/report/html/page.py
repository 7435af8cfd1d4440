"""The report on a run: one page that needs no other file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sucre.analysis.comparison import Comparison
from sucre.analysis.error_examples import Example
from sucre.analysis.errors import Error, count_errors
from sucre.analysis.scores import Scores
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.document import NO_ROW
from sucre.evaluation import scoring
from sucre.report.html.sections import Section
from sucre.report.html.templates import render
from sucre.report.terminal.results import METRIC_NAMES, settings_text
from sucre.resolver.spec import ResolverSpec


class _ListEntry(NamedTuple):
    """An example, as examples.js reads it."""

    tags: list[str]
    link: str
    text: str
    details: str


def _details(document: str, *antecedents: tuple[str, str | None]) -> str:
    named = (f"{name}: {'none' if text is None else f'“{text}”'}" for name, text in antecedents)
    return " · ".join([document, *named])


@dataclass
class Page:
    run: str
    corpus: str
    spec: ResolverSpec
    settings: scoring.Settings
    notes: list[str] = field(default_factory=list)
    scores: Scores | None = None
    testbed: Testbed | None = None
    against: str | None = None
    comparison: Comparison | None = None
    sections: list[Section] = field(default_factory=list)
    errors: list[tuple[int, Error, Example]] = field(default_factory=list)
    """Each with the place of its document among the sections."""

    def _errors(self) -> Iterator[_ListEntry]:
        for place, error, example in self.errors:
            target = (
                f"key/{error.key}" if error.response == NO_ROW else f"response/{error.response}"
            )
            links = ("chosen", example.chosen), ("gold", example.gold)
            details = _details(example.document, *(each for each in links if each[1] is not None))
            tags = [error.kind, error.form, error.distance]
            yield _ListEntry(tags, f"#{place + 1}/{target}", example.context, details)

    def _changes(self, comparison: Comparison) -> Iterator[_ListEntry]:
        places = {each.name: place for place, each in enumerate(self.sections)}
        for tag, changes in (("fixed", comparison.fixed), ("broken", comparison.broken)):
            for change in changes:
                # Only its sentence can be shown of a markable that the other run alone has.
                place, sentence = places[change.document], f"sentence/{change.sentence}"
                target = self.sections[place].targets.get((change.begin, change.end), sentence)
                details = _details(
                    change.document,
                    (self.run, change.antecedent),
                    (str(self.against), change.other_antecedent),
                    ("gold", change.key_antecedent),
                )
                yield _ListEntry([tag], f"#{place + 1}/{target}", change.anaphor, details)

    def html(self) -> str:
        floor = self.scores.floor if self.scores else None
        return render(
            "page.html",
            page=self,
            settings=settings_text(self.settings),
            scores=self.scores and scoring.scores(self.scores.total),
            floor=None if floor is None else scoring.conll_f1(floor),
            metric_names=METRIC_NAMES,
            error_counts=count_errors(error for _, error, _ in self.errors),
            errors=list(self._errors()),
            changes=list(self._changes(self.comparison)) if self.comparison else [],
        )
