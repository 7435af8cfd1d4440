"""Links beyond the window that an `admit` condition lets in."""

import numpy as np

from sucre.corpus.links import Links, join_links
from sucre.corpus.table import Array, expand_ranges
from sucre.fdl.program import Admission
from sucre.fdl.tree import M1, M2, Node
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.fdl.vectorized.values import is_missing

_MOST_AT_ONCE = 500_000


def _conjuncts(condition: Node) -> list[Node]:
    if condition.op != "and":
        return [condition]
    return [part for operand in condition.args for part in _conjuncts(operand)]


def _is_join(conjunct: Node) -> bool:
    sides = {arg.variables for arg in conjunct.args}
    return conjunct.op == "equal" and sides == {frozenset({M1}), frozenset({M2})}


class FarLinks:
    """An equality between the two markables is looked up, as in a database join.

    That keeps `m1h.lemma == m2h.lemma` linear. Without one, every earlier markable is tried.
    """

    def __init__(self, evaluator: Evaluator, admission: Admission, window: int) -> None:
        self._evaluator, self._admission, self._window = evaluator, admission, window
        everyone = np.arange(len(evaluator.document.markables))
        alone = evaluator.links(everyone, everyone)
        usable = {M1: everyone >= 0, M2: everyone >= 0}
        keys = dict.fromkeys((M1, M2), np.zeros_like(everyone))
        conjuncts = _conjuncts(admission.condition)
        for conjunct in conjuncts:
            if len(conjunct.variables) == 1:
                usable[next(iter(conjunct.variables))] &= alone.holds(conjunct)
        if join := next(filter(_is_join, conjuncts), None):
            values = {next(iter(side.variables)): alone[side] for side in join.args}
            distinct = np.unique(values[M1])
            for end in (M1, M2):
                usable[end] &= ~is_missing(values[end]) & np.isin(values[end], distinct)
                keys[end] = np.searchsorted(distinct, values[end])
        self._count = len(everyone)
        self._index = np.sort((keys[M1] * self._count + everyone)[usable[M1]])
        self._bases, self._usable = keys[M2] * self._count, usable[M2]

    def links(self, anaphors: Array) -> Links:
        anaphors = anaphors[self._usable[anaphors] & (anaphors > self._window)]
        bases = self._bases[anaphors]
        starts = np.searchsorted(self._index, bases)
        stops = np.searchsorted(self._index, bases + anaphors - self._window)
        wanted = np.full(len(anaphors), self._admission.nearest or self._count)
        found, reach = [], int(wanted.max(initial=0))
        while len(open_rows := np.flatnonzero((wanted > 0) & (stops > starts))):
            reach = max(1, min(reach, _MOST_AT_ONCE // len(open_rows)))
            lows = np.maximum(starts[open_rows], stops[open_rows] - reach)
            owners, positions = expand_ranges(lows, stops[open_rows])
            rows = open_rows[owners]
            tried = Links(self._index[positions] % self._count, anaphors[rows])
            passed = self._evaluator.links(*tried).holds(self._admission.condition)
            tried, rows = tried.take(passed), rows[passed]
            nearer = np.searchsorted(rows, rows, side="right") - 1 - np.arange(len(rows))
            found.append(tried.take(nearer < wanted[rows]))
            wanted -= np.bincount(rows, minlength=len(wanted))
            stops[open_rows], reach = lows, reach * 2
        return join_links(found)
