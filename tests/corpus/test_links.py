import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.links import Links, entities_of, nearest_coreferent
from sucre.corpus.table import integers

COUNT = 7
PAIRS = [(first, second) for second in range(COUNT) for first in range(second)]

scored_links = st.dictionaries(st.sampled_from(PAIRS), st.sampled_from([0.0, 0.25, 0.5, 1.0]))


def links_of(pairs):
    return Links(integers(pair[0] for pair in pairs), integers(pair[1] for pair in pairs))


def arrays(scored):
    pairs = [pair for pair in PAIRS if pair in scored]
    return links_of(pairs), np.array([scored[pair] for pair in pairs])


@given(st.lists(st.sampled_from(PAIRS)))
def test_ordered_sorts_by_anaphor_and_drops_repeats(pairs):
    assert list(zip(*links_of(pairs).ordered(), strict=True)) == [p for p in PAIRS if p in pairs]


@given(scored_links, st.integers(1, 3))
def test_places_and_best(scored, count):
    links, scores = arrays(scored)
    places = [
        sum(b == second and (score, a) > (own, first) for (a, b), score in scored.items())
        for first, second, own in zip(*links, scores, strict=True)
    ]
    assert links.ranks(scores).tolist() == places
    assert links.best(scores, count).tolist() == [i for i, p in enumerate(places) if p < count]


def test_entities_follow_antecedents_to_the_first():
    assert entities_of(np.array([-1, -1, 0, 1, 2, -1, 4])).tolist() == [0, 1, 0, 1, 0, 5, 0]
    assert not entities_of(np.arange(40_000) - 1).any()


@given(st.lists(st.tuples(st.integers(-1, 3), st.booleans())))
def test_a_previous_mate_is_the_nearest_usable_one(markables):
    entities = integers(entity for entity, _ in markables)
    usable = np.array([flag for _, flag in markables], dtype=bool)
    mates = [np.flatnonzero(entities[:row] == entity) for row, entity in enumerate(entities)]
    assert nearest_coreferent(entities).tolist() == [max(rows, default=-1) for rows in mates]
    nearest_usable = [max(rows[usable[rows]], default=-1) for rows in mates]
    assert nearest_coreferent(entities, usable).tolist() == nearest_usable
