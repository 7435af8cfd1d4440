"""Lists, tables and rules, as Markdown and plain text both write them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sucre.preprocess.layout.lines import Line, paragraphs
from sucre.preprocess.layout.prose import PARAGRAPH_BREAK, SENTENCE_BREAK, Edit, Prose
from sucre.preprocess.layout.vocabulary import Vocabulary

_SHORT_ITEM = 50
"""An item of fewer characters was not wrapped."""

_QUOTING = re.compile(r"^(?: ?>)*+", re.MULTILINE)
_BULLET = r"[•◦▪▫‣⁃●○■□►▸➢➤☐]\s*"
_ITEM = re.compile(rf"(?:{_BULLET}|(?:[-+*·]|\d{{1,3}}[.)]|\(?[a-z]\)|\(\d{{1,2}}\))[ \t]+)(?=\S)")
_MARK = re.compile(r"(?:[-+*·>#]|\d+[.)]|\(?[a-z]\)|\(\d{1,2}\))(?=[ \t]+(\S))")
_STRUCTURE = re.compile(r"[#>|<•]|```|~~~|[-=*_]{3}")
_RULE = re.compile(r"(?:[-=*_~#+|:─━═│┌┐└┘├┤┬┴┼•·][ \t]*+){3,}+|--")
_CELL_EDGE = re.compile(r"\\.|`[^`]*+`|(?P<edge>[|│]|\t++|(?<![.!?,; ]) {3,}+)")


def with_wrapped_lines_joined(prose: Prose, vocabulary: Vocabulary) -> Prose:
    """Join to the line before it a line that only happens to start with "- ", "12." or "> "."""
    if "\n" not in prose.string:
        return prose
    return prose.edited(
        Edit(before.end, line.start, " ")
        for lines in paragraphs(prose.string)
        for before, line in _wrapped(lines, vocabulary)
    )


def _wrapped(lines: list[Line], vocabulary: Vocabulary) -> Iterator[tuple[Line, Line]]:
    """If one line with a mark is sure to be an item, so are all of the paragraph with that mark."""
    marked, sure = defaultdict(list), set()
    for before, line in zip([None, *lines], lines, strict=False):
        if not (mark := _MARK.match(line.string)):
            continue
        kind = re.sub(r"\w+", "1", mark[0])
        if before is None or _ends_block(before.string, vocabulary):
            sure.add(kind)
            continue
        marked[kind].append((before, line))
        if not vocabulary.is_unfinished(before.string) and _opens_block(
            mark, len(before.string.split()), len(marked[kind])
        ):
            sure.add(kind)
    for kind in marked.keys() - sure:
        yield from marked[kind]


def _opens_block(mark: re.Match[str], words_above: int, count: int) -> bool:
    """Whether a marked line is an item, though no stop ends the line above it."""
    if mark[0][0].isdigit() and mark[0][:-1] != "1":
        return False
    capital = not mark[1].islower() and not mark[1].isdigit()
    unmistakable = mark[0] in ("1.", "1)", ">", "#") or count > 1
    return words_above <= 2 or (capital and (unmistakable or words_above <= 4))


def _ends_block(line: str, vocabulary: Vocabulary) -> bool:
    return (
        line.rstrip("*_").endswith(":")
        or line.endswith((">", "**"))
        or vocabulary.is_finished(line)
        or bool(_MARK.match(line) or _STRUCTURE.match(line))
    )


def without_quoting(prose: Prose) -> Prose:
    """Remove the ">" of a quoted reply. A paragraph ends where their number changes."""
    edits, depth = [], 0
    for marks in _QUOTING.finditer(prose.string):
        before, depth = depth, marks[0].count(">")
        if before or depth:
            edits.append(Edit(*marks.span(), "" if before == depth else PARAGRAPH_BREAK))
    return prose.edited(edits)


def is_after_item(item: str, line: str) -> bool:
    """Whether a line without a bullet follows a list, and is not the rest of its last item."""
    return len(item) < _SHORT_ITEM and item[-1] != "," and line[:1].isupper()


def without_bullets(prose: Prose) -> Prose:
    """An item or a table's row becomes a paragraph, and a cell a sentence."""
    return prose.edited(edit for lines in paragraphs(prose.string) for edit in _edits(lines))


def _edits(lines: list[Line]) -> Iterator[Edit]:
    edges = _cell_edges(lines)
    for number, line in enumerate(lines):
        nearby = edges[max(number - 1, 0) : number + 2]
        if _RULE.fullmatch(line.string):
            yield Edit(line.start, line.end, PARAGRAPH_BREAK)
        elif item := _ITEM.match(line.string):
            yield Edit(line.start, line.start + item.end(), PARAGRAPH_BREAK)
            for after in lines[number + 1 : number + 2]:
                if after.start == line.end + 1 and is_after_item(line.string, after.string):
                    yield Edit(line.end, line.end, PARAGRAPH_BREAK)
        elif edges[number] and (sum(map(bool, nearby)) > 1 or line.string[0] in "|│"):
            yield Edit(line.start, line.start, PARAGRAPH_BREAK)
            yield from edges[number]
            yield Edit(line.end, line.end, PARAGRAPH_BREAK)


def _cell_edges(lines: list[Line]) -> list[list[Edit]]:
    """Each line's bars and tabs, and its wide gaps that end in the column of a neighbour's."""
    found = [[each for each in _CELL_EDGE.finditer(line.string) if each["edge"]] for line in lines]
    columns = [set(), *({each.end() for each in own} for own in found), set()]
    return [
        [
            Edit(line.start + each.start(), line.start + each.end(), SENTENCE_BREAK)
            for each in own
            if each[0][0] != " " or each.end() in above or each.end() in below
        ]
        for line, own, above, below in zip(lines, found, columns, columns[2:], strict=False)
    ]
