import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.document import NO_ROW
from sucre.corpus.progress import Progress
from sucre.formats.text.writer import sentence_texts
from sucre.preprocess.annotators.spacy import text as spacy_text
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from tests.spacy_pipeline import NAME, needs_spacy

pytestmark = needs_spacy


def parse(text):
    return spacy_text.parse_text(load_pipeline(NAME), text, "text", Progress())


def from_doc(text):
    nlp = load_pipeline(NAME)
    return spacy_text.from_doc(nlp, nlp(text))


def verbatim(document):
    return [document.features["text"][a:b] for a, b in document.features["verbatim"]]


def assert_covers(document, text):
    words = document.words
    found = [text[a:b] for a, b in zip(words["begin_char"], words["end_char"], strict=True)]
    assert found == words["string"].tolist()
    spans = zip(words["begin_char"], words["end_char"], strict=True)
    whole = "".join(text[a:b] for a, b in sorted([*spans, *document.features["verbatim"]]))
    assert re.sub(r"[\s\ufeff]", "", whole) == re.sub(r"[\s\ufeff]", "", text)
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


MARKED = ["Ann", "it", "left.", "**Bob**", "_she_", "`it`", "<b>he</b>", "[it](a)", "🎉", "a@b.org"]
MARKED += ["\n# ", "\r\n- ", "\n```\nit\n```\n", "\nAnn: I", "\nBob: I", "of", "and", "is", "the"]


@pytest.mark.parametrize("read", [parse, from_doc])
@given(st.lists(st.sampled_from(MARKED), max_size=12).map(" ".join))
def test_words_among_marks_match_their_offsets_and_make_one_tree_a_sentence(read, text):
    document = read(text)
    words = document.words
    spans = zip(words["begin_char"], words["end_char"], strict=True)
    assert [text[a:b] for a, b in spans] == words["string"].tolist()
    assert not set("".join(words["string"])) & set("*_<>🎉@")
    roots = words["governor"] == NO_ROW
    assert words["sentence"][roots].tolist() == list(range(len(document.sentences)))
    assert (words["sentence"][words["governor"]] == words["sentence"])[~roots].all()


def test_headings_items_and_cells_end_sentences():
    document = parse("# Ann sold\nthe house\n- to Bob\n- the car\n\n| Ann | left |")
    assert sentence_texts(document) == ["Ann sold", "the house", "to Bob", "the car", "Ann", "left"]
    assert document.sentences["paragraph"].tolist() == [0, 1, 2, 3, 4, 4]


def test_code_keeps_its_sentence_parsed_but_is_no_word():
    document = parse("`it()` returns the value of `x`.")
    words = document.words
    assert words["string"].tolist() == ["returns", "the", "value", "of", "."]
    assert words["deprel"].tolist() == ["root", "det", "obj", "dep", "punct"]
    assert words["governor"].tolist() == [NO_ROW, 2, 0, 0, 0]
    assert verbatim(document) == ["`it()`", "`x`"]


def test_a_word_may_hold_an_entity_or_a_mark():
    document = parse(text := "Ren&eacute; is un**kind**.")
    words = document.words
    assert words["string"].tolist() == ["René", "is", "unkind", "."]
    assert text[words["begin_char"][0] : words["end_char"][0]] == "Ren&eacute;"
    assert words["space_after"].tolist()[:3] == [True, True, False]
    assert verbatim(document) == ["**", "**"]


def test_a_label_is_a_sentence_and_a_turn_a_paragraph():
    document = parse("[10:32] Dr. Lee: I came. I saw.\n[10:33] **Bob:** you did")
    sentences = document.sentences
    assert sentence_texts(document) == ["Dr. Lee:", "I came.", "I saw.", "Bob:", "you did"]
    assert sentences["paragraph"].tolist() == [0, 0, 0, 1, 1]
    assert sentences["speaker"].tolist() == ["Dr. Lee"] * 3 + ["Bob"] * 2
    assert sentences["addressee"].tolist() == ["Bob"] * 3 + ["Dr. Lee"] * 2


def test_a_doc_loses_its_markup_and_gains_speakers():
    document = from_doc("Ann: I saw <b>Cy</b> there.\nBob: I ran `it` 🎉 today.")
    words = document.words
    assert " ".join(words["string"]) == "Ann : I saw Cy there . Bob : I ran today ."
    speakers = document.sentences["speaker"][words["sentence"][words["string"] == "I"]]
    assert speakers.tolist() == ["Ann", "Bob"]
    assert verbatim(document) == ["<b>", "</b>", "`it` 🎉"]
