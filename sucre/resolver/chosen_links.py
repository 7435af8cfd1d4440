"""Each markable's chosen link as columns of a response, for results that say how sure they are."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from sucre.corpus.batch import bounds, first_rows, shifted
from sucre.corpus.document import NO_ROW, Document, kept_rows
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array, Table
from sucre.resolver.characters.entities import Ground
from sucre.resolver.resolution import Resolution

_SUREST = 1 - 1e-9
"""A confidence of 1 would have infinite odds."""
_UNDISPUTED = (Ground.PARTY, Ground.MODEL)
"""Once a turn's own speaker and addressee are ruled out, the model's next choice stands."""


def linked_responses(resolution: Resolution) -> list[Document]:
    """The response of each member of its batch, with the columns of `with_chosen_links`.

    Where settling the characters overruled the model about a third-person pronoun, either may be
    right, so that link has half its probability.
    """
    document = resolution.document
    columns = _link_columns(*resolution[:4])
    grounds = (resolution.grounds or {}).items()
    disputed = np.zeros(len(columns), dtype=bool)
    disputed[[anaphor for (_, anaphor), ground in grounds if ground not in _UNDISPUTED]] = True
    if disputed.any():
        third = document.words["person"][document.markables["head"]] == 3
        columns["link_probability"][disputed & third & document.pronouns()] /= 2
    kept = resolution.entities != NO_ROW
    earlier = np.append(0, np.cumsum(kept))
    antecedents = kept_rows(kept)[resolution.antecedents]
    columns["antecedent"] = shifted(antecedents, -earlier[first_rows(document, "markable")])
    columns, responses = columns.take(kept), [each.response() for each in resolution.split()]
    edges = earlier[bounds(document, "markable")].tolist()
    for response, span in zip(responses, pairwise(edges), strict=True):
        response.markables.columns |= columns.between(*span).columns
    return responses


def with_chosen_links(response: Document, scored: ScoredLinks, antecedents: Array) -> Document:
    """Adds `antecedent`, `link_confidence` and `link_probability`; the last two may be NaN."""
    columns = _link_columns(response, scored, antecedents, response.entity_numbers()).columns
    markables = response.markables.with_columns(antecedent=antecedents, **columns)
    return replace(response, markables=markables)


def _link_columns(
    document: Document, scored: ScoredLinks, antecedents: Array, entities: Array
) -> Table:
    """A markable that the response omits has NO_ROW for its entity."""
    kept = entities != NO_ROW
    entities = np.where(kept, entities, np.arange(len(kept)) + len(kept))
    anaphors = np.flatnonzero(antecedents != NO_ROW)
    confidence = np.full(len(kept), np.nan)
    confidence[anaphors] = scored.confidence_of(Links(antecedents[anaphors], anaphors), 1.0)
    numbers = _numbers(document) * kept
    first, second = scored.links
    # "Anna" is no rival of "Anna and Peter" for "they".
    agrees = (numbers == numbers[antecedents])[second]
    rivals = ~scored.links.coreferent(entities) & ~(agrees & (numbers[first] * numbers[second] < 0))
    # A link that beats the chosen one was ruled out, by a constraint or by who is speaking.
    rivals &= scored.confidence <= confidence[second]
    probability = _against_rivals(scored.take(rivals), confidence, entities)
    return Table(len(kept), {"link_confidence": confidence, "link_probability": probability})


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
    base = entities.max(initial=0) + 1
    keys = rivals.links.second * base + entities[rivals.links.first]
    pairs, codes = np.unique(keys, return_inverse=True)
    best = np.zeros(len(pairs))
    np.maximum.at(best, codes, odds_of(rivals.confidence))
    odds = odds_of(confidence)
    return np.asarray(odds / (1 + odds + np.bincount(pairs // base, best, len(confidence))))


def odds_of(confidence: Array) -> Array:
    bounded = np.clip(confidence.astype(np.float64), 0, _SUREST)
    return np.asarray(bounded / (1 - bounded))
