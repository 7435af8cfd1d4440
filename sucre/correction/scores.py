"""A model's scores for the markables and links of a document that is being corrected."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.mentions import Mention
from sucre.corpus.table import Array, integers
from sucre.correction.differences import pair_mentions
from sucre.correction.documents import document_with, mentions_of
from sucre.detection.learned.detector import LearnedDetector, has_syntax
from sucre.preprocess.prepare import describe_markables
from sucre.resolver.characters.settling import settle
from sucre.resolver.resolver import Resolver

REACH = 100
"""In a long document, a new markable is scored among this many others on either side."""


class Detection(NamedTuple):
    """What a learned detector makes of a document. It is empty if the model has none."""

    proposals: list[Mention]
    probabilities: dict[str, float]
    """By site: that a markable has just these words."""
    confidences: dict[str, float]
    """By site: that a markable has its head, which link features may read."""


def detect(resolver: Resolver, key: Document) -> Detection:
    detector, first = resolver.detector, int(key.words["id"][0])
    if not isinstance(detector, LearnedDetector) or not has_syntax(key):
        return Detection([], {}, {})
    detected = resolver.detect(key)
    proposals = [each._replace(name=None) for each in mentions_of(detected, first)]
    confidence = np.nan_to_num(detected.markables["confidence"].astype(float), nan=1.0).tolist()
    confidences = {each.site: value for each, value in zip(proposals, confidence, strict=True)}
    candidates = detector.span_probabilities(key)
    columns = (candidates[name].tolist() for name in ("begin", "end", "probability"))
    probabilities: dict[str, float] = {}
    for begin, end, value in zip(*columns, strict=True):  # several heads may propose one span
        site = Mention(((begin, end),), NO_ROW, 0).site
        probabilities[site] = max(value, probabilities.get(site, 0))
    return Detection(proposals, confidences | probabilities, confidences)


class LinkScores(NamedTuple):
    mentions: Mapping[int, Mention]
    """By id. The links count them in this order."""
    scored: ScoredLinks


def score_links(
    resolver: Resolver, key: Document, mentions: Mapping[int, Mention], detection: Detection
) -> LinkScores:
    """The scores do not depend on the annotator's entities."""
    document = document_with(key, mentions)
    ids = document.markables["id"].tolist()
    confidence = [detection.confidences.get(mentions[each].site, np.nan) for each in ids]
    unlabelled = {"entity": np.full(len(ids), None), "confidence": np.array(confidence)}
    document = document.with_markables(document.markables.with_columns(**unlabelled))
    describe_markables(document)
    resolution = replace(resolver, characters=False).link(document)
    scored = resolution.scored
    if resolver.characters:
        # Settling names and speakers adds links. Those that it overrules stay, at even odds.
        settled = settle(document, scored, resolution.antecedents, resolver.threshold)[0].scored
        rivals = np.minimum(scored.confidence_of(settled.links, 0.0), 0.5)
        scored = settled._replace(confidence=np.maximum(settled.confidence, rivals))
    return LinkScores(mentions, _renumbered(scored, _rows(mentions, ids)))


def rescore_links(
    resolver: Resolver,
    key: Document,
    mentions: Mapping[int, Mention],
    detection: Detection,
    old: LinkScores,
) -> LinkScores:
    """After some edits. A long document keeps its scores, and gets those of its new markables."""
    if mentions.keys() == old.mentions.keys():
        return LinkScores(mentions, _renumbered(old.scored, _rows(mentions, [*old.mentions])))
    successors = pair_mentions(old.mentions, mentions)
    is_new = ~np.isin(ids := integers(mentions), [*successors.values()])
    new = np.flatnonzero(is_new)
    if len(mentions) <= 3 * REACH or (len(new) and new[-1] - new[0] > REACH):
        return score_links(resolver, key, mentions, detection)
    kept = _renumbered(old.scored, _rows(mentions, [successors.get(e) for e in old.mentions]))
    if not len(new):
        return LinkScores(mentions, kept)
    lemmas = key.words["lemma"][integers(each.head for each in mentions.values())]
    is_near = np.abs(np.arange(len(ids)) - new.mean()) <= REACH + (new[-1] - new[0]) / 2
    alike = np.flatnonzero(np.isin(lemmas, lemmas[new]))  # a name may be far from its last use
    rows = np.union1d(np.flatnonzero(is_near), alike[alike < new[0]][-REACH:])
    nearby = {each: mentions[each] for each in ids[rows].tolist()}
    local = score_links(replace(resolver, characters=False), key, nearby, detection).scored
    local = _renumbered(local, rows)
    added = local.take(is_new[local.links.first] | is_new[local.links.second])
    return LinkScores(mentions, ScoredLinks.merged([kept, added]))


def _rows(mentions: Mapping[int, Mention], ids: list) -> Array:
    rows = {number: row for row, number in enumerate(mentions)}
    return integers(rows.get(each, NO_ROW) for each in ids)


def _renumbered(scored: ScoredLinks, rows: Array) -> ScoredLinks:
    """With each markable at its new row, less the links of those that have none."""
    first, second = np.sort(rows[np.array(scored.links)], axis=0)
    moved = ScoredLinks(Links(first, second), scored.confidence)
    return ScoredLinks.merged([moved.take(first != NO_ROW)])
