import numpy as np
import pytest

from sucre.analysis.errors import count_errors, find_errors
from sucre.analysis.judgements import judge
from sucre.corpus.links import nearest_coreferent
from sucre.evaluation.scoring import Settings
from tests.evaluation.documents import document, labelled


def errors_of(key, response, antecedents=None, **settings):
    chosen = nearest_coreferent(response.entity_numbers()) if antecedents is None else antecedents
    judgements = judge(key, response, np.array(chosen, dtype=np.int64), Settings(**settings))
    return find_errors(key, response, judgements)


def kinds(key, response, text=None, **options):
    return [e.kind for e in errors_of(labelled(key, text), labelled(response, text), **options)]


@pytest.mark.parametrize(
    ("key", "response", "expected"),
    [
        ("abab", "xyxy", []),
        ("....", "....", []),
        ("aa", "xy", ["false new"]),
        ("ab", "xx", ["false anaphor"]),
        ("aba", "xyy", ["wrong antecedent"]),
        ("a.", "xx", ["false markable"]),
        ("aa", "..", ["missed markable", "missed markable"]),
        ("aa", ".x", ["missed markable", "false new"]),
        ("a.a", "xyy", ["false markable", "wrong antecedent"]),
    ],
)
def test_each_kind(key, response, expected):
    assert kinds(key, response) == expected


def test_the_chosen_link_is_judged_and_not_the_nearest_mate():
    assert kinds("aba", "xxx") == ["false anaphor", "wrong antecedent"]
    assert kinds("aba", "xxx", antecedents=[-1, 0, 0]) == ["false anaphor"]


def test_without_singletons_only_markables_in_chains_must_pair():
    assert kinds("ab.cc.", ".xyz.z") == [
        *("missed markable", "false markable", "missed markable", "false markable")
    ]
    assert kinds("ab.cc.", ".xyz.z", singletons=False) == ["missed markable", "false markable"]


@pytest.mark.parametrize(
    ("mode", "forms"),
    [("full", ["pronoun", "noun", "pronoun"]), ("pronoun", ["pronoun"] * 2), ("noun", ["noun"])],
)
def test_a_mode_answers_for_its_own_anaphors(mode, forms):
    key, response = (labelled(each, "cat it cat it") for each in ("aaaa", "xyz."))
    assert [error.form for error in errors_of(key, response, mode=mode)] == forms


def test_head_matching_forgives_a_wrong_boundary():
    key, response = (document("the cat", [(begin, 1, 1, "a")]) for begin in (0, 1))
    assert [e.kind for e in errors_of(key, response)] == ["missed markable", "false markable"]
    assert errors_of(key, response, match="head") == []


@pytest.mark.parametrize(
    ("apart", "distance"),
    [(0, "0"), (1, "1"), (2, "2–3"), (3, "2–3"), (4, "4–9"), (9, "4–9"), (10, "10+")],
)
def test_distance_is_in_sentences(apart, distance):
    text = "cat " + "/ and " * apart + "it"
    key, response = (labelled("a" + "." * apart + last, text) for last in "ab")
    counts = count_errors(errors_of(key, response))["false new"]
    assert {name for name, count in counts.items() if count} == {"all", "pronoun", distance}
