"""Choosing the threshold that scores best on held-out documents."""

from collections.abc import Sequence

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import entities_of
from sucre.corpus.table import Array
from sucre.evaluation import scoring
from sucre.learning.linker import Scored

_STEPS = 41


def _counts(document: Document, antecedents: Array, mode: str, singletons: bool) -> scoring.Counts:
    key, response = document.entity_numbers(), entities_of(antecedents)
    if mode == "pronoun":
        return scoring.count_pronouns(key, response, document.pronouns())
    scored = ~document.pronouns() if mode == "noun" else slice(None)
    return scoring.count_entities(key[scored], response[scored], singletons)


def tune_threshold(
    held_out: Sequence[tuple[Document, Scored]], mode: str, singletons: bool
) -> tuple[float, float | None]:
    """The threshold and its CoNLL F1. With nothing held out, 0.5."""
    choices = [
        (document, *scored.links.antecedents(scored.confidence, len(document.markables)))
        for document, scored in held_out
    ]
    confidences = np.concatenate([np.zeros(0), *(best[np.isfinite(best)] for *_, best in choices)])
    if len(np.unique(confidences)) < 2:
        return 0.5, None
    # Thresholds lie between the confidences, in steps of equal numbers of links.
    levels = np.unique(np.quantile(confidences, np.linspace(0, 1, _STEPS), method="nearest"))
    thresholds = (levels[1:] + levels[:-1]) / 2

    def f1(threshold: float) -> float:
        counts = (
            _counts(document, np.where(best >= threshold, antecedents, -1), mode, singletons)
            for document, antecedents, best in choices
        )
        return scoring.conll_f1(sum(counts, scoring.no_counts()))

    f1s = np.array([f1(threshold) for threshold in thresholds])
    smoothed = np.convolve(np.pad(f1s, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    best = int(np.argmax(smoothed))
    return float(thresholds[best]), float(f1s[best])
