import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.document import Markable
from sucre.preprocess.prepare import prepare


def test_counts_leave_out_empty_nodes_and_gaps(read):
    spans = [(0, 2), Markable(2, 4, parts=((2, 2), (4, 4)))]
    document = prepare(read("a ∅ b c d\ne", spans=spans), None)
    assert list(document.markables["words"]) == [2, 2]
    assert list(document.sentences["word_count"]) == [4, 1]
    assert list(document.paragraphs["word_count"]) == [5]
    assert list(document.paragraphs["sentence_count"]) == [2]
    assert document.features == {
        "language": None,
        "annotation": "none",
        "word_count": 5,
        "sentence_count": 2,
        "paragraph_count": 1,
    }


@pytest.mark.parametrize(
    ("text", "columns", "annotation"),
    [
        ("go/VERB/0/root", "string upos head deprel", "ud"),
        ("go/VERB", "string upos", "upos"),
        ("go/VB", "string xpos", "penn"),
        ("go/Q1 on/Q2 ./.", "string xpos", "unknown"),
    ],
)
def test_annotation(read, text, columns, annotation):
    assert prepare(read(text, columns), "en").features["annotation"] == annotation


def test_a_names_entity_type_decides_its_class(read):
    text = "Hill/NNP/B-PER teacher/NN/I-ORG 1990/CD/B-DATE cup/NN/O"
    document = read(text, "string xpos ner", [(word, word) for word in range(4)])
    markables = prepare(document, "en").markables
    assert list(markables["named_entity"]) == ["PER", "ORG", "DATE", None]
    assert list(markables["semantic_class"]) == ["person", "person", "time", "object"]


WORDS = ["Mr.", "Lee", "King", "of", "her", "this", ",", ".", "-", "'s", "∅", "old", "İ", "猫"]


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), max_size=3))
def test_any_text_gets_heads_inside_its_markables(read, sentences):
    size = sum(map(len, sentences))
    spans = [(begin, end) for begin in range(size) for end in range(begin, size)]
    markables = prepare(read("\n".join(map(" ".join, sentences)), spans=spans), "en").markables
    assert (markables["begin"] <= markables["head"]).all()
    assert (markables["head"] <= markables["end"]).all()
