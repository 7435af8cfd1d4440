"""From documents to their entities: detection, candidate links, their scores, and clustering."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from sucre.corpus.batch import block_starts, bounds, first_rows, in_batches, members, split
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, ScoredLinks, entities_of, non_singletons
from sucre.corpus.quotations import among_kept
from sucre.corpus.renumbering import without_unused_zeros
from sucre.corpus.table import Array, Table, objects
from sucre.detection.detector import Detector
from sucre.fdl.program import Rule, RuleKind
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import Candidates, roles
from sucre.learning.scorer import LinkScorer
from sucre.resolver.characters.entities import Ground
from sucre.resolver.characters.labels import with_label_markables
from sucre.resolver.characters.settling import settle
from sucre.resolver.clustering.best_first import best_first
from sucre.resolver.clustering.rule_engine import apply_rules
from sucre.resolver.mention_edges import with_mended_edges
from sucre.resolver.unmarked_zeros import with_unmarked_zeros

_BLOCK_ANAPHORS = 600


class Resolution(NamedTuple):
    document: Document
    """With the markables that were resolved: the gold ones, or a detector's."""
    scored: ScoredLinks
    antecedents: Array
    entities: Array
    """Numbered from 0 in order of appearance; NO_ROW for a markable that the response omits."""
    quotations: Table | None = None
    """If the characters were settled."""
    grounds: dict[tuple[int, int], Ground] | None = None
    """For the links that settling made or overruled."""

    def link_table(self, all_links: bool) -> Table:
        links, confidence = self.scored[:2]
        chosen = self.antecedents[links.second] == links.first
        table = Table(links.size, {**links._asdict(), "status": chosen, "confidence": confidence})
        return table if all_links else table.take(chosen)

    def response(self) -> Document:
        entities = objects(map(str, self.entities + 1))
        markables = self.document.markables.with_columns(entity=entities)
        response = self.document.with_markables(markables.take(kept := self.entities != NO_ROW))
        if self.quotations is not None:
            response.quotations = among_kept(self.quotations, kept)
        return without_unused_zeros(response)


def number_entities(antecedents: Array, keep_singleton: Array | bool) -> Array:
    """`keep_singleton` masks the markables that stay in the response even if nothing corefers."""
    firsts = entities_of(antecedents)
    kept = non_singletons(firsts) | keep_singleton
    entities = np.full(len(firsts), NO_ROW)
    entities[kept] = np.unique(firsts[kept], return_inverse=True)[1]
    return entities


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
        return in_batches(self._link_batch, self._detect_all(documents))

    def trees(self) -> list[Node]:
        """Every expression that it evaluates."""
        return [
            *(self.detector.trees() if self.detector else ()),
            *(admission.condition for admission in self.candidates.admissions),
            *(feature.tree for feature in (self.scorer.features if self.scorer else ())),
            *(rule.tree for rule in self.rules),
        ]

    def detect(self, document: Document) -> Document:
        return self._detect_all([document])[0]

    def _detect_all(self, documents: Sequence[Document]) -> Sequence[Document]:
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
        """Resolve the markables that the document has."""
        return self._link_batch(document)[0]

    def _link_batch(self, batch: Document) -> list[Resolution]:
        evaluator, scored = Evaluator(batch), None
        if self.scorer:
            scored = self.scorer.score(evaluator, self.candidates.blocks(evaluator), self.prune)
        scored, antecedents = self._choose(evaluator, scored)
        edges = bounds(batch, "markable")
        antecedents = np.where(
            antecedents == NO_ROW, NO_ROW, antecedents - first_rows(batch, "markable")
        )
        own = members(batch), scored.divided(edges), np.split(antecedents, edges[1:-1])
        return list(map(self._resolution, *own))

    def cluster(
        self, evaluator: Evaluator, scored: ScoredLinks | None, explain: bool = False
    ) -> Resolution:
        """Choose antecedents by these scores and the rules. `explain` keeps the rules' values."""
        return self._resolution(evaluator.document, *self._choose(evaluator, scored, explain))

    def _choose(
        self, evaluator: Evaluator, scored: ScoredLinks | None, explain: bool = False
    ) -> tuple[ScoredLinks, Array]:
        document = evaluator.document
        if scored:
            scored = with_unmarked_zeros(document, scored, self.partly_marked_zeros)
        if scored is None or self.rules:
            blocks = self.candidates.blocks(evaluator)
            if scored and not explain and all(r.kind is RuleKind.DEMOLISH for r in self.rules):
                blocks = _in_blocks(evaluator, scored.links)  # no rule could make any other link
            return apply_rules(self.rules, self.threshold, evaluator, blocks, scored, explain)
        return scored, best_first(*scored[:2], self.threshold, len(document.markables))

    def _resolution(
        self, document: Document, scored: ScoredLinks, antecedents: Array
    ) -> Resolution:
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
