"""What turns one document into entities. It holds no database, so any process can run it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import Links, ScoredLinks, entities_of, non_singletons
from sucre.corpus.table import Array, Table, objects
from sucre.fdl.program import Rule
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import Candidates, roles
from sucre.learning.scorer import Linker
from sucre.resolver.clustering.best_first import best_first
from sucre.resolver.clustering.rule_engine import RuleEngine

Detect: TypeAlias = Callable[[Document], Document]
"""Gives the document with a detector's markables in place of its own."""

_ANAPHORS_A_BLOCK = 600


class Resolution(NamedTuple):
    document: Document
    """With the markables that were resolved: the gold ones, or a detector's."""
    scored: ScoredLinks
    antecedents: Array
    entities: Array
    """Numbered from 0 in order of appearance; -1 for a markable that the response leaves out."""

    def link_table(self, all_links: bool) -> Table:
        links, confidence = self.scored[:2]
        chosen = self.antecedents[links.second] == links.first
        table = Table(links.size, {**links._asdict(), "status": chosen, "confidence": confidence})
        return table if all_links else table.take(chosen)

    def response(self) -> Document:
        markables = self.document.markables.with_columns(
            entity=objects(map(str, self.entities + 1))
        )
        return self.document.with_markables(markables.take(self.entities >= 0))


class Resolver(Protocol):
    def __call__(self, document: Document, explain: bool = False) -> Resolution: ...


def number_entities(antecedents: Array, keep_alone: Array | bool) -> Array:
    """`keep_alone` says which markables stay in the response if they end up with no mate."""
    firsts = entities_of(antecedents)
    kept = non_singletons(firsts) | keep_alone
    entities = np.full(len(firsts), -1)
    entities[kept] = np.unique(firsts[kept], return_inverse=True)[1]
    return entities


def _in_blocks(links: Links) -> Iterator[Links]:
    bounds = [*links.anaphor_starts()[::_ANAPHORS_A_BLOCK], links.size]
    return (links.take(np.arange(start, stop)) for start, stop in pairwise(bounds))


@dataclass
class StagedResolver:
    """Detection, candidate links, their scores, and the decisions. Any stage can be swapped.

    With a linker, the rules are constraints on it; without one, they decide alone.
    """

    linker: Linker | None
    candidates: Candidates
    threshold: float
    rules: Sequence[Rule] = ()
    singleton_threshold: float = 0.0
    """A markable with no mate needs this much of a detector's confidence; infinity drops all."""
    prune: bool = True
    detect: Detect | None = None

    def __call__(self, document: Document, explain: bool = False) -> Resolution:
        return self.link(self.detect(document) if self.detect else document, explain)

    def link(self, document: Document, explain: bool = False) -> Resolution:
        """Resolve the markables that the document has."""
        evaluator, scored = Evaluator(document), None
        if self.linker:
            blocks = self.candidates.blocks(evaluator)
            scored = self.linker.score(evaluator, blocks, self.prune, explain)
        if scored is None or self.rules:
            engine = RuleEngine(self.rules, self.threshold)
            blocks = self.candidates.blocks(evaluator)
            if scored and not explain and all(rule.kind == "demolish" for rule in self.rules):
                blocks = _in_blocks(scored.links)  # no rule could make any other link
            scored, antecedents = engine.resolve(evaluator, blocks, scored, explain)
        else:
            antecedents = best_first(*scored[:2], self.threshold, len(document.markables))
        confidence = np.nan_to_num(document.markables["confidence"].astype(np.float64), nan=1.0)
        entities = number_entities(antecedents, confidence >= self.singleton_threshold)
        return Resolution(document, scored, antecedents, entities)


@dataclass
class ScoresResolver:
    """Decodes the link scores of an outside learner."""

    by_document: dict[int, tuple[Array, Array, Array]]
    """By document id: the two markable ids of each link, and its score."""
    threshold: float
    mode: str = "full"

    def __call__(self, document: Document, explain: bool = False) -> Resolution:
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
