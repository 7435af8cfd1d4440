"""The rule engine: left to right, each markable joins an entity or starts one.

A decision depends only on those before it. So a block of anaphors is decided all at once, and
again until nothing changes. That fixed point is just what deciding them one by one would give.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.links import Links, ScoredLinks, entities_of, join_links
from sucre.corpus.table import Array
from sucre.fdl.program import Rule, RuleKind
from sucre.fdl.vectorized.evaluator import Chains, Entities, Evaluator
from sucre.fdl.vectorized.sequences import Items, Sequences
from sucre.resolver.clustering.merging import EntityMerger, cannot_link_in_chains
from sucre.resolver.clustering.rule_evaluation import RuleEvaluation, RuleScores

MARGIN = 0.25
"""A markable is postponed if the scores of its two best entities are closer than this."""

_LINKS_KEPT = 8


def apply_rules(
    rules: Sequence[Rule],
    threshold: float,
    evaluator: Evaluator,
    blocks: Iterable[Links],
    model: ScoredLinks | None = None,
    explain: bool = False,
) -> tuple[ScoredLinks, Array]:
    """The scored links, and each markable's antecedent or NO_ROW.

    Given a model's scores, only the demolishing and certifying rules apply, as constraints.
    """
    rules = [rule for rule in rules if model is None or rule.kind.is_constraint]
    engine = _RuleEngine(rules, threshold, evaluator, model, explain)
    for links in blocks:
        engine.decide(links)
    engine.finish()
    # A link that merged two entities was kept twice.
    return ScoredLinks.merged(engine.kept), engine.antecedents


class _ReachableChains(Chains):
    """Only the entities that some links lead to, so that a block costs no more in a long text."""

    def __init__(self, labels: Array, links: Links) -> None:
        reached = np.zeros(len(labels), dtype=bool)
        reached[labels[links.first]] = True
        self._members = np.flatnonzero(reached[labels])
        self._places = np.append(0, np.cumsum(reached[labels]))
        super().__init__(self._places[labels[self._members]])

    def stretch(self, members: Array, start: Array | int, stop: Array | int) -> Sequences:
        found = super().stretch(*(self._places[each] for each in (members, start, stop)))
        return Sequences(Items(self._members[found.items.values]), found.starts, found.stops)


class _RuleEngine:
    """The state of one pass over one document."""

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
        # With rules alone, a link on which no rule fires has confidence 0.5, and must not pass.
        self._threshold = np.nextafter(threshold, np.inf) if model is None else threshold
        self.antecedents = np.full(len(evaluator.document.markables), NO_ROW)
        self.kept: list[ScoredLinks] = []
        self._anaphoric = np.zeros(len(self.antecedents), dtype=bool)
        self._postponed: list[Links] = []
        self._certified: list[ScoredLinks] = []

    def decide(self, links: Links) -> None:
        confidence = None if self._model is None else self._model.confidence_of(links, -np.inf)
        evaluation = RuleEvaluation(self._rules, self._evaluator, links, confidence)
        undecided = anaphors = links.second[links.anaphor_starts()]
        # Any start leads to the same fixed point. One that postpones nothing gets there sooner.
        entities = self._entities(links)
        guess = self._contenders(links, evaluation.scores(entities), entities.labels)
        self.antecedents[guess.second] = guess.first
        while True:
            scores = evaluation.scores(entities := self._entities(links))
            contenders = self._contenders(links, scores, entities.labels)
            postponed = np.bincount(contenders.second, minlength=len(self.antecedents)) > 1
            chosen = np.full(len(self.antecedents), NO_ROW)
            chosen[contenders.second] = contenders.first
            chosen[postponed] = NO_ROW
            if len(changed := np.flatnonzero(chosen[undecided] != self.antecedents[undecided])):
                self.antecedents[undecided] = chosen[undecided]
                undecided = undecided[changed[0] + 1 :]  # the first change saw only final decisions
                continue
            found = cannot_link_in_chains(self._rules, self._evaluator, contenders, entities)
            if not found.size:
                break
            evaluation.cannot_link = join_links([evaluation.cannot_link, found])
            undecided = anaphors
        self._anaphoric[anaphors] = True
        self._postponed.append(links.take(postponed[links.second]))
        scored = self._scored(evaluation, scores, entities)
        self._certified.append(scored.take(scores.certified & ~links.coreferent(entities.labels)))
        self._keep(scored.take(~postponed[links.second]))

    def finish(self) -> None:
        merger = EntityMerger(self._rules, self._evaluator, self.antecedents)
        self._decide_postponed(merger)
        for certified in self._certified:
            self._merge_certified(merger, certified)

    def _entities(self, links: Links) -> Entities:
        entities = Entities(entities_of(self.antecedents))
        entities.earlier = _ReachableChains(entities.labels, links)
        return entities

    def _passing(self, links: Links, scores: RuleScores) -> Array:
        """The rows that could be chosen, each anaphor's best first."""
        passing = scores.certified | scores.allowed & (scores.confidence >= self._threshold)
        return scores.ranking(links, np.flatnonzero(passing))

    def _contenders(self, links: Links, scores: RuleScores, labels: Array) -> Links:
        """Each anaphor's best link, and one to each other entity that is within the margin."""
        rows = self._passing(links, scores)
        best = rows[np.searchsorted(links.second[rows], links.second[rows])]
        close = (scores.scores[rows] > scores.scores[best] - MARGIN) & ~scores.certified[best]
        near = links.take(rows[(rows == best) | close & (self._model is None)])
        return near.take(np.unique(near.anaphor_entity_pairs(labels), return_index=True)[1])

    def _decide_postponed(self, merger: EntityMerger) -> None:
        """Later markables have joined them by now, and `e2` sees those."""
        entities, scored, ranked = Entities(merger.labels, merger.labels), [], []
        for links in (links for links in self._postponed if links.size):
            evaluation = RuleEvaluation(self._rules, self._evaluator, links)
            scores = evaluation.scores(entities)
            scored.append(self._scored(evaluation, scores, entities))
            ranked.append(links.take(self._passing(links, scores)))
        for first, second in zip(*join_links(ranked), strict=True):
            if self.antecedents[second] == NO_ROW:
                merger.merge(first, second)
        for each in scored:
            self._keep(each)

    def _merge_certified(self, merger: EntityMerger, certified: ScoredLinks) -> None:
        """A markable with certified links to two entities makes them one."""
        for row, ends in enumerate(zip(*certified.links, strict=True)):
            if self._anaphoric[merger.labels[list(ends)].max()] and (link := merger.merge(*ends)):
                made = Links(*(np.array([end]) for end in link))
                self.kept.append(certified.take(np.array([row]))._replace(links=made))

    def _scored(
        self, evaluation: RuleEvaluation, scores: RuleScores, entities: Entities
    ) -> ScoredLinks:
        values = evaluation.values(entities) if self._explain else None
        return ScoredLinks(evaluation.links, scores.confidence, values)

    def _keep(self, scored: ScoredLinks) -> None:
        """Keep the chosen links; all of a model's, or else the best few; and the demolished."""
        links = scored.links
        kept = self.antecedents[links.second] == links.first
        kept |= self._model is not None
        kept[links.best(scored.confidence, _LINKS_KEPT)] = True
        for rule, values in (scored.rule_values or {}).items():
            kept |= (values != 0) & (rule.kind is RuleKind.DEMOLISH)
        self.kept.append(scored.take(kept & np.isfinite(scored.confidence)))
