"""The zero restorer: for each verb and role, it decides whether a pronoun was dropped."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from sucre.corpus.batch import members, split
from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.table import Array, Table, objects
from sucre.corpus.zeros import PLACE, RELATIONS, empty_nodes, zero_nodes
from sucre.detection.learned.scorer import CandidateScorer, best_of_groups
from sucre.preprocess.arrays import among, map_distinct, next_flagged
from sucre.preprocess.syntax.dependencies import Syntax
from sucre.preprocess.words.lexicon import language_code
from sucre.preprocess.zeros.agreement import Clauses
from sucre.preprocess.zeros.nodes import with_zero_nodes

MIN_CONFIDENCE = 0.035
"""Low, since the link scorer reads the confidence, and an unlinked zero is left out."""

_PRO_DROP = 0.2
"""A text drops its pronouns if this share of its finite clauses has no subject."""


class ZeroScheme(NamedTuple):
    """Where the corpora have zeros. The field names are keys in the model file."""

    hosts: dict[str, list[str]]
    """By syntactic role, the kinds of word that have such zeros."""
    follows: dict[str, bool]
    """For each language with zeros, whether they stand after their hosts. "" is an unnamed one."""
    without: list[str]
    """The other languages of training."""

    def applies_to(self, document: Document) -> bool:
        """A model of languages with zeros and without judges another by the text itself."""
        language = language_of(document)
        if language in self.follows or language in self.without:
            return language in self.follows
        return not self.without or _share_without_subject(document) >= _PRO_DROP


def language_of(document: Document) -> str:
    return language_code(document.features.get("language")) or ""


def _share_without_subject(document: Document) -> float:
    """Of the finite clauses, less imperatives, and conjuncts, which share a subject."""
    syntax, feats = Syntax(document), document.words["feats"]
    finite = map_distinct(lambda each: "Mood=" in (each or "") and "Mood=Imp" not in each, feats)
    clauses = np.unique(Clauses(document).predicates[finite.astype(bool)])
    clauses = clauses[~syntax.related("conjunct")[clauses]]
    return float(np.mean(~syntax.governs("subject")[clauses])) if len(clauses) else 0.0


def host_kinds(document: Document) -> Array:
    """Each word's part of speech, with + if it has an auxiliary or a copula."""
    pos = map_distinct(lambda tag: tag or "_", document.words["pos"])
    kinds = pos + np.where(Syntax(document).governs("auxiliary"), "+", "")
    return np.where(empty_nodes(document.words), "", kinds)


def find_candidates(document: Document, scheme: ZeroScheme) -> Document:
    """As markables of their hosts. A `group` is one role of a predicate and its auxiliaries."""
    kinds, roles = host_kinds(document), list(RELATIONS)
    possible = np.array([among(kinds, scheme.hosts.get(role, ())) for role in roles])
    numbers, hosts = np.nonzero(possible & Syntax(document).parsed)
    columns = {
        **dict.fromkeys(("begin", "end", "head"), hosts),
        "syntactic_role": objects(roles)[numbers],
        "group": Clauses(document).predicates[hosts] * len(roles) + numbers,
    }
    order = np.argsort(columns["group"], kind="stable")
    return document.with_markables(Table(len(hosts), columns).take(order))


@dataclass
class ZeroRestorer:
    scheme: ZeroScheme
    scorer: CandidateScorer

    def restore_all(self, batch: Document) -> list[Document]:
        """Each member with zeros among its words and its markables, unless it has its own."""
        documents = list(members(batch))
        wanted = [not zero_nodes(d.words).any() and self.scheme.applies_to(d) for d in documents]
        if not any(wanted):
            return documents
        candidates = find_candidates(batch, self.scheme)
        if not len(candidates.markables):
            return documents
        zeros = best_of_groups(candidates.markables, self.scorer.scores(candidates), MIN_CONFIDENCE)
        del zeros.columns["group"]
        found = zip(
            documents, split(candidates), split(batch.with_markables(zeros)), wanted, strict=True
        )
        return [
            self.add(document, own.markables) if lacks and len(offered.markables) else document
            for document, offered, own, lacks in found
        ]

    def add(self, detected: Document, zeros: Table) -> Document:
        """Each goes beside its host, after any empty nodes there, which so keep their numbers."""
        words, usual = detected.words, np.mean([*self.scheme.follows.values()]) > 0.5
        follows = self.scheme.follows.get(language_of(detected), usual)
        places = zeros["head"] + int(follows)
        sentence_ends = detected.sentence_bounds()[words["sentence"][zeros["head"]] + 1]
        next_words = np.append(next_flagged(~empty_nodes(words)), len(words))
        zeros = zeros.with_columns(head_given=np.ones(len(zeros), dtype=bool))
        zeros[PLACE] = np.minimum(next_words[places], sentence_ends)
        return with_zero_nodes(detected.with_markables(detected.markables.followed_by(zeros)))

    def state(self) -> dict[str, Any]:
        return {"scheme": self.scheme._asdict(), **self.scorer.state()}

    @classmethod
    def from_state(
        cls, state: dict[str, Any], user_columns: UserColumns, trust: Collection[str]
    ) -> Self:
        scorer = CandidateScorer.from_state(state, user_columns, trust)
        return cls(ZeroScheme(**state["scheme"]), scorer)
