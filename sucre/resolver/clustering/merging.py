"""Demolishing rules applied to whole entities: between all their markables, however far apart."""

from collections.abc import Iterator, Sequence

import numpy as np

from sucre.corpus.links import Links, entities_of, join_links
from sucre.corpus.table import Array, expand_ranges
from sucre.fdl.program import Rule, RuleKind
from sucre.fdl.vectorized.evaluator import Entities, Evaluator
from sucre.resolver.clustering.rule_evaluation import RuleEvaluation

_PAIRS_AT_ONCE = 1_000_000


def cannot_link_in_chains(
    rules: Sequence[Rule], evaluator: Evaluator, links: Links, entities: Entities
) -> Links:
    """The demolished pairs of each link's anaphor with any markable of its antecedent's entity."""
    rules = [r for r in rules if r.kind is RuleKind.DEMOLISH and not r.tree.uses_entities]
    pairs = _pairs_with_chains(links, entities) if rules else ()
    return join_links(RuleEvaluation(rules, evaluator, each).cannot_link for each in pairs)


def _pairs_with_chains(links: Links, entities: Entities) -> Iterator[Links]:
    anaphors, chains = links.second, entities.earlier.stretch(links.first, 0, links.second)
    batches = np.cumsum(chains.lengths()) // _PAIRS_AT_ONCE
    for rows in np.split(np.arange(len(anaphors)), np.flatnonzero(np.diff(batches)) + 1):
        owners, places = expand_ranges(chains.starts[rows], chains.stops[rows])
        yield Links(chains.items.values[places], anaphors[rows][owners])


class EntityMerger:
    """Merges entities that no demolishing rule keeps apart, and updates `antecedents` in place."""

    def __init__(self, rules: Sequence[Rule], evaluator: Evaluator, antecedents: Array) -> None:
        self._rules = [rule for rule in rules if rule.kind is RuleKind.DEMOLISH]
        self._evaluator, self._antecedents = evaluator, antecedents
        self._refused: set[tuple[int, int]] = set()
        self.labels = entities_of(antecedents)
        """For each markable, the row of its entity's first one."""
        order = np.argsort(self.labels, kind="stable")
        labels, starts = np.unique(self.labels[order], return_index=True)
        self._members = dict(zip(labels.tolist(), np.split(order, starts)[1:], strict=True))

    def merge(self, first: int, second: int) -> tuple[int, int] | None:
        """Link the later of these markables' entities to the earlier. Returns the new link."""
        older, younger = sorted(self.labels[[first, second]].tolist())
        ours, theirs = self._members[older], self._members[younger]
        if older == younger or (older, younger) in self._refused:
            return None
        if self._demolished(ours, theirs):
            self._refused.add((older, younger))
            return None
        nearest = int(ours[np.searchsorted(ours, younger) - 1])
        self._antecedents[younger] = antecedent = first if younger == second else nearest
        self.labels[theirs] = older
        self._members[older] = np.sort(np.append(ours, self._members.pop(younger)), kind="stable")
        return antecedent, younger

    def _demolished(self, ours: Array, theirs: Array) -> bool:
        if not self._rules:
            return False
        entities = self._evaluator.singletons
        if any(rule.tree.uses_entities for rule in self._rules):
            merged = self.labels.copy()
            merged[theirs] = ours[0]
            entities = Entities(merged)
        for batch in np.array_split(ours, 1 + len(ours) * len(theirs) // _PAIRS_AT_ONCE):
            pairs = Links(*(end.outer(batch, theirs).ravel() for end in (np.minimum, np.maximum)))
            if RuleEvaluation(self._rules, self._evaluator, pairs).demolished(entities).any():
                return True
        return False
