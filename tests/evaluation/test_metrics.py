from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from sucre.evaluation.scoring import Settings, conll_f1, count, count_entities, no_counts, scores
from tests.evaluation.documents import labelled

labellings = st.lists(st.tuples(*[st.sampled_from("abcde.")] * 2), min_size=1, max_size=16).map(
    lambda pairs: ["".join(side) for side in zip(*pairs, strict=True)]
)


def scored(key, response, **settings):
    return scores(count(labelled(key), labelled(response), Settings(**settings)))


def entities(labels, singletons):
    found = [{i for i, each in enumerate(labels) if each == label} for label in set(labels) - {"."}]
    return [entity for entity in found if singletons or len(entity) > 1]


def links(entities):
    return {pair for entity in entities for pair in combinations(sorted(entity), 2)}


def percent(numerator, denominator):
    return 100 * numerator / denominator if denominator else 0


def naive_recalls(key, response):
    wanted, given = set().union(*key), set().union(*response)

    def ceaf(similarity):
        table = np.array([[similarity(k, r) for r in response] for k in key], ndmin=2)
        return table[linear_sum_assignment(table, maximize=True)].sum()

    def pieces(entity):
        return sum(bool(entity & r) for r in response) + len(entity - given)

    def resolved(entity):
        if len(entity) == 1:
            return entity in response
        return len(links([entity]) & links(response)) / len(links([entity]))

    kinds = [
        (links(key), links(response)),
        (links([wanted]) - links(key), links([given]) - links(response)),
    ]
    blanc = [percent(len(k & r), len(k)) for k, r in kinds if k]
    return {
        "md": percent(len(wanted & given), len(wanted)),
        "muc": percent(sum(len(k) - pieces(k) for k in key), len(wanted) - len(key)),
        "bcub": percent(sum(len(k & r) ** 2 / len(k) for k in key for r in response), len(wanted)),
        "ceafm": percent(ceaf(lambda k, r: len(k & r)), len(wanted)),
        "ceafe": percent(ceaf(lambda k, r: 2 * len(k & r) / (len(k) + len(r))), len(key)),
        "blanc": sum(blanc) / max(len(blanc), 1),
        "lea": percent(sum(len(k) * resolved(k) for k in key), len(wanted)),
    }


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("md", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("bcub", (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7, (4 / 2 + 1 / 2 + 1 / 2 + 4 / 4) / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", (4 / 5 + 4 / 8) / 2, (4 / 5 + 4 / 8) / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (3 * 1 / 3 + 4 * 1 / 6) / 7, (2 * 1 + 4 * 1 / 6) / 8),
    ],
)
def test_a_case_worked_by_hand(metric, recall, precision):
    score = scored("aaabbbb..", "xxyy.zzzz")[metric]
    assert (score["recall"], score["precision"]) == pytest.approx((100 * recall, 100 * precision))


def test_conll_is_the_mean_of_three_f1s():
    counts = count(labelled("aaabbbb.."), labelled("xxyy.zzzz"), Settings())
    assert conll_f1(counts) == scores(counts)["conll"]["f1"]
    assert conll_f1(counts) == pytest.approx((40 + 500 / 11 + 52) / 3)


@given(labellings, st.booleans())
def test_recall_agrees_with_the_definitions(sides, singletons):
    expected = naive_recalls(*(entities(side, singletons) for side in sides))
    found = scored(*sides, singletons=singletons)
    assert {metric: found[metric]["recall"] for metric in expected} == pytest.approx(expected)


@given(labellings, st.booleans())
def test_swapping_the_sides_swaps_recall_and_precision(sides, singletons):
    # BLANC is symmetric only where both sides have links and non-links.
    key, response = (side + "yyzz" for side in sides)
    swapped = scored(response, key, singletons=singletons)
    for metric, score in scored(key, response, singletons=singletons).items():
        assert score["recall"] == pytest.approx(swapped[metric]["precision"])
        assert score["f1"] == pytest.approx(swapped[metric]["f1"])


@given(labellings, st.booleans(), st.sampled_from(["exact", "partial", "head"]))
def test_a_key_scores_100_against_itself(sides, singletons, match):
    key = sides[0] + "zz"
    for score in scored(key, key, singletons=singletons, match=match).values():
        assert list(score.values()) == pytest.approx([100] * 3)


@given(labellings, st.booleans())
def test_labellings_count_as_their_documents_do(sides, singletons):
    key, response = (labelled(side.replace(".", "f")) for side in sides)
    counts = count_entities(key.entity_numbers(), response.entity_numbers(), singletons)
    assert counts == pytest.approx(count(key, response, Settings(singletons=singletons)))


def test_documents_add_up_before_dividing():
    counts = no_counts()
    for key, response in [("aaaa", "aaaa"), ("aa", "ab")]:
        counts += count(labelled(key), labelled(response), Settings())
    assert scores(counts)["muc"]["recall"] == 75


@pytest.mark.parametrize("mode", ["full", "noun", "pronoun"])
@pytest.mark.parametrize("match", ["exact", "partial", "head"])
@pytest.mark.parametrize("sides", [("..", ".."), ("aa", ".."), ("..", "aa"), ("", "")])
def test_no_markables_score_zero(sides, match, mode):
    found = scored(*sides, match=match, mode=mode)
    assert {value for score in found.values() for value in score.values()} == {0}
