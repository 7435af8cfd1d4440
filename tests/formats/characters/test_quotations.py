"""The table of quotations: settled or derived, exact, and in agreement with the characters."""

import json
from collections import Counter

import pytest

from sucre.corpus.document import NO_ROW
from sucre.corpus.quotations import Speech, quotation_table
from sucre.corpus.table import objects
from sucre.formats.registry import ReadOptions, read_documents
from sucre.preprocess.prepare import prepare
from sucre.resources import DEMO_FOLDER
from tests.formats.characters.stories import corpus_document, story, table, written
from tests.spacy_pipeline import needs_spacy
from tests.test_doc_transcripts import run_transcripts
from tests.test_docs import ROOT

TALK = """😀 [1 Clara] had read "Emma" twice.\r
\r
"Well, [2 Tom]," said [1 Clara], "it is _very_ late, and the last train has surely gone by\r
now, as everybody knows."\r
\r
"[2 I] know," said [2 Tom].\r
"""


def quotations(document, *columns):
    return table(written("quotations", document), *columns)


@needs_spacy
def test_the_text_is_the_inputs_own_and_a_title_is_no_quotation():
    document = story(TALK)
    rows = quotations(document, "start", "end", "text")
    assert [text for *_, text in rows] == [
        '"Well, Tom,"',
        '"it is _very_ late, and the last train has surely gone by\r\nnow, as everybody knows."',
        '"I know,"',
    ]
    assert all(document.features["text"][int(a) : int(b)] == text for a, b, text in rows)


@needs_spacy
def test_unsettled_parties_are_the_entities_of_the_words_that_name_them():
    columns = "turn", "speaker", "addressee", "speaker_entity", "addressee_entity", "confidence"
    assert quotations(story(TALK), *columns) == [
        ("1", "Clara", "Tom", "1", "2", ""),
        ("1", "Clara", "Tom", "1", "2", ""),
        ("2", "Tom", "Clara", "2", "1", ""),
    ]


@needs_spacy
def test_settled_quotations_overrule_the_words():
    document = story("[1 Ann] met [2 Bob]. “Yes,” said [1 she]. “No.”")
    document.quotations = quotation_table(
        [Speech(4, 7, 1, 1, 2, 0.87654), Speech(11, 14, 2, NO_ROW, NO_ROW, 0.2)]
    )
    assert quotations(document, "speaker", "addressee", "confidence", "text") == [
        ("Bob", "Ann", "0.877", "“Yes,”"),
        ("", "", "", "“No.”"),
    ]


@needs_spacy
def test_a_speaker_who_is_only_ever_i_has_an_entity_but_no_name():
    document = story("“[1 I] am cold.”")
    document.quotations = quotation_table([Speech(0, 5, 1, 0)])
    assert quotations(document, "speaker", "speaker_entity") == [("", "1")]
    assert not table(written("characters", document), "name")


@needs_spacy
def test_a_turn_is_quoted_without_its_label():
    chat = "Ann: Hello. It broke.\nAnn: Again.\nAgent: Sorry.\n"
    assert quotations(story(chat), "turn", "speaker", "addressee", "text") == [
        ("1", "Ann", "Agent", "Hello. It broke."),
        ("2", "Ann", "Agent", "Again."),
        ("3", "Agent", "Ann", "Sorry."),
    ]


def test_a_corpus_has_no_offsets_and_its_text_stays_text_in_a_spreadsheet():
    record = {
        "doc_key": "=doc",
        "sentences": [["=1+1"], ["a,b", "c"]],
        "speakers": ["@ann", "Bob"],
    }
    document = corpus_document(json.dumps(record), ".jsonl")
    document.sentences["addressee"] = objects(["Bob, Cy", None])
    assert quotations(document, "document", "start", "end", "speaker", "addressee", "text") == [
        ("'=doc", "", "", "'@ann", "Bob, Cy", "'=1+1"),
        ("'=doc", "", "", "Bob", "'@ann", "a,b c"),
    ]
    assert table(written("characters", document), "name") == [("'@ann",), ("Bob",)]


@needs_spacy
@pytest.mark.parametrize("format", ["characters", "quotations"])
def test_documents_share_one_header_and_an_empty_one_has_no_rows(format):
    header = written(format)
    assert header.startswith("document,") and header.count("\n") == 1
    text = written(format, story("", "empty"), story(TALK, "a"), story(" \n"), story(TALK, "b"))
    assert text.count(header) == 1 and set(table(text, "document")) == {("a",), ("b",)}


def test_the_counts_of_the_two_formats_agree():
    read = read_documents([DEMO_FOLDER / "train.conllu"], ReadOptions(), print)
    documents = [prepare(document, "en") for document in read]
    rows = table(written("quotations", *documents), "document", "speaker_entity", "speaker")
    people = table(written("characters", *documents), "document", "entity", "name", "quotations")
    counts = {row[:3]: int(row[3]) for row in people if row[3] != "0"}
    assert counts and counts == Counter(row for row in rows if row[2])


@needs_spacy
def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_transcripts(ROOT / "docs" / "characters.md")
