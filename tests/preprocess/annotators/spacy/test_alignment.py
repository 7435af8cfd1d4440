import pytest

from sucre import SucreError
from sucre.corpus.progress import Progress
from sucre.preprocess.annotators.spacy.alignment import align_mentions
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from sucre.preprocess.annotators.spacy.text import parse_text
from tests.spacy_pipeline import NAME, needs_spacy

pytestmark = needs_spacy


def aligned(*mentions):
    document = parse_text(load_pipeline(NAME), "The old dog bit Ann's hand.", "story", Progress())
    align_mentions(document, mentions)
    return document


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [(0, 11, "The old dog"), (5, 9, "old dog"), (7, 12, "dog"), (16, 19, "Ann"), (26, 27, ".")],
)
def test_a_markable_is_the_words_that_it_overlaps(start, end, words):
    assert aligned((start, end, "1")).text(0) == words


def test_markables_are_in_text_order_and_described():
    document = aligned((16, 26, "hand"), (0, 11, "dog"))
    markables = document.markables
    assert document.words["string"][markables["head"]].tolist() == ["dog", "hand"]
    assert markables["entity"].tolist() == ["dog", "hand"]
    assert markables["words"].tolist() == [3, 3] and not markables["head_given"].any()


def test_the_first_of_two_on_the_same_words_stays():
    assert aligned((9, 10, "first"), (8, 11, "second")).markables["entity"].tolist() == ["first"]


def test_a_mention_between_words_is_refused():
    with pytest.raises(SucreError, match="story: the mention at characters 3:4 holds no words"):
        aligned((3, 4, "1"))


def test_a_mention_in_code_is_left_out_and_marks_are_trimmed():
    document = parse_text(load_pipeline(NAME), "**Ann** ran `for it in`.", "story", Progress())
    align_mentions(document, [(0, 7, "1"), (17, 19, "2")])
    assert len(document.markables) == 1 and document.text(0) == "Ann"
