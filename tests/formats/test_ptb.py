import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.errors import SucreError
from sucre.formats.registry import write_documents
from sucre.formats.source import TREE_DEPTH
from tests.trees import read_bits, read_text

SAMPLE = """\
( (S (NP-SBJ-1 (NNP Ann) (-LRB- -LRB-) (CD 1\\/2) (-RRB- -RRB-))
     (VP (VBD left) (NP (-NONE- *T*-1)))) )

(ROOT (INTJ (UH Oh)))
"""


def written(document):
    out = io.StringIO()
    write_documents([document], "ptb", out)
    return out.getvalue()


def test_words_get_tags_and_bits_without_traces_or_escapes():
    words = read_text(SAMPLE).words
    assert words["string"].tolist() == ["Ann", "(", "1/2", ")", "left", "Oh"]
    assert words["xpos"].tolist() == ["NNP", "-LRB-", "CD", "-RRB-", "VBD", "UH"]
    assert " ".join(words["parse"]) == "(TOP(S(NP-SBJ-1* * * *) (VP*))) (ROOT(INTJ*))"
    assert words["sentence"].tolist() == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SAMPLE.replace("\n", " \r\n"),
        " ".join(SAMPLE.split()),
        SAMPLE.replace(" ", "\t"),
        SAMPLE.replace(" ", "\n"),
        "*x* A notice (1995) *x*\n# a comment\n" + SAMPLE + "( (S (-NONE- *)))",
    ],
)
def test_layout_makes_no_difference(text):
    assert written(read_text(text, "trees.txt")) == written(read_text(SAMPLE))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (NN a))\n(S (NN b)\n", ":2: this tree never closes"),
        ("(S (NN a)))", ":1: a '\\)' closes nothing"),
        ("(S (NN a b))", "'b' has no tag"),
        ("(S (NN a (NN b)))", "missing after the word 'a'"),
        ("(S (NN))", "needs a tag and a word"),
        ("(S (NN a))\nhello", ":2: 'hello' is outside any tree"),
        ("(S " * (TREE_DEPTH + 1), "limit for a tree's depth is 1,000"),
        ("(S " + "(NN a)" * 10_001, "limit for a sentence is 10,000"),
    ],
    ids=range(8),
)
def test_a_broken_tree_is_refused(text, message):
    with pytest.raises(SucreError, match=message):
        read_text(text)


def phrases(children):
    return st.builds(
        lambda label, inside: f"({label} {' '.join(inside)})",
        st.sampled_from(["S", "NP-SBJ", "VP"]),
        st.lists(children, min_size=1, max_size=3),
    )


@given(phrases(st.recursive(st.sampled_from(["(NN ü)", "(-LRB- -LRB-)", "(SYM *)"]), phrases)))
def test_round_trip(tree):
    assert written(read_text(tree)) == tree + "\n"


def test_bits_that_make_no_single_tree_are_completed():
    document = read_bits("a/NN/(NP*) b/NN/*\nc/NN/(S(NP*\nd/NN/*)\ne/NN/*")
    assert written(document).splitlines() == [
        "(TOP (NP (NN a)) (NN b))",
        "(S (NP (NN c)))",
        "(TOP (TOP (NN d)))",
        "(TOP (NN e))",
    ]


def test_a_document_without_trees_is_not_written():
    with pytest.raises(SucreError, match="annotate --trees"):
        written(read_bits("a/NN/-"))
