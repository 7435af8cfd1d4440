"""Split a CoNLL-like file into documents, and their rows into cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sucre.corpus.errors import counted
from sucre.formats.conll2012.columns import is_numbered_coref
from sucre.formats.conll2012.layout import BEGIN, BLANKS, END, END_LINE
from sucre.formats.rows import Rows
from sucre.formats.source import SENTENCE_ROWS, Source

_MENTION = re.compile(r"\(\d|\d\)")


class Part(NamedTuple):
    """The rows of one document, with its `#begin document` and `#end document` lines."""

    rows: Rows
    begin: str | None
    ends_with_blank_line: bool
    end: str = END_LINE


def split_parts(source: Source) -> Iterator[Part]:
    """What lies between each `#begin document` and its end, or a whole file that has neither."""
    rows, inside = Rows(source), False
    comments: list[str] = []
    begin, begin_line = None, 0
    for number, line in source.lines():
        text = line.strip()
        if not text:
            inside = False
        elif text[0] == "#" and (BEGIN.match(text) or END.match(text)):
            if begin and BEGIN.match(text):
                break
            if rows.texts:
                yield Part(rows, begin, not inside, text if begin else END_LINE)
            rows, inside = Rows(source), False
            begin, begin_line = (line, number) if BEGIN.match(text) else (None, 0)
        elif text[0] == "#" and "\t" not in text and not _is_row(text, rows):
            comments.append(text)
        else:
            if not inside:
                rows.begin_sentence([])
                inside = True
            elif len(rows.texts) - rows.starts[-1] > SENTENCE_ROWS:
                raise rows.sentence_too_long()
            if comments:
                rows.comments[-1] += comments
                comments = []
            rows.texts.append(line)
            rows.lines.append(number)
    if begin:
        raise source.error(begin_line, "this document has no end; add the line '#end document'")
    if rows.texts:
        yield Part(rows, None, True)


def _is_row(text: str, rows: Rows) -> bool:
    """Whether a line that begins with # is a word such as `#tag`, with spaces for its tabs."""
    if not rows.texts or "\t" in rows.texts[-1]:
        return False
    cells = text.split()
    return len(cells) == len(rows.texts[-1].split()) and is_numbered_coref(cells[-1])


def split_rows(rows: Rows, width: int | None, conll2012: bool = True) -> list[list[str]]:
    """Each row's cells: `width` of them, or else as many as most rows of its sentence have.

    In a `conll2012` file, unlike SemEval's, the last column may be empty.
    """
    table = [_cells(text) for text in rows.texts]
    if conll2012:
        _restore_empty_last_column(rows, table, width)
    reason = "--columns names" if width else "its sentence has"
    for start, stop in pairwise([*rows.starts, len(table)]):
        expected = width or Counter(map(len, table[start:stop])).most_common(1)[0][0]
        for row in range(start, stop):
            if len(table[row]) != expected:
                table[row] = _split_at_spaces(rows, row, expected, reason)
    return table


def _cells(text: str) -> list[str]:
    text = text.strip()
    if " " not in text:
        return text.split("\t")
    return [cell.strip(" ") for cell in text.split("\t")] if "\t" in text else re.split(" +", text)


def _split_at_spaces(rows: Rows, row: int, expected: int, reason: str) -> list[str]:
    cells = re.split(r"[ \t]+", rows.texts[row].strip())
    if len(cells) != expected:
        found = len(_cells(rows.texts[row]))
        raise rows.source.error(
            rows.lines[row], f"{counted(found, 'column')}, where {reason} {expected}"
        )
    return cells


def _restore_empty_last_column(rows: Rows, table: list[list[str]], width: int | None) -> None:
    """Add the last cell to rows that lack it, in a file that leaves it empty for "no mention"."""
    ends = {(len(cells), cells[-1]) for cells in table}
    widest = width or max(ends)[0]
    if not width and ends == {(widest, "_")} and rows.texts[0].endswith("\t"):
        widest += 1
    has_other_blank = any(size == widest and last in BLANKS for size, last in ends)
    bracketed = Counter(size for size, last in ends if _MENTION.search(last))
    if not has_other_blank and bracketed[widest] >= bracketed[widest - 1]:
        for text, cells in zip(rows.texts, table, strict=True):
            has_coref = _MENTION.search(cells[-1]) or (cells[-1] == "-" and text[-1] != "\t")
            if len(cells) == widest - 1 and not has_coref:
                cells.append("")
