"""Pairs of markables."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sucre.corpus.table import Array, group_starts


class Links(NamedTuple):
    """Markable indices, ordered by anaphor (`second`) and then by antecedent (`first`)."""

    first: Array
    second: Array

    @property
    def size(self) -> int:
        return len(self.first)

    def take(self, rows: Array) -> "Links":
        return Links(self.first[rows], self.second[rows])

    def ordered(self) -> "Links":
        """In order, and each link once."""
        base = int(self.second.max(initial=0)) + 1
        second, first = np.divmod(np.unique(self.second * base + self.first), base)
        return Links(first, second)

    def anaphor_starts(self) -> Array:
        """Where each anaphor's links begin."""
        return group_starts(self.second)

    def coreferent(self, entities: Array) -> Array:
        return np.asarray(entities[self.first] == entities[self.second])

    def meetings(self, entities: Array) -> Array:
        """A number that the links from one anaphor to one entity share."""
        return np.asarray(self.second * len(entities) + entities[self.first])

    def places(self, scores: Array) -> Array:
        """Each link's place among its anaphor's, from 0 for the best. The nearer wins a tie."""
        order = np.lexsort((-self.first, -scores, self.second))
        places = np.empty(self.size, dtype=np.int64)
        places[order] = np.arange(self.size) - np.searchsorted(self.second, self.second)
        return places

    def best(self, scores: Array, count: int) -> Array:
        """The rows of each anaphor's `count` best links, in order."""
        starts = self.anaphor_starts()
        sizes = np.diff(starts, append=self.size)
        if sizes.max(initial=0) <= count:
            return np.arange(self.size)
        # A row of a grid for each anaphor finds its cut-off far sooner than sorting all links.
        anaphors = np.repeat(np.arange(len(starts)), sizes)
        grid = np.full((len(starts), sizes.max()), -np.inf)
        grid[anaphors, np.arange(self.size) - starts[anaphors]] = scores
        rows = np.flatnonzero(scores >= np.partition(grid, -count)[:, -count][anaphors])
        return rows[self.take(rows).places(scores[rows]) < count]

    def antecedents(self, scores: Array, markable_count: int) -> tuple[Array, Array]:
        """Each markable's best antecedent and its score: -1 and minus infinity if it has none."""
        best = self.places(scores) == 0
        antecedents, best_scores = np.full(markable_count, -1), np.full(markable_count, -np.inf)
        antecedents[self.second[best]], best_scores[self.second[best]] = (
            self.first[best],
            scores[best],
        )
        return antecedents, best_scores


class Scored(NamedTuple):
    links: Links
    confidence: Array
    shares: dict[str, Array] | None = None
    """When asked for: what each feature or rule added to each link's score."""

    def rows_of(self, links: Links) -> Array:
        """Where each of these links is among the scored ones, or -1."""
        base = int(max(links.second.max(initial=0), self.links.second.max(initial=0))) + 1
        keys, wanted = (each.second * base + each.first for each in (self.links, links))
        rows = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -1)[rows] == wanted, rows, -1)

    def confidence_of(self, links: Links, unscored: float) -> Array:
        return np.append(self.confidence, unscored)[self.rows_of(links)]


def entities_of(antecedents: Array) -> Array:
    """Follow each markable's antecedents (-1 for none) back to the first of its entity."""
    firsts = np.where(antecedents < 0, np.arange(len(antecedents)), antecedents)
    while not np.array_equal(further := firsts[firsts], firsts):
        firsts = further
    return firsts


def with_mates(entities: Array) -> Array:
    """Which markables are not alone in their entities."""
    return np.asarray(np.bincount(entities)[entities] > 1)


def previous_mates(entities: Array, usable: Array | None = None) -> Array:
    """For each markable, the nearest earlier one of its entity among the usable, or -1."""
    order, places = np.argsort(entities, kind="stable"), np.arange(len(entities))
    offered = places if usable is None else np.where(usable[order], places, -1)
    before = np.maximum.accumulate(np.append(-1, offered))[:-1]
    follows = (before >= 0) & (entities[order[before]] == entities[order])
    mates = np.full(len(entities), -1)
    mates[order[follows]] = order[before[follows]]
    return mates


def join_links(blocks: Iterable[Links]) -> Links:
    none = np.zeros(0, dtype=np.int64)
    return Links(*map(np.concatenate, zip(Links(none, none), *blocks, strict=True)))
