"""Markdown within a paragraph, by markdown-it: emphasis, links, images, code and escapes.

Its tokens have no offsets, so each rule is wrapped in one that notes what it consumed.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeAlias

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

from sucre.preprocess.layout.lines import paragraph_matches
from sucre.preprocess.layout.prose import OBJECT, Edit, Prose, replacing

Rule: TypeAlias = Callable[[StateInline, bool], bool]
Note: TypeAlias = Callable[[StateInline, int, int], None]
"""Called after a rule has matched, with the position and the number of tokens before it."""

_MAY_HAVE_MARKS = re.compile(r"[*_`\\]|~~|\]")
_PLAIN_SIGN = re.compile(
    r"""
    (?P<plain>
      (?<![^\s(\["—-])`++(?=[^\s`][^`]*+(?<=[\s(\["—-])`++\w)  # a quote: the next one opens too
      | (?<=[^\W_])`(?=(?:s|t|d|m|ll|re|ve)\b)                 # don`t
      | (?<=[^\W_])\*(?:(?=[^\W_])|\*(?=\d))                   # 2*3, x**2
    )
    | (?P<ticks>`++)(?:[^`]++|(?!(?P=ticks)(?!`))`++){0,9}+(?P=ticks)  # code, which is passed over
    | `++
    """,
    re.VERBOSE,
)
# Project Gutenberg's _un_important and any_body_, but no snake_case_name.
_PART_OF_WORD = re.compile(r"\b(?=_|[^\W_]++_[^\W_]++_\b)[^\W_]*+(_)[^\W_]++(_)[^\W_]*+\b")
_LEFT_OVER = re.compile(
    r"""
    \[\^[\w-]{1,40}\]:? | ^\[![A-Z]+\] | ^\[[ xX]\](?=\ )  # a footnote, an alert, a task's box
    | (?<![\w*])(?:_|\*\*)(?=[^\W\d_]|["“‘])              # emphasis that CommonMark cannot pair
    | (?<=[^\W_]|[.,:;!?])(?:_(?!\w)|\*\*(?![\d*]))
    """,
    re.VERBOSE | re.MULTILINE,
)


def without_inline_marks(prose: Prose, cautious: bool, references: dict[str, Any]) -> Prose:
    if not _MAY_HAVE_MARKS.search(prose.string):
        return prose
    prose = prose.edited(
        Edit(*found.span(mark)) for found in _PART_OF_WORD.finditer(prose.string) for mark in (1, 2)
    )
    edits = [
        Edit(paragraph.start() + start, paragraph.start() + end, new)
        for paragraph in paragraph_matches(prose.string)
        if _MAY_HAVE_MARKS.search(paragraph[0])
        for start, end, new in _edits(
            _masked(paragraph[0]) if cautious else paragraph[0], references
        )
    ]
    prose = prose.edited(edits)
    return prose.edited(replacing(_LEFT_OVER, prose.string))


def _masked(paragraph: str) -> str:
    """Hide from the parser what plain text means otherwise: `old quotes', don`t and 2*3*4."""
    return _PLAIN_SIGN.sub(lambda sign: "'" * len(sign[0]) if sign["plain"] else sign[0], paragraph)


def _edits(paragraph: str, references: dict[str, Any]) -> Iterator[Edit]:
    parser, edits = _parser(), list[Edit]()
    found = {"references": references, "edits": edits, "source": paragraph}
    for token in parser.inline.parse(paragraph, parser, found, []):
        if "delimiter" in token.meta and not token.content:  # emptied once it has a partner
            yield token.meta["delimiter"]
    yield from edits


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough").disable("fragments_join")
    notes: dict[str, tuple[Rule, Note]] = {
        "escape": (rules_inline.escape, _note_escape),
        "backticks": (rules_inline.backtick, _note_code),
        "strikethrough": (rules_inline.strikethrough.tokenize, _note_delimiters),
        "emphasis": (rules_inline.emphasis.tokenize, _note_delimiters),
        "link": (rules_inline.link, _note_link),
        "image": (rules_inline.image, _note_image),
    }
    for name, (rule, note) in notes.items():
        parser.inline.ruler.at(name, _noting(rule, note))
    return parser


def _noting(rule: Rule, note: Note) -> Rule:
    def noting_rule(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        # An image's description is parsed as a text of its own, with other offsets.
        if matched and not silent and state.src is state.env["source"]:
            note(state, start, count)
        return matched

    return noting_rule


def _note_escape(state: StateInline, start: int, _: int) -> None:
    if not state.tokens[-1].content.startswith("\\"):
        state.env["edits"].append(Edit(start, start + 1))


def _note_code(state: StateInline, start: int, count: int) -> None:
    if len(state.tokens) > count:  # backticks without a partner make no token
        state.env["edits"].append(Edit(start, state.pos, OBJECT))


def _note_delimiters(state: StateInline, start: int, count: int) -> None:
    end = state.pos
    for token in reversed(state.tokens[count:]):
        if end > start:
            token.meta["delimiter"] = Edit(end - len(token.content), end)
            end -= len(token.content)


def _note_link(state: StateInline, start: int, _: int) -> None:
    text_end = state.md.helpers.parseLinkLabel(state, start, True)
    state.env["edits"] += [Edit(start, start + 1), Edit(text_end, state.pos)]


def _note_image(state: StateInline, start: int, _: int) -> None:
    state.env["edits"].append(Edit(start, state.pos, " "))
