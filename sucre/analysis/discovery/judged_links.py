"""Candidate links, with the key's verdict on each and the resolver's score."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from sucre.analysis.decisions import Decisions
from sucre.analysis.discovery.classes import label
from sucre.analysis.excerpts import CONTEXT_OF_EXAMPLES, context
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.links import Links, ScoredLinks, entities_of, join_links
from sucre.corpus.table import Array, objects
from sucre.evaluation.scoring import Settings
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Entities, Evaluator, Frame
from sucre.learning.candidates import BLOCK_LINKS, Candidates
from sucre.learning.encoding.encoder import text_keys
from sucre.learning.listwise import per_group
from sucre.resolver.resolver import Resolver

_ALWAYS_KEPT = 0.1
"""A link with this share of its anaphor's confidence is always in the sample."""
_OTHERS_KEPT = 4
"""About how many of the other links of an anaphor are drawn."""


class Quotation(NamedTuple):
    """A link, with its markables in brackets among the words around them."""

    document: str
    markable_id: int | None
    """The anaphor's, if it is stored."""
    antecedent: str
    anaphor: str


@dataclass(frozen=True)
class JudgedLinks:
    document: Document
    antecedents: Array
    """The resolver's choice for each markable."""
    links: Links
    coreferent: Array
    confidence: Array
    """NaN for a link that was pruned."""
    weights: Array
    """How many candidate links each one stands for."""

    @classmethod
    def of(cls, decisions: Decisions, scored: ScoredLinks, candidates: Candidates) -> Self:
        document = decisions.document
        links = join_links(candidates.blocks(Evaluator(document)))
        if np.count_nonzero(scored.rows_of(links) != NO_ROW) < scored.links.size:
            links = join_links([links, scored.links]).ordered()
        coreferent = links.coreferent(decisions.gold_entities)
        confidence = np.clip(scored.confidence_of(links, np.nan), 0, 1)
        weights = np.ones(links.size)
        return cls(document, decisions.antecedents, links, coreferent, confidence, weights)

    @cached_property
    def made(self) -> Array:
        return np.asarray(self.antecedents[self.links.second] == self.links.first)

    @cached_property
    def nearest_true(self) -> Array:
        """A mask of each anaphor's nearest coreferent link."""
        rows, nearest = np.flatnonzero(self.coreferent), np.zeros(self.links.size, dtype=bool)
        nearest[rows[np.diff(self.links.second[rows], append=NO_ROW) != 0]] = True
        return nearest

    @cached_property
    def missed(self) -> Array:
        """The nearest coreferent link of each anaphor that got no antecedent, or a wrong one."""
        resolved = np.zeros(len(self.antecedents), dtype=bool)
        resolved[self.links.second[self.made & self.coreferent]] = True
        return np.asarray(self.nearest_true & ~resolved[self.links.second])

    def sample(self, random: np.random.Generator) -> "JudgedLinks":
        """Importance sampling: the links that matter to a decision, and a few for all the rest."""
        if not self.links.size:
            return self
        starts, confidence = self.links.anaphor_starts(), np.nan_to_num(self.confidence)
        share = confidence / np.maximum(per_group(np.add, confidence, starts), 1e-9)
        chance = share / _ALWAYS_KEPT + _OTHERS_KEPT / per_group(np.add, self.weights, starts)
        chance = np.where(self.made | self.nearest_true, 1, np.minimum(chance, 1))
        rows = np.flatnonzero(random.random(len(chance)) < chance)
        kept = self.links.take(rows), self.coreferent[rows], self.confidence[rows], 1 / chance[rows]
        return JudgedLinks(self.document, self.antecedents, *kept)

    def frames(self, rows: slice | Array = slice(None)) -> Iterator[Frame]:
        """The links in blocks. `e1` and `e2` are the resolver's entities, never the key's."""
        evaluator, labels = Evaluator(self.document), entities_of(self.antecedents)
        entities, (first, second) = Entities(labels, labels), (end[rows] for end in self.links)
        for start in range(0, len(first), BLOCK_LINKS):
            block = slice(start, start + BLOCK_LINKS)
            yield evaluator.links(first[block], second[block], entities)


class LinkTable:
    """The links of several documents, one after another."""

    def __init__(self, documents: Iterable[JudgedLinks]) -> None:
        self.documents = [each for each in documents if each.links.size]
        if not self.documents:
            raise SucreError("the run has no candidate links: no document has two markables")
        self._offsets = np.cumsum([0, *(each.links.size for each in self.documents)])

    def __len__(self) -> int:
        return int(self._offsets[-1])

    def column(self, of_document: Callable[[JudgedLinks], Array]) -> Array:
        return np.concatenate([*map(of_document, self.documents)])

    def values(self, trees: Sequence[Node]) -> list[Array]:
        """For each tree: floats with NaN for missing, or for strings their hashes with NO_KEY."""
        columns: list[list[Array]] = [[] for _ in trees]
        for frame in (frame for document in self.documents for frame in document.frames()):
            for column, tree in zip(columns, trees, strict=True):
                if tree.type.is_string:
                    column.append(text_keys(frame, tree))
                else:
                    column.append(frame.numbers(tree).clip(-1e30, 1e30).astype(np.float32))
        return [np.concatenate(columns.pop(0)) for _ in trees]

    def value(self, tree: Node, row: int) -> Any:
        """As a Python value."""
        document, own = self._locate(row)
        return next(document.frames(np.array([own]))).python(tree)[0]

    def describe(self, tree: Node, values: Array, rows: Array) -> str:
        """The value on the rows of this mask, which are of one class; of numbers, the range."""
        places = np.flatnonzero(rows)
        ends = places[[values[places].argmin(), values[places].argmax()]]
        return " to ".join(dict.fromkeys(label(self.value(tree, row)) for row in ends.tolist()))

    def quote(self, row: int) -> Quotation:
        judged, own = self._locate(row)
        document, (first, second) = judged.document, (int(end[own]) for end in judged.links)
        stored = int(document.markables["id"][second]) if "id" in document.markables else None
        ends = (context(document, end, CONTEXT_OF_EXAMPLES) for end in (first, second))
        return Quotation(document.name, stored, *ends)

    def _locate(self, row: int) -> tuple[JudgedLinks, int]:
        number = int(np.searchsorted(self._offsets, row, "right")) - 1
        return self.documents[number], row - int(self._offsets[number])


def resolve_and_sample(settings: Settings, resolver: Resolver, key: Document) -> JudgedLinks:
    """The sample depends on the document alone, so any worker draws the same."""
    resolution = resolver(key)
    labels = objects(None if each == NO_ROW else str(each + 1) for each in resolution.entities)
    markables = resolution.document.markables.with_columns(entity=labels)
    document = replace(resolution.document, markables=markables)
    decisions = Decisions(key, document, resolution.antecedents, settings, has_gold=True)
    judged = JudgedLinks.of(decisions, resolution.scored, resolver.candidates)
    return judged.sample(np.random.default_rng(len(key.words)))
