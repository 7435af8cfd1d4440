"""Cut the rows of a CoNLL-U document into their ten cells."""

import re
from functools import partial
from itertools import chain

import numpy as np

from sucre.corpus.table import Array
from sucre.formats.rows import Rows
from sucre.formats.source import Source

WIDTH = 10
OPTIONAL = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "deprel": 7, "deps": 8, "misc": 9}
"""The columns that become the word column of the same name, and are missing where they are _."""

_LOOSE_SEPARATORS = (re.compile(r"\t+| {2,}"), re.compile(r"[ \t]+"))
_PADDING = re.compile(r" (?:\t|(?<=\t ))")


def cut(rows: Rows) -> Array:
    """A grid with a row for each line, and no space around a cell."""
    # One split of the whole is the quickest; a line break after each row shows if they are even.
    text, count = "\t\n\t".join(rows.texts) + "\t\n", len(rows.texts)
    cells = text.split("\t")
    even = len(cells) == count * (WIDTH + 1) and cells[WIDTH :: WIDTH + 1].count("\n") == count
    if not even or "\t\t" in text or _PADDING.search(text):
        mended = map(partial(_mended, rows.source), rows.lines, rows.texts)
        cells = list(chain.from_iterable(mended))
    return np.fromiter(cells, object, len(cells)).reshape(count, -1)[:, :WIDTH]


def _mended(source: Source, line: int, text: str) -> list[str]:
    cells = text.split("\t")
    readings = (separator.split(text) for separator in _LOOSE_SEPARATORS)
    mended = next((each for each in chain([cells], readings) if len(each) == WIDTH), None)
    # A short row with tabs and a space inside one cell has lost a column, not a tab.
    if mended is None or (len(cells) == WIDTH - 1 and not _is_head(mended[6])):
        found = len(cells) if len(cells) > 1 else len(text.split())
        raise source.error(line, f"{found} columns, where CoNLL-U has {WIDTH} with tabs between")
    mended = [cell.strip(" ") for cell in mended]
    for column in OPTIONAL.values():
        mended[column] = mended[column] or "_"
    return mended


def _is_head(cell: str) -> bool:
    return cell == "_" or cell.isdecimal()
