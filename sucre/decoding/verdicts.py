"""What the rules say of a set of links, given the entities so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sucre.corpus.links import Links
from sucre.corpus.table import Array
from sucre.fdl.program import Rule
from sucre.fdl.vectorized.evaluator import Evaluator

CERTAIN, RULED_OUT = 1.0, 0.0
_SUREST_SCORE = 30.0


class Verdict(NamedTuple):
    confidence: Array
    open: Array
    """Accessible, and not demolished."""
    order: list[Array]
    """The values of the `order` rules."""

    def ranking(self, links: Links, rows: Array) -> Array:
        """The rows by anaphor, each anaphor's best first; order and then nearness break ties."""
        keys = [
            -links.first,
            *(-values for values in reversed(self.order)),
            -self.confidence,
            links.second,
        ]
        return np.asarray(rows[np.lexsort([key[rows] for key in keys])])


class Hearing:
    """Rules over links. What does not depend on entities is computed once."""

    def __init__(
        self, rules: Sequence[Rule], evaluator: Evaluator, links: Links, prior: Array | None = None
    ) -> None:
        """With a model's confidences as `prior`, the weighted rules do not count."""
        self.rules, self.links, self._prior = rules, links, prior
        self._frame = evaluator.links(*links)
        self.vetoes = links.take(self._any("demolish", entity_rules=False))
        """Pairs of markables that may not share an entity."""

    def _any(self, kind: str, entity_rules: bool = True) -> Array:
        rules = [
            r for r in self.rules if r.kind == kind and (entity_rules or not r.tree.uses_entities)
        ]
        holds = [self._frame.holds(rule.tree) for rule in rules]
        return np.asarray(np.any(holds, axis=0)) if rules else np.zeros(self.links.size, dtype=bool)

    def _values(self, rule: Rule) -> Array:
        return np.asarray(rule.weight * np.nan_to_num(self._frame.numbers(rule.tree)))

    def shares(self) -> dict[str, Array]:
        """What each rule said of each link, under its heading."""
        return {f"{rule.kind} {rule.name}": self._values(rule) for rule in self.rules}

    def verdict(self, entities: Array) -> Verdict:
        links, confidence = self.links, self._prior
        if confidence is None:
            weighted = (
                self._values(rule) for rule in self.rules if rule.kind in ("promote", "demote")
            )
            scores = np.clip(sum(weighted, np.zeros(links.size)), -_SUREST_SCORE, _SUREST_SCORE)
            confidence = 1 / (1 + np.exp(-np.round(scores, 9)))  # rounded, so equal sums tie

        def meetings(pairs: Links) -> Array:
            return np.asarray(pairs.second * len(entities) + entities[pairs.first])

        demolished = np.append(meetings(self.vetoes), meetings(links.take(self._any("demolish"))))
        allowed = ~np.isin(meetings(links), demolished)
        if any(rule.kind == "access" for rule in self.rules):
            allowed &= self._any("access")
        confidence = np.where(
            allowed, np.where(self._any("certify"), CERTAIN, confidence), RULED_OUT
        )
        return Verdict(
            confidence, allowed, [self._values(r) for r in self.rules if r.kind == "order"]
        )
