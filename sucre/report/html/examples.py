"""One document's entries in the lists of errors and of fixed and broken links."""

from collections.abc import Sequence
from typing import NamedTuple

from sucre.analysis.comparison import Change
from sucre.analysis.decisions import Decisions
from sucre.analysis.errors import Error
from sucre.analysis.excerpts import CONTEXT_OF_EXAMPLES, in_context, short_text, shortened
from sucre.corpus.document import NO_ROW, Span
from sucre.evaluation.alignment import nearest_words
from sucre.report.html.direction import Directions, Phrase


class ListEntry(NamedTuple):
    """An example, as examples.js reads it."""

    tags: list[str]
    address: str
    direction: str
    before: str
    words: Phrase
    after: str
    document: str
    antecedents: list[tuple[str, Phrase | None]]
    """Each with its label."""


class Examples:
    """`number` is the document's, from 1."""

    def __init__(
        self, number: int, decisions: Decisions, directions: dict[str, Directions]
    ) -> None:
        self._number, self._directions = number, directions
        self._sides = {"key": decisions.key, "response": decisions.response}
        self._places = {
            markable: (name, row)
            for name, side in self._sides.items()
            for row, markable in enumerate(side.markables["id"].tolist())
        }
        self.others: list[Change] = []
        """The changes so far whose markable only the other run has, on the response's words."""
        self._response_words = nearest_words(decisions.key, decisions.response)

    def of_error(self, error: Error) -> ListEntry:
        side, row = ("key", error.key) if error.response == NO_ROW else ("response", error.response)
        links = (
            ("chosen", self._sides["response"], error.antecedent),
            ("nearest gold", self._sides["key"], error.gold_antecedent),
        )
        antecedents = [(label, short_text(of, at)) for label, of, at in links if at != NO_ROW]
        tags, spans = [error.kind, error.form, error.distance], self._sides[side].spans(row)
        return self._entry(tags, f"{side}/{row}", side, spans, antecedents)

    def of_change(self, change: Change, tag: str, run: str, against: str) -> ListEntry:
        if change.markable_id in self._places:
            side, row = self._places[change.markable_id]
            target, spans = f"{side}/{row}", self._sides[side].spans(row)
        else:
            side, target, spans = "key", f"other/{len(self.others)}", ((change.begin, change.end),)
            begin, end = self._response_words[[change.begin, change.end]].tolist()
            self.others.append(change._replace(begin=begin, end=end))
        error = f" ({change.error})"
        links = (
            (run + error * (tag == "broken"), change.antecedent),
            (against + error * (tag == "fixed"), change.other_antecedent),
            ("nearest gold", change.key_antecedent),
        )
        antecedents = [(label, text and shortened(text.split(" "))) for label, text in links]
        return self._entry([tag], target, side, spans, antecedents)

    def _entry(
        self,
        tags: list[str],
        target: str,
        side: str,
        spans: Sequence[Span],
        antecedents: Sequence[tuple[str, str | None]],
    ) -> ListEntry:
        document, directions = self._sides[side], self._directions[side]
        before, words, after = in_context(document, spans, CONTEXT_OF_EXAMPLES)
        return ListEntry(
            tags,
            f"#{self._number}/{target}",
            directions.of_sentences[document.words["sentence"][spans[0][0]]],
            before,
            (words,) if directions.of_span(spans[0][0], spans[-1][1]) == "rtl" else words,
            after,
            document.name,
            [
                (label, None if text is None else directions.phrase(text))
                for label, text in antecedents
            ],
        )
