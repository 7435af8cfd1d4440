"""Each markable's chosen link as columns of a response, for results that say how sure they are."""

from dataclasses import replace

import numpy as np

from sucre.corpus.document import NO_ROW, Document, kept_rows
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array
from sucre.resolver.characters.entities import Ground
from sucre.resolver.resolver import Resolution

_SUREST = 1 - 1e-9
"""A confidence of 1 would have infinite odds."""
_UNDISPUTED = (Ground.PARTY, Ground.MODEL)
"""Once a turn's own speaker and addressee are ruled out, the model's next choice stands."""


def linked_response(resolution: Resolution) -> Document:
    """Its response, with the columns of `with_chosen_links`.

    Where settling the characters overruled the model about a third-person pronoun, either may be
    right, so that link has half its probability.
    """
    kept = resolution.entities != NO_ROW
    response = with_chosen_links(
        resolution.response(), resolution.scored, resolution.antecedents, kept
    )
    grounds = (resolution.grounds or {}).items()
    overruled = [anaphor for (_, anaphor), ground in grounds if ground not in _UNDISPUTED]
    disputed = np.isin(np.flatnonzero(kept), overruled)
    if disputed.any():
        third = response.words["person"][response.markables["head"]] == 3
        response.markables["link_probability"][disputed & third & response.pronouns()] /= 2
    return response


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
    numbers = np.zeros(len(kept), dtype=np.int64)
    numbers[kept] = _numbers(response)
    first, second = scored.links
    # "Anna" is no rival of "Anna and Peter" for "they".
    agrees = (numbers == numbers[antecedents])[second]
    rivals = ~scored.links.coreferent(entities) & ~(agrees & (numbers[first] * numbers[second] < 0))
    # A link that beats the chosen one was ruled out, by a constraint or by who is speaking.
    rivals &= scored.confidence <= confidence[second]
    markables = response.markables.with_columns(
        antecedent=kept_rows(kept)[antecedents][kept],
        link_confidence=confidence[kept],
        link_probability=_against_rivals(scored.take(rivals), confidence, entities)[kept],
    )
    return replace(response, markables=markables)


def _numbers(document: Document) -> Array:
    """By markable: 1 for a plural or a coordination, -1 for a singular, and 0 if it is unknown."""
    markables, words = document.markables, document.words
    if not len(markables):
        return np.zeros(0, dtype=np.int64)
    conjunctions = np.cumsum(words["pos"] == "CCONJ")
    coordinated = conjunctions[markables["end"]] > conjunctions[markables["head"]]
    number = words["number"][markables["head"]]
    return np.select([coordinated | (number == "plural"), number == "singular"], [1, -1], 0)


def _against_rivals(rivals: ScoredLinks, confidence: Array, entities: Array) -> Array:
    """The probability of each markable's entity among all that it could have joined.

    A confidence weighs a link against "new entity" only. In "Ed asked Ken if he could come", both
    links of "he" have nearly 1, but each has a probability of about a half.
    """
    ends = np.column_stack([rivals.links.second, entities[rivals.links.first]])
    pairs, codes = np.unique(ends, axis=0, return_inverse=True)
    best = np.zeros(len(pairs))
    np.maximum.at(best, codes.ravel(), odds_of(rivals.confidence))
    odds = odds_of(confidence)
    return np.asarray(odds / (1 + odds + np.bincount(pairs[:, 0], best, len(confidence))))


def odds_of(confidence: Array) -> Array:
    bounded = np.clip(confidence.astype(np.float64), 0, _SUREST)
    return np.asarray(bounded / (1 - bounded))
