"""Markdown's blocks, by markdown-it: the text of headings, items and quotes stays, the rest goes.

A text that only may be Markdown is read cautiously, since a novel has indented letters, rows of
tildes and lines that start with a year.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any, TypeAlias

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from sucre.preprocess.layout.code import looks_like_code, looks_like_sentences
from sucre.preprocess.layout.lists import is_after_item
from sucre.preprocess.layout.prose import PARAGRAPH_BREAK, Edit, Prose

Rule: TypeAlias = Callable[[StateBlock, int, int, bool], bool]

_DEEPEST = 24
"""Deeper lists and quotes are read as text. At its own limit markdown-it would skip them."""

SURELY_MARKDOWN = re.compile(r"^#{1,6} \w|^```\w*$|\]\(https?:", re.MULTILINE)
_MAY_HAVE_BLOCKS = re.compile(r"^(?:[ \t]*+(?:[-+*_=#>`~\[]|\d++[.)])| {4}| {0,3}\t)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+) *\n[\w-]+ ?[:=](?s:.*?)\n(?:\1|\.\.\.) *(?=\n|\Z)")
_LANGUAGE = re.compile(r"(?:`{3,}|~{3,}) ?(?:\{[^`]*|[\w+#.:/-]*+(?: ++(?:\{|\w++=)[^`]*)?) *")
_DEFINITION = re.compile(r"\[[^^\]][^\]]*\]: *<?(?:[\w+-]+:\S|[#/.]|[\w-]+[./]\w)")
_YEAR = re.compile(r"\d{4}")


def without_blocks(prose: Prose, cautious: bool, references: dict[str, Any]) -> Prose:
    """Each block's text, as a paragraph. The definitions of links are added to `references`."""
    if front := _FRONT_MATTER.match(prose.string):
        prose = prose.edited([Edit(0, front.end())])
    string = prose.string
    if not _MAY_HAVE_BLOCKS.search(string):
        return prose
    lines = string.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    found = {"references": references, "surely_markdown": bool(SURELY_MARKDOWN.search(string))}
    edits, done = [], 0
    for token in _parser(cautious).parse(string, found):
        if token.type != "inline" or not token.map:
            continue
        first, above = token.map[0], None
        for number, content in enumerate(map(str.strip, token.content.split("\n")), first):
            # A token has no columns, but each of its lines is the end of one in the source.
            while content and (column := lines[number].rfind(content)) < 0:
                number += 1  # markdown-it has trimmed a first line of Unicode spaces
            if content:
                start = starts[number] + column
                here = lines[number][:column], content
                gap = "\n" if above and not (cautious and _leaves(above, here)) else PARAGRAPH_BREAK
                if string[done:start] != gap:
                    edits.append(Edit(done, start, gap))
                above, done = here, start + len(content)
    return prose.edited([*edits, Edit(done, len(string))])


def _leaves(above: tuple[str, str], line: tuple[str, str]) -> bool:
    """Whether a line leaves the quote or item above it. Each is its marks, and its text.

    CommonMark would continue the block, but in a mail such a line is the reply.
    """
    if above[0].count(">") != line[0].count(">"):
        return True
    return bool(above[0].strip()) and not line[0] and is_after_item(above[1], line[1])


@cache
def _parser(cautious: bool) -> MarkdownIt:
    """Tables and HTML are left in the paragraphs, for the rules that read them in any text."""
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST})
    parser.disable(["html_block", "inline", "text_join"])
    rules, interrupts = parser.block.ruler, ["paragraph", "reference", "blockquote"]
    rules.at("reference", _only_if(_defines_link, rules_block.reference), {"alt": ["paragraph"]})
    rules.at("list", _only_if(_may_be_item, rules_block.list_block), {"alt": interrupts})
    interrupts = [*interrupts, "list"]
    rules.at("blockquote", _only_if(_is_shallow, rules_block.blockquote), {"alt": interrupts})
    if cautious:
        parser.disable("code")
        rules.before("fence", "indented_code", _indented_code)
        rules.at("fence", _only_if(_opens_code, rules_block.fence), {"alt": interrupts})
    return parser


def _only_if(condition: Callable[[StateBlock, int], object], rule: Rule) -> Rule:
    return lambda state, line, end, silent: (
        bool(condition(state, line)) and rule(state, line, end, silent)
    )


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _is_shallow(state: StateBlock, _: int) -> bool:
    return state.level < _DEEPEST


def _may_be_item(state: StateBlock, line: int) -> bool:
    return _is_shallow(state, line) and not _YEAR.match(_line(state, line))


def _defines_link(state: StateBlock, line: int) -> object:
    """A footnote is prose, and "[Ann]: Hello" is a turn."""
    return _DEFINITION.match(_line(state, line))


def _opens_code(state: StateBlock, line: int) -> bool:
    """Tildes also divide scenes and underline titles, and TeX opens quotes with backticks."""
    fence = _line(state, line).rstrip()
    if not _LANGUAGE.fullmatch(fence):
        return fence.startswith("```") and "'" not in fence and len(fence.split()) < 4
    if fence[0] == "`" or fence.strip("~"):
        return True
    end = state.src.find("~~~", state.eMarks[line])
    block = state.src[state.eMarks[line] + 1 : max(end, 0)].rstrip(" >")
    snug = block[:1] not in ("", "\n") and not block.endswith("\n\n")
    return snug and (looks_like_code(block) or not looks_like_sentences(block))


def _indented_code(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    """Skip indented lines after a blank one, if they are code and not a letter or verse."""
    if line and not state.isEmpty(line - 1):
        return False
    last = line
    while last < end and not state.isEmpty(last) and state.sCount[last] - state.blkIndent >= 4:
        last += 1
    if last == line or _line(state, line).startswith(("```", "~~~", "- ", "* ", "<")):
        return False
    block = state.getLines(line, last, state.blkIndent, False)
    if looks_like_code(block) or (state.env["surely_markdown"] and not looks_like_sentences(block)):
        state.line = last
    return state.line == last
