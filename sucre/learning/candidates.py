"""The link generator: candidate links for decoding, and sampled links for training.

Links come in blocks, so that a novel needs no more memory than a story.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sucre.corpus.batch import block_starts, first_rows
from sucre.corpus.choices import WINDOW, Mode, Purpose, Sampling, check_choice, check_window
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, join_links, nearest_coreferent
from sucre.corpus.table import Array, expand_ranges
from sucre.fdl.program import Admission
from sucre.fdl.tree import M1, M2, Node
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.fdl.vectorized.values import is_missing

BLOCK_LINKS = 60_000
_LINKS_AT_ONCE = 500_000


def _blocks(document: Document, anaphors: Array, starts: Array) -> Iterator[tuple[Array, Links]]:
    """Each anaphor linked to every markable from row `starts` up to itself."""
    cuts = block_starts(anaphors - starts, first_rows(document, "markable")[anaphors], BLOCK_LINKS)
    for rows in np.split(np.arange(len(anaphors)), cuts[1:]):
        owners, first = expand_ranges(starts[rows], anaphors[rows])
        yield anaphors[rows], Links(first, anaphors[rows][owners])


def roles(document: Document, mode: str) -> tuple[Array, Array]:
    """Masks of the markables that may be antecedents in this mode, and anaphors."""
    pronouns = document.pronouns()
    everything = np.ones_like(pronouns)
    if mode == "noun":
        return ~pronouns, ~pronouns
    return everything, pronouns if mode == "pronoun" else everything


def has_gold_links(document: Document, mode: str) -> bool:
    antecedents, anaphors = roles(document, mode)
    return bool((nearest_coreferent(document.entity_numbers(), antecedents)[anaphors] >= 0).any())


@dataclass(frozen=True)
class Candidates:
    """The links that decoding considers: those in the window, and those that `admit` adds."""

    window: int
    admissions: Sequence[Admission] = ()
    mode: Mode = "full"

    def blocks(self, evaluator: Evaluator, only: Array | None = None) -> Iterator[Links]:
        """All the links of an anaphor are in one block. `only` masks the anaphors."""
        antecedents, anaphoric = roles(evaluator.document, self.mode)
        anaphors = np.flatnonzero(anaphoric if only is None else anaphoric & only)
        firsts = first_rows(evaluator.document, "markable")[anaphors]
        long_enough = (anaphors - firsts > self.window).any()
        far = [
            _AdmittedLinks(evaluator, each, self.window) for each in self.admissions if long_enough
        ]
        starts = np.maximum(anaphors - self.window, firsts)
        for block, links in _blocks(evaluator.document, anaphors, starts):
            if far:
                links = _with_far(links, join_links(each.links(block) for each in far).ordered())
            if self.mode == "noun":
                links = links.take(antecedents[links.first])
            if links.size:
                yield links

    def nearest_coreferent(self, evaluator: Evaluator, entities: Array) -> tuple[Array, Array]:
        """Each markable's nearest candidate of its own entity or NO_ROW, and its link count."""
        nearest, counts = np.full(len(entities), NO_ROW), np.zeros(len(entities), dtype=np.int64)
        for links in self.blocks(evaluator):
            np.add.at(counts, links.second, 1)
            coreferent = links.take(links.coreferent(entities))
            np.maximum.at(nearest, coreferent.second, coreferent.first)
        return nearest, counts


def _with_far(near: Links, far: Links) -> Links:
    places = np.searchsorted(near.second, far.second)
    return Links(*(np.insert(ours, places, theirs) for ours, theirs in zip(near, far, strict=True)))


def training_links(document: Document, sampling: str, mode: str) -> Iterator[Links]:
    """Links to train a classifier on.

    `paper`: each markable with its nearest antecedent, and with every earlier markable of another
    entity. `soon`: each anaphor with its nearest antecedent and the markables in between.
    `all`: every pair.
    """
    entities = document.entity_numbers()
    antecedents, anaphoric = roles(document, mode)
    nearest = nearest_coreferent(entities, antecedents)
    anaphors = np.flatnonzero(anaphoric & (nearest >= 0) if sampling == "soon" else anaphoric)
    starts = nearest[anaphors] if sampling == "soon" else np.zeros_like(anaphors)
    for _, links in _blocks(document, anaphors, starts):
        kept = antecedents[links.first]
        if sampling == "paper":
            kept &= ~links.coreferent(entities) | (links.first == nearest[links.second])
        if kept.any():
            yield links.take(kept)


@dataclass(frozen=True)
class LinkOptions:
    """Which links to generate: those of `training_links`, or of `Candidates`."""

    purpose: Purpose = "decode"
    window: int = WINDOW
    admit: str | None = None
    sampling: Sampling = "paper"
    mode: Mode = "full"

    def __post_init__(self) -> None:
        check_choice("purpose", self.purpose, Purpose)
        check_choice("sampling", self.sampling, Sampling)
        check_choice("mode", self.mode, Mode)
        check_window(self.window)

    def blocks(self, evaluator: Evaluator, admissions: Sequence[Admission]) -> Iterator[Links]:
        if self.purpose == "train":
            return training_links(evaluator.document, self.sampling, self.mode)
        return Candidates(self.window, admissions, self.mode).blocks(evaluator)


def _conjuncts(condition: Node) -> list[Node]:
    if condition.op != "and":
        return [condition]
    return [part for operand in condition.args for part in _conjuncts(operand)]


def _is_join(conjunct: Node) -> bool:
    sides = {arg.variables for arg in conjunct.args}
    return conjunct.op == "equal" and sides == {frozenset({M1}), frozenset({M2})}


class _AdmittedLinks:
    """The links beyond the window that meet an `admit` condition.

    An equality between the two markables is looked up in an index, as in a database join, which
    keeps `m1h.lemma == m2h.lemma` linear. Without one, every earlier markable is tried.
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
        self._count, self._firsts = len(everyone), first_rows(evaluator.document, "markable")
        self._index = np.sort((keys[M1] * self._count + everyone)[usable[M1]])
        self._bases, self._usable = keys[M2] * self._count, usable[M2]

    def links(self, anaphors: Array) -> Links:
        """Searches back from the window in doubling steps, until each anaphor has enough."""
        anaphors = anaphors[
            self._usable[anaphors] & (anaphors - self._firsts[anaphors] > self._window)
        ]
        bases = self._bases[anaphors]
        starts = np.searchsorted(self._index, bases + self._firsts[anaphors])
        stops = np.searchsorted(self._index, bases + anaphors - self._window)
        wanted = np.full(len(anaphors), self._admission.nearest or self._count)
        found, reach = [], int(wanted.max(initial=0))
        while len(open_rows := np.flatnonzero((wanted > 0) & (stops > starts))):
            reach = max(1, min(reach, _LINKS_AT_ONCE // len(open_rows)))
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
