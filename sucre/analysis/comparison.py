"""Two responses to one key: how their scores differ, and which links were fixed and broken."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import nearest_coreferent
from sucre.corpus.table import Array
from sucre.evaluation.bootstrap import Bootstrap, Difference
from sucre.evaluation.matching import complete_by_head, locate, pair_located
from sucre.evaluation.metrics import METRICS, Counts, no_counts, score
from sucre.evaluation.scoring import Settings, count


class Change(NamedTuple):
    """An anaphor that one response has right and the other wrong. None is "no antecedent"."""

    document: str
    sentence: int
    """Numbered from 1."""
    begin: int
    end: int
    anaphor: str
    antecedent: str | None
    other_antecedent: str | None
    key_antecedent: str | None


class MetricDifference(NamedTuple):
    """One metric's F1 for each response, and the first less the other."""

    f1: float
    other_f1: float
    difference: Difference


@dataclass(frozen=True)
class Comparison:
    documents: int
    settings: Settings
    metrics: dict[str, MetricDifference]
    fixed: list[Change]
    """Right in the response, and wrong in the other."""
    broken: list[Change]

    def as_dict(self) -> dict[str, Any]:
        names = ("f1", "other_f1", "difference", "low", "high", "p")
        return {
            "documents": self.documents,
            "settings": asdict(self.settings),
            "metrics": {
                metric: dict(zip(names, (f1, other_f1, *difference), strict=True))
                for metric, (f1, other_f1, difference) in self.metrics.items()
            },
            "fixed": [change._asdict() for change in self.fixed],
            "broken": [change._asdict() for change in self.broken],
        }


def compare_responses(
    documents: Iterable[tuple[Document, Document, Document]], settings: Settings, seed: int = 0
) -> Comparison:
    """Each of `documents` is a key, a response, and the other response, all with heads."""
    counts, other_counts, fixed, broken = [], [], [], []
    for key, response, other in documents:
        counts.append(count(key, response, settings))
        other_counts.append(count(key, other, settings))
        better, worse = changed_links(key, response, other)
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


def _key_rows(key: Document, response: Document) -> Array:
    """The key markable that each of the response's stands for: by span, or else by head."""
    keys, responses = locate(key, response, "head")
    return complete_by_head(keys, responses, pair_located(keys, responses, "exact"))


class _NearestLinks:
    """Each markable's nearest antecedent. NO_ROW stands for a markable that the document lacks."""

    def __init__(self, key: Document, document: Document) -> None:
        self.document, self.key_rows = document, _key_rows(key, document)
        self.antecedents = np.append(nearest_coreferent(document.entity_numbers()), NO_ROW)
        self.true_entities = np.append(key.entity_numbers(), NO_ROW)[self.key_rows]
        self.rows = np.full(len(key.markables), NO_ROW)
        self.rows[self.key_rows[self.key_rows != NO_ROW]] = np.flatnonzero(self.key_rows != NO_ROW)

    def is_right(self, row: int, anaphoric: bool) -> bool:
        if (antecedent := self.antecedents[row]) == NO_ROW:
            return not anaphoric
        return bool(NO_ROW != self.true_entities[row] == self.true_entities[antecedent])

    def antecedent(self, row: int) -> str | None:
        antecedent = self.antecedents[row]
        return None if antecedent == NO_ROW else self.document.text(antecedent)

    def false_markables(self) -> tuple[Array, Document]:
        rows = np.flatnonzero(self.key_rows == NO_ROW)
        return rows, self.document.with_markables(self.document.markables.take(rows))


def _aligned(ours: _NearestLinks, theirs: _NearestLinks) -> Iterator[tuple[int, int, int]]:
    """Each markable's row in the key and in both responses: the key's, then the false ones."""
    yield from zip(range(len(ours.rows)), ours.rows.tolist(), theirs.rows.tolist(), strict=True)
    (rows, false), (other_rows, other_false) = ours.false_markables(), theirs.false_markables()
    partners = np.append(other_rows, NO_ROW)[_key_rows(other_false, false)]
    yield from ((NO_ROW, *pair) for pair in zip(rows.tolist(), partners.tolist(), strict=True))
    yield from ((NO_ROW, NO_ROW, row) for row in np.setdiff1d(other_rows, partners).tolist())


def changed_links(
    key: Document, response: Document, other: Document
) -> tuple[list[Change], list[Change]]:
    """The links that `response` fixes and those that it breaks, each in text order."""
    truth, ours, theirs = (_NearestLinks(key, each) for each in (key, response, other))
    changes: dict[bool, list[Change]] = {True: [], False: []}
    for rows in _aligned(ours, theirs):
        key_row, row, other_row = rows
        anaphoric = truth.antecedents[key_row] != NO_ROW
        if (right := ours.is_right(row, anaphoric)) != theirs.is_right(other_row, anaphoric):
            sides = zip((key, response, other), rows, strict=True)
            anaphor = _describe(*next(side for side in sides if side[1] != NO_ROW))
            links = ours.antecedent(row), theirs.antecedent(other_row), truth.antecedent(key_row)
            changes[right].append(Change(key.name, *anaphor, *links))
    for found in changes.values():
        found.sort(key=lambda change: (change.begin, -change.end))
    return changes[True], changes[False]


def _describe(document: Document, row: int) -> tuple[int, int, int, str]:
    begin, end = (int(document.markables[edge][row]) for edge in ("begin", "end"))
    return int(document.words["sentence"][begin]) + 1, begin, end, document.text(row)
