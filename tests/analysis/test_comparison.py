import pytest

from sucre.analysis.comparison import changed_links, compare_responses
from sucre.evaluation.scoring import Settings
from tests.evaluation.documents import document, labelled

TEXT = "Ann Bob she he Cy"


def changes(key, response, other):
    found = changed_links(*(labelled(each, TEXT) for each in (key, response, other)))
    return [[change[4:] for change in each] for each in found]


def test_fixed_and_broken_links_name_the_three_antecedents():
    fixed, broken = changes("ababc", "ababb", "abbbc")
    assert fixed == [("she", "Ann", "Bob", "Ann"), ("he", "Bob", "she", "Bob")]
    assert broken == [("Cy", "he", None, None)]


def test_swapping_the_responses_swaps_fixed_and_broken():
    fixed, broken = changes("ababc", "abbbc", "ababb")
    assert ([each[0] for each in fixed], [each[0] for each in broken]) == (["Cy"], ["she", "he"])


def test_any_true_antecedent_is_right_and_two_wrong_ones_are_no_change():
    assert changes("aaa..", "xyx..", "xyy..") == [[], []]
    assert changes("abc..", "xyx..", "xyy..") == [[], []]


def test_a_missed_anaphor_and_a_linked_false_markable_are_wrong():
    fixed, broken = changes("a.a..", "a.a.a", "a....")
    assert fixed == [("she", "Ann", None, "Ann")]
    assert broken == [("Cy", "she", None, None)]


def test_a_markable_with_another_span_is_known_by_its_head():
    text = "the king left / he slept"
    key = document(text, [(0, 1, 1, "a"), (3, 3, 3, "a")])
    linked, apart = (document(text, [(1, 1, 1, "a"), (3, 3, 3, each)]) for each in "ab")
    assert changed_links(key, linked, apart) == (
        [("story", 2, 3, 3, "he", "king", None, "the king")],
        [],
    )


def test_the_difference_is_the_first_response_less_the_other():
    triple = labelled("aabb"), labelled("aabb"), labelled("aaxy")
    result = compare_responses([triple] * 3, Settings())
    muc = result.metrics["muc"]
    assert (muc.f1, muc.other_f1, *muc.difference[:3]) == pytest.approx(
        (100, 200 / 3, *[100 / 3] * 3)
    )
    assert muc.difference.p < 0.001
    assert (len(result.fixed), len(result.broken)) == (3, 0)
