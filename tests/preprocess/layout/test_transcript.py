import pytest

from sucre.preprocess.layout.reader import read_layout
from tests.preprocess.layout.reading import read, voices


def speakers(text):
    return [turn.speaker for turn in read_layout(text, "en").labelled_turns]


@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    "form",
    [
        "{}: ",
        "{}:",
        "{}:\n",
        "**{}:** ",
        "- **{}**: ",
        "<b>{}:</b> ",
        "[10:32] {}: ",
        "{} (00:01:05): ",
        "12/03/24, 10:32 - {}: ",
        "[3/12/24, 9:05:01\u202fPM] {} ❤️: ",
        "<{}> ",
        "{}  10:32 AM\n",
    ],
)
def test_forms_of_labels(form, gap):
    text = f"{form.format('Ann')}I like tea{gap}{form.format('Bob')}I do not"
    assert voices(text, "I like", "I do") == [("Ann", "Bob"), ("Bob", "Ann")]
    assert read(text).replace(":", "") == "Ann ‖ I like tea ¶ Bob ‖ I do not"


@pytest.mark.parametrize(
    "names",
    [
        ("Agent", "Customer service"),
        ("Dr. Lee", "MR. O'NEIL"),
        ("SPEAKER 1", "Speaker B"),
        ("Q", "A"),
        ("Zorblat", "dev_kat"),
    ],
)
def test_names_of_speakers(names):
    assert speakers("{}: Are you well?\n{}: I am.".format(*names)) == list(names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann: hi\nBob: hello\nANN: 👍", "Ann Bob Ann"),
        ("Ann: The file is late.\nBob: It is on the desk.", "Ann Bob"),
        ("Ann: I like tea. Bob: I do. Note: it is hot.", "Ann Bob"),
        ("Support call\nAnn (host): I start\nand go on\nBob: ok", "Ann Bob"),
        ("Ann: I said to\nhim: go.\nBob: So you did.", "Ann Bob"),
        ("HAMLET\nI go.\n\nJOHN\nYou do?\n\nHAMLET\nYes.", "HAMLET JOHN HAMLET"),
        ("Ann: I lost my key.", "Ann"),
    ],
)
def test_transcripts(text, expected):
    assert speakers(text) == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "Note: I left.\nWarning: you may fall!",
        "Step 1: Open your box.\nStep 2: Close your box.",
        "Problem: I cannot log in.\nSolution: You should wait.",
        "Monday: I went out.\nTuesday: I stayed.",
        "Battery: I love it\nScreen: I hate it",
        "- **Familiar**: you know it.\n- **Extensible**: you add to it.",
        "Author: Ann Lee\nEditor: Bob Roy",
        "Ann: 555-1234\nBob: 555-9999",
        "A: Paris\nB: Rome",
        "Ann said: I am here.\nBob replied: I see you.",
        "She turned and spoke to\nElizabeth: I am here.",
        "Dear Ann:\nI write to you.",
        "USER GUIDE\nYou can start.\n\nSUPPORT\nYou can call.",
        "```\nAnn: I am code\nBob: I am too\n```",
    ],
)
def test_what_is_no_speaker(text):
    assert speakers(text) == []


def test_keys_and_values_are_sentences():
    assert read("Name: Ann Lee\nAge: 30") == "Name: Ann Lee ‖ Age: 30"


def test_a_turn_runs_over_paragraphs():
    text = "User: Can you help?\n\nAssistant: Yes.\n\n# Plan\n\nNote: I try.\n\nI do."
    assert voices(text, "I try", "I do") == [("Assistant", "User")] * 2


def test_narration_around_some_turns_has_no_speaker():
    text = "We met at noon.\n\nAnn: I am here.\nBob: So am I.\n\nThen I left."
    assert voices(text, "We", "So", "Then") == [(None, None), ("Bob", "Ann"), (None, None)]


def test_addressees_among_three():
    text = "Ann Lee: I won\nBob: you did\nCy: @ann how\nCy: tell me\nAnn Lee: Bob, you say"
    turns = read_layout(text, "en").labelled_turns
    assert [turn.addressee for turn in turns] == ["Bob", "Ann Lee", "Ann Lee", "Bob", "Bob"]
