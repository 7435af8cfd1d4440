"""Who counts as a character, and what they are called."""

import json

import pytest

from sucre.formats.characters.names import by_frequency
from tests.formats.characters.stories import corpus_document, story, table, written
from tests.spacy_pipeline import needs_spacy

BALL = """[9 Chapter V]

[1 Elizabeth] walked to [2 London] with [3 a man]. [1 Elizabeth’s] shoes were wet, and \
[1 she] met [4 Mr. Darcy] there. [5 [1 Elizabeth] and [4 Mr. Darcy]] visited [6 the Bennets].

“[7 I] remember [1 Miss Eliza],” said [7 the old woman].

“Poor [1 Lizzy] is tired,” said [4 Mr. Darcy], and [4 he] smiled.
"""


def characters(document, *columns):
    return table(written("characters", document), *columns)


@needs_spacy
def test_people_are_listed_and_places_groups_and_passers_by_are_not():
    assert written("characters", story(BALL)).splitlines() == [
        "document,entity,name,names,gender,mentions,quotations",
        "story,1,Elizabeth,Elizabeth | Miss Eliza | Lizzy,feminine,6,0",
        "story,4,Mr. Darcy,Mr. Darcy,masculine,4,1",
        "story,7,the old woman,,feminine,2,1",
    ]


@needs_spacy
@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("Lady Catherine de Bourgh", "Lady Catherine de Bourgh"),
        ("my dear Jane", "Jane"),
        ("Mary Smith-Jones", "Mary Smith-Jones"),
        ("Anna Lee, who lives in Paris,", "Anna Lee"),
        ("the late Mrs.\nHale", "Mrs. Hale"),
        ("**Clara** Reed", "Clara Reed"),
    ],
)
def test_a_name_has_its_titles_and_no_other_words(mention, name):
    document = story(f"Yesterday [1 {mention}] arrived, and [1 she] sat down.")
    assert characters(document, "name", "names") == [(name, name)]


def test_the_main_name_is_the_commonest_in_any_case_and_then_the_fuller():
    names = ["DARCY", "DARCY", "Darcy", "Will", "Will", "Mr. Darcy", "Mr. Darcy"]
    assert by_frequency(names) == ["Darcy", "Mr. Darcy", "Will"]


@needs_spacy
def test_a_narrator_is_a_character_with_or_without_a_name():
    told = "[1 My] train was late. [1 I] am [1 a doctor], and [1 I] like [2 the hills]."
    assert characters(story(told), "name", "names", "mentions") == [("I", "", "4")]
    named = story(f"{told}\n\n“Come in, [1 Watson],” said [3 Sherlock Holmes].")
    assert characters(named, "name") == [("Watson",), ("Sherlock Holmes",)]


@needs_spacy
def test_a_name_that_only_follows_prepositions_is_no_person():
    text = "We live in [1 Kent]. Rain came from [1 Kent]. We drove to [1 Kent]. [1 He] laughed."
    assert characters(story(text), "name") == []


@needs_spacy
def test_a_gender_needs_a_clear_majority():
    document = story("[1 Dr. Okafor] left. [1 He] came back. [1 She] left again.")
    assert characters(document, "name", "gender") == [("Dr. Okafor", "")]


@needs_spacy
def test_a_label_is_the_main_name_and_a_speaker_needs_no_markable():
    chat = "Agent: [1 I] am [1 Maria].\nBob: Hello.\nAgent: Ask [1 me].\nBob: Thanks.\n"
    assert characters(story(chat), "entity", "name", "names", "mentions", "quotations") == [
        ("1", "Agent", "Agent | Maria", "3", "2"),
        ("", "Bob", "Bob", "0", "2"),
    ]


def test_a_corpus_keeps_two_speakers_apart_though_one_chain_has_both():
    record = {
        "doc_key": "d",
        "sentences": [["I", "came", "."], ["I", "went", "."], ["I", "sat", "."]],
        "speakers": ["Ann", "Bob", "Ann"],
        "clusters": [[[0, 0], [3, 3], [6, 6]]],
    }
    document = corpus_document(json.dumps(record), ".jsonl")
    assert characters(document, "name", "mentions", "quotations") == [
        ("Ann", "3", "2"),
        ("Bob", "0", "1"),
    ]


@needs_spacy
def test_a_speaker_whom_others_name_is_that_entity():
    chat = "Ann: Is [1 Robert] here?\nRobert: Yes.\nAnn: Good.\nRobert: Fine.\n"
    assert characters(story(chat), "entity", "name") == [("1", "Robert"), ("", "Ann")]
