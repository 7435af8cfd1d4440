import pytest

from sucre.corpus.document import Markable, markable_table
from sucre.corpus.table import integers
from sucre.preprocess.prepare import describe_markables, prepare
from sucre.preprocess.syntax.dependencies import subtree_bounds


def test_roles_of_a_detectors_markables(read):
    text = """
        Al/PROPN/6/nsubj:pass Bo/PROPN/1/conj Cy/PROPN/2/conj are/AUX/6/cop my/PRON/6/nmod:poss \
        sons/NOUN/0/root heirs/NOUN/6/conj
    """
    document = prepare(read(text, spans=[]), "en")
    detected = document.with_markables(markable_table(Markable(w, w) for w in (0, 2, 4, 5, 6)))
    describe_markables(detected)
    roles = " ".join(detected.markables["syntactic_role"])
    assert roles == "subject subject possessor predicate predicate"


def test_sentence_types(read):
    text = """
        we/PRON/2/nsubj came/VERB/0/root saw/VERB/2/conj
        we/PRON/2/nsubj came/VERB/0/root they/PRON/4/nsubj left/VERB/2/conj
        men/NOUN/0/root who/PRON/3/nsubj sang/VERB/1/acl:relcl
        no syntax
    """
    types = prepare(read(text), "en").sentences["type"]
    assert list(types) == ["simple", "compound", "complex", None]


@pytest.mark.parametrize(
    ("governors", "expected"),
    [
        pytest.param([], [], id="no words"),
        pytest.param([1, -1, 1, -1, 3], [(0, 0), (0, 2), (2, 2), (3, 4), (4, 4)], id="two trees"),
        pytest.param([2, -1, 1, 1], [(0, 0), (0, 3), (0, 2), (3, 3)], id="crossing"),
        pytest.param([*range(1, 9), -1], [(0, last) for last in range(9)], id="chain"),
        pytest.param([1, 2, 3, 1, -1], [(0, 0), (0, 3), (0, 3), (0, 3), (4, 4)], id="cycle"),
    ],
)
def test_subtree_bounds(governors, expected):
    column = integers(governors)
    assert list(zip(*subtree_bounds(column), strict=True)) == expected
    assert column.tolist() == governors
