"""The settled entities as links, so that they are stored and explained like any others."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.links import Links, ScoredLinks, nearest_coreferent
from sucre.corpus.table import Array, integers
from sucre.resolver.characters.entities import Entities, Ground
from sucre.resolver.clustering.rule_evaluation import RULED_OUT


class SettledLinks(NamedTuple):
    scored: ScoredLinks
    """With the links that were added. Those that were overruled have no confidence."""
    antecedents: Array
    grounds: dict[tuple[int, int], Ground]
    """For each link that was chosen or overruled against the model."""


def settled_links(
    entities: Entities, scored: ScoredLinks, by_model: Array, threshold: float
) -> SettledLinks:
    """A markable keeps the model's antecedent wherever that is in its entity."""
    labels = integers(entity.first for entity in entities.of)
    agrees = (by_model != NO_ROW) & (labels[by_model] == labels)
    antecedents, nearest = np.where(agrees, by_model, NO_ROW), nearest_coreferent(labels)
    joins = {
        row: join
        for row, join in sorted(entities.joins.items())
        if not agrees[row] and join.confidence >= threshold
    }
    for row, join in joins.items():
        antecedents[row] = nearest[row] if join.antecedent == NO_ROW else join.antecedent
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
    barred[scored.rows_of(Links(*np.array(entities.barred, dtype=int).reshape(-1, 2).T))] = True
    barred &= apart

    grounds: dict[tuple[int, int], Ground] = {}
    for refused, ground in ((overruled, Ground.OTHER_PERSON), (barred, Ground.PARTY)):
        firsts, seconds = (end.tolist() for end in links.take(refused))
        grounds |= dict.fromkeys(zip(firsts, seconds, strict=True), ground)
    grounds |= {(int(antecedents[row]), row): join.ground for row, join in joins.items()}
    kept = scored._replace(confidence=np.where(overruled | barred, RULED_OUT, scored.confidence))
    unruled = {rule: np.zeros(made.size) for rule in scored.rule_values or {}}
    merged = ScoredLinks.merged([kept, ScoredLinks(made, confidence, unruled)])
    return SettledLinks(merged, antecedents, grounds)
