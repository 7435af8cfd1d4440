"""Emoji, as Unicode's UTS #51 defines their sequences, and short codes such as ":tada:"."""

import re
from collections.abc import Iterator

import regex

from sucre.preprocess.layout.prose import SENTENCE_BREAK, Edit, Prose
from sucre.preprocess.layout.vocabulary import Vocabulary

_MAY_HAVE_EMOJI = re.compile(r"[\u20e3-\U0010ffff]|:[a-z+]")
_EMOJI = regex.compile(
    r"""(?:(?:
    (?:[\d\#*]\ufe0f?\u20e3 | \p{Regional_Indicator} | \p{Emoji_Modifier} | [★☆✓✗]
       | (?![©®™‼⁉↔](?!\ufe0f))\p{Extended_Pictographic})
    [\p{Emoji_Modifier}\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]*+
    | (?<![\w:]):(?:[a-z][a-z\d_]{1,30}|\+1):(?!\w)
    )[ ]*+)++""",
    regex.VERBOSE,
)
_NEXT_WORD = re.compile(r"[^\S\n]*+(?P<line>\n)?[^\S\n]*+[\"“‘(@]?(?P<word>\w*)")


def without_emoji(prose: Prose, vocabulary: Vocabulary) -> Prose:
    if not _MAY_HAVE_EMOJI.search(prose.string):
        return prose
    return prose.edited(_edits(prose.string, vocabulary))


def _edits(string: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    """An emoji ends a sentence at a line's end or before a capital, and may be a line's bullet."""
    for emoji in _EMOJI.finditer(string):
        before = string[max(emoji.start() - 40, 0) : emoji.start()]
        after = _NEXT_WORD.match(string, emoji.end())
        assert after
        line = before.rpartition("\n")[2].rpartition(SENTENCE_BREAK)[2].strip()
        opens = after["word"][:1].isupper() or (after["word"] and (after["line"] or not line))
        is_verb = vocabulary.feature(line.rpartition(" ")[2], "case") == "nominative"  # I ❤️ Paris
        ends = opens and not is_verb and not vocabulary.is_unfinished(before)
        yield Edit(emoji.start(), emoji.end(), SENTENCE_BREAK if ends else " ")
