"""Putting restored zeros among a document's words, and taking a corpus's own out."""

import re
from collections import defaultdict

import numpy as np

from sucre.corpus.columns import OFFSET_COLUMNS
from sucre.corpus.document import NO_ROW, ZERO, Document
from sucre.corpus.renumbering import with_words
from sucre.corpus.table import Array, Table, missing, objects
from sucre.corpus.zeros import CONTROLLED, PLACE, RELATIONS, RESTORED, empty_nodes, zero_nodes
from sucre.preprocess.dialogue.speakers import describe_dialogue
from sucre.preprocess.prepare import describe_markables
from sucre.preprocess.syntax.dependencies import Syntax
from sucre.preprocess.zeros.agreement import Clauses, describe_zeros

_ON_EMPTY_NODE = re.compile(r"(^|\|)[0-9]+\.[0-9]+:")


def without_zeros(document: Document) -> Document:
    """As a parser would give it. With the zeros go all empty nodes, whose numbers would change."""
    if not zero_nodes(document.words).any():
        return document
    bare = with_words(document, np.flatnonzero(~empty_nodes(document.words)))
    deps = bare.words["deps"]
    bare.words["deps"] = objects(None if _ON_EMPTY_NODE.search(d or "") else d for d in deps)
    describe_dialogue(bare, Syntax(bare))  # a zero may have been a speaker
    return bare


def with_zero_nodes(document: Document) -> Document:
    """Each markable that has a PLACE becomes a zero there: a new word, and a markable of it."""
    markables = document.markables
    places = markables[PLACE].astype(float)
    if np.isnan(places).all():
        return document
    rows = np.flatnonzero(~np.isnan(places))
    rows = rows[np.lexsort((markables["head"][rows], places[rows]))]
    places, hosts = places[rows].astype(np.int64), markables["head"][rows]
    numbers = np.full(len(markables), NO_ROW)
    numbers[rows] = places + np.arange(len(rows))

    origins = np.insert(np.arange(len(document.words)), places, NO_ROW)
    numbered = document.with_markables(markables.with_columns(**{PLACE: numbers}))
    restored = with_words(numbered, origins)
    deps = _dependencies(document, hosts, markables["syntactic_role"][rows])
    _describe_nodes(restored.words, document.words, places, hosts, deps)
    describe_zeros(restored)
    describe_dialogue(restored, syntax := Syntax(restored))

    markables = restored.markables
    nodes = markables.columns.pop(PLACE)
    for edge in ("begin", "end", "head"):
        markables[edge] = np.where(nodes == NO_ROW, markables[edge], nodes)
    restored.markables = markables.take(np.lexsort((-markables["end"], markables["begin"])))
    describe_markables(restored, syntax)
    return restored


def _dependencies(document: Document, hosts: Array, roles: Array) -> list[str]:
    """The DEPS of each zero. A subject is also that of the infinitives that its verb controls."""
    clauses, positions = Clauses(document), document.words["position"].astype(int)
    controlled = defaultdict(list)
    for verb in np.flatnonzero(clauses.controllers != NO_ROW).tolist():
        controlled[clauses.controllers[verb]].append((positions[verb], CONTROLLED))
    cells = []
    for host, role in zip(hosts.tolist(), roles, strict=True):
        shared = controlled[clauses.predicates[host]] if role == "subject" else []
        edges = sorted([(positions[host], RELATIONS.get(role, "dep")), *shared])
        cells.append("|".join(f"{head}:{relation}" for head, relation in edges))
    return cells


def _describe_nodes(words: Table, old: Table, places: Array, hosts: Array, deps: list[str]) -> None:
    """Fill the new words. `places` and `hosts` count the `old` ones."""
    nodes, before = places + np.arange(len(places)), (places - 1).clip(0)
    opens_sentence = (places == 0) | (old["sentence"][before] != old["sentence"][hosts])
    values = {
        "string": ZERO,
        "lemma": ZERO,
        "upos": "PRON",
        "empty": True,
        "has_lemma": False,
        "space_after": True,
        "sentence": old["sentence"][hosts],
        "position": np.where(opens_sentence, 0, old["position"][before]),
        "deps": deps,
    }
    if "id" in old:  # that of the word before, by which it is stored
        values["id"] = old["id"][before] - (places == 0)
    if not any(missing(old[name]).any() for name in OFFSET_COLUMNS):
        offsets = np.where(places > hosts, old["end_char"][hosts], old["begin_char"][hosts])
        values |= dict.fromkeys(OFFSET_COLUMNS, offsets)
    for name, value in values.items():
        words[name] = words[name]  # one that is absent is made
        words[name][nodes] = value
    words[RESTORED] = np.isin(np.arange(len(words)), nodes)
