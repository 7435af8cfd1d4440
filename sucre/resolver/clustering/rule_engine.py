"""The rule engine: left to right, each markable joins an entity or starts one.

A decision depends only on those before it. So a block of anaphors is decided all at once, again
and again, until nothing changes: that gives just what taking them one by one would, in arrays.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sucre.corpus.links import Links, ScoredLinks, entities_of, join_links
from sucre.corpus.table import Array
from sucre.fdl.program import Rule
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.resolver.clustering.merging import EntitiesInView, Merger, vetoes_in_chains
from sucre.resolver.clustering.rule_evaluation import Hearing, Verdict

DOUBT = 0.25
"""A markable is postponed if the sums of its two best entities are closer than this."""

CONSTRAINTS = ("demolish", "certify")

_LINKS_KEPT = 8


@dataclass(frozen=True)
class RuleEngine:
    rules: Sequence[Rule]
    threshold: float = 0.5

    def resolve(
        self,
        evaluator: Evaluator,
        blocks: Iterable[Links],
        model: ScoredLinks | None = None,
        explain: bool = False,
    ) -> tuple[ScoredLinks, Array]:
        """The scored links, and each markable's antecedent or -1.

        Given a model's scores, only the demolishing and certifying rules apply, as constraints.
        """
        rules = [r for r in self.rules if model is None or r.kind in CONSTRAINTS]
        reading = _Reading(rules, self.threshold, evaluator, model, explain)
        for links in blocks:
            reading.decide(links)
        reading.finish()
        return reading.scored(), reading.antecedents


class _Reading:
    """One pass over one document."""

    def __init__(
        self,
        rules: Sequence[Rule],
        threshold: float,
        evaluator: Evaluator,
        model: ScoredLinks | None,
        explain: bool,
    ) -> None:
        self._rules, self._evaluator = rules, evaluator
        self._model, self._explain = model, explain
        # With rules alone, a link that no rule speaks for has a confidence of one half.
        self._least = np.nextafter(threshold, np.inf) if model is None else threshold
        self._alone = np.arange(len(evaluator.document.markables))
        self.antecedents = np.full(len(self._alone), -1)
        self._anaphoric = np.zeros(len(self._alone), dtype=bool)
        self._postponed: list[Links] = []
        self._certified: list[ScoredLinks] = []
        self._kept: list[ScoredLinks] = []

    def decide(self, links: Links) -> None:
        prior = None if self._model is None else self._model.confidence_of(links, -np.inf)
        hearing = Hearing(self._rules, self._evaluator, links, prior)
        undecided = anaphors = links.second[links.anaphor_starts()]
        # Any guess leads to the same end. One without doubts gets there in fewer rounds.
        guess = self._contenders(links, *self._hear(hearing))
        self.antecedents[guess.second] = guess.first
        while True:
            verdict, entities = self._hear(hearing)
            contenders = self._contenders(links, verdict, entities)
            doubtful = np.bincount(contenders.second, minlength=len(entities)) > 1
            choices = np.full(len(entities), -1)
            choices[contenders.second] = np.where(doubtful[contenders.second], -1, contenders.first)
            if len(changed := np.flatnonzero(choices[undecided] != self.antecedents[undecided])):
                self.antecedents[undecided] = choices[undecided]
                undecided = undecided[changed[0] + 1 :]  # the first change saw only final decisions
            elif (found := vetoes_in_chains(self._rules, self._evaluator, contenders)).size:
                hearing.vetoes, undecided = join_links([hearing.vetoes, found]), anaphors
            else:
                break
        self._anaphoric[anaphors] = True
        self._postponed.append(links.take(doubtful[links.second]))
        heard = self._heard(hearing, verdict)
        self._certified.append(_take(heard, verdict.certified & ~links.coreferent(entities)))
        self._keep(_take(heard, ~doubtful[links.second]))

    def _hear(self, hearing: Hearing) -> tuple[Verdict, Array]:
        entities = entities_of(self.antecedents)
        self._evaluator.set_entities(entities, self._alone)
        self._evaluator.earlier = EntitiesInView(entities, hearing.links)
        return hearing.verdict(entities), entities

    def _passing(self, links: Links, verdict: Verdict) -> Array:
        """The rows that could be chosen, each anaphor's best first."""
        passing = verdict.certified | verdict.open & (verdict.confidence >= self._least)
        return verdict.ranking(links, np.flatnonzero(passing))

    def _contenders(self, links: Links, verdict: Verdict, entities: Array) -> Links:
        """Each anaphor's best link, and one to each other entity that comes close to it."""
        rows = self._passing(links, verdict)
        best = rows[np.searchsorted(links.second[rows], links.second[rows])]
        close = (verdict.scores[rows] > verdict.scores[best] - DOUBT) & ~verdict.certified[best]
        near = links.take(rows[(rows == best) | close & (self._model is None)])
        return near.take(np.unique(near.anaphor_entity_pairs(entities), return_index=True)[1])

    def finish(self) -> None:
        merger = Merger(self._rules, self._evaluator, self.antecedents)
        self._reconsider(merger)
        for certified in self._certified:
            self._unite(merger, certified)

    def _reconsider(self, merger: Merger) -> None:
        """The postponed markables, now that what came after them has joined them."""
        self._evaluator.set_entities(merger.entities, merger.entities)
        heard, ranked = [], []
        for links in (links for links in self._postponed if links.size):
            hearing = Hearing(self._rules, self._evaluator, links)
            verdict = hearing.verdict(merger.entities)
            heard.append(self._heard(hearing, verdict))
            ranked.append(links.take(self._passing(links, verdict)))
        for first, second in zip(*join_links(ranked), strict=True):
            if self.antecedents[second] < 0:
                merger.merge(first, second)
        for each in heard:
            self._keep(each)

    def _unite(self, merger: Merger, certified: ScoredLinks) -> None:
        """A markable that is certified with two entities makes them one."""
        for row, ends in enumerate(zip(*certified.links, strict=True)):
            if self._anaphoric[merger.entities[list(ends)].max()] and (link := merger.merge(*ends)):
                made = Links(*(np.array([end]) for end in link))
                self._kept.append(_take(certified, np.array([row]))._replace(links=made))

    def _heard(self, hearing: Hearing, verdict: Verdict) -> ScoredLinks:
        return ScoredLinks(
            hearing.links, verdict.confidence, hearing.shares() if self._explain else {}
        )

    def _keep(self, heard: ScoredLinks) -> None:
        """The chosen links, a model's or else the best few; and to explain, the demolished."""
        links = heard.links
        kept = self.antecedents[links.second] == links.first
        kept |= self._model is not None
        kept[links.best(heard.confidence, _LINKS_KEPT)] = True
        for name, values in (heard.rule_values or {}).items():
            kept |= (values != 0) & name.startswith("demolish ")
        self._kept.append(_take(heard, kept & np.isfinite(heard.confidence)))

    def scored(self) -> ScoredLinks:
        links = join_links(each.links for each in self._kept)
        order = np.lexsort(links)
        keys = (links.second * len(self._alone) + links.first)[order]
        order = order[np.diff(keys, append=-1) != 0]  # a link that united entities is here twice
        links = links.take(order)
        confidence = np.concatenate([np.zeros(0), *(each.confidence for each in self._kept)])[order]
        if not self._explain:
            return ScoredLinks(links, confidence)
        tables = [each.rule_values or {} for each in self._kept]
        shares = {
            name: np.concatenate([t[name] for t in tables])[order] for name in (tables or [{}])[0]
        }
        if self._model and self._model.rule_values:
            rows = self._model.rows_of(links)
            shares |= {
                name: np.append(values, 0)[rows] for name, values in self._model.rule_values.items()
            }
        return ScoredLinks(links, confidence, shares)


def _take(scored: ScoredLinks, rows: Array) -> ScoredLinks:
    shares = {name: values[rows] for name, values in (scored.rule_values or {}).items()}
    return ScoredLinks(scored.links.take(rows), scored.confidence[rows], shares)
