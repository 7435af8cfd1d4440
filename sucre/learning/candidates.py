"""The link generator. Links come in blocks, so that a novel needs no more memory than a story."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import Links, join_links, nearest_coreferent
from sucre.corpus.table import Array, expand_ranges
from sucre.fdl.program import Admission
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.far_links import FarLinks

BLOCK_LINKS = 60_000


def _blocks(anaphors: Array, starts: Array) -> Iterator[tuple[Array, Links]]:
    """Each anaphor with the markables from its start up to it."""
    block_numbers = np.cumsum(anaphors - starts) // BLOCK_LINKS
    for rows in np.split(np.arange(len(anaphors)), np.flatnonzero(np.diff(block_numbers)) + 1):
        owners, first = expand_ranges(starts[rows], anaphors[rows])
        yield anaphors[rows], Links(first, anaphors[rows][owners])


def roles(document: Document, mode: str) -> tuple[Array, Array]:
    """Which markables may be antecedents in this mode, and which anaphors."""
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
    """The links that decoding considers."""

    window: int
    admissions: Sequence[Admission] = ()
    mode: str = "full"

    def blocks(self, evaluator: Evaluator, only: Array | None = None) -> Iterator[Links]:
        """All the links of an anaphor are in one block. `only` masks the anaphors."""
        antecedents, anaphoric = roles(evaluator.document, self.mode)
        anaphors = np.flatnonzero(anaphoric if only is None else anaphoric & only)
        long_enough = len(antecedents) > self.window + 1
        far = [FarLinks(evaluator, each, self.window) for each in self.admissions if long_enough]
        for block, links in _blocks(anaphors, np.maximum(anaphors - self.window, 0)):
            if far:
                links = _with_far(links, join_links(each.links(block) for each in far).ordered())
            if self.mode == "noun":
                links = links.take(antecedents[links.first])
            if links.size:
                yield links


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
    for _, links in _blocks(anaphors, starts):
        kept = antecedents[links.first]
        if sampling == "paper":
            kept &= ~links.coreferent(entities) | (links.first == nearest[links.second])
        if kept.any():
            yield links.take(kept)
