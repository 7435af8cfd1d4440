"""Choosing the thresholds that score best on held-out documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import ScoredLinks, entities_of, non_singletons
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


def _peak(values: Array, quality: Callable[[float], float]) -> float:
    """The value of the best quality, after smoothing: a few documents give a jagged curve."""
    curve = np.pad([quality(value) for value in values.tolist()], 1, mode="edge")
    return float(values[np.argmax(np.convolve(curve, [0.25, 0.5, 0.25], mode="valid"))])


def tune(about: ModelDescription, held_out: Sequence[HeldOut]) -> ModelDescription:
    """With nothing held out, the thresholds stay as they are."""
    confidences = np.concatenate(
        [np.zeros(0), *(each.best[np.isfinite(each.best)] for each in held_out)]
    )
    if len(np.unique(confidences)) < 2:
        return about

    def counts(tried: ModelDescription, by_head: bool = False) -> scoring.Counts:
        return sum((each.counts(tried, by_head) for each in held_out), scoring.no_counts())

    def f1(tried: ModelDescription, by_head: bool = False) -> float:
        return scoring.conll_f1(counts(tried, by_head))

    def singleton_quality(least: float) -> float:
        """The CoNLL score hardly moves with this threshold, so detection F1 is added."""
        scores = scoring.scores(counts(replace(about, singleton_threshold=least)))
        return scores["conll"]["f1"] + scores["md"]["f1"]

    def quality(threshold: float) -> float:
        """With detected markables, both usual kinds of matching count."""
        tried = replace(about, threshold=threshold)
        return f1(tried) + (f1(tried, by_head=True) if about.markables == "detected" else 0)

    if about.adapted:
        # A few easy texts score as well with an absurd threshold, so the model's own wins a tie.
        threshold = max(about.threshold, _peak(_ADAPTED_THRESHOLDS, quality), key=quality)
    else:
        # The thresholds to try lie halfway between quantiles of the confidences.
        levels = np.unique(np.quantile(confidences, np.linspace(0, 1, _STEPS), method="nearest"))
        threshold = _peak((levels[1:] + levels[:-1]) / 2, quality)
    about = replace(about, threshold=threshold)
    complete = not any(each.key.supervision.unjudged for each in held_out)
    if about.markables == "detected" and about.singletons and complete:
        about = replace(about, singleton_threshold=_peak(_SINGLETON_THRESHOLDS, singleton_quality))
    return replace(about, held_out_f1=f1(about))
