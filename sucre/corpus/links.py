"""Links between markables, and the entities that they make, as arrays of markable rows."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, group_starts


class Links(NamedTuple):
    """Pairs of markables, ordered by anaphor (`second`) and then by antecedent (`first`)."""

    first: Array
    second: Array

    @property
    def size(self) -> int:
        return len(self.first)

    def take(self, rows: Array | slice) -> "Links":
        return Links(self.first[rows], self.second[rows])

    def ordered(self) -> "Links":
        """Sorted, with repeated links dropped."""
        base = int(self.second.max(initial=0)) + 1
        second, first = np.divmod(np.unique(self.second * base + self.first), base)
        return Links(first, second)

    def anaphor_starts(self) -> Array:
        """The row at which each anaphor's links begin."""
        return group_starts(self.second)

    def coreferent(self, entities: Array) -> Array:
        return np.asarray(entities[self.first] == entities[self.second])

    def anaphor_entity_pairs(self, entities: Array) -> Array:
        """A code for each link, equal for the links from one anaphor to one entity."""
        return np.asarray(self.second * len(entities) + entities[self.first])

    def ranks(self, scores: Array) -> Array:
        """Each link's rank among its anaphor's, from 0 for the best. The nearer wins a tie."""
        order = np.lexsort((-self.first, -scores, self.second))
        ranks = np.empty(self.size, dtype=np.int64)
        ranks[order] = np.arange(self.size) - np.searchsorted(self.second, self.second)
        return ranks

    def best(self, scores: Array, count: int) -> Array:
        """The rows of each anaphor's `count` best links, in order."""
        starts = self.anaphor_starts()
        sizes = np.diff(starts, append=self.size)
        if sizes.max(initial=0) <= count:
            return np.arange(self.size)
        # Partitioning a matrix with a row for each anaphor is far quicker than sorting all links.
        anaphors = np.repeat(np.arange(len(starts)), sizes)
        grid = np.full((len(starts), sizes.max()), -np.inf)
        grid[anaphors, np.arange(self.size) - starts[anaphors]] = scores
        rows = np.flatnonzero(scores >= np.partition(grid, -count)[:, -count][anaphors])
        return rows[self.take(rows).ranks(scores[rows]) < count]

    def antecedents(self, scores: Array, markable_count: int) -> tuple[Array, Array]:
        """Each markable's best antecedent and its score; with no link, NO_ROW and -infinity."""
        best = self.ranks(scores) == 0
        antecedents, best_scores = np.full(markable_count, NO_ROW), np.full(markable_count, -np.inf)
        antecedents[self.second[best]] = self.first[best]
        best_scores[self.second[best]] = scores[best]
        return antecedents, best_scores


class ScoredLinks(NamedTuple):
    links: Links
    confidence: Array
    rule_values: dict[Any, Array] | None = None
    """Kept for explanations only: by rule, its weighted value on each link."""

    @classmethod
    def merged(cls, parts: Sequence["ScoredLinks"]) -> "ScoredLinks":
        """The links of all the parts, in order. A repeated link keeps its last score."""
        links = join_links(part.links for part in parts)
        confidence = np.concatenate([np.zeros(0), *(part.confidence for part in parts)])
        tables = [part.rule_values or {} for part in parts] or [{}]
        values = {rule: np.concatenate([table[rule] for table in tables]) for rule in tables[0]}
        order = np.lexsort(links)
        first, second = (np.diff(end, append=NO_ROW) for end in links.take(order))
        return cls(links, confidence, values).take(order[(first != 0) | (second != 0)])

    def take(self, rows: Array | slice) -> "ScoredLinks":
        values = {rule: each[rows] for rule, each in (self.rule_values or {}).items()}
        return ScoredLinks(self.links.take(rows), self.confidence[rows], values)

    def divided(self, bounds: Array) -> list["ScoredLinks"]:
        """The links of the markables between each two bounds, which are counted from the first."""
        edges, parts = np.searchsorted(self.links.second, bounds).tolist(), []
        for start, stop, offset in zip(edges, edges[1:], bounds.tolist(), strict=False):
            (first, second), confidence, values = self.take(slice(start, stop))
            parts.append(ScoredLinks(Links(first - offset, second - offset), confidence, values))
        return parts

    def rows_of(self, links: Links) -> Array:
        """The row of each of these links among the scored ones, or NO_ROW."""
        base = int(max(links.second.max(initial=0), self.links.second.max(initial=0))) + 1
        keys, wanted = (each.second * base + each.first for each in (self.links, links))
        rows = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, NO_ROW)[rows] == wanted, rows, NO_ROW)

    def confidence_of(self, links: Links, unscored: float) -> Array:
        return np.append(self.confidence, unscored)[self.rows_of(links)]


def join_links(blocks: Iterable[Links]) -> Links:
    none = np.zeros(0, dtype=np.int64)
    return Links(*map(np.concatenate, zip(Links(none, none), *blocks, strict=True)))


def entities_of(antecedents: Array) -> Array:
    """Label each markable with the row of its entity's first markable."""
    firsts = np.where(antecedents < 0, np.arange(len(antecedents)), antecedents)
    while not np.array_equal(further := firsts[firsts], firsts):
        firsts = further
    return firsts


def non_singletons(entities: Array) -> Array:
    """A mask of the markables that corefer with another."""
    return np.asarray(np.bincount(entities)[entities] > 1)


def nearest_coreferent(entities: Array, usable: Array | None = None) -> Array:
    """For each markable, the nearest earlier `usable` one of its entity, or NO_ROW."""
    order, places = np.argsort(entities, kind="stable"), np.arange(len(entities))
    offered = places if usable is None else np.where(usable[order], places, NO_ROW)
    before = np.maximum.accumulate(np.append(NO_ROW, offered))[:-1]
    follows = (before >= 0) & (entities[order[before]] == entities[order])
    nearest = np.full(len(entities), NO_ROW)
    nearest[order[follows]] = order[before[follows]]
    return nearest
