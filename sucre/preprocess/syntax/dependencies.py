"""Vectorized queries on dependency trees: relations, depths, subtrees and syntactic roles."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, distinct, missing, objects
from sucre.preprocess import resources

UNIVERSAL_RELATIONS = "ud"


def roots_and_depths(parents: Array) -> tuple[Array, Array]:
    """The root above each row, and the row's depth below it, by pointer doubling."""
    roots = np.where(parents == NO_ROW, np.arange(len(parents)), parents)
    depths = (parents != NO_ROW).astype(np.int64)
    for _ in range(len(parents).bit_length()):
        if not np.count_nonzero(above := depths[roots]):
            break
        depths, roots = depths + above, roots[roots]
    return roots, depths


def subtree_bounds(governors: Array) -> tuple[Array, Array]:
    """The first and last word of each word's subtree, by pointer doubling.

    On a cycle, which an UPDATE can make, a word's subtree is every word that leads to it.
    """
    firsts, lasts = np.arange(len(governors)), np.arange(len(governors))
    ancestors = governors.copy()
    for _ in range(len(governors).bit_length()):
        rows = np.flatnonzero(ancestors != NO_ROW)
        np.minimum.at(firsts, ancestors[rows], firsts[rows])
        np.maximum.at(lasts, ancestors[rows], lasts[rows])
        ancestors[rows] = ancestors[ancestors[rows]]
    return firsts, lasts


def governors(words: Table) -> Array:
    return words["governor"] if "governor" in words else np.full(len(words), NO_ROW)


class Syntax:
    """The dependency trees of one document, queried with masks over its words.

    A sentence may have no tree; `parsed` flags the words of those that have one. A `group` is a
    named set of relations in data/relations/ud.toml.
    """

    def __init__(self, document: Document) -> None:
        words = document.words
        self._labels, self._codes = distinct(words["deprel"].tolist())
        self._label_groups = list(map(_groups_of, self._labels))
        self._related: dict[str, Array] = {}
        self._labelled = ~missing(words["deprel"])
        self._sentence, self._sentence_count = words["sentence"], len(document.sentences)
        self.governor = governors(words)
        self._attached = self.governor != NO_ROW
        self.parsed_sentences = self._sentences_with(self._attached | self._labelled)
        self.parsed = self.parsed_sentences[self._sentence]

    def related(self, group: str) -> Array:
        """Which words depend on their governor by one of this group of relations."""
        if group not in self._related:
            members = np.array([group in each for each in self._label_groups], dtype=bool)
            self._related[group] = members[self._codes] & self._attached
        return self._related[group].copy()

    def has_relation(self, labels: Collection[str]) -> Array:
        """Which words have one of these relations, or a subtype of one."""
        found = [_most_specific(label, labels) is not None for label in self._labels]
        return np.array(found, dtype=bool)[self._codes]

    def has_dependent(self, flags: Array) -> Array:
        """Which words govern a flagged one."""
        return np.bincount(self.governor[flags & self._attached], minlength=len(flags)) > 0

    def governs(self, group: str) -> Array:
        """Which words have a dependent by one of this group of relations."""
        return self.has_dependent(self.related(group))

    def chain_heads(self, followed: Array) -> Array:
        """From each word, follow the governors up to the first word that is not in `followed`.

        With the conjuncts flagged, for example, this is the first conjunct of each coordination.
        """
        if not np.count_nonzero(followed):
            return np.arange(len(followed))
        return roots_and_depths(np.where(followed, self.governor, NO_ROW))[0]

    def roles(self) -> Array:
        """The syntactic role of the phrase that each word heads."""
        roles = objects(map(role_of, self._labels))[self._codes]
        predicates = self.governs("copula")
        roles[predicates] = "predicate"
        return roles[self.chain_heads(self.related("conjunct") & ~predicates)]

    def sentence_types(self) -> Array:
        """ "complex" with a subordinate clause, "compound" with two main clauses, else "simple"."""
        main_clauses = self.related("coordinate_clause") & self.governs("subject")
        types = np.full(self._sentence_count, None, dtype=object)
        types[self._sentences_with(self._labelled)] = "simple"
        types[self._sentences_with(main_clauses)] = "compound"
        types[self._sentences_with(self.related("subordinate_clause"))] = "complex"
        return types

    def _sentences_with(self, flags: Array) -> Array:
        return np.bincount(self._sentence[flags], minlength=self._sentence_count) > 0


@lru_cache(maxsize=1024)
def _groups_of(label: str | None) -> frozenset[str]:
    groups = resources.load("relations", UNIVERSAL_RELATIONS)["groups"]
    return frozenset(name for name, members in groups.items() if _most_specific(label, members))


@lru_cache(maxsize=1024)
def role_of(label: str | None) -> str | None:
    roles = resources.load("relations", UNIVERSAL_RELATIONS)["roles"]
    return label and roles.get(_most_specific(label, roles), "other")


def _most_specific(label: str | None, known: Collection[str]) -> str | None:
    """The label if it is known, else the label without its subtype if that is."""
    forms = (label, label.partition(":")[0]) if label else ()
    return next((form for form in forms if form in known), None)
