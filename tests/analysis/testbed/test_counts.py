"""Every expected value is worked out from the definitions in docs/testbed.md."""

import numpy as np
import pytest

from sucre.analysis.testbed.counts import count_detected, count_on_gold, relink, summarise
from sucre.evaluation.scoring import Settings, count, scores
from tests.evaluation.documents import document, labelled

TEXT = "the old king of Spain / he saw the big dog / it barked at a cat"
KEY = document(
    TEXT,
    [
        *((0, 4, 2, "king"), (4, 4, 4, "Spain"), (5, 5, 5, "king")),
        *((7, 9, 9, "dog"), (10, 10, 10, "dog"), (13, 14, 14, "cat")),
    ],
)
# Overlaps: king 3/5, he 1, dog 1/3, it 1, cat 1/2. Spain is missed; "saw" and "barked" are false.
DETECTED = document(
    TEXT,
    [
        *((0, 2, 2, "a"), (5, 5, 5, "a"), (6, 6, 6, "b"), (9, 9, 9, "c")),
        *((10, 10, 10, "c"), (11, 11, 11, "c"), (14, 14, 14, "d")),
    ],
)


def measure(key, response, on_gold=None):
    tally = count_detected(key, response, response) | count_on_gold(key, on_gold or key, Settings())
    return summarise([tally | {"chain": count(key, response, Settings())}], Settings(), {})


@pytest.mark.parametrize("kind, found", [("exact", 2), ("head", 5), ("overlap", 3)])
def test_detection_where_an_overlap_of_one_half_is_not_enough(kind, found):
    expected = (100 * found / 6, 100 * found / 7, 200 * found / 13)
    assert measure(KEY, DETECTED).detection[kind] == pytest.approx(expected)


def test_overlap_is_over_the_longer_markable_whichever_side_has_it():
    short, long = document("a b c d e", [(3, 4, 4, "x")]), document("a b c d e", [(0, 4, 4, "x")])
    assert measure(short, long).sr1.value == measure(long, short).sr1.value == pytest.approx(40)


@pytest.mark.parametrize(
    "key, response, values",
    [
        ("aaabbc", "aaabbc", [1, 1, 1, 1, 1, 1]),
        ("aaabbc", "xxyyzw", [1 / 2, 1 / 2, 0, 0, 0, 1]),
        ("aaabbc", "uvwxyz", [0, 0, 0, 0, 0, 1]),
        ("aaabbc", "xxxxxx", [1, 1, 1, 1, 1, 0]),
        ("aaaa", "xxxy", [2 / 3, 2 / 3, 2 / 3, 0]),
    ],
)
def test_success_rate_on_gold_markables(key, response, values):
    key, response, rate = labelled(key), labelled(response), pytest.approx(100 * np.mean(values))
    assert measure(key, key, response).sr2.value == rate
    assert scores(count(key, response, Settings()))["sr"]["recall"] == rate


def test_success_rate_on_detected_markables_and_the_gap():
    king, spain, he, dog, it, cat = 1, 0, 3 / 5, 1, 1 / 3, 1 / 2
    rate = 100 * (king + spain + he + dog + it + cat) / 6
    result = measure(KEY, DETECTED)
    assert (result.sr2.value, result.sr1.value) == pytest.approx((100, rate))
    assert result.gap.value == pytest.approx(100 - rate)


def test_a_false_alarm_costs_only_by_joining_a_markable_that_should_be_alone():
    assert measure(labelled("aab."), labelled("xxyz")).sr1.value == 100
    assert measure(labelled("aab."), labelled("xxyx")).sr1.value == 100
    assert measure(labelled("aab."), labelled("xxyy")).sr1.value == pytest.approx(200 / 3)


def test_markables_that_share_a_head_pair_by_the_largest_overlap():
    text = "the king of Spain and Portugal"
    key = document(text, [(0, 5, 1, "a"), (0, 1, 1, "b")])
    result = measure(key, document(text, [(0, 3, 1, "x")]))
    assert result.detection["head"][:2] == (50, 100)
    assert result.sr1.value == pytest.approx(100 * (4 / 6 + 0) / 2)


def test_the_mean_is_over_markables_and_not_over_documents():
    pairs = [(labelled("a"), labelled("a")), (labelled("aaa"), labelled("xyz"))]
    tallies = [count_on_gold(*p, Settings()) | {"chain": count(*p, Settings())} for p in pairs]
    assert summarise(tallies, Settings(), {}).sr2 == (25, 0, 100)


def test_a_false_markable_follows_its_entity_when_the_true_ones_are_relinked():
    entities = np.array([0, 1, 1, 1, 2, 2])
    true = np.array([True, False, True, False, False, False])
    assert relink(entities, true, np.array([-1, -1, 0, -1, -1, -1])).tolist() == [0, 0, 0, 0, 4, 4]


def test_the_bottleneck_is_the_stage_that_gains_most_when_perfect():
    key = labelled("aabb")
    responses = {"chain": "wxyz", "window": "aayz", "links": "aabb", "heads": "wxyz"}
    tally = {name: count(key, labelled(each), Settings()) for name, each in responses.items()}
    result = summarise([tally], Settings(), {"detection": "why not"})
    # With no links, MUC is 0, B³ is 2/3 and CEAF-e is 4/9.
    assert result.bottleneck.name == "links"
    assert result.bottleneck.loss.value == pytest.approx(100 - 100 * (2 / 3 + 4 / 9) / 3)
    assert result.as_dict()["stages"]["detection"] == {
        "conll": None,
        "loss": None,
        "note": "why not",
    }
    assert (
        summarise([{"chain": tally["chain"], "heads": tally["heads"]}], Settings(), {}).bottleneck
        is None
    )
