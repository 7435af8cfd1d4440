"""The settled entities as links, so that they are stored and explained like any others."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.links import Links, ScoredLinks, nearest_coreferent
from sucre.corpus.table import Array, integers
from sucre.resolver.characters.entities import Entities, Ground, Grounds
from sucre.resolver.clustering.rule_evaluation import RULED_OUT


class SettledLinks(NamedTuple):
    scored: ScoredLinks
    """With the links that were added. Those that were overruled have no confidence."""
    antecedents: Array
    grounds: Grounds
    """For each link that was chosen or overruled against the model."""


def settled_links(
    entities: Sequence[Entities], scored: ScoredLinks, by_model: Array, threshold: float
) -> SettledLinks:
    """A markable keeps the model's antecedent wherever that is in its entity.

    `entities` has those of each member of the batch.
    """
    starts = accumulate((len(own.of) for own in entities), initial=0)
    placed = list(zip(starts, entities, strict=False))
    labels = integers(start + entity.first for start, own in placed for entity in own.of)
    agrees = (by_model != NO_ROW) & (labels[by_model] == labels)
    antecedents, nearest = np.where(agrees, by_model, NO_ROW), nearest_coreferent(labels)
    joins = {}
    for start, own in placed:
        for place, join in sorted(own.joins.items()):
            if not agrees[row := start + place] and join.confidence >= threshold:
                joins[row] = join
                is_open = join.antecedent == NO_ROW
                antecedents[row] = nearest[row] if is_open else start + join.antecedent
    anaphors = integers(joins)
    made = Links(antecedents[anaphors], anaphors)
    confidence = np.array([join.confidence for join in joins.values()], dtype=float)

    # So that each markable's chosen link is still its most confident one.
    to_beat = np.where(agrees, np.inf, threshold)
    to_beat[anaphors] = confidence
    links = scored.links
    better = scored.confidence >= to_beat[links.second]
    apart = ~links.coreferent(labels)
    overruled = better & apart
    equal = np.zeros(len(labels))
    np.maximum.at(equal, links.second, np.where(better & ~overruled, scored.confidence, 0))
    confidence = np.maximum(confidence, equal[anaphors])

    barred = np.zeros(links.size, dtype=bool)
    ends = integers(start + end for start, own in placed for link in own.barred for end in link)
    barred[scored.rows_of(Links(ends[::2], ends[1::2]))] = True
    barred &= apart

    grounds: Grounds = {}
    for refused, ground in ((overruled, Ground.OTHER_PERSON), (barred, Ground.PARTY)):
        firsts, seconds = (end.tolist() for end in links.take(refused))
        grounds |= dict.fromkeys(zip(firsts, seconds, strict=True), ground)
    grounds |= {(int(antecedents[row]), row): join.ground for row, join in joins.items()}
    kept = scored._replace(confidence=np.where(overruled | barred, RULED_OUT, scored.confidence))
    unruled = {rule: np.zeros(made.size) for rule in scored.rule_values or {}}
    merged = ScoredLinks.merged([kept, ScoredLinks(made, confidence, unruled)])
    return SettledLinks(merged, antecedents, grounds)
