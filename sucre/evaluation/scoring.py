"""Scoring a response against a key: count each document, add up, and divide."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from sucre.corpus.choices import Match, Mode, check_choice
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.links import non_singletons
from sucre.corpus.table import Array, Table, integers
from sucre.corpus.zeros import empty_nodes
from sucre.evaluation.alignment import pair_documents
from sucre.evaluation.matching import (
    identities,
    known_heads,
    locate,
    overlaps,
    pair_located,
    require_heads,
)
from sucre.evaluation.metrics import (
    METRICS,
    Counts,
    count_overlap,
    count_weighted,
    no_counts,
    score,
)
from sucre.evaluation.pronouns import pronoun_entities

__all__ = [
    "Counts",
    "Match",
    "Mode",
    "Settings",
    "conll_f1",
    "count",
    "count_entities",
    "count_paired",
    "count_pronouns",
    "no_counts",
    "pair_documents",
    "scores",
]


@dataclass(frozen=True)
class Settings:
    match: Match = "exact"
    singletons: bool = True
    mode: Mode = "full"

    def __post_init__(self) -> None:
        check_choice("kind of matching", self.match, Match)
        check_choice("mode", self.mode, Mode)


def scores(counts: Counts) -> dict[str, dict[str, float]]:
    """Each metric's recall, precision and F1, in percent."""
    return {metric: score(counts, metric)._asdict() for metric in METRICS}


def conll_f1(counts: Counts) -> float:
    """The mean F1 of MUC, B³ and CEAF-e, in percent."""
    return score(counts, "conll").f1


def count_entities(key_entities: Array, response_entities: Array, singletons: bool) -> Counts:
    """Count two labellings of the same markables, by entity numbers from 0."""
    key, response = (np.asarray(side, np.int64) for side in (key_entities, response_entities))
    if not singletons:
        key, response = _without_singletons(key), _without_singletons(response)
    return count_overlap(key, response)


def count_pronouns(key_entities: Array, response_entities: Array, pronouns: Array) -> Counts:
    """As `count_entities`, in pronoun mode. The markables are in text order."""
    order = np.arange(len(pronouns))
    decisions = pronoun_entities(key_entities, response_entities, pronouns, order)
    return count_entities(*decisions, singletons=False)


def count(key: Document, response: Document, settings: Settings) -> Counts:
    """Count one document. Its key and response have the same words, empty nodes aside."""
    keys, responses = locate(key, response, settings.match)
    keys["entity"], responses["entity"] = key.entity_numbers(), response.entity_numbers()
    if settings.mode != "full":
        keys["pronoun"], responses["pronoun"] = _pronouns(key, response, settings.mode)
    keys, responses = _scored(keys, settings), _scored(responses, settings)
    pairs = pair_located(keys, responses, settings.match)
    return count_paired(keys, responses, *pairs, settings.mode)


def count_paired(
    keys: Table, responses: Table, key_rows: Array, response_rows: Array, mode: Mode = "full"
) -> Counts:
    """Count located markables, each with its `entity`, that are paired as the rows say."""
    # One list of markables: the key's, then those that only the response has.
    size = len(keys) + len(responses) - len(key_rows)
    slots = np.full(len(responses), NO_ROW)
    slots[response_rows] = key_rows
    slots[slots == NO_ROW] = np.arange(len(keys), size)
    key_entities, response_entities = np.full((2, size), NO_ROW)
    key_entities[: len(keys)], response_entities[slots] = keys["entity"], responses["entity"]
    shares = np.zeros(size)
    shares[key_rows] = overlaps(keys, responses, key_rows, response_rows)
    if mode != "pronoun":
        return count_weighted(key_entities, response_entities, shares)
    pronouns = np.zeros(size, dtype=bool)
    pronouns[slots] = responses["pronoun"]
    pronouns[: len(keys)] = keys["pronoun"]
    decisions = pronoun_entities(key_entities, response_entities, pronouns, slots)
    key_entities, response_entities = map(_without_singletons, decisions)
    return count_weighted(key_entities, response_entities, shares)


def _scored(markables: Table, settings: Settings) -> Table:
    """The markables that take part. As in CorefUD's scorer, singletons go before pairing."""
    markables = _without_repeats(markables, settings.match)
    if settings.mode == "noun":
        markables = markables.take(~markables["pronoun"])
    if settings.singletons or settings.mode == "pronoun":
        return markables
    return markables.take(_without_singletons(markables["entity"]) != NO_ROW)


def repeated_markables(document: Document, match: Match) -> Array:
    """The rows of the markables that scoring drops, since another has the same words."""
    markables = document.markables
    bounds = markables["begin"] * len(document.words) + markables["end"]
    if len(np.unique(bounds)) == len(bounds):
        return integers(())
    located = locate(document, document, "exact")[0]
    located["entity"], located["row"] = document.entity_numbers(), np.arange(len(located))
    return np.setdiff1d(located["row"], _without_repeats(located, match)["row"])


def _without_repeats(markables: Table, match: Match) -> Table:
    """As in the reference scorer, a repeated markable stays in the entity that appears first."""
    names = identities(markables, match)
    if len(set(names)) == len(names):
        return markables
    kept: dict[Hashable, int] = {}
    for row in np.argsort(markables["entity"], kind="stable").tolist():
        kept.setdefault(names[row], row)
    return markables.take(np.sort(integers(kept.values())))


def _without_singletons(entities: Array) -> Array:
    shifted = entities - NO_ROW
    return np.where(non_singletons(shifted), entities, NO_ROW)


def _pronouns(key: Document, response: Document, mode: Mode) -> tuple[Array, Array]:
    """The key's tags decide for both sides, so a response needs none."""
    key_tags = key.words["pos"][~empty_nodes(key.words)]
    if len(key_tags) and not key_tags.astype(bool).any():
        raise SucreError(
            f"{mode} mode needs parts of speech, but the key's document '{key.name}' has none: "
            "tag it, or use --mode full"
        )
    require_heads(key, "key", f"{mode} mode")
    require_heads(response, "response", f"{mode} mode")
    tags = response.words["pos"].astype(object)
    tags[~empty_nodes(response.words)] = key_tags
    tagged = replace(response, words=response.words.with_columns(pos=tags))
    return _headed(key).pronouns(), _headed(tagged).pronouns()


def _headed(document: Document) -> Document:
    return document.with_markables(document.markables.with_columns(head=known_heads(document)))
