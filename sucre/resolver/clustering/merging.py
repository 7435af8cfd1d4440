"""Entities as wholes: those in view, and demolishing rules between all their markables."""

from collections.abc import Iterator, Sequence

import numpy as np

from sucre.corpus.links import Links, entities_of, join_links
from sucre.corpus.table import Array, expand_ranges
from sucre.fdl.program import Rule
from sucre.fdl.vectorized.evaluator import Entities, Evaluator
from sucre.fdl.vectorized.sequences import Items, Sequences
from sucre.resolver.clustering.rule_evaluation import Hearing

_PAIRS_AT_ONCE = 1_000_000


class EntitiesInView(Entities):
    """Only the entities that some links lead to, so that rules do not go through all the others."""

    def __init__(self, entities: Array, links: Links) -> None:
        seen = np.zeros(len(entities), dtype=bool)
        seen[entities[links.first]] = True
        self._members = np.flatnonzero(seen[entities])
        self._places = np.append(0, np.cumsum(seen[entities]))
        super().__init__(self._places[entities[self._members]])

    def stretch(self, members: Array, start: Array | int, stop: Array | int) -> Sequences:
        found = super().stretch(*(self._places[each] for each in (members, start, stop)))
        return Sequences(Items(self._members[found.items.values]), found.starts, found.stops)


def vetoes_in_chains(rules: Sequence[Rule], evaluator: Evaluator, links: Links) -> Links:
    """The markables of each link's earlier entity that its anaphor may not join, however far."""
    rules = [rule for rule in rules if rule.kind == "demolish" and not rule.tree.uses_entities]
    pairs = _chain_mates(evaluator, links) if rules else ()
    return join_links(Hearing(rules, evaluator, each).vetoes for each in pairs)


def _chain_mates(evaluator: Evaluator, links: Links) -> Iterator[Links]:
    anaphors, chains = links.second, evaluator.earlier.stretch(links.first, 0, links.second)
    batches = np.cumsum(chains.lengths()) // _PAIRS_AT_ONCE
    for rows in np.split(np.arange(len(anaphors)), np.flatnonzero(np.diff(batches)) + 1):
        owners, places = expand_ranges(chains.starts[rows], chains.stops[rows])
        yield Links(chains.items.values[places], anaphors[rows][owners])


class Merger:
    """Joins finished entities. Each is labelled by its first markable."""

    def __init__(self, rules: Sequence[Rule], evaluator: Evaluator, antecedents: Array) -> None:
        self._rules = [rule for rule in rules if rule.kind == "demolish"]
        self._evaluator, self._antecedents = evaluator, antecedents
        self._refused: set[tuple[int, int]] = set()
        self.entities = entities_of(antecedents)
        order = np.argsort(self.entities, kind="stable")
        labels, starts = np.unique(self.entities[order], return_index=True)
        self._members = dict(zip(labels.tolist(), np.split(order, starts)[1:], strict=True))

    def merge(self, first: int, second: int) -> tuple[int, int] | None:
        """Give the younger of their entities an antecedent in the older. Returns that link."""
        older, younger = sorted(self.entities[[first, second]].tolist())
        ours, theirs = self._members[older], self._members[younger]
        if older == younger or (older, younger) in self._refused:
            return None
        if self._objected(ours, theirs):
            self._refused.add((older, younger))
            return None
        nearest = int(ours[np.searchsorted(ours, younger) - 1])
        self._antecedents[younger] = antecedent = first if younger == second else nearest
        self.entities[theirs] = older
        self._members[older] = np.sort(np.append(ours, self._members.pop(younger)), kind="stable")
        return antecedent, younger

    def _objected(self, ours: Array, theirs: Array) -> bool:
        if not self._rules:
            return False
        if any(rule.tree.uses_entities for rule in self._rules):
            merged = self.entities.copy()
            merged[theirs] = ours[0]
            self._evaluator.set_entities(merged, np.arange(len(merged)))
        for batch in np.array_split(ours, 1 + len(ours) * len(theirs) // _PAIRS_AT_ONCE):
            ends = (end.outer(batch, theirs).ravel() for end in (np.minimum, np.maximum))
            if Hearing(self._rules, self._evaluator, Links(*ends)).demolished().any():
                return True
        return False
