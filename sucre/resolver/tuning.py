"""Choosing the thresholds that score best on held-out documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import ScoredLinks, entities_of, non_singletons
from sucre.corpus.pool import ONE_CORE, Pool
from sucre.corpus.table import Array
from sucre.evaluation import scoring
from sucre.evaluation.matching import match_markables
from sucre.evaluation.metrics import count_overlap
from sucre.resolver.model import ModelDescription

_STEPS = 41
_SINGLETON_THRESHOLDS = np.linspace(0.2, 0.8, 13)
_ADAPTED_THRESHOLDS = np.linspace(0.2, 0.8, 25)


class HeldOut:
    """A document's key, and the scored links between the markables that the scorer was given."""

    def __init__(self, key: Document, given: Document, scored: ScoredLinks) -> None:
        self.key, self.given = key, given
        self.antecedents, self.best = scored.links.antecedents(
            scored.confidence, len(given.markables)
        )

    @cached_property
    def _slots(self) -> dict[bool, Array]:
        """By kind of matching: each given markable's index, in a list of the key's and the rest."""
        slots = {}
        for by_head in (False, True):
            key_rows, rows = match_markables(self.key, self.given, "head" if by_head else "exact")
            slots[by_head] = len(self.key.markables) + np.arange(len(self.given.markables))
            slots[by_head][rows] = key_rows
        return slots

    @cached_property
    def _key_entities(self) -> Array:
        return self.key.entity_numbers()

    def counts(self, about: ModelDescription, by_head: bool = False) -> scoring.Counts:
        """Under exact matching; or under head matching, without singletons."""
        entities = entities_of(np.where(self.best >= about.threshold, self.antecedents, -1))
        if about.mode != "full":
            markables = self.given.markables.with_columns(entity=entities.astype(object))
            settings = scoring.Settings("exact", about.singletons, about.mode)
            return scoring.count(self.key, self.given.with_markables(markables), settings)
        kept, scored = non_singletons(entities), non_singletons(self._key_entities)
        if about.singletons and not by_head:
            unsure = self.given.markables["confidence"].astype(float) < about.singleton_threshold
            kept, scored = kept | ~unsure, np.ones_like(scored)
        if unjudged := self.key.supervision.unjudged:  # what the key passes over is no error
            marked = self._slots[by_head] < len(scored)
            if unjudged == "singletons":
                marked = marked | non_singletons(entities)
            elif unjudged == "entities":  # a marked entity has all its mentions marked
                marked = np.isin(entities, entities[marked])
            kept = kept & marked
        key, response = np.full((2, len(scored) + len(kept)), -1)
        key[: len(scored)] = np.where(scored, self._key_entities, -1)
        response[self._slots[by_head]] = np.where(kept, entities, -1)
        return count_overlap(key, response)


def _counts(tried: Sequence[ModelDescription], by_head: bool, held_out: HeldOut) -> Array:
    return np.array([held_out.counts(each, by_head) for each in tried])


def _peak(values: Array, qualities: Array) -> float:
    """The value of the best quality, after smoothing: a few documents give a jagged curve."""
    curve = np.pad(qualities, 1, mode="edge")
    return float(values[np.argmax(np.convolve(curve, [0.25, 0.5, 0.25], mode="valid"))])


def tune(
    about: ModelDescription, held_out: Sequence[HeldOut], pool: Pool = ONE_CORE
) -> ModelDescription:
    """With nothing held out, the thresholds stay as they are."""
    confidences = np.concatenate(
        [np.zeros(0), *(each.best[np.isfinite(each.best)] for each in held_out)]
    )
    if len(np.unique(confidences)) < 2:
        return about

    pool.keep(held_out)

    def counts(tried: Sequence[ModelDescription], by_head: bool = False) -> Array:
        """A row for each description."""
        return np.asarray(sum(pool.map(partial(_counts, tried, by_head), held_out)))

    def f1(tried: Sequence[ModelDescription], by_head: bool = False) -> Array:
        return np.array([*map(scoring.conll_f1, counts(tried, by_head))])

    def singleton_qualities(thresholds: Array) -> Array:
        """The CoNLL score hardly moves with this threshold, so detection F1 is added."""
        tried = [replace(about, singleton_threshold=least) for least in thresholds.tolist()]
        scores = map(scoring.scores, counts(tried))
        return np.array([each["conll"]["f1"] + each["md"]["f1"] for each in scores])

    def qualities(thresholds: Array) -> Array:
        """With detected markables, both usual kinds of matching count."""
        tried = [replace(about, threshold=threshold) for threshold in thresholds.tolist()]
        return f1(tried) + (f1(tried, by_head=True) if about.markables == "detected" else 0)

    if about.adapted:
        # A few easy texts score as well with an absurd threshold, so the model's own wins a tie.
        both = [about.threshold, _peak(_ADAPTED_THRESHOLDS, qualities(_ADAPTED_THRESHOLDS))]
        threshold = both[np.argmax(qualities(np.array(both)))]
    else:
        # The thresholds to try lie halfway between quantiles of the confidences.
        levels = np.unique(np.quantile(confidences, np.linspace(0, 1, _STEPS), method="nearest"))
        between = (levels[1:] + levels[:-1]) / 2
        threshold = _peak(between, qualities(between))
    about = replace(about, threshold=threshold)
    complete = not any(each.key.supervision.unjudged for each in held_out)
    if about.markables == "detected" and about.singletons and complete:
        least = _peak(_SINGLETON_THRESHOLDS, singleton_qualities(_SINGLETON_THRESHOLDS))
        about = replace(about, singleton_threshold=least)
    return replace(about, held_out_f1=float(f1([about])[0]))
