import pytest


def speakers(turns):
    return [speaker for _, speaker, _ in turns]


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
