import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.progress import Progress
from sucre.formats.text.writer import sentence_texts
from sucre.preprocess.annotators.spacy import text as spacy_text
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from tests.spacy_pipeline import NAME, needs_spacy

pytestmark = needs_spacy


def parse(text):
    return spacy_text.parse_text(load_pipeline(NAME), text, "text", Progress())


def assert_covers(document, text):
    words = document.words
    found = [text[a:b] for a, b in zip(words["begin_char"], words["end_char"], strict=True)]
    assert found == words["string"].tolist()
    assert "".join(found) == "".join(text.replace("\ufeff", "").split())
    assert document.features["text"] == text


PIECES = ["Ann", "he's", ".", " ", "\n", "\r\n", "\r", "\t", "\xa0", "😀", "\ufeff", "é", "“"]
PIECES += ["-", "--", "—"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_offsets_point_into_the_untouched_text(text):
    assert_covers(parse(text), text)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapping_changes_nothing_and_blank_lines_end_paragraphs(newline):
    plain = parse("A title\n\nAnn sold her old house. She left.")
    wrapped = parse(
        "\nA title\n \n\nAnn sold her\n  old house. She\nleft.\n".replace("\n", newline)
    )
    assert sentence_texts(wrapped) == ["A title", "Ann sold her old house.", "She left."]
    assert wrapped.sentences["paragraph"].tolist() == [0, 1, 1]
    for name in ("governor", "deprel", "upos"):
        assert wrapped.words[name].tolist() == plain.words[name].tolist()


def test_a_huge_paragraph_is_cut_between_sentences(monkeypatch):
    monkeypatch.setattr(spacy_text, "CHUNK_CHARACTERS", 100)
    document = parse("Ann sold her old house to the baker. " * 12)
    assert sentence_texts(document) == ["Ann sold her old house to the baker."] * 12
    assert len(document.paragraphs) == 1


@pytest.mark.parametrize("text", ["x" * 3000, "and " * 200, "!" * 1200])
def test_text_without_sentences_is_kept_whole(monkeypatch, text):
    monkeypatch.setattr(spacy_text, "CHUNK_CHARACTERS", 100)
    assert_covers(parse(text), text)


@pytest.mark.parametrize("dash", ["--", "—"])
def test_a_dash_does_not_glue_a_quotation_to_its_speaker(dash):
    strings = parse(f"She said{dash}“No.”").words["string"].tolist()
    assert strings == ["She", "said", dash, "“", "No", ".", "”"]
