"""The rule engine: left to right, each markable joins an entity or starts one.

A decision depends only on those before it. So a block of anaphors is decided all at once, again
and again, until nothing changes: that gives just what taking them one by one would, in arrays.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sucre.corpus.links import Links, Scored, entities_of, join_links
from sucre.corpus.table import Array, spread
from sucre.decoding.verdicts import CERTAIN, Hearing, Verdict
from sucre.fdl.program import Rule
from sucre.fdl.vectorized.evaluator import Evaluator

DOUBT = 0.005
"""A markable whose two best entities are closer than this in confidence is postponed."""

CONSTRAINTS = ("demolish", "certify")

_LINKS_KEPT = 8
_PAIRS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class RuleEngine:
    rules: Sequence[Rule]
    threshold: float = 0.5

    def resolve(
        self,
        evaluator: Evaluator,
        blocks: Iterable[Links],
        model: Scored | None = None,
        explain: bool = False,
    ) -> tuple[Scored, Array]:
        """The scored links, and each markable's antecedent or -1.

        Given a model's scores, only the demolishing and certifying rules apply, as constraints.
        """
        rules = [r for r in self.rules if model is None or r.kind in CONSTRAINTS]
        reading = _Reading(rules, self.threshold, evaluator, model, explain)
        for links in blocks:
            reading.decide(links)
        reading.reconsider()
        return reading.scored(), reading.antecedents


class _Reading:
    """One pass over one document."""

    def __init__(
        self,
        rules: Sequence[Rule],
        threshold: float,
        evaluator: Evaluator,
        model: Scored | None,
        explain: bool,
    ) -> None:
        self._rules, self._threshold, self._evaluator = rules, threshold, evaluator
        self._model, self._explain = model, explain
        self._alone = np.arange(len(evaluator.document.markables))
        self.antecedents = np.full(len(self._alone), -1)
        self._postponed: list[Links] = []
        self._kept: list[Scored] = []

    def decide(self, links: Links) -> None:
        prior = None if self._model is None else self._model.confidence_of(links, -np.inf)
        hearing = Hearing(self._rules, self._evaluator, links, prior)
        anaphors = links.second[links.anaphor_starts()]
        undecided = anaphors
        while True:
            entities = entities_of(self.antecedents)
            self._evaluator.set_entities(entities, self._alone)
            verdict = hearing.verdict(entities)
            choices, doubtful = self._choose(links, verdict, entities)
            if len(changed := np.flatnonzero(choices[undecided] != self.antecedents[undecided])):
                self.antecedents[undecided] = choices[undecided]
                undecided = undecided[changed[0] + 1 :]  # the first change saw only final decisions
            elif (found := self._vetoes(self._chain_mates(anaphors))).size:
                hearing.vetoes, undecided = join_links([hearing.vetoes, found]), anaphors
            else:
                break
        self._postponed.append(links.take(doubtful[links.second]))
        self._keep(hearing, verdict, ~doubtful[links.second])

    def _passing(self, links: Links, verdict: Verdict) -> Array:
        """The rows that could be chosen, each anaphor's best first."""
        # With rules alone, a link that no rule speaks for has a confidence of one half.
        least = self._threshold if self._model else min(np.nextafter(self._threshold, 2), CERTAIN)
        return verdict.ranking(links, np.flatnonzero(verdict.open & (verdict.confidence >= least)))

    def _choose(self, links: Links, verdict: Verdict, entities: Array) -> tuple[Array, Array]:
        rows = self._passing(links, verdict)
        ranked, confidence = links.take(rows), verdict.confidence[rows]
        starts = ranked.anaphor_starts()
        choices, best = np.full(len(entities), -1), np.zeros(len(entities))
        choices[ranked.second[starts]], best[ranked.second[starts]] = (
            ranked.first[starts],
            confidence[starts],
        )
        doubtful = np.zeros(len(entities), dtype=bool)
        if self._model is None:
            rivals = entities[ranked.first] != entities[choices[ranked.second]]
            close = (best[ranked.second] - confidence < DOUBT) & (best[ranked.second] < CERTAIN)
            doubtful[ranked.second[rivals & close]] = True
        return np.where(doubtful, -1, choices), doubtful

    def _chain_mates(self, anaphors: Array) -> Iterable[Links]:
        """Each anaphor with every earlier markable of its entity, however far."""
        chains = self._evaluator.earlier.stretch(anaphors, 0, anaphors)
        batches = np.cumsum(chains.lengths()) // _PAIRS_AT_ONCE
        for rows in np.split(np.arange(len(anaphors)), np.flatnonzero(np.diff(batches)) + 1):
            owners, places = spread(chains.starts[rows], chains.stops[rows])
            yield Links(chains.items.values[places], anaphors[rows][owners])

    def _vetoes(self, pairs: Iterable[Links]) -> Links:
        if not any(rule.kind == "demolish" for rule in self._rules):
            return join_links([])
        return join_links(Hearing(self._rules, self._evaluator, each).vetoes for each in pairs)

    def reconsider(self) -> None:
        """The postponed markables, now that what came after them has joined them."""
        first_pass = entities_of(self.antecedents)
        entities = first_pass.copy()
        self._evaluator.set_entities(first_pass, first_pass)
        for links in (links for links in self._postponed if links.size):
            hearing = Hearing(self._rules, self._evaluator, links)
            verdict = hearing.verdict(first_pass)
            for first, second in zip(*links.take(self._passing(links, verdict)), strict=True):
                if self.antecedents[second] < 0 and self._may_merge(entities, first, second):
                    self.antecedents[second] = first
                    entities[entities == entities[second]] = entities[first]
            self._keep(hearing, verdict, np.ones(links.size, dtype=bool))

    def _may_merge(self, entities: Array, first: int, second: int) -> bool:
        ours, theirs = (np.flatnonzero(entities == entities[end]) for end in (first, second))
        batches = np.array_split(ours, 1 + len(ours) * len(theirs) // _PAIRS_AT_ONCE)
        pairs = (
            Links(np.minimum.outer(batch, theirs).ravel(), np.maximum.outer(batch, theirs).ravel())
            for batch in batches
        )
        return not self._vetoes(pairs).size

    def _keep(self, hearing: Hearing, verdict: Verdict, decided: Array) -> None:
        """Each anaphor's best links and its chosen one; to explain, also the demolished ones."""
        links = hearing.links
        kept = self.antecedents[links.second] == links.first
        kept[links.best(verdict.confidence, _LINKS_KEPT)] = True
        shares = hearing.shares() if self._explain else {}
        for name, values in shares.items():
            kept |= (values != 0) & name.startswith("demolish ")
        rows = np.flatnonzero(kept & decided & np.isfinite(verdict.confidence))
        shares = {name: values[rows] for name, values in shares.items()}
        self._kept.append(Scored(links.take(rows), verdict.confidence[rows], shares))

    def scored(self) -> Scored:
        links = join_links(each.links for each in self._kept)
        order = np.lexsort(links)
        links = links.take(order)
        confidence = np.concatenate([np.zeros(0), *(each.confidence for each in self._kept)])[order]
        if not self._explain:
            return Scored(links, confidence)
        tables = [each.shares or {} for each in self._kept]
        shares = {
            name: np.concatenate([t[name] for t in tables])[order] for name in (tables or [{}])[0]
        }
        if self._model and self._model.shares:
            rows = self._model.rows_of(links)
            shares |= {
                name: np.append(values, 0)[rows] for name, values in self._model.shares.items()
            }
        return Scored(links, confidence, shares)
