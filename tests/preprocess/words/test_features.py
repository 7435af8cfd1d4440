import numpy as np
import pytest

from sucre.preprocess.prepare import prepare

UD, PENN, BARE = "string upos feats", "string xpos", "string"


def features(document, word, names):
    return " ".join(str(document.words[name][word]) for name in names.split())


@pytest.mark.parametrize(
    ("token", "columns", "expected"),
    [
        (
            "ihm/PRON/Case=Dat|Gender=Masc|Number=Sing|Person=3|PronType=Prs",
            UD,
            "PRON personal masculine singular 3.0 dative",
        ),
        ("ses/DET/Number=Plur|Poss=Yes|PronType=Prs", UD, "PRON possessive None plural nan None"),
        ("svůj/DET/Poss=Yes|PronType=Prs|Reflex=Yes", UD, "PRON possessive None None nan None"),
        ("sich/PRON/PronType=Prs|Reflex=Yes", UD, "PRON reflexive None None nan None"),
        ("Petrův/ADJ/Poss=Yes", UD, "ADJ None None None nan None"),
        ("le/DET/Definite=Def|PronType=Art", UD, "DET definite None None nan None"),
        ("Alps/NNPS", PENN, "N proper None plural nan None"),
        ("she", BARE, "None None None None nan None"),
    ],
)
def test_tags_need_no_lexicon(read, token, columns, expected):
    document = prepare(read(token, columns), "xx")
    assert features(document, 0, "pos type gender number person case") == expected


@pytest.mark.parametrize(
    ("text", "columns", "word", "expected"),
    [
        ("She left", BARE, 0, "PRON personal singular feminine person"),
        ("her house", BARE, 0, "PRON possessive singular feminine person"),
        ("saw her .", BARE, 1, "PRON personal singular feminine person"),
        ("this house", BARE, 0, "DET demonstrative singular None None"),
        ("this/DT is/VBZ", PENN, 0, "PRON demonstrative singular None None"),
        ("himself/PRP", PENN, 0, "PRON reflexive singular masculine person"),
        ("mine/NN", PENN, 0, "N common singular None None"),
        ("the ladies", BARE, 1, "N common plural feminine person"),
        ("the children", BARE, 1, "N common plural common person"),
        ("a city", BARE, 1, "N common singular neuter place"),
        ("coach/VERB", UD, 0, "V None None None None"),
        ("Mrs. Ada Hill", BARE, 2, "N proper singular feminine person"),
        ("Dr. Hill", BARE, 1, "N proper singular None person"),
        ("Mrs. Long", BARE, 1, "N proper None feminine person"),
        ("on King Street", BARE, 2, "N proper singular neuter place"),
        ("Mr. Lee met Zork", BARE, 3, "N proper None None None"),
        ("Yes , Sir\nZork left", BARE, 3, "None None None None None"),
    ],
)
def test_the_lexicon_fills_what_tags_leave(read, text, columns, word, expected):
    document = prepare(read(text, columns), "en-GB")
    assert features(document, word, "pos type number natural_gender semantic_class") == expected


def test_a_title_stands_before_a_name(read):
    document = prepare(read("the King met Mr. Lee", BARE), "en")
    assert list(document.words["name_part"]) == [None, None, None, "title", "family"]


def test_given_values_are_kept(read):
    document = prepare(read("Mice/mouse/plural ÉTÉ It/_/both", "string lemma number"), "en")
    assert list(document.words["lemma"]) == ["mouse", "été", "it"]
    assert list(document.words["has_lemma"]) == [True, False, False]
    assert list(document.words["number"]) == ["plural", None, "both"]
    assert document.words["person"].dtype == np.float64


def test_decomposed_accents_are_looked_up_and_kept(read):
    document = prepare(read("e\u0301l", BARE), "es")
    assert features(document, 0, "string pos type gender") == "e\u0301l PRON personal masculine"
