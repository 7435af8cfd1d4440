"""Learning to restore zeros from the corpora that mark them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, objects
from sucre.corpus.zeros import RAREST_ZEROS, RELATIONS, empty_nodes, hosts, zero_nodes
from sucre.detection.learned.scorer import Labelled, ScorerTraining, best_of_groups, train_scorer
from sucre.detection.zeros.restorer import (
    MIN_CONFIDENCE,
    ZeroRestorer,
    ZeroScheme,
    find_candidates,
    host_kinds,
    language_of,
)
from sucre.fdl.program import Program
from sucre.preprocess.arrays import among
from sucre.preprocess.syntax.dependencies import Syntax, role_of
from sucre.preprocess.zeros.agreement import Clauses

_RAREST_HOST = 0.01


def gold_zeros(key: Document) -> Table:
    """The `head`, `syntactic_role` and `entity` of its zero markables, and whether each `follows`.

    The head is the host, counted without the empty nodes. Some corpora give the subject of
    "must go" to the infinitive; here it goes to the verb that agrees with it.
    """
    words, heads = key.words, key.markables["head"]
    rows = np.flatnonzero(zero_nodes(words)[heads])
    host_rows, _ = hosts(words, heads[rows])
    roles = objects(map(role_of, words["deprel"][heads[rows]]))
    controllers = Clauses(key).controllers[host_rows]
    lifted = (roles == "subject") & (controllers != NO_ROW)
    lifted &= ~Syntax(key).governs("subject")[controllers]
    columns = {
        "head": (np.cumsum(~empty_nodes(words)) - 1)[np.where(lifted, controllers, host_rows)],
        "syntactic_role": roles,
        "entity": key.markables["entity"][rows],
        "follows": heads[rows] > host_rows,
    }
    known = (host_rows != NO_ROW) & among(columns["syntactic_role"], RELATIONS)
    return Table(len(rows), columns).take(known)


def of_corpora_with_zeros(keys: Sequence[Document]) -> list[int]:
    """The indices of the documents whose language and annotation scheme has zeros."""
    kinds = [(language_of(key), key.supervision.scheme) for key in keys]
    surplus: dict[object, float] = defaultdict(float)
    for kind, key in zip(kinds, keys, strict=True):
        zeros = len(gold_zeros(key)) if empty_nodes(key.words).any() else 0
        surplus[kind] += zeros - RAREST_ZEROS * len(key.markables)
    return [number for number, kind in enumerate(kinds) if surplus[kind] > 0]


class ZeroExample(NamedTuple):
    detected: Document
    """Without its empty nodes, and with the other markables that were detected in it."""
    zeros: Table
    """As `gold_zeros` gives them."""


def train_restorer(
    examples: Sequence[ZeroExample],
    languages: set[str],
    start: Program | ZeroRestorer,
    how: ScorerTraining,
) -> tuple[ZeroRestorer, list[Document]]:
    """The restorer, and each document with its out-of-fold zeros in their gold entities.

    `languages` are all those of training, with zeros or not.
    """
    scheme = _learn_scheme(examples, languages)
    labelled = [_labelled(each, scheme) for each in examples]
    begun = start if isinstance(start, Program) else start.scorer
    scorer, scores = train_scorer(labelled, begun, how, "zero restorer")
    restorer, restored = ZeroRestorer(scheme, scorer), []
    for example, each, own in zip(examples, labelled, scores, strict=True):
        found = best_of_groups(each.candidates.markables, own, MIN_CONFIDENCE)
        found["entity"] = _gold_entities(example, found)
        restored.append(restorer.add(example.detected, found))
    return restorer, restored


def _learn_scheme(examples: Sequence[ZeroExample], languages: set[str]) -> ZeroScheme:
    kinds, hosted = Counter[str](), Counter[tuple[str, str]]()
    sides: dict[str, list[bool]] = defaultdict(list)
    for document, zeros in examples:
        kinds.update(own := host_kinds(document))
        hosted.update(zip(zeros["syntactic_role"], own[zeros["head"]], strict=True))
        sides[language_of(document)] += zeros["follows"].tolist()
    by_role: dict[str, list[str]] = defaultdict(list)
    for (role, kind), count in sorted(hosted.items()):
        if count >= _RAREST_HOST * kinds[kind] or count == hosted.most_common(1)[0][1]:
            by_role[role].append(kind)
    follows = {language: 2 * sum(own) > len(own) for language, own in sides.items()}
    return ZeroScheme(dict(by_role), follows, sorted(languages - follows.keys()))


def _slots(zeros: Table, heads: Array) -> list[tuple[int, str]]:
    return list(zip(heads.tolist(), zeros["syntactic_role"], strict=True))


def _labelled(example: ZeroExample, scheme: ZeroScheme) -> Labelled:
    candidates = find_candidates(example.detected, scheme)
    gold = set(_slots(example.zeros, example.zeros["head"]))
    slots = _slots(candidates.markables, candidates.markables["head"])
    labels = np.array([slot in gold for slot in slots], dtype=bool)
    return Labelled(candidates, labels, np.ones(len(labels), dtype=bool))


def _gold_entities(example: ZeroExample, found: Table) -> Array:
    """A zero is true if the key has one in its role, on its predicate or any auxiliary of that."""
    predicates, gold = Clauses(example.detected).predicates, example.zeros
    entities = dict(zip(_slots(gold, predicates[gold["head"]]), gold["entity"], strict=True))
    return objects(map(entities.get, _slots(found, predicates[found["head"]])))
