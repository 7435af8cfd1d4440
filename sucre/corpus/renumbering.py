"""Adding words to a document or taking some out, and renumbering all that refers to words."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sucre.corpus.attention import ATTENTION, Attention
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, missing, objects, or_zero
from sucre.corpus.zeros import RESTORED, restored_zeros

_WORD_NUMBERS = ("speaker_wrdnum", "addressee_wrdnum")


def with_words(document: Document, origins: Array) -> Document:
    """A copy whose words are those at `origins`, in their old order. NO_ROW adds a blank word.

    A markable shrinks to the words that stay, and goes if its head does.
    """
    old, kept = document.words, origins != NO_ROW
    new_rows = np.full(len(old) + 1, NO_ROW)  # NO_ROW indexes the last
    new_rows[origins[kept]] = np.flatnonzero(kept)
    words = Table(len(origins), {name: _taken(old[name], origins) for name in old.columns})
    if "governor" in old:
        words["governor"] = new_rows[words["governor"]]
    for name in _WORD_NUMBERS:
        rows = new_rows[(or_zero(words[name]) - 1).clip(NO_ROW, len(old))]
        words[name] = np.where(rows == NO_ROW, np.nan, rows + 1)
    if ATTENTION in old:
        offsets, weights = Attention.from_column(words[ATTENTION])
        targets = new_rows[(offsets.astype(np.int64) + origins[:, None, None]).clip(0, len(old))]
        offsets = np.where(targets == NO_ROW, 0, targets - np.arange(len(words))[:, None, None])
        words[ATTENTION] = Attention(offsets, weights * (targets != NO_ROW)).column()
    rows = _KeptWords(origins[kept], np.flatnonzero(kept))
    markables = _moved(document.markables, rows)
    moved = replace(document, words=words).with_markables(markables)
    if document.quotations is not None and len(markables) == len(document.markables):
        begins, ends = rows.spans(document.quotations["begin"], document.quotations["end"])
        moved.quotations = document.quotations.with_columns(begin=begins, end=ends)
    return moved


def without_restored_zeros(document: Document) -> Document:
    """For a format that would count them among the text's words."""
    return _without(document, restored_zeros(document.words))


def without_unused_zeros(response: Document) -> Document:
    """A restored zero that the response leaves out leaves its words too."""
    if RESTORED not in response.words:
        return response
    unused = restored_zeros(response.words)
    unused[response.markables["head"]] = False
    return _without(response, unused)


def _without(document: Document, words: Array) -> Document:
    return with_words(document, np.flatnonzero(~words)) if words.any() else document


def _taken(column: Array, origins: Array) -> Array:
    """A blank word's values are missing where the column can say so, and otherwise false or 0."""
    values = column[origins]
    blanks = {"O": None, "f": np.nan if column.ndim == 1 else 0, "i": NO_ROW}
    values[origins == NO_ROW] = blanks.get(column.dtype.kind, 0)
    return values


class _KeptWords(NamedTuple):
    old: Array
    new: Array

    def spans(self, begins: Array, ends: Array) -> tuple[Array, Array]:
        """Each shrinks to the words that stay. One that has none ends before it begins."""
        firsts, lasts = self.old.searchsorted(begins), self.old.searchsorted(ends, "right") - 1
        return np.append(self.new, self.new[-1] + 1)[firsts], np.append(self.new, NO_ROW)[lasts]


def _moved(markables: Table, rows: _KeptWords) -> Table:
    markables = markables.take(np.isin(markables["head"], rows.old))
    begins, ends = rows.spans(markables["begin"], markables["end"])
    parts = objects(markables["parts"])
    for row in np.flatnonzero(~missing(parts)).tolist():
        spans = np.transpose(rows.spans(*np.transpose(parts[row]))).tolist()
        left = tuple((begin, end) for begin, end in spans if begin <= end)
        parts[row], begins[row], ends[row] = left if left[1:] else None, left[0][0], left[-1][1]
    heads = rows.new[rows.old.searchsorted(markables["head"])]
    moved = markables.with_columns(begin=begins, end=ends, head=heads, parts=parts)
    return moved.take(np.lexsort((-ends, begins)))
