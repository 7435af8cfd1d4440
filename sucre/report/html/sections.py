"""One document's part of the report: its text, and its explanations as compact JSON."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sucre.analysis.explain.records import Candidate, Explanation
from sucre.corpus.document import Span
from sucre.report.html.document_view import DocumentView
from sucre.report.html.templates import render


class _Strings(dict[str, int]):
    """Numbers each string on first sight, so that the page holds it once."""

    def __missing__(self, string: str) -> int:
        self[string] = len(self)
        return self[string]


def _pack_candidate(candidate: Candidate, rows: list[int], strings: _Strings) -> list[Any]:
    reasons = [
        item
        for each in candidate.reasons
        for item in (
            strings[each.name],
            strings[each.value_text],
            None if each.share is None else round(1000 * each.share),
        )
    ]
    markable, flags = candidate.markable, (int(candidate.chosen), int(bool(candidate.correct)))
    about = rows[markable.row], strings[markable.text], markable.sentence
    path = [strings[test] for test in candidate.path]
    return [*about, round(candidate.confidence, 3), *flags, reasons, path]


def _pack(explanation: Explanation, rows: list[int], strings: _Strings) -> list[Any]:
    """As panel.js unpacks it."""
    markable, gold = explanation.markable, explanation.gold_antecedent
    texts = explanation.decision, explanation.gold_fate.value, explanation.candidates_heading
    return [
        *(markable.id, strings[markable.text], markable.sentence, strings[explanation.error or ""]),
        *(strings[text] for text in texts),
        gold and [gold.row, strings[gold.text], gold.sentence],
        [_pack_candidate(each, rows, strings) for each in explanation.candidates],
    ]


class Section(NamedTuple):
    name: str
    f1: float | None
    errors: int
    html: str
    targets: dict[Span, str]
    """By span: the part of a URL's fragment that selects the markable."""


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
    strings = _Strings()
    packed = [_pack(each, response_rows, strings) for each in explanations]
    data = {"explanations": packed, "strings": list(strings), **explained_by}
    html = render("document.html", sides=view.sides(), data=data, remark=note)
    targets = {
        (int(side.markables["begin"][row]), int(side.markables["end"][row])): f"{name}/{row}"
        for name, side in (("key", view.key), ("response", view.document))
        if side
        for row in range(len(side.markables))
    }
    return Section(view.document.name, f1, len(view.errors), html, targets)
