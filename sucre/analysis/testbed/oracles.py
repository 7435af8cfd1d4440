"""Oracle experiments: resolving one document as usual, and with each stage in turn made perfect."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sucre.analysis.testbed.counts import (
    StageCounts,
    count_detected,
    count_on_gold,
    relink,
    true_entities,
)
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, join_links, nearest_coreferent
from sucre.corpus.table import Array
from sucre.evaluation.alignment import nearest_words
from sucre.evaluation.matching import match_markables
from sucre.evaluation.scoring import Settings, count
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import Candidates, roles
from sucre.preprocess.prepare import FROM_THE_HEAD, describe_markables
from sucre.resolver.resolution import Resolution, number_entities
from sucre.resolver.resolver import Resolver


@dataclass(frozen=True, kw_only=True)
class _ExtendedCandidates(Candidates):
    extra: Links

    def blocks(self, evaluator: Evaluator, only: Array | None = None) -> Iterator[Links]:
        waiting = self.extra
        for links in super().blocks(evaluator, only):
            due = waiting.second <= links.second[-1]
            yield join_links([links, waiting.take(due)]).ordered()
            waiting = waiting.take(~due)
        if waiting.size:
            yield waiting


def _with_own_entities(entities: Array) -> Array:
    """A markable with no entity gets one of its own."""
    return np.where(
        entities == NO_ROW, entities.max(initial=0) + 1 + np.arange(len(entities)), entities
    )


def with_heads(document: Document, heads: Array) -> Document:
    """Set the heads, NO_ROW meaning the syntax's, and derive again the columns that use them."""
    markables = document.markables
    placed = replace(document, markables=markables.with_columns(head=heads))
    describe_markables(placed)
    moved = placed.markables["head"] != markables["head"]
    if not moved.any():
        return document
    for name in FROM_THE_HEAD:
        placed.markables[name] = np.where(moved, np.array(None), markables[name])
    describe_markables(placed)
    return placed


def _with_heads_of(source: Document, document: Document) -> Document:
    source_rows, rows = match_markables(source, document, "exact")
    heads = document.markables["head"].copy()
    wanted = nearest_words(source, document)[source.markables["head"][source_rows]]
    # Two zeros match wherever they stand.
    inside = (document.markables["begin"][rows] <= wanted) & (
        wanted <= document.markables["end"][rows]
    )
    heads[rows[inside]] = wanted[inside]
    return with_heads(document, heads)


class Oracles:
    """`given` has the gold markables and the resolver's syntax; `gold`, if known, gold syntax."""

    def __init__(
        self, resolver: Resolver, given: Document, gold: Document | None, settings: Settings
    ) -> None:
        self._resolver, self._gold, self._settings = resolver, gold, settings
        self._key = _with_heads_of(gold, given) if gold else given
        self._resolution = resolver(given)
        self._found = self._resolution.document
        self._true = true_entities(self._key, self._found, settings.match)
        self._reachable, _ = resolver.candidates.nearest_coreferent(
            Evaluator(self._found), _with_own_entities(self._true)
        )

    def _link(self, document: Document) -> Resolution:
        return self._resolution if document is self._found else self._resolver.link(document)

    def perfect_heads(self) -> Resolution:
        """A detected markable with the span of a key markable takes that one's head."""
        return self._link(_with_heads_of(self._key, self._found))

    def perfect_window(self) -> Resolution:
        """An anaphor with no true antecedent among its candidates gains the nearest one."""
        candidates = self._resolver.candidates
        antecedents, anaphors = roles(self._found, candidates.mode)
        nearest = nearest_coreferent(_with_own_entities(self._true), antecedents)
        out_of_reach = np.flatnonzero(anaphors & (nearest != NO_ROW) & (self._reachable == NO_ROW))
        if not len(out_of_reach):
            return self._resolution
        widened = _ExtendedCandidates(
            **vars(candidates), extra=Links(nearest[out_of_reach], out_of_reach)
        )
        return replace(self._resolver, candidates=widened).link(self._found)

    def perfect_links(self) -> Resolution:
        """A true markable takes a true antecedent if one is a candidate, and otherwise none."""
        labels = relink(
            _with_own_entities(self._resolution.entities), self._true != NO_ROW, self._reachable
        )
        kept = self._resolver.keeps_singleton(self._found)
        return self._resolution._replace(entities=number_entities(labels, kept))

    def count(self) -> StageCounts:
        key, settings = self._key, self._settings
        on_gold = self._link(key)
        counts = count_on_gold(key, on_gold.response(), settings)
        stages = {
            "chain": self._resolution,
            "window": self.perfect_window(),
            "links": self.perfect_links(),
        }
        if self._gold:
            stages["preprocessing"] = self._resolver(self._gold)
        if self._resolver.detector:
            counts |= count_detected(key, self._found, self._resolution.response())
            spans = with_heads(key, np.full(len(key.markables), NO_ROW))
            stages["detection"] = on_gold if spans is key else self._link(spans)
            stages["heads"] = self.perfect_heads()
        if with_given_zeros := self._resolver.with_given_zeros():
            stages["zeros"] = with_given_zeros(key)
        return counts | {
            name: count(key, each.response(), settings) for name, each in stages.items()
        }
