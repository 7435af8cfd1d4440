"""Zeros: dropped pronouns, which are empty nodes among the words.

A zero's *host* is the word that its DEPS names, as a rule its verb or that verb's auxiliary.
"""

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, Table, missing

RESTORED = "restored zero"
"""A column of words that flags the zeros that a detector added. No user's column has a space."""

PLACE = "zero's place"
"""A column of markables. A zero that is not yet among the words is a markable of its host, and this
counts the words before it. For other markables it is missing."""

RELATIONS = {
    "subject": "nsubj",
    "object": "obj",
    "indirect_object": "iobj",
    "oblique": "obl",
    "attribute": "nmod",
    "possessor": "nmod:poss",
}
"""The syntactic roles in which a zero can be restored, each with the relation that it gets."""

CONTROLLED = "nsubj:xsubj"
"""In DEPS, the relation of a subject to an infinitive that shares it."""

RAREST_ZEROS = 0.01
"""A corpus marks zeros if they are more than this share of its markables."""

_NOMINAL_TAGS = (None, "PRON", "DET", "NOUN", "PROPN")


def empty_nodes(words: Table) -> Array:
    return np.asarray(words["empty"] == 1, dtype=bool)


def zero_nodes(words: Table) -> Array:
    """Which words are zeros. Other empty nodes stand for elided verbs and the like."""
    zeros = empty_nodes(words)
    zeros[zeros] = [tag in _NOMINAL_TAGS for tag in words["upos"][zeros]]
    return zeros


def restored_zeros(words: Table) -> Array:
    return np.asarray(words[RESTORED] == 1, dtype=bool)


def hosts(words: Table, zeros: Array) -> tuple[Array, list[str]]:
    """For these rows of the words: the host or NO_ROW, and the relation to it."""
    rows, relations = np.full(len(zeros), NO_ROW), [""] * len(zeros)
    sentences, deps = words["sentence"], words["deps"]
    overt = np.flatnonzero(~empty_nodes(words))
    starts, stops = np.searchsorted(sentences[overt], [sentences[zeros], sentences[zeros] + 1])
    for place in np.flatnonzero(~missing(deps[zeros])).tolist():
        for dependency in sorted(deps[zeros[place]].split("|"), key=lambda d: CONTROLLED in d):
            head, _, relation = dependency.partition(":")
            if head.isdecimal() and len(head) < 7 and 0 < int(head) <= stops[place] - starts[place]:
                rows[place], relations[place] = overt[starts[place] + int(head) - 1], relation
                break
    return rows, relations


def carriers(words: Table) -> Array:
    """The word that shows each word in the text: a zero's governor, and any other word itself."""
    rows = np.arange(len(words))
    if "governor" in words:
        attached = empty_nodes(words) & (words["governor"] != NO_ROW)
        rows[attached] = words["governor"][attached]
    return rows
