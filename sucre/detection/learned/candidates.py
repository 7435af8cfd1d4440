"""Candidate spans from the dependency trees, for the learned detector to choose among.

A candidate is a head with some of its dependents on each side. A *cut* is a place where it may
begin or end. Which words head markables, and which cuts they use, is counted in training.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, expand_ranges, objects
from sucre.preprocess.arrays import among, last_flagged, map_distinct, next_flagged
from sucre.preprocess.prepare import describe_markables
from sucre.preprocess.syntax.dependencies import Syntax, subtree_bounds

_RAREST_HEAD, _RAREST_CUT, _ENOUGH_CASES = 0.04, 0.02, 8
_MAX_CUTS = 6
"""On each side of a head, which keeps a list of a thousand items from being quadratic."""


class CandidateScheme(NamedTuple):
    """What a corpus marks. The field names are keys in the model file."""

    heads: list[str]
    """The kinds of word that head markables, as a tag and a relation: "N nsubj"."""
    unused_cuts: list[str]
    """The kinds of cut at which markables hardly ever begin or end."""

    def widened(self, other: "CandidateScheme") -> "CandidateScheme":
        """With the other's heads too, and its cuts, of which a few documents say little."""
        return CandidateScheme(sorted({*self.heads, *other.heads}), other.unused_cuts)


class _Cuts(NamedTuple):
    """Places where a head's phrase may begin or end, in order of head."""

    heads: Array
    words: Array
    kinds: Array


def _labels(document: Document) -> Array:
    return map_distinct(lambda label: label or "_", document.words["deprel"])


def _head_kinds(document: Document) -> Array:
    pos = map_distinct(lambda tag: tag or "_", document.words["pos"])
    return np.asarray(
        pos + np.where(document.words["type"] == "proper", "+ ", " ") + _labels(document)
    )


def _cuts(document: Document, heads: Array) -> tuple[_Cuts, _Cuts]:
    """A cut's kind names the last dependent inside it and the first one outside."""
    governors, everyone = document.words["governor"], np.arange(len(document.words))
    labels, marks = _labels(document), document.words["pos"] == "PUNCT"
    labels[marks] = document.words["string"][marks]
    wanted = np.isin(governors, heads)
    inward = next_flagged(~marks), last_flagged(~marks)
    sides = []
    for direction, extents, trim in zip((-1, 1), subtree_bounds(governors), inward, strict=True):
        dependents = np.flatnonzero(wanted & ((everyone - governors) * direction > 0))
        owners, inside = np.append(heads, governors[dependents]), np.append(heads, dependents)
        order = np.lexsort((inside * direction, owners))
        owners, inside = owners[order], inside[order]
        outermost = np.diff(owners, append=NO_ROW) != 0
        outside = np.where(outermost, "", np.roll(labels[inside], -1))
        kinds = (
            np.where(inside == owners, "", labels[inside])
            + ("<" if direction < 0 else ">")
            + outside
        )
        words = np.where(inside == owners, owners, extents[inside])
        # A subtree may end in a comma that the markable leaves out.
        trimmed = marks[words] & ~marks[inside] & ((trim[words] - owners) * direction > 0)
        kinds = np.append(np.where(trimmed, kinds + " " + labels[words], kinds), kinds[trimmed])
        owners, words = np.append(owners, owners[trimmed]), np.append(words, trim[words[trimmed]])
        order = np.lexsort((words * direction, owners))
        sides.append(_Cuts(owners[order], words[order], kinds[order]))
    return sides[0], sides[1]


def learn_scheme(documents: Iterable[Document]) -> CandidateScheme:
    kinds, headed, offered, taken = (Counter[str]() for _ in range(4))
    for document in documents:
        markables, size = document.markables, len(document.words)
        heads, head_kinds = np.unique(markables["head"]), _head_kinds(document)
        kinds.update(head_kinds[heads] if document.supervision.unjudged else head_kinds)
        headed.update(head_kinds[heads])
        for cuts, edge in zip(_cuts(document, heads), ("begin", "end"), strict=True):
            gold = markables["head"] * size + markables[edge]
            offered.update(cuts.kinds)
            taken.update(cuts.kinds[np.isin(cuts.heads * size + cuts.words, gold)])
    return CandidateScheme(
        sorted(kind for kind, count in headed.items() if count >= _RAREST_HEAD * kinds[kind]),
        sorted(k for k, n in offered.items() if n >= _ENOUGH_CASES and taken[k] < _RAREST_CUT * n),
    )


def _usable(cuts: _Cuts, heads: Array, scheme: CandidateScheme) -> tuple[Array, Array, Array]:
    """The words of the cuts to try, and each head's range of them. No head is left without one."""
    kept = ~among(cuts.kinds, scheme.unused_cuts)
    kept |= (cuts.words == cuts.heads) & ~np.isin(cuts.heads, cuts.heads[kept])
    owners, words = cuts.heads[kept], cuts.words[kept]
    starts, stops = np.searchsorted(owners, heads), np.searchsorted(owners, heads, "right")
    places = np.arange(len(owners)) - np.repeat(starts, stops - starts)
    kept = (places < _MAX_CUTS - 1) | (np.diff(owners, append=NO_ROW) != 0)
    before = np.append(0, np.cumsum(kept))
    return words[kept], before[starts], before[stops]


def find_candidates(document: Document, scheme: CandidateScheme) -> Document:
    """The candidates as markables, sorted by `group`. A group holds at most one true markable.

    A group is a head's candidates. A head has two groups where it opens a coordination, as in
    "Ann" and "Ann and Bob".
    """
    heads = np.flatnonzero(among(_head_kinds(document), scheme.heads))
    (begins, *left), (ends, *right) = (
        _usable(cuts, heads, scheme) for cuts in _cuts(document, heads)
    )
    head_rows, end_rows = expand_ranges(*right)
    rows, begin_rows = expand_ranges(left[0][head_rows], left[1][head_rows])
    head, begin, end = heads[head_rows[rows]], begins[begin_rows], ends[end_rows[rows]]

    syntax = Syntax(document)
    conjuncts = np.flatnonzero(
        syntax.related("conjunct") & (np.arange(len(syntax.governor)) > syntax.governor)
    )
    first_conjunct = np.full(len(document.words), len(document.words))
    np.minimum.at(first_conjunct, syntax.governor[conjuncts], conjuncts)
    columns = {
        "begin": begin,
        "end": end,
        "head": head,
        "head_given": np.ones(len(head), dtype=bool),
        "entity": objects([None] * len(head)),
        "group": 2 * head + (end >= first_conjunct[head]),
    }
    candidates = document.with_markables(Table(len(head), columns))
    describe_markables(candidates, syntax)
    return candidates
