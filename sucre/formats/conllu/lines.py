"""The lines of CoNLL-U: word rows of ten cells, and `# key = value` comments."""

import re
from functools import partial
from itertools import chain, repeat

import numpy as np

from sucre.corpus.table import Array, distinct, objects
from sucre.formats.rows import Rows, positions
from sucre.formats.source import SENTENCE_WORDS, Source

WIDTH = 10
ENTITY_LINKS = ("Bridge=", "SplitAnte=", "Split=")
"""The MISC items that relate entities by their ids."""
OPTIONAL = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "deprel": 7, "deps": 8, "misc": 9}
"""The columns that become the word column of the same name, and are missing where they are _."""

_NUMERALS = objects(map(str, range(SENTENCE_WORDS + 1)))
_LOOSE_SEPARATORS = (re.compile(r"\t+| {2,}"), re.compile(r"[ \t]+"))
_IRREGULARITIES = ("\t", "\n\n", " \n", "\n ")
"""Among cells joined by newlines, these show an extra cell, an empty one, or padding."""


def split_rows(rows: Rows) -> tuple[Array, Array]:
    """The distinct texts of the cells, and a grid of indices into them with a row for each line.

    Equal cells share one string, so a document stays in the processor's cache until it is stored.
    """
    split = map(str.split, rows.texts, repeat("\t"), repeat(WIDTH - 1))
    texts, cells = distinct(chain.from_iterable(split))
    listing = "\n".join(texts) + "\n"
    if len(cells) < WIDTH * len(rows.texts) or any(each in listing for each in _IRREGULARITIES):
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
        raise source.error(line, f"{found} columns, where CoNLL-U has {WIDTH} with tabs between")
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
