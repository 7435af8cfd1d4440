"""The lines of CoNLL-U: word rows of ten cells, and `# key = value` comments."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain, repeat, takewhile

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import counted
from sucre.corpus.table import Array, distinct, objects
from sucre.formats.rows import Rows, positions
from sucre.formats.source import SENTENCE_WORDS, Source

COLUMN_NAMES = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
WIDTH = len(COLUMN_NAMES)
HEADER_KEY, COLUMNS_KEY = "global.Entity", "global.columns"
ENTITY_LINKS = ("Bridge=", "SplitAnte=", "Split=")
"""The MISC items that relate entities by their ids."""
OPTIONAL = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "deprel": 7, "deps": 8, "misc": 9}
"""The columns that become the word column of the same name, and are missing where they are _."""

_OPENING = ("newdoc", "global.", "meta::")
_NUMERALS = objects(map(str, range(SENTENCE_WORDS + 1)))
_LOOSE_SEPARATORS = (re.compile(r"\t+| {2,}"), re.compile(r"[ \t]+"))


def split_rows(rows: Rows) -> tuple[Array, Array]:
    """The distinct texts of the cells, and a grid of indices into them with a row for each line.

    Equal cells share one string, so a document stays in the processor's cache until it is stored.
    """
    split = map(str.split, rows.texts, repeat("\t"), repeat(WIDTH - 1))
    texts, cells = distinct(chain.from_iterable(split))
    has_ten = len(cells) == WIDTH * len(rows.texts) and "\t" not in "".join(texts)
    is_padded = list(map(str.strip, texts)) != texts
    if not has_ten or is_padded or not all(texts):
        repaired = map(partial(_repaired, rows.source), rows.lines, rows.texts)
        texts, cells = distinct(chain.from_iterable(repaired))
    return objects(texts), cells.reshape(-1, WIDTH)


def _repaired(source: Source, line: int, text: str) -> list[str]:
    """The ten cells of a row that may have spaces for tabs, padding or empty cells."""
    cells = text.split("\t")
    readings = (separator.split(text) for separator in _LOOSE_SEPARATORS)
    repaired = next((each for each in chain([cells], readings) if len(each) == WIDTH), None)
    # A short row with tabs and a space inside one cell has lost a column, not a tab.
    if repaired is None or (len(cells) == WIDTH - 1 and not _is_head(repaired[6])):
        found = len(cells) if len(cells) > 1 else len(text.split())
        cause = f"{counted(found, 'column')}, where CoNLL-U has {WIDTH} with tabs between"
        advice = f"; name others in a first line like '# {COLUMNS_KEY} = ID FORM MISC'"
        raise source.error(line, cause + advice * (found > WIDTH))
    repaired = [cell.strip(" ") for cell in repaired]
    for column in OPTIONAL.values():
        repaired[column] = repaired[column] or "_"
    return repaired


def _is_head(cell: str) -> bool:
    return cell == "_" or cell.isdecimal()


def word_ids(sentences: Array, empty: Array) -> list[str]:
    """The first column: 1, 2, and 2.1, 2.2 for empty nodes after the second word."""
    ids: list[str] = _NUMERALS[positions(sentences, empty)].tolist()
    count = 0
    for row in np.flatnonzero(empty).tolist():
        follows = row and empty[row - 1] and sentences[row - 1] == sentences[row]
        count = count + 1 if follows else 1
        ids[row] += f".{count}"
    return ids


def without_items(misc: str, prefixes: str | tuple[str, ...]) -> str:
    """A MISC cell without the items that begin with these prefixes."""
    return "|".join(item for item in misc.split("|") if not item.startswith(prefixes))


def insert_item(items: list[str], new: str) -> None:
    """Insert a MISC item in alphabetical order."""
    later = (index for index, item in enumerate(items) if item.lower() > new.lower())
    items.insert(next(later, len(items)), new)


def escaped(value: str, unsafe: re.Pattern[str]) -> str:
    """The value with its unsafe characters percent-encoded, as CorefUD has them."""
    return unsafe.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), value)


def comment_key(line: str) -> str:
    return line[1:].partition("=")[0].strip()


def comment_values(lines: list[str]) -> dict[str, str]:
    pairs = (line[1:].partition("=") for line in lines)
    return {key.strip(): value.strip() for key, _, value in pairs}


def with_comment(lines: list[str], key: str, value: str | None, at: int | None = None) -> list[str]:
    """The comments with `key` set to `value`, or removed for None. A new one goes at `at`."""
    found = next((index for index, line in enumerate(lines) if comment_key(line) == key), None)
    new = [f"# {key} = {' '.join(value.split())}"] if value else []
    if found is None:
        at = len(lines) if at is None else at
        return [*lines[:at], *new, *lines[at:]]
    if comment_values([lines[found]])[key] == (value or ""):
        return lines
    return [*lines[:found], *new, *lines[found + 1 :]]


def first_comments(document: Document) -> dict[str, str]:
    """The comments of the first sentence, among which are the document's own."""
    return comment_values(_first_lines(document))


def with_first_comments(document: Document, values: dict[str, str | None]) -> Document:
    """A copy with these comments set. New ones go after `newdoc` and the headers."""
    lines, comments = _first_lines(document), document.sentences["comments"].copy()
    for key, value in reversed(values.items()):
        opening = takewhile(lambda line: comment_key(line).startswith(_OPENING), lines)
        lines = with_comment(lines, key, value, len(list(opening)))
    comments[:1] = "\n".join(lines)
    return replace(document, sentences=document.sentences.with_columns(comments=comments))


def _first_lines(document: Document) -> list[str]:
    return [
        line for text in document.sentences["comments"][:1] if text for line in text.split("\n")
    ]
