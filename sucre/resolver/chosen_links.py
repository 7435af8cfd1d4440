"""Each markable's chosen link as columns of a response, for results that say how sure they are."""

from dataclasses import replace

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array

_SUREST = 1 - 1e-9
"""A confidence of 1 would have infinite odds."""


def with_chosen_links(
    response: Document, scored: ScoredLinks, antecedents: Array, kept: Array | None = None
) -> Document:
    """Adds `antecedent`, `link_confidence` and `link_probability`; the last two NaN with no link.

    If the links count markables that the response omits, `kept` masks those that it has.
    """
    kept = np.ones(len(antecedents), dtype=bool) if kept is None else kept
    entities = np.arange(len(kept)) + len(kept)
    entities[kept] = response.entity_numbers()
    anaphors = np.flatnonzero(antecedents != NO_ROW)
    confidence = np.full(len(kept), np.nan)
    confidence[anaphors] = scored.confidence_of(Links(antecedents[anaphors], anaphors), 1.0)
    rows = np.append(np.where(kept, np.cumsum(kept) - 1, NO_ROW), NO_ROW)
    markables = response.markables.with_columns(
        antecedent=rows[antecedents][kept],
        link_confidence=confidence[kept],
        link_probability=_against_rivals(scored, confidence, entities)[kept],
    )
    return replace(response, markables=markables)


def _against_rivals(scored: ScoredLinks, confidence: Array, entities: Array) -> Array:
    """The probability of each markable's entity among all that it could have joined.

    A confidence weighs a link against "new entity" only. In "Ed asked Ken if he could come", both
    links of "he" have nearly 1, but each has a probability of about a half.
    """
    links = scored.links
    # A link that beats the chosen one was ruled out, by a constraint or by who is speaking.
    rivals = ~links.coreferent(entities) & (scored.confidence <= confidence[links.second])
    pairs, codes = np.unique(
        np.column_stack([links.second, entities[links.first]])[rivals], axis=0, return_inverse=True
    )
    best = np.zeros(len(pairs))
    np.maximum.at(best, codes.ravel(), _odds(scored.confidence[rivals]))
    odds = _odds(confidence)
    return np.asarray(odds / (1 + odds + np.bincount(pairs[:, 0], best, len(confidence))))


def _odds(confidence: Array) -> Array:
    bounded = np.clip(confidence.astype(np.float64), 0, _SUREST)
    return np.asarray(bounded / (1 - bounded))
