"""Two responses to one key: how their scores differ, and which links were fixed and broken."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sucre.analysis.decisions import Decisions
from sucre.analysis.judgements import NO_MARKABLE, Judgement
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import integers
from sucre.evaluation.alignment import nearest_words
from sucre.evaluation.bootstrap import Bootstrap, Difference
from sucre.evaluation.matching import complete_by_head, locate, pair_located
from sucre.evaluation.metrics import METRICS, Counts, no_counts, score
from sucre.evaluation.scoring import Settings, count

LEFT_OUT = (
    "The intervals and p leave out the luck of training, by which two seeds of the same features "
    "can differ significantly. To test a change of features, use `sucre experiment`."
)
"""What the intervals of a comparison do not cover."""


class Change(NamedTuple):
    """An anaphor that one response has right and the other wrong. None is "no antecedent"."""

    document: str
    sentence: int
    """Numbered from 1. It counts the key's sentences, as `begin` and `end` do its words."""
    begin: int
    end: int
    anaphor: str
    antecedent: str | None
    other_antecedent: str | None
    key_antecedent: str | None
    error: str
    """Its kind, in the response that is wrong."""
    markable_id: int | None
    """In the response, or else in the key, or else in the other response."""


class MetricDifference(NamedTuple):
    """One metric's F1 for each response, and the first less the other."""

    f1: float
    other_f1: float
    difference: Difference

    def as_dict(self) -> dict[str, Any]:
        names = ("f1", "other_f1", "difference", "low", "high", "p")
        return dict(zip(names, (self.f1, self.other_f1, *self.difference), strict=True))


@dataclass(frozen=True)
class Comparison:
    documents: int
    settings: Settings
    metrics: dict[str, MetricDifference]
    fixed: list[Change]
    """Right in the response, and wrong in the other."""
    broken: list[Change]
    notes: list[str] = field(default_factory=list)
    """Why the two are not like for like, if they are not."""
    options: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The other options of decoding in which they differ, with both values."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "settings": asdict(self.settings),
            "notes": self.notes,
            "options": {name: list(values) for name, values in self.options.items()},
            "metrics": {metric: each.as_dict() for metric, each in self.metrics.items()},
            "interval_leaves_out": LEFT_OUT,
            "fixed": [change._asdict() for change in self.fixed],
            "broken": [change._asdict() for change in self.broken],
        }


def compare_responses(
    documents: Iterable[tuple[Decisions, Decisions]], settings: Settings, seed: int = 0
) -> Comparison:
    """For each document, both responses' decisions, with the same key and these settings."""
    counts, other_counts, fixed, broken = [], [], [], []
    for ours, theirs in documents:
        counts.append(count(ours.key, ours.response, settings))
        other_counts.append(count(ours.key, theirs.response, settings))
        better, worse = changed_links(ours, theirs)
        fixed += better
        broken += worse
    bootstrap = Bootstrap(len(counts), seed)
    metrics = {
        metric: MetricDifference(
            _f1(metric, sum(counts, no_counts())),
            _f1(metric, sum(other_counts, no_counts())),
            bootstrap.difference(counts, other_counts, partial(_f1, metric)),
        )
        for metric in METRICS
    }
    return Comparison(len(counts), settings, metrics, fixed, broken)


def _f1(metric: str, counts: Counts) -> float:
    return score(counts, metric).f1


def changed_links(ours: Decisions, theirs: Decisions) -> tuple[list[Change], list[Change]]:
    """The links that `ours` fixes and those that it breaks, each in text order.

    A missed or false markable counts only where the key or a response gives it an antecedent.
    """
    fixed, broken = list[Change](), list[Change]()
    key, sides = ours.key, (ours.response, theirs.response, ours.key)
    key_words = {id(side): nearest_words(side, key) for side in sides}
    for own, other in _aligned(ours, theirs):
        links = own.antecedent, other.antecedent, own.gold_antecedent
        error, both_judged = own.error or other.error, own.in_mode and other.in_mode
        if not error or (own.error and other.error) or not both_judged or max(links) == NO_ROW:
            continue
        places = (ours.response, own.response), (key, own.key), (theirs.response, other.response)
        side, row = next(place for place in places if place[1] != NO_ROW)
        begin, end, number = (side.markables[name][row] for name in ("begin", "end", "id"))
        begin, end = key_words[id(side)][[begin, end]]  # it may have other empty nodes
        antecedent, other_antecedent, key_antecedent = map(_text, sides, links)
        (broken if own.error else fixed).append(
            Change(
                key.name,
                int(key.words["sentence"][begin]) + 1,
                int(begin),
                int(end),
                side.text(row),
                antecedent,
                other_antecedent,
                key_antecedent,
                error,
                None if number is None else int(number),
            )
        )
    for found in (fixed, broken):
        found.sort(key=lambda change: (change.begin, -change.end))
    return fixed, broken


def _text(document: Document, row: int) -> str | None:
    return None if row == NO_ROW else document.text(row)


def _aligned(ours: Decisions, theirs: Decisions) -> Iterator[tuple[Judgement, Judgement]]:
    """Both judgements on each markable. False markables pair by span, or else by head."""
    yield from zip(ours.key_judgements, theirs.key_judgements, strict=True)
    (false, document), (other_false, other_document) = map(_false_markables, (ours, theirs))
    others, own = locate(other_document, document, "head")
    partners = complete_by_head(others, own, pair_located(others, own, "exact"))
    for judgement, partner in zip(false, partners.tolist(), strict=True):
        yield judgement, NO_MARKABLE if partner == NO_ROW else other_false[partner]
    for row in np.setdiff1d(np.arange(len(other_false)), partners).tolist():
        yield NO_MARKABLE, other_false[row]


def _false_markables(decisions: Decisions) -> tuple[list[Judgement], Document]:
    false, response = [j for j in decisions.judgements if j.key == NO_ROW], decisions.response
    rows = integers(each.response for each in false)
    return false, response.with_markables(response.markables.take(rows))
