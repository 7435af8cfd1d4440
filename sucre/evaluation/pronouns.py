"""Pronoun mode: reducing entities to the decisions made for pronoun anaphors."""

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, integers


def pronoun_entities(
    key_entities: Array, response_entities: Array, pronouns: Array, response_order: Array
) -> tuple[Array, Array]:
    """Relabel the markables so that only the links from pronouns count.

    The arrays hold the key's markables in text order, then those that only the response has.
    `response_order` lists the response's in its own order. The first markable of a key entity
    stands in for itself and for all the entity's non-pronouns, on both sides.
    """
    in_key = np.flatnonzero(key_entities != NO_ROW)
    _, firsts, entities = np.unique(key_entities[in_key], return_index=True, return_inverse=True)
    own = np.arange(len(pronouns))
    stand_ins = own.copy()
    stand_ins[in_key] = np.where(pronouns[in_key], in_key, in_key[firsts][entities])

    chained = response_order[np.argsort(response_entities[response_order], kind="stable")]
    antecedents, anaphors = chained[:-1], chained[1:]
    linked = pronouns[anaphors] & (response_entities[antecedents] == response_entities[anaphors])
    joined = _components(len(own), stand_ins[antecedents[linked]], anaphors[linked])
    return np.where(stand_ins == own, key_entities, NO_ROW), joined


def _components(size: int, firsts: Array, seconds: Array) -> Array:
    parents = list(range(size))

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
        parents[root(second)] = root(first)
    return integers(root(node) for node in range(size))
