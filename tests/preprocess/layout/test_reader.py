import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sucre import SucreError
from sucre.preprocess.layout.reader import MARKUPS, read_layout
from tests.preprocess.layout.reading import read

PIECES = ["Ann", "it", "I", ".", ": ", " ", "    ", "\t", "\n", "\n\n", "\xa0", "\x00", "\u2028"]
PIECES += ["*", "**", "_", "`", "```", "~~~", "# ", "- ", "1. ", "> ", "|", "---", "[", "](a)", "!"]
PIECES += ["\\", "<", "<b>", "</b>", "<p>", "<br>", "<code>", "</code>", "<!--", "-->", "&amp;"]
PIECES += [
    "🎉",
    "http://a.org/",
    "From: ",
    "To: ",
    "Bob: ",
    "<bob> ",
    "[10:32] ",
    "wrote:",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
ANY_MARKUP = st.sampled_from([None, *MARKUPS])


@settings(max_examples=500)
@given(TEXTS, ANY_MARKUP)
def test_every_character_is_prose_in_its_place_or_verbatim(text, markup):
    prose = read_layout(text, "en", markup).prose
    visible = prose.visible().tolist()
    assert [html.unescape(prose.source(n, n + 1)) for n in visible] == [
        prose.string[n] for n in visible
    ]
    spans = sorted([*((prose.begins[n], prose.ends[n]) for n in visible), *prose.left_out()])
    unseen = re.compile(r"[\s\x00\ud800]")
    assert unseen.sub("", "".join(text[a:b] for a, b in spans)) == unseen.sub("", text)


@given(TEXTS, ANY_MARKUP)
def test_windows_line_endings_change_nothing(text, markup):
    assert read("\ufeff" + text.replace("\n", "\r\n"), markup) == read(text, markup)


def test_plain_text_keeps_what_looks_like_markup():
    assert read("# *Ann* <b>&amp; `it`", "plain") == "# *Ann* <b>&amp; `it`"


def test_an_unknown_markup_is_refused():
    with pytest.raises(SucreError, match=r"unknown markup 'markdwn'; did you mean markdown\?"):
        read_layout("Ann", "en", "markdwn")


def test_a_language_without_a_file_has_speakers():
    layout = read_layout("Anna: Ich bin hier.\nJens: Ich auch.", "de")
    assert [turn.speaker for turn in layout.labelled_turns] == ["Anna", "Jens"]


@pytest.mark.parametrize("unit", ["[", "*a ", "![", "<a ", '<a x="', "<!--", "<div>", "`a ", "a@"])
def test_thousands_of_unclosed_marks_lose_no_text(unit):
    assert read(f"Ann {unit * 5000}\n\nBob left.").endswith("Bob left.")


def test_novels_lose_only_their_marks(corpora):
    for path in [*corpora.glob("novel/*.txt"), *corpora.glob("pdnc/dev/*/novel_text.txt")]:
        layout = read_layout(text := path.read_text("utf-8-sig"), "en")
        assert set("".join(text[a:b] for a, b in layout.prose.left_out())) <= set("_* \n")
        assert "_" not in layout.prose.string
        assert not layout.labelled_turns and not layout.mail_turns
