"""From documents to their entities: detection, candidate links, their scores, and clustering."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

import numpy as np

from sucre.corpus.batch import block_starts, in_batches, split
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array
from sucre.detection.detector import Detector
from sucre.fdl.program import Rule, RuleKind
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import Candidates, roles
from sucre.learning.scorer import LinkScorer
from sucre.resolver.characters.labels import with_label_markables
from sucre.resolver.characters.settling import settle
from sucre.resolver.clustering.best_first import best_first
from sucre.resolver.clustering.rule_engine import apply_rules
from sucre.resolver.mention_edges import with_mended_edges
from sucre.resolver.resolution import Resolution, number_entities
from sucre.resolver.unmarked_zeros import with_unmarked_zeros

_BLOCK_ANAPHORS = 600


@dataclass
class Resolver:
    """With a scorer, the rules are constraints on it; without one, they decide alone."""

    scorer: LinkScorer | None
    candidates: Candidates
    threshold: float
    rules: Sequence[Rule] = ()
    singleton_threshold: float = 0.0
    """A singleton needs this much confidence from the detector. Infinity drops them all."""
    prune: bool = True
    detector: Detector | None = None
    characters: bool = False
    """Whether names and speakers are settled across the whole text, over the scorer's choices."""
    partly_marked_zeros: Sequence[str] = ()
    """The languages in which the scorer learned from only some of the zeros."""

    def __call__(self, document: Document) -> Resolution:
        return self.link(self.detect(document))

    def resolve_all(self, documents: Sequence[Document]) -> list[Resolution]:
        """The same as one at a time, and quicker. They are all in memory, so give a few."""
        return in_batches(lambda batch: self.link(batch).split(), self.detect_all(documents))

    def trees(self) -> list[Node]:
        """Every expression that it evaluates."""
        return [
            *(self.detector.trees() if self.detector else ()),
            *(admission.condition for admission in self.candidates.admissions),
            *(feature.tree for feature in (self.scorer.features if self.scorer else ())),
            *(rule.tree for rule in self.rules),
        ]

    def detect(self, document: Document) -> Document:
        return self.detect_all([document])[0]

    def detect_all(self, documents: Sequence[Document]) -> Sequence[Document]:
        if not self.detector:
            return documents
        detected = self.detector.detect_all(documents)
        if not self.characters:
            return detected
        mended = in_batches(lambda batch: split(with_mended_edges(batch)), detected)
        return list(map(with_label_markables, mended))

    def with_given_zeros(self) -> "Resolver | None":
        """The same with each document's own zeros, if this one sets them aside to restore them."""
        detector = self.detector and self.detector.with_given_zeros()
        return replace(self, detector=detector) if detector else None

    def link(self, document: Document) -> Resolution:
        """Resolve the markables that the document, or the batch, has."""
        evaluator, scored = Evaluator(document), None
        if self.scorer:
            scored = self.scorer.score(evaluator, self.candidates.blocks(evaluator), self.prune)
        return self.cluster(evaluator, scored)

    def cluster(
        self, evaluator: Evaluator, scored: ScoredLinks | None, explain: bool = False
    ) -> Resolution:
        """Choose antecedents by these scores and the rules. `explain` keeps the rules' values."""
        document = evaluator.document
        if scored:
            scored = with_unmarked_zeros(document, scored, self.partly_marked_zeros)
        if scored is None or self.rules:
            blocks = self.candidates.blocks(evaluator)
            if scored and not explain and all(r.kind is RuleKind.DEMOLISH for r in self.rules):
                blocks = _in_blocks(evaluator, scored.links)  # no rule could make any other link
            scored, antecedents = apply_rules(
                self.rules, self.threshold, evaluator, blocks, scored, explain
            )
        else:
            antecedents = best_first(*scored[:2], self.threshold, len(document.markables))
        if self.characters:
            return self._settled(document, scored, antecedents)
        entities = number_entities(antecedents, self.keeps_singleton(document))
        return Resolution(document, scored, antecedents, entities)

    def _settled(self, document: Document, scored: ScoredLinks, antecedents: Array) -> Resolution:
        links, quotations = settle(document, scored, antecedents, self.threshold)
        kept = self.keeps_singleton(document)
        if self.singleton_threshold < inf:
            parties = np.append(quotations["speaker"], quotations["addressee"])
            kept[parties[parties != NO_ROW]] = True
        entities = number_entities(links.antecedents, kept)
        return Resolution(document, *links[:2], entities, quotations, links.grounds)

    def keeps_singleton(self, document: Document) -> Array:
        confidence = np.nan_to_num(document.markables["confidence"].astype(np.float64), nan=1.0)
        return np.asarray(confidence >= self.singleton_threshold)


def _in_blocks(evaluator: Evaluator, links: Links) -> Iterator[Links]:
    starts = links.anaphor_starts()
    owners = evaluator.rows.owners("markable")[links.second[starts]]
    edges = [*starts[block_starts(np.ones_like(owners), owners, _BLOCK_ANAPHORS)], links.size]
    return (links.take(slice(*each)) for each in pairwise(edges))


@dataclass
class ScoreFileResolver:
    """Best-first clustering of an outside learner's link scores."""

    by_document: dict[int, tuple[Array, Array, Array]]
    """By document id: the two markable ids of each link, and its score."""
    threshold: float
    mode: str = "full"

    def resolve_all(self, documents: Sequence[Document]) -> list[Resolution]:
        return list(map(self, documents))

    def __call__(self, document: Document) -> Resolution:
        ids, none = document.markables["id"], np.zeros(0, dtype=np.int64)
        *ends, scores = self.by_document.get(document.features["id"], (none, none, none))
        order = np.argsort(ids)
        first, second = np.sort([order[np.searchsorted(ids, end, sorter=order)] for end in ends], 0)
        antecedents, anaphors = roles(document, self.mode)
        rows = np.lexsort((first, second))
        rows = rows[antecedents[first[rows]] & anaphors[second[rows]]]
        scored = ScoredLinks(Links(first[rows], second[rows]), scores[rows].astype(np.float64))
        chosen = best_first(*scored[:2], self.threshold, len(ids))
        return Resolution(document, scored, chosen, number_entities(chosen, True))
