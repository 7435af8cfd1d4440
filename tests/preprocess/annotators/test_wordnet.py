import sys

import numpy as np
import pytest

from sucre.corpus.errors import SucreError
from sucre.preprocess.annotators.senses import open_wordnet
from sucre.preprocess.annotators.wordnet import apply_wordnet
from sucre.preprocess.prepare import prepare

LIKELIHOODS = [f"{pronoun}_likelihood" for pronoun in ("he", "she", "it", "they")]


@pytest.fixture
def annotate(read):
    try:
        open_wordnet()
    except SucreError as error:
        pytest.skip(str(error))

    def annotated(text, columns="string xpos"):
        document = prepare(read(text, columns), "en")
        apply_wordnet(document)
        return document.words

    return annotated


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        ("aviatrix/NN", "aviatrix person feminine"),
        ("dowagers/NNS", "dowager person feminine"),
        ("grandnephew/NN", "grandnephew person masculine"),
        ("plumbers/NNS", "plumber person common"),
        ("men/NNS", "man person masculine"),
        ("boss/NN", "boss person common"),
        ("giraffes/NNS", "giraffe animal None"),
        ("bungalow/NN", "bungalow place neuter"),
        ("cartel/NN", "cartel organization neuter"),
        ("Portland/NNP", "portland place neuter"),
        ("plumbers", "plumber person common"),
        ("walked", "walked None None"),
        ("bungalow/VB", "bungalow None None"),
        ("zzyzx/NN", "zzyzx None None"),
    ],
)
def test_lemma_class_and_gender(annotate, token, expected):
    words = annotate(token)
    found = (words[name][0] for name in ("lemma", "semantic_class", "natural_gender"))
    assert " ".join(map(str, found)) == expected


def test_synsets_and_hypernyms_relate_nouns(annotate):
    words = annotate("car/NN automobile/NN vehicle/NN entity/NN")
    car, automobile, vehicle, entity = (each.split() for each in words["synsets"])
    assert [len(each) for each in car] == [8, 8, 8]
    assert car[0] == automobile[0]
    assert vehicle[0] in words["hypernyms"][0].split()[1:]
    assert entity[0] not in words["hypernyms"][0]


def test_likelihoods(annotate):
    words = annotate("aviatrix/NN plumber/NN bungalow/NN cartel/NN the/DT")
    shares = np.column_stack([words[name] for name in LIKELIHOODS])
    assert shares[:4].tolist() == [[0, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 1, 1]]
    assert np.isnan(shares[4]).all()


def test_the_first_sense_weighs_most(annotate):
    # A tanner is first a sixpence, and second a craftsman.
    words = annotate("tanner/NN")
    assert [words[name][0] for name in LIKELIHOODS] == [0.3333, 0.3333, 0.6667, 0]


def test_people_and_given_values_are_left_alone(annotate):
    words = annotate("Mrs./NNP Stone/NNP saw/VBD axes/NNS/axis", "string xpos lemma")
    assert (words["natural_gender"][1], words["synsets"][1]) == ("feminine", None)
    assert list(words["lemma"][2:]) == ["saw", "axis"]


def test_text_without_nouns(annotate):
    assert list(annotate("oh/UH")["synsets"]) == [None]


def test_other_languages_are_refused(read):
    with pytest.raises(SucreError, match="for English"):
        apply_wordnet(prepare(read("Haus/NOUN", "string upos"), "de"))


def test_a_missing_package_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk.data", None)
    with pytest.raises(SucreError, match=r"pip install 'sucre\[wordnet\]'"):
        open_wordnet.__wrapped__()


def test_missing_data_gets_the_install_command(monkeypatch, tmp_path):
    monkeypatch.setattr(pytest.importorskip("nltk.data"), "path", [str(tmp_path)])
    with pytest.raises(SucreError, match=r"nltk\.downloader wordnet"):
        open_wordnet.__wrapped__()
