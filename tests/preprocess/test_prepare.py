import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.document import Markable, markable_table
from sucre.preprocess.prepare import describe_markables, prepare


@pytest.mark.parametrize(
    ("text", "alias", "acronym"),
    [
        ("Mr. John Smith of Leeds", "john smith", "js"),
        ("the U.S.", "us", None),
        ("the United States of America", "united states of america", "usa"),
        ("the Coca - Cola Company", "coca cola company", "ccc"),
        ("the King", "king", None),
        ("the mayor of Leeds", None, None),
        ("She", None, None),
        (
            "Mr./PROPN/0/root John/PROPN/1/flat Smith/PROPN/1/flat of/ADP/5/case Ely/PROPN/1/nmod",
            "john smith",
            "js",
        ),
        (
            "United/VERB/2/amod States/PROPN/0/root of/ADP/4/case America/PROPN/2/nmod",
            "united states of america",
            "usa",
        ),
        (
            "Ajax/PROPN/2/nmod:desc Jan/PROPN/0/root de/X/2/flat Wit/PROPN/2/flat",
            "jan de wit",
            "jdw",
        ),
    ],
)
def test_alias_and_acronym(read, text, alias, acronym):
    markables = prepare(read(text), "en").markables
    assert (markables["alias"][0], markables["acronym"][0]) == (alias, acronym)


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
