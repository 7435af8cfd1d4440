import pytest

from sucre.corpus.errors import SucreError
from sucre.evaluation.scoring import Settings, conll_f1, count, scores
from tests.evaluation.documents import document, labelled


def test_singletons_go_before_pairing():
    key = document("the king left he", [(0, 1, 1, "a"), (3, 3, 3, "a")])
    response = document("the king left he", [(0, 1, 1, "x"), (1, 1, 1, "y"), (3, 3, 3, "y")])
    assert conll_f1(count(key, response, Settings("head", singletons=False))) == 100
    assert scores(count(key, response, Settings("head")))["muc"]["f1"] == 0


def test_a_repeated_markable_stays_in_the_entity_that_appears_first():
    repeats = [(0, 0, 0, "a"), (1, 1, 1, "b"), (1, 1, 1, "a"), (1, 1, 1, "a"), (2, 2, 2, "b")]
    assert conll_f1(count(labelled("aab"), document("word " * 3, repeats), Settings())) == 100


def test_noun_mode_leaves_out_pronouns_by_the_tags_of_the_key():
    text = "Ann she Bob doctor he"
    key, response = labelled("aabab", text), labelled("abbaa", text, pronouns=None)
    assert conll_f1(count(key, response, Settings(mode="noun"))) == 100
    assert conll_f1(count(key, response, Settings())) < 70


@pytest.mark.parametrize("mode", ["noun", "pronoun"])
def test_modes_need_tags_and_heads(mode):
    untagged, headless = labelled("aa", pronouns=None), document("the king", [(0, 1)])
    with pytest.raises(SucreError, match=f"{mode} mode needs parts of speech"):
        count(untagged, untagged, Settings(mode=mode))
    with pytest.raises(SucreError, match=f"{mode} mode needs heads"):
        count(headless, headless, Settings(mode=mode))


def test_unknown_settings_get_a_suggestion():
    with pytest.raises(SucreError, match="did you mean head"):
        Settings(match="heads")
    with pytest.raises(SucreError, match="did you mean noun"):
        Settings(mode="nouns")
