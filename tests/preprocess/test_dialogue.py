import numpy as np
import pytest

from sucre.corpus.table import Table
from sucre.preprocess.dialogue.quotations import LONGEST_QUOTATION
from sucre.preprocess.prepare import prepare


@pytest.fixture
def turns(read):
    """Each turn's words, speaker and addressee. A line is a sentence; ¶ opens a paragraph."""

    def describe(text, columns="string", language="en"):
        document = read(text.replace("¶", ""), columns, spans=[])
        paragraphs = np.cumsum(["¶" in line for line in text.strip().splitlines()])
        document.sentences["paragraph"], document.paragraphs = paragraphs, Table(paragraphs[-1] + 1)
        words = prepare(document, language).words

        def word(number):
            return None if np.isnan(number) else words["string"][int(number) - 1]

        numbers = words["quotation"]
        return [
            (
                " ".join(words["string"][numbers == number]),
                word(words["speaker_wrdnum"][numbers == number][-1]),
                word(words["addressee_wrdnum"][numbers == number][-1]),
            )
            for number in range(1, int(np.nanmax([0, *numbers])) + 1)
        ]

    return describe


def speakers(turns):
    return [speaker for _, speaker, _ in turns]


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''", "„“", "«»", "»«", ("``", "''")])
def test_each_style_of_marks(turns, marks):
    quotation = "{} Come in , {}".format(*marks)
    assert turns(f"{quotation} said Mary .") == [(quotation, "Mary", None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The boys ' dog barked at the girls ’ cat .", []),
        ("It ended . ”\nShe left .", []),
        ("He read the name ' Earnshaw . '\nI said nothing .", []),
        ("“ He said ‘ no ’ to me . ”", ["“ He said ‘ no ’ to me . ”"]),
        ("“ Never closed .\n¶ She left .", ["“ Never closed ."]),
        ("“ One .\n¶ “ Two . ”\n¶ “ Three . ”", ["“ One . “ Two . ”", "“ Three . ”"]),
    ],
)
def test_what_counts_as_quoted(turns, text, expected):
    assert [words for words, *_ in turns(text)] == expected


def test_a_stray_mark_does_not_swallow_the_document(turns):
    [(words, *_)] = turns("“" + " so" * 2 * LONGEST_QUOTATION)
    assert len(words.split()) == LONGEST_QUOTATION + 1


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("“ No , ” she said to John .", "she"),
        ("“ No , ” replied Mr. Bennet .", "Bennet"),
        ("“ No , ” said his wife .", "wife"),
        ("Then she whispered , “ No . ”", "she"),
        ("He said : “ No , ” and I thought it odd .", "He"),
        ("“ Why ? ”\nhe asked .", "he"),
        ("“ Why ? ”\nI asked .", "I"),
        ("The girl smiled .\n“ I will . ”", "girl"),
        ("¶ “ I will . ”\nThe girl smiled .\n¶ It rained .", "girl"),
        ("The girl smiled .\n¶ “ I will . ”", None),
        ("It rained .\n“ No . ”", None),
    ],
)
def test_the_speaker_in_bare_text(turns, text, speaker):
    assert speakers(turns(text)) == [speaker]


def test_with_syntax_the_speaker_is_the_subject_and_not_the_nearest_noun(turns):
    text = """Ann/PROPN/2/nsubj saw/VERB/0/root Tom/PROPN/2/obj and/CCONJ/5/cc said/VERB/2/conj \
        “/PUNCT/7/punct No/INTJ/5/ccomp ”/PUNCT/7/punct"""
    assert speakers(turns(text, "string upos head deprel")) == ["Ann"]


def test_another_language_has_its_own_verbs(turns):
    assert speakers(turns("„ Nein , “ sagte er .", language="de")) == ["er"]
    assert speakers(turns("„ Nein , “ sagte er .", language="xx")) == [None]


def test_a_speech_goes_on_after_its_tag_but_a_question_is_answered(turns):
    assert turns("“ Yes , ” she said .\n“ I do . ”") == [("“ Yes , ” “ I do . ”", "she", None)]
    assert speakers(turns("“ Do you ? ” she asked .\n“ I do . ”")) == ["she", None]


def test_a_paragraph_is_one_turn_unless_it_names_two_speakers(turns):
    assert len(turns("“ Go , ” said Ann .\nIt rained .\n“ Now . ”\n¶ He went .")) == 1
    two = turns("“ Go , ” said Ann .\n“ No , ” said Tom .\n¶ He went .")
    assert speakers(two) == ["Ann", "Tom"]


def test_two_people_take_turns_and_a_title_takes_none(turns):
    text = """“ Is it far ? ” asked Mary .
        ¶ “ Very , ” said John .
        ¶ It was called the “ long road ” then .
        ¶ “ I shall walk . ”
        ¶ “ You must not . ”"""
    assert [turn[1:] for turn in turns(text)] == [
        ("Mary", "John"),
        ("John", "Mary"),
        (None, None),
        ("Mary", "John"),
        ("John", "Mary"),
    ]


def test_an_exchange_ends_at_a_long_pause(turns):
    text = f"“ Go , ” said Ann .\n¶ “ No , ” said Tom .\n¶ {'so ' * 100}.\n¶ “ Hello . ”"
    assert turns(text)[-1] == ("“ Hello . ”", None, None)


def test_a_vocative_is_the_addressee_and_answers(turns):
    found = turns("“ No , my dear Watson , not all . ”\n¶ “ I see . ”")
    assert [turn[1:] for turn in found] == [(None, "Watson"), ("Watson", None)]
    assert turns("“ John . ”") == [("“ John . ”", None, None)]
