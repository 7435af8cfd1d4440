"""Evaluating the rules on a block of links, given the entities so far."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sucre.corpus.links import Links, join_links
from sucre.corpus.table import Array
from sucre.fdl.program import Rule, RuleKind
from sucre.fdl.tree import Node, walk
from sucre.fdl.vectorized.evaluator import Entities, Evaluator, Frame

CERTAIN, RULED_OUT = 1.0, 0.0
_LARGEST_LOGIT = 30.0


class RuleScores(NamedTuple):
    """Each array has a value for each link."""

    confidence: Array
    scores: Array
    """The sums of the weighted rules, or a model's confidences."""
    allowed: Array
    """Accessible, and not demolished."""
    certified: Array
    order: list[Array]
    """The values of each `order` rule."""

    def ranking(self, links: Links, rows: Array) -> Array:
        """The rows by anaphor, each anaphor's best first; order and then nearness break ties."""
        keys = [links.first, *reversed(self.order), self.scores, self.certified * 1]
        return np.asarray(rows[np.lexsort([*(-key[rows] for key in keys), links.second[rows]])])


def _ignores_earlier_entities(tree: Node) -> bool:
    return not any(each.op in ("earlier_entity", "corefer") for each in walk([tree]))


class RuleEvaluation:
    """Rules on fixed links, under changing entities. Entity-free terms are computed once."""

    def __init__(
        self,
        rules: Sequence[Rule],
        evaluator: Evaluator,
        links: Links,
        model_confidence: Array | None = None,
    ) -> None:
        """A model's confidences, if given, take the place of the weighted rules."""
        self.rules, self.links, self._model_confidence = rules, links, model_confidence
        self._evaluator, self._frame = evaluator, evaluator.links(*links)
        self._narrowed: dict[Node, tuple[Array, Frame]] = {}
        self._weighted = self._of(RuleKind.PROMOTE) + self._of(RuleKind.DEMOTE)
        of_pairs = (rule for rule in self._of(RuleKind.DEMOLISH) if not rule.tree.uses_entities)
        self.cannot_link = links.take(self._any(of_pairs, evaluator.singletons))
        """Pairs of markables that may not share an entity."""

    def scores(self, entities: Entities) -> RuleScores:
        links, labels = self.links, entities.labels
        if self._model_confidence is None:
            of_entities = (rule for rule in self._weighted if rule.tree.uses_entities)
            # Rounded, so that equal sums tie whatever the order of their terms.
            scores = np.round(self._pair_scores + self._sum(of_entities, entities), 9)
            confidence = 1 / (1 + np.exp(-np.clip(scores, -_LARGEST_LOGIT, _LARGEST_LOGIT)))
        else:
            scores = confidence = self._model_confidence

        closed = join_links([self.cannot_link, links.take(self.demolished(entities))])
        allowed = ~np.isin(links.anaphor_entity_pairs(labels), closed.anaphor_entity_pairs(labels))
        if access := self._of(RuleKind.ACCESS):
            allowed &= self._any(access, entities)
        certified = allowed & self._any(self._of(RuleKind.CERTIFY), entities)
        confidence = np.select([certified, allowed], [CERTAIN, confidence], RULED_OUT)
        order = [self._values(rule, entities) for rule in self._of(RuleKind.ORDER)]
        return RuleScores(confidence, scores, allowed, certified, order)

    def demolished(self, entities: Entities) -> Array:
        return self._any(self._of(RuleKind.DEMOLISH), entities)

    def values(self, entities: Entities) -> dict[Rule, Array]:
        """Each rule's weighted value on each link."""
        return {rule: self._values(rule, entities) for rule in self.rules}

    def _of(self, kind: RuleKind) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind is kind]

    def _any(self, rules: Iterable[Rule], entities: Entities) -> Array:
        holds = np.zeros(self.links.size, dtype=bool)
        for rule in rules:
            holds |= self._values(rule, entities) != 0
        return holds

    def _sum(self, rules: Iterable[Rule], entities: Entities) -> Array:
        return sum((self._values(rule, entities) for rule in rules), np.zeros(self.links.size))

    @cached_property
    def _pair_scores(self) -> Array:
        of_pairs = (rule for rule in self._weighted if not rule.tree.uses_entities)
        return self._sum(of_pairs, self._evaluator.singletons)

    def _values(self, rule: Rule, entities: Entities) -> Array:
        rows, frame = self._frame_for(rule.tree, entities)
        values = np.zeros(self.links.size)
        if frame.size:
            values[rows] = frame.numbers(rule.tree)
        return np.where(np.isnan(values), 0.0, rule.weight * values)

    def _frame_for(self, tree: Node, entities: Entities) -> tuple[Array | slice, Frame]:
        """Terms of entities are recomputed often, so only where the rest of a conjunction holds."""
        condition = tree.args[0] if tree.op == "number" else tree
        if condition.uses_entities:
            self._frame = self._frame.given(entities)
        if not (condition.uses_entities and condition.op == "and"):
            return slice(None), self._frame
        if condition in self._narrowed:
            rows, frame = self._narrowed[condition]
        else:
            holds = np.ones(self.links.size, dtype=bool)
            for part in filter(_ignores_earlier_entities, condition.args):
                holds &= self._frame.holds(part)
            rows = np.flatnonzero(holds)
            frame = self._evaluator.links(*self.links.take(rows))
        self._narrowed[condition] = rows, frame.given(entities)
        return self._narrowed[condition]
