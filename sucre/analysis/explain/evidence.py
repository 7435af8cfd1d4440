"""What an explanation is made from: a run's stored links, or a replay of its resolver."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from sucre.analysis.decisions import Decisions
from sucre.analysis.explain.reasons import link_reasons
from sucre.analysis.explain.records import Fate, Reason, ReasonKind
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import ScoredLinks, entities_of, nearest_coreferent
from sucre.corpus.table import Array, objects
from sucre.evaluation.scoring import Settings
from sucre.fdl.program import RuleKind
from sucre.fdl.vectorized.evaluator import Entities, Evaluator
from sucre.learning.candidates import roles
from sucre.resolver.clustering.rule_evaluation import RuleEvaluation
from sucre.resolver.resolver import Resolver


@dataclass
class Evidence:
    """Scores with no reasons, which is all that a run stores."""

    decisions: Decisions
    scored: ScoredLinks
    threshold: float
    considered: Array | None = None
    """How many candidates each markable had."""

    def reasons(self, rows: Array, most: int) -> Iterator[tuple[list[Reason], list[str]]]:
        """For these rows of `scored`: each link's reasons, and its path through a decision tree."""
        return repeat(([], []))

    def passes(self, confidence: float) -> bool:
        return confidence >= self.threshold

    def unscored_antecedents(self) -> list[tuple[Array, Fate]]:
        """Where an unscored true antecedent may have been lost, the latest stage first.

        For each stage: every markable's nearest true antecedent that reached it, and the fate.
        """
        return [(self._nearest_in_mode(), Fate.NOT_STORED)]

    def _nearest_in_mode(self) -> Array:
        decisions = self.decisions
        antecedents, anaphors = roles(decisions.document, decisions.settings.mode)
        return np.where(anaphors, nearest_coreferent(decisions.gold_entities, antecedents), NO_ROW)


class Replay(Evidence):
    """Resolves the document's markables again, and keeps the reasons."""

    def __init__(
        self,
        resolver: Resolver,
        key: Document,
        document: Document,
        settings: Settings,
        has_gold: bool,
    ) -> None:
        self._resolver, self._evaluator = resolver, Evaluator(document)
        scorer, blocks = resolver.scorer, resolver.candidates.blocks(self._evaluator)
        self._model = scorer.explain(self._evaluator, blocks, resolver.prune) if scorer else None
        scored = self._model.scored if self._model else None
        resolution = resolver.cluster(self._evaluator, scored, explain=True)

        self._grounds = resolution.grounds or {}
        labels = objects(None if e == NO_ROW else str(e + 1) for e in resolution.entities.tolist())
        resolved = document.with_markables(document.markables.with_columns(entity=labels))
        decisions = Decisions(key, resolved, resolution.antecedents, settings, has_gold)
        self._in_window, considered = resolver.candidates.nearest_coreferent(
            self._evaluator, decisions.gold_entities
        )
        super().__init__(decisions, resolution.scored, resolver.threshold, considered)
        if resolver.rules:
            entities = Entities(entities_of(resolution.antecedents))
            self.scored = ScoredLinks.merged([self.scored, *self._best_true_links(entities)])
            self._spread_demolitions(entities.labels)

    def _best_true_links(self, entities: Entities) -> Iterator[ScoredLinks]:
        """The rule engine keeps only its best links. Score a true one where it kept none."""
        gold, kept = self.decisions.gold_entities, self.scored.links
        lacking = self._in_window != NO_ROW
        lacking[kept.second[kept.coreferent(gold)]] = False
        for links in self._resolver.candidates.blocks(self._evaluator, lacking):
            of_model = self._model.scored.confidence_of(links, -np.inf) if self._model else None
            evaluation = RuleEvaluation(self._resolver.rules, self._evaluator, links, of_model)
            confidence = evaluation.scores(entities).confidence
            rows = np.flatnonzero(links.coreferent(gold) & np.isfinite(confidence))
            rows = rows[links.take(rows).ranks(confidence[rows]) == 0]
            yield ScoredLinks(links, confidence, evaluation.values(entities)).take(rows)

    def _spread_demolitions(self, labels: Array) -> None:
        """A rule that demolishes one link is a reason against every link to that entity."""
        links, confidence, rule_values = self.scored
        pairs = links.anaphor_entity_pairs(labels)
        for rule, values in (rule_values or {}).items():
            if rule.kind is RuleKind.DEMOLISH:
                values[np.isin(pairs, pairs[values != 0]) & (confidence == 0)] = 1

    def reasons(self, rows: Array, most: int) -> Iterator[tuple[list[Reason], list[str]]]:
        (links, _, rule_values), scorer = self.scored.take(rows), self._resolver.scorer
        if not (scorer and self._model and links.size):
            frame = self._evaluator.links(*links)
            return ((each, []) for each in link_reasons(frame, (), {}, rule_values or {}, most))
        frame = self._evaluator.links(links.first, links.second, self._model.entities)
        shares = self._model.shares(links)
        reasons = link_reasons(frame, scorer.features, shares, rule_values or {}, most)
        pairs = zip(*(end.tolist() for end in links), strict=True)
        return zip(
            map(self._with_ground, pairs, reasons), scorer.decision_paths(frame), strict=True
        )

    def _with_ground(self, link: tuple[int, int], reasons: list[Reason]) -> list[Reason]:
        """The settling of characters decides outright, as a rule does."""
        if (ground := self._grounds.get(link)) is None:
            return reasons
        kind = ReasonKind.DEMOLISHED if ground.refuses else ReasonKind.CERTIFIED
        return [Reason(ground.value, True, None, kind), *reasons]

    def passes(self, confidence: float) -> bool:
        """With rules alone, a link that just meets the threshold is not made."""
        return super().passes(confidence) and bool(self._model or confidence > self.threshold)

    def unscored_antecedents(self) -> list[tuple[Array, Fate]]:
        return [(self._in_window, Fate.PRUNED), (self._nearest_in_mode(), Fate.OUTSIDE_WINDOW)]
