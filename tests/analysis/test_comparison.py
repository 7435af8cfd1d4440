import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.analysis.comparison import changed_links, compare_responses
from sucre.analysis.decisions import Decisions
from sucre.corpus.links import nearest_coreferent
from sucre.evaluation.scoring import Settings
from tests.evaluation.documents import document, labelled

TEXT = "Ann Bob she he Cy"


def decided(key, response, antecedents=None, **settings):
    chosen = nearest_coreferent(response.entity_numbers()) if antecedents is None else antecedents
    return Decisions(key, response, np.array(chosen, np.int64), Settings(**settings), True)


def changes(key, response, other, antecedents=None, **settings):
    key, response, other = (labelled(each, TEXT) for each in (key, response, other))
    ours, theirs = decided(key, response, antecedents, **settings), decided(key, other, **settings)
    return [[change[4:8] for change in each] for each in changed_links(ours, theirs)]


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


def test_a_missed_or_false_markable_with_no_link_is_no_change():
    assert changes("ab...", "ab...", "a...c") == [[], []]


def test_the_chosen_link_is_judged_and_not_the_nearest_mate():
    assert changes("aba..", "xxx..", "xyx..", antecedents=[-1, 0, 0]) == [
        [],
        [("Bob", "Ann", None, None)],
    ]


@pytest.mark.parametrize(
    ("mode", "fixed"),
    [("full", ["she", "he", "Cy"]), ("pronoun", ["she", "he"]), ("noun", ["Cy"])],
)
def test_only_the_links_of_the_mode_count(mode, fixed):
    found = changes("ababa", "ababa", "vwx.z", mode=mode)
    assert [[each[0] for each in listed] for listed in found] == [fixed, []]


@pytest.mark.parametrize(
    ("match", "fixed"),
    [
        ("exact", []),
        ("head", [("story", 2, 3, 3, "he", "king", None, "the king", "false new", None)]),
    ],
)
def test_a_markable_with_another_span_is_right_only_as_the_matching_allows(match, fixed):
    text = "the king left / he slept"
    key = document(text, [(0, 1, 1, "a"), (3, 3, 3, "a")])
    linked, apart = (document(text, [(1, 1, 1, "a"), (3, 3, 3, each)]) for each in "ab")
    found = changed_links(*(decided(key, each, match=match) for each in (linked, apart)))
    assert found == (fixed, [])


def test_the_other_responses_words_are_numbered_as_the_keys():
    key = document("Ann left / she slept", [(0, 0, 0, "a")])
    other = document("Ann #1:obj left / she slept", [(0, 0, 0, "a"), (3, 3, 3, "a")])
    [change], _ = changed_links(decided(key, key), decided(key, other))
    assert change[1:5] == (2, 2, 2, "she")


@given(
    st.lists(st.text("ab.", min_size=5, max_size=5), min_size=3, max_size=3),
    st.sampled_from(["full", "noun", "pronoun"]),
    st.booleans(),
)
def test_a_change_is_an_error_of_just_one_response(labels, mode, singletons):
    key, *responses = (labelled(each, TEXT) for each in labels)
    ours, theirs = (decided(key, each, mode=mode, singletons=singletons) for each in responses)

    def errors(of):
        places = ((key, e.key) if e.key >= 0 else (of.response, e.response) for e in of.errors)
        begins = (side.markables["begin"][row] for side, row in places)
        return {begin: error.kind for begin, error in zip(begins, of.errors, strict=True)}

    fixed, broken = changed_links(ours, theirs)
    for listed, right, wrong in ((fixed, ours, theirs), (broken, theirs, ours)):
        only = {at: kind for at, kind in errors(wrong).items() if at not in errors(right)}
        found = {each.begin: each.error for each in listed}
        assert found.items() <= only.items()
        assert all(only[at].endswith("markable") for at in only.keys() - found.keys())


def test_the_difference_is_the_first_response_less_the_other():
    pair = [decided(labelled("aabb"), labelled(each)) for each in ("aabb", "aaxy")]
    result = compare_responses([pair] * 3, Settings())
    muc = result.metrics["muc"]
    assert (muc.f1, muc.other_f1, *muc.difference[:3]) == pytest.approx(
        (100, 200 / 3, *[100 / 3] * 3)
    )
    assert muc.difference.p < 0.001
    assert (len(result.fixed), len(result.broken)) == (3, 0)
