import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.evaluation.scoring import Settings, conll_f1, count, count_pronouns, scores
from tests.evaluation.documents import labelled

TEXT = "Ann Bob she doctor he she baker he it"
KEY = "abaababbc"


def counted(response, key=KEY, text=TEXT, singletons=True):
    settings = Settings(singletons=singletons, mode="pronoun")
    return count(labelled(key, text), labelled(response, text), settings)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans())), st.booleans(), st.data())
def test_any_true_antecedent_scores_100(markables, singletons, data):
    markables = [*markables, ("z", False), ("z", True)]
    key = [entity for entity, _ in markables]
    response = []
    for anaphor, (entity, pronoun) in enumerate(markables):
        true = [response[each] for each in range(anaphor) if pronoun and key[each] == entity]
        response.append(data.draw(st.sampled_from(true)) if true else str(anaphor))
    text = " ".join("she" if pronoun else "Ann" for _, pronoun in markables)
    for score in scores(counted(response, key, text, singletons)).values():
        assert score["f1"] == pytest.approx(100)


@pytest.mark.parametrize("response", ["abcdefghi", "abcaefbhi"])
def test_no_link_from_a_pronoun_scores_zero(response):
    assert conll_f1(counted(response)) == 0


@pytest.mark.parametrize("response", ["abaababbc", "abadbdeec", "abadbdbbc"])
def test_right_links_between_nouns_change_nothing(response):
    assert counted(response) == pytest.approx(counted(KEY))


def test_wrong_links_between_nouns_change_nothing():
    text = "Ann she Bob he"
    assert counted("aaaa", "aabb", text) == pytest.approx(counted("aabb", "aabb", text))


@pytest.mark.parametrize(
    ("response", "recall", "precision"),
    [("abbdbdeec", 75, 75), ("abcdbdeef", 75, 100), ("abaababbb", 100, 80), (".b.dbdeec", 75, 100)],
)
def test_each_wrong_decision_costs_one_link(response, recall, precision):
    muc = scores(counted(response))["muc"]
    assert (muc["recall"], muc["precision"]) == (recall, precision)


def test_an_antecedent_that_the_key_lacks_is_wrong():
    assert scores(counted("abb", "a.a", "Ann Bob she"))["muc"]["f1"] == 0


def test_labellings_count_as_their_documents_do():
    key, response = labelled(KEY, TEXT), labelled("abbdbdeec", TEXT)
    counts = count_pronouns(key.entity_numbers(), response.entity_numbers(), key.pronouns())
    assert counts == pytest.approx(counted("abbdbdeec"))
