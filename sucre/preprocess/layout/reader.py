"""Reading a text's layout. Each step rewrites the prose that the one before it left."""

from dataclasses import dataclass
from typing import Any

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.table import Array, objects
from sucre.preprocess.layout.addresses import without_addresses, without_asides
from sucre.preprocess.layout.emoji import without_emoji
from sucre.preprocess.layout.html_tags import is_html, without_tags
from sucre.preprocess.layout.line_breaks import with_line_breaks
from sucre.preprocess.layout.lists import (
    with_wrapped_lines_joined,
    without_bullets,
    without_quoting,
)
from sucre.preprocess.layout.mail import read_mail
from sucre.preprocess.layout.markdown_blocks import SURELY_MARKDOWN, without_blocks
from sucre.preprocess.layout.markdown_inline import without_inline_marks
from sucre.preprocess.layout.prose import Prose
from sucre.preprocess.layout.transcript import read_transcript
from sucre.preprocess.layout.turns import Turn, turn_at
from sucre.preprocess.layout.vocabulary import Vocabulary, vocabulary_for

MARKUPS = ("plain", "markdown", "html")


@dataclass(frozen=True)
class Layout:
    """A text's prose, and who speaks it. Each list of turns is in text order."""

    prose: Prose
    labelled_turns: list[Turn]
    mail_turns: list[Turn]
    """A labelled turn inside a mail overrules these."""

    def is_in_label(self, index: int) -> bool:
        """Whether this character of the prose is part of a speaker's label."""
        turn = turn_at(self.labelled_turns, offset := int(self.prose.begins[index]))
        return turn is not None and offset < turn.label_end

    def speaker_columns(self, offsets: Array) -> dict[str, Array]:
        """The `speaker` and `addressee` at these offsets of the text; no columns without turns."""
        if not self.labelled_turns and not self.mail_turns:
            return {}
        turns = [
            turn_at(self.labelled_turns, offset) or turn_at(self.mail_turns, offset)
            for offset in offsets.tolist()
        ]
        return {
            "speaker": objects(turn and turn.speaker for turn in turns),
            "addressee": objects(turn and turn.addressee for turn in turns),
        }


def read_layout(text: str, language: str | None, markup: str | None = None) -> Layout:
    """`markup` is one of MARKUPS, or None to tell it from the text."""
    if markup not in (None, *MARKUPS):
        raise SucreError(f"unknown markup {markup!r}; {suggest(str(markup), MARKUPS, 'Markups')}")
    vocabulary = vocabulary_for(language)
    prose = without_addresses(_without_markup(Prose.of(text), markup, vocabulary))
    prose, mail_turns = read_mail(prose)
    prose = without_emoji(without_asides(prose), vocabulary)
    prose, labelled_turns = read_transcript(prose, vocabulary)
    return Layout(with_line_breaks(prose, vocabulary), labelled_turns, mail_turns)


def _without_markup(prose: Prose, markup: str | None, vocabulary: Vocabulary) -> Prose:
    if markup is None and is_html(prose.string, bool(SURELY_MARKDOWN.search(prose.string))):
        markup = "html"
    if markup == "html":
        return without_tags(prose, whole_page=True)
    if markup != "markdown":
        prose = with_wrapped_lines_joined(prose, vocabulary)
    if markup == "plain":
        return without_bullets(without_quoting(prose))
    references: dict[str, Any] = {}
    prose = without_bullets(without_blocks(prose, markup is None, references))
    return without_tags(without_inline_marks(prose, markup is None, references), whole_page=False)
