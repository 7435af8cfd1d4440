import pytest

from tests.preprocess.layout.reading import read

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize("emoji", ["🎉", "❤️", "👩🏽\u200d🍳", "🇫🇷🇩🇪", "1️⃣", SCOTLAND, " :tada: "])
def test_a_whole_sequence_goes(emoji):
    assert read(f"Maya{emoji}said so") == "Maya said so"


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("Well done Hana 🥳 🥳 She passed", "Well done Hana ‖ She passed"),
        ("so good 😍\nate it all", "so good ‖ ate it all"),
        ("✅ passport\n✅ flights", "passport ‖ flights"),
        ("I ❤️ Paris", "I Paris"),
        ("Thanks to 🎉 Hana", "Thanks to Hana"),
        ("© Acme™ #1 at 10:30:45", "© Acme™ #1 at 10:30:45"),
    ],
)
def test_where_an_emoji_ends_a_sentence(text, prose):
    assert read(text) == prose
