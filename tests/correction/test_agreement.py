from itertools import combinations

import pytest
from hypothesis import given
from sklearn.metrics import cohen_kappa_score

from sucre.correction.agreement import METRICS, count_pairs
from sucre.correction.documents import document_with
from sucre.evaluation import scoring
from tests.correction.story import chains, mentions, story

STORY, SETTINGS = story(), scoring.Settings()


@given(chains, chains)
def test_kappa_is_cohens_on_the_pairs_of_shared_markables(ours, theirs):
    sides = mentions(ours), mentions(theirs)
    entities = [{each.site: each.entity for each in side.values()} for side in sides]
    pairs = [*combinations(entities[0].keys() & entities[1].keys(), 2)]
    links = [[side[a] == side[b] for a, b in pairs] for side in entities]
    kappa = count_pairs(*(document_with(STORY, side) for side in sides), SETTINGS).kappa
    if len({*links[0], *links[1]}) < 2:
        assert kappa is None
    else:
        assert kappa == pytest.approx(cohen_kappa_score(*links))


@given(chains, chains)
def test_neither_annotator_is_the_key(ours, theirs):
    sides = [document_with(STORY, mentions(each)) for each in (ours, theirs)]
    one, other = (scoring.scores(scoring.count(*each, SETTINGS)) for each in (sides, sides[::-1]))
    assert [one[each]["f1"] for each in METRICS] == pytest.approx([other[e]["f1"] for e in METRICS])
