"""What the rules say of a set of links, given the entities so far."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sucre.corpus.links import Links, join_links
from sucre.corpus.table import Array
from sucre.fdl.program import Rule
from sucre.fdl.tree import Node, walk
from sucre.fdl.vectorized.evaluator import Evaluator, Frame

CERTAIN, RULED_OUT = 1.0, 0.0
_SUREST_SCORE = 30.0


class Verdict(NamedTuple):
    confidence: Array
    scores: Array
    """The sums of the weighted rules, or a model's confidences."""
    open: Array
    """Accessible, and not demolished."""
    certified: Array
    order: list[Array]
    """The values of the `order` rules."""

    def ranking(self, links: Links, rows: Array) -> Array:
        """The rows by anaphor, each anaphor's best first; order and then nearness break ties."""
        keys = [links.first, *reversed(self.order), self.scores, self.certified * 1]
        return np.asarray(rows[np.lexsort([*(-key[rows] for key in keys), links.second[rows]])])


def _is_settled(tree: Node) -> bool:
    """Whether it stays the same while the anaphors' earlier entities change."""
    return not any(each.op in ("earlier_entity", "corefer") for each in walk([tree]))


class Hearing:
    """Rules over links. What does not depend on entities is computed once."""

    def __init__(
        self, rules: Sequence[Rule], evaluator: Evaluator, links: Links, prior: Array | None = None
    ) -> None:
        """With a model's confidences as `prior`, the weighted rules do not count."""
        self.rules, self.links, self._prior = rules, links, prior
        self._frame = evaluator.links(*links)
        self._narrowed: dict[Node, tuple[Array, Frame]] = {}
        self._evaluator = evaluator
        self._weighted = self._of("promote") + self._of("demote")
        self.vetoes = links.take(
            self._any(rule for rule in self._of("demolish") if not rule.tree.uses_entities)
        )
        """Pairs of markables that may not share an entity."""

    def _of(self, kind: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind == kind]

    def _any(self, rules: Iterable[Rule]) -> Array:
        holds = np.zeros(self.links.size, dtype=bool)
        for rule in rules:
            holds |= self._values(rule) != 0
        return holds

    def _values(self, rule: Rule) -> Array:
        rows, frame = self._rows_for(rule.tree)
        values = np.zeros(self.links.size)
        if frame.size:
            values[rows] = frame.numbers(rule.tree)
        return np.where(np.isnan(values), 0.0, rule.weight * values)

    def _rows_for(self, tree: Node) -> tuple[Array | slice, Frame]:
        """Entity terms are computed often, so only where the rest of a conjunction holds."""
        condition = tree.args[0] if tree.op == "number" else tree
        if not (condition.uses_entities and condition.op == "and"):
            return slice(None), self._frame
        if condition not in self._narrowed:
            holds = np.ones(self.links.size, dtype=bool)
            for part in filter(_is_settled, condition.args):
                holds &= self._frame.holds(part)
            rows = np.flatnonzero(holds)
            self._narrowed[condition] = rows, self._evaluator.links(*self.links.take(rows))
        return self._narrowed[condition]

    def _sum(self, uses_entities: bool) -> Array:
        rules = (rule for rule in self._weighted if rule.tree.uses_entities == uses_entities)
        return sum(map(self._values, rules), np.zeros(self.links.size))

    @cached_property
    def _pair_scores(self) -> Array:
        return self._sum(uses_entities=False)

    def demolished(self) -> Array:
        return self._any(self._of("demolish"))

    def shares(self) -> dict[str, Array]:
        """What each rule said of each link, under its heading."""
        return {f"{rule.kind} {rule.name}": self._values(rule) for rule in self.rules}

    def verdict(self, entities: Array) -> Verdict:
        links = self.links
        if self._prior is None:
            scores = np.round(self._pair_scores + self._sum(uses_entities=True), 9)  # so sums tie
            confidence = 1 / (1 + np.exp(-np.clip(scores, -_SUREST_SCORE, _SUREST_SCORE)))
        else:
            scores = confidence = self._prior

        closed = join_links([self.vetoes, links.take(self.demolished())])
        allowed = ~np.isin(
            links.anaphor_entity_pairs(entities), closed.anaphor_entity_pairs(entities)
        )
        if access := self._of("access"):
            allowed &= self._any(access)
        certified = allowed & self._any(self._of("certify"))
        confidence = np.select([certified, allowed], [CERTAIN, confidence], RULED_OUT)
        order = list(map(self._values, self._of("order")))
        return Verdict(confidence, scores, allowed, certified, order)
