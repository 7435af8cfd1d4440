"""What is known of why a document was resolved as it was: from a run's links, or from a replay."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

from sucre.analysis.decisions import Decisions
from sucre.analysis.explain.reasons import link_reasons, tree_paths
from sucre.analysis.explain.records import Reason
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, ScoredLinks, entities_of, join_links, nearest_coreferent
from sucre.corpus.table import Array, objects
from sucre.evaluation.scoring import Settings
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import roles
from sucre.learning.pairwise.scorer import Pairwise
from sucre.learning.scorer import Linker
from sucre.resolver.clustering.rule_evaluation import Hearing
from sucre.resolver.resolver import StagedResolver

Grounds: TypeAlias = tuple[list[Reason], list[str]]
"""A link's reasons, and its path through a decision tree."""


@dataclass
class Evidence:
    """Scores with no reasons: all that a run stores."""

    decisions: Decisions
    scored: ScoredLinks
    threshold: float
    considered: Array | None = None
    """How many candidates each markable had."""

    def grounds(self, rows: Array, most: int) -> Iterator[Grounds]:
        """For these rows of `scored`."""
        return repeat(([], []))

    def passes(self, confidence: float) -> bool:
        return confidence >= self.threshold

    def unscored(self) -> list[tuple[Array, str]]:
        """Where a correct antecedent may have been lost, the latest stage first.

        Each stage has every markable's nearest one that got so far, and the fate to report.
        """
        return [(nearest_coreferent(self.decisions.gold_entities), "not stored")]


class _Observed:
    """A linker with an evaluator of its own, which so keeps the entities that its features saw."""

    def __init__(self, linker: Linker, evaluator: Evaluator) -> None:
        self._linker, self._evaluator, self.state = linker, evaluator, linker.state
        self.features = linker.features
        # Such a linker scores each link alone, so shares can wait for the few that are shown.
        self._lazy = isinstance(linker, Pairwise)

    def score(
        self,
        evaluator: Evaluator,
        blocks: Iterable[Links],
        prune: bool = True,
        explain: bool = False,
    ) -> ScoredLinks:
        self.scored = self._linker.score(self._evaluator, blocks, prune, not self._lazy)
        return self.scored._replace(rule_values=None)

    def shares(self, links: Links) -> dict[str, Array]:
        if self._lazy:
            return self._linker.score(self._evaluator, [links], explain=True).rule_values or {}
        rows, shares = self.scored.rows_of(links), self.scored.rule_values or {}
        return {name: np.append(values, 0)[rows] for name, values in shares.items()}


class Replay(Evidence):
    """Resolves the document's markables again, and keeps the reasons."""

    def __init__(
        self,
        resolver: StagedResolver,
        key: Document,
        document: Document,
        settings: Settings,
        has_gold: bool,
    ) -> None:
        self._resolver, self._evaluator = resolver, Evaluator(document)
        self._observed: Any = resolver.linker and _Observed(resolver.linker, self._evaluator)
        resolution = replace(resolver, linker=self._observed).link(document, explain=True)
        entities = objects(str(e + 1) if e >= 0 else None for e in resolution.entities.tolist())
        resolved = document.with_markables(document.markables.with_columns(entity=entities))
        decisions = Decisions(key, resolved, resolution.antecedents, settings, has_gold)
        considered = np.zeros(len(entities), dtype=np.int64)
        super().__init__(decisions, resolution.scored, resolver.threshold, considered)
        self._in_window = np.full(len(entities), NO_ROW)
        for links in resolver.candidates.blocks(self._evaluator):
            np.add.at(considered, links.second, 1)
            correct = links.take(links.coreferent(decisions.gold_entities))
            np.maximum.at(self._in_window, correct.second, correct.first)
        if resolver.rules:
            entities = entities_of(resolution.antecedents)
            self._add(list(self._outranked(Evaluator(document), entities)))
            self._blame_entities(entities)

    def _outranked(self, evaluator: Evaluator, entities: Array) -> Iterator[ScoredLinks]:
        """The rule engine keeps its best links only; this hears the best correct one again."""
        gold, kept = self.decisions.gold_entities, self.scored.links
        lacking = self._in_window != NO_ROW
        lacking[kept.second[kept.coreferent(gold)]] = False
        evaluator.set_entities(entities, np.arange(len(entities)))
        for links in self._resolver.candidates.blocks(evaluator, lacking):
            prior = self._observed and self._observed.scored.confidence_of(links, -np.inf)
            hearing = Hearing(self._resolver.rules, evaluator, links, prior)
            confidence = hearing.verdict(entities).confidence
            rows = np.flatnonzero(links.coreferent(gold) & np.isfinite(confidence))
            rows = rows[links.take(rows).ranks(confidence[rows]) == 0]
            shares = {name: values[rows] for name, values in hearing.shares().items()}
            yield ScoredLinks(links.take(rows), confidence[rows], shares)

    def _add(self, more: list[ScoredLinks]) -> None:
        parts = [self.scored, *more]
        links = join_links(each.links for each in parts)
        order, tables = np.lexsort(links), [each.rule_values or {} for each in parts]
        shares = {name: np.concatenate([t[name] for t in tables])[order] for name in tables[0]}
        confidence = np.concatenate([each.confidence for each in parts])[order]
        self.scored = ScoredLinks(links.take(order), confidence, shares)

    def _blame_entities(self, entities: Array) -> None:
        """A rule that demolishes one link is a reason for all of the anaphor's to that entity."""
        links, confidence, shares = (
            self.scored.links,
            self.scored.confidence,
            self.scored.rule_values,
        )
        meetings = links.anaphor_entity_pairs(entities)
        for name, values in (shares or {}).items():
            if name.startswith("demolish "):
                values[np.isin(meetings, meetings[values != 0]) & (confidence == 0)] = 1

    def grounds(self, rows: Array, most: int) -> Iterator[Grounds]:
        links = self.scored.links.take(rows)
        shares = {name: values[rows] for name, values in (self.scored.rule_values or {}).items()}
        if self._observed and links.size:
            shares |= self._observed.shares(links)
        frame = self._evaluator.links(*links)
        reasons = link_reasons(self._resolver, frame, shares, most)
        return zip(reasons, tree_paths(self._resolver.linker, frame), strict=True)

    def passes(self, confidence: float) -> bool:
        """With rules alone, a link that just meets the threshold is not made."""
        return super().passes(confidence) and bool(self._observed or confidence > self.threshold)

    def unscored(self) -> list[tuple[Array, str]]:
        gold = self.decisions.gold_entities
        antecedents, anaphors = roles(self.decisions.document, self._resolver.candidates.mode)
        return [
            (self._in_window, "pruned"),
            (np.where(anaphors, nearest_coreferent(gold, antecedents), NO_ROW), "outside window"),
            (nearest_coreferent(gold), "other mode"),
        ]
