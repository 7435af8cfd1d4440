import numpy as np
import pytest

ZERO = "_ _ _ _"


def zero_of(document, *columns):
    words = document.words
    (row,) = np.flatnonzero(words["empty"])
    governor = words["governor"][row]
    values = {**words.take(np.array([row])).columns, "governor": words["string"][[governor]]}
    return tuple(None if (v := values[name][0]) != v else v for name in columns)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            f"1 Llegué _ VERB Number=Sing|Person=1 0 root _; 1.1 {ZERO} 1 null _",
            (1, "singular", None),
        ),
        # The participle after "haber" is masculine whoever has come.
        (
            f"1 Han haber AUX Number=Plur|Person=3 2 aux _; 1.1 {ZERO} 1 null _;"
            "2 venido _ VERB Gender=Masc|Number=Sing 0 root _",
            (3, "plural", None),
        ),
        (
            f"1 Estás _ AUX Number=Sing|Person=2 2 cop _; 1.1 {ZERO} 2 nsubj _;"
            "2 cansada _ ADJ Gender=Fem|Number=Sing 0 root _",
            (2, "singular", "feminine"),
        ),
        (
            f"1 Es _ AUX Number=Sing|Person=3 2 cop _; 1.1 {ZERO} 2 nsubj _;"
            "2 víctima _ NOUN Gender=Fem|Number=Sing 0 root _",
            (3, "singular", None),
        ),
        (
            "1 Queremos _ VERB Number=Plur|Person=1 0 root _; 2 ir _ VERB VerbForm=Inf 1 xcomp _;"
            f"2.1 {ZERO} 2 null _",
            (1, "plural", None),
        ),
        (
            f"0.1 {ZERO} 1 nsubj _; 1 Spala _ VERB Gender=Fem,Neut|Number=Plur,Sing 0 root _",
            (3, "singular", "feminine"),
        ),
        (f"1 Vi _ VERB Number=Sing|Person=1 0 root _; 1.1 {ZERO} 1 obj _", (None, None, None)),
        (
            "0.1 ona _ PRON Gender=Fem 1 nsubj _; 1 Spal _ VERB Gender=Masc|Number=Sing 0 root _",
            (3, "singular", "feminine"),
        ),
    ],
)
def test_a_zero_subject_agrees_with_its_verb(parsed, rows, expected):
    assert zero_of(parsed(rows), "person", "number", "gender") == expected


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        ("null", "nsubj"),
        ("nsubj:pass", "nsubj:pass"),
        ("obl:arg:dat", "obl:arg"),
        ("nmod:gen", "nmod"),
        ("nsubj:xsubj|2:obj", "obj"),
    ],
)
def test_its_syntax_is_that_of_its_predicate(parsed, relation, expected):
    document = parsed(f"1 He _ AUX _ 2 aux _; 1.1 {ZERO} 1 {relation} _; 2 visto _ VERB _ 0 root _")
    assert zero_of(document, "pos", "governor", "deprel") == ("PRON", "visto", expected)


@pytest.mark.parametrize("head", ["0", "2", "1.1", "x", "9" * 5000])
def test_deps_that_names_no_word_gives_no_syntax(parsed, head):
    document = parsed(f"1 Vino _ VERB _ 0 root _; 1.1 {ZERO} {head} nsubj _", "1 Sí _ X _ 0 root _")
    assert document.words["governor"].tolist() == [-1, -1, -1]


def test_an_elided_verb_is_no_zero(parsed):
    document = parsed("1 Ana _ PROPN _ 0 root _; 1.1 vino _ VERB _ 1 conj _")
    assert zero_of(document, "pos", "deprel") == ("V", None)
