import pytest

from sucre.corpus.errors import SucreError
from sucre.detection.rules.detector import detect_markables
from sucre.preprocess.annotators.trees import attach_trees
from sucre.preprocess.prepare import prepare
from tests.preprocess.printing import links
from tests.trees import read_text


@pytest.fixture
def parsed(read):
    text = "∅/_/0/_ Tom/PROPN/4/nsubj Lee/PROPN/2/flat left/VERB/0/root"
    return prepare(read(text, spans=[(1, 2)]), "en")


TOM = "(S (NP (NNP Tom) (NNP Lee)) (VP (VBD left)))"


def test_attached_trees_replace_the_syntax_and_the_heads(parsed):
    attach_trees(parsed, read_text(TOM))
    assert links(parsed) == "∅:None Tom:compound:Lee Lee:nsubj:left left:root"
    assert parsed.words["xpos"].tolist() == [None, "NNP", "NNP", "VBD"]
    assert parsed.markables["head"].tolist() == [2]
    assert parsed.features["annotation"] == "penn-trees"


def test_attached_trees_can_leave_the_syntax(parsed):
    before = links(parsed)
    attach_trees(parsed, read_text(TOM), replace_syntax=False)
    assert (links(parsed), parsed.features["annotation"]) == (before, "ud")
    found = detect_markables(parsed, "trees")
    assert [found.text(row) for row in range(len(found.markables))] == ["∅", "Tom Lee"]


def test_attached_tags_outrank_guesses(read):
    document = prepare(read("We mine", "string"), "en")
    attach_trees(document, read_text("(S (NP (PRP We)) (VP (VBP mine)))"))
    assert document.words["pos"].tolist() == ["PRON", "V"]


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        (TOM.replace("Lee", "Li"), "sentence 1, word 2: .*'Tom Lee left' .*'Tom Li left'"),
        (TOM + TOM, "sentence 2, word 1: the corpus has nothing"),
    ],
)
def test_trees_of_other_words_are_refused(parsed, trees, message):
    with pytest.raises(SucreError, match=message):
        attach_trees(parsed, read_text(trees))
