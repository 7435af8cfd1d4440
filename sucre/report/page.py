"""The report on a run: one page that needs no other file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sucre.corpus.document import NO_ROW, Span
from sucre.evaluation import scoring
from sucre.evaluation.comparison import Change, Comparison
from sucre.evaluation.errors import Error, count_errors
from sucre.evaluation.testbed import Testbed
from sucre.report.document_view import DocumentView
from sucre.report.explanations import (
    FATES,
    Candidate,
    Example,
    Explanation,
    candidates_heading,
    value_text,
)
from sucre.report.templates import render
from sucre.report.terminal import METRIC_NAMES, describe_settings


class Strings(dict[str, int]):
    """Numbers each string on first sight, so that the page holds it once."""

    def __missing__(self, string: str) -> int:
        self[string] = len(self)
        return self[string]


def _pack_candidate(candidate: Candidate, rows: list[int], strings: Strings) -> list[Any]:
    reasons = [
        item
        for each in candidate.reasons
        for item in (
            strings[each.name],
            strings[value_text(each)],
            None if each.share is None else round(1000 * each.share),
        )
    ]
    markable, flags = candidate.markable, (int(candidate.chosen), int(bool(candidate.correct)))
    about = rows[markable.row], strings[markable.text], markable.sentence
    path = [strings[test] for test in candidate.path]
    return [*about, round(candidate.confidence, 3), *flags, reasons, path]


def _pack(explanation: Explanation, rows: list[int], strings: Strings) -> list[Any]:
    """As panel.js unpacks it."""
    markable, gold = explanation.markable, explanation.gold_antecedent
    texts = explanation.decision, FATES[explanation.gold_fate], candidates_heading(explanation)
    return [
        *(markable.id, strings[markable.text], markable.sentence, strings[explanation.error or ""]),
        *(strings[text] for text in texts),
        gold and [gold.row, strings[gold.text], gold.sentence],
        [_pack_candidate(each, rows, strings) for each in explanation.candidates],
    ]


class Section(NamedTuple):
    """One document's part of the page."""

    name: str
    f1: float | None
    errors: int
    html: str
    targets: dict[Span, str]
    """How a link names the markable with each span."""


def section(
    view: DocumentView,
    explanations: Iterable[Explanation],
    response_rows: list[int],
    explained_by: Mapping[str, list[int]],
    f1: float | None,
    note: str | None,
) -> Section:
    """`explained_by` has, for each side, the place of each markable's explanation.

    `response_rows` has the row in the view of each markable that can be a candidate.
    """
    strings = Strings()
    packed = [_pack(each, response_rows, strings) for each in explanations]
    data = {"explanations": packed, "strings": list(strings), **explained_by}
    html = render("document.html", sides=view.sides(), data=data, note=note)
    targets = {
        span: f"{name}/{row}"
        for name, side in (("key", view.key), ("response", view.document))
        if side
        for row, span in enumerate(
            zip(side.markables["begin"].tolist(), side.markables["end"].tolist(), strict=True)
        )
    }
    return Section(view.document.name, f1, len(view.errors), html, targets)


@dataclass
class Page:
    run: str
    corpus: str
    options: Mapping[str, Any]
    """What the run stores of how it was made."""
    settings: scoring.Settings
    notes: list[str] = field(default_factory=list)
    counts: scoring.Counts | None = None
    floor: scoring.Counts | None = None
    testbed: Testbed | None = None
    against: str | None = None
    comparison: Comparison | None = None
    sections: list[Section] = field(default_factory=list)
    errors: list[tuple[int, Error, Example]] = field(default_factory=list)
    """Each with the place of its document."""

    def html(self) -> str:
        places = {each.name: place for place, each in enumerate(self.sections)}

        def link_to(change: Change) -> str:
            """To its sentence, if only the other run has the markable."""
            place, sentence = places[change.document], f"sentence/{change.sentence}"
            target = self.sections[place].targets.get((change.begin, change.end), sentence)
            return f"#{place + 1}/{target}"

        examples = [
            {**example._asdict(), "link": f"#{place + 1}/{_target(error)}"}
            for place, error, example in self.errors
        ]
        return render(
            "page.html",
            page=self,
            settings=describe_settings(self.settings),
            scores=None if self.counts is None else scoring.scores(self.counts),
            floor=None if self.floor is None else scoring.conll_f1(self.floor),
            metric_names=METRIC_NAMES,
            error_counts=count_errors(error for _, error, _ in self.errors),
            examples=examples,
            link_to=link_to,
        )


def _target(error: Error) -> str:
    return f"key/{error.key}" if error.response == NO_ROW else f"response/{error.response}"
