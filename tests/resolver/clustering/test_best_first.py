import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sucre.resolver.clustering.best_first import best_first
from tests.corpus.test_links import COUNT, arrays, scored_links


def decode(scored, threshold):
    return best_first(*arrays(scored), threshold, COUNT).tolist()


@given(scored_links, st.sampled_from([0, 0.25, 0.3, 1, 2]))
def test_it_is_the_search_from_right_to_left(scored, threshold):
    expected = [-1] * COUNT
    for anaphor in reversed(range(COUNT)):
        best = -np.inf
        for antecedent in reversed(range(anaphor)):
            score = scored.get((antecedent, anaphor), -np.inf)
            if score >= threshold and score > best:
                expected[anaphor], best = antecedent, score
    assert decode(scored, threshold) == expected


def test_a_tie_goes_to_the_nearest():
    assert decode({(0, 3): 0.9, (1, 3): 0.9, (2, 3): 0.8}, 0.5)[3] == 1


@given(scored_links, st.integers(1, COUNT - 1))
def test_a_choice_depends_only_on_the_scores_of_its_own_links(scored, anaphor):
    own = {link: score for link, score in scored.items() if link[1] == anaphor}
    assert decode(own, 0.25)[anaphor] == decode(scored, 0.25)[anaphor]
