"""Multiword tokens, each kept as its CoNLL-U row on the first of its words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sucre.corpus.table import Table
from sucre.formats.source import Source

_RANGE = re.compile(r"([0-9]{1,5})-([0-9]{1,5})")


class Token(NamedTuple):
    first: int
    last: int
    form: str
    space_after: bool


def multiword_tokens(words: Table) -> Iterator[Token]:
    rows, empty = words["multiword"], words["empty"]
    for first in rows.astype(bool).nonzero()[0].tolist():
        cells = rows[first].split("\t")
        low, high = map(int, cells[0].split("-"))
        last, remaining = first, high - low
        while remaining and last + 1 < len(rows):
            last += 1
            remaining -= not empty[last]
        yield Token(first, last, cells[1], "SpaceAfter=No" not in cells[-1].split("|"))


def attach_multiwords(source: Source, words: Table, rows: Sequence[tuple[int, int, str]]) -> None:
    """Store each token on its first word, after checking that its range matches the words.

    Each of `rows` is a line number, the index of the word that follows it, and its text.
    """
    sentences, positions = words["sentence"], words["position"]
    column = words["multiword"]
    for line, word, row in rows:
        label = row.partition("\t")[0]
        found = _RANGE.fullmatch(label)
        fits = found and word < len(words) and column[word] is None
        if found and fits:
            last = sentences.searchsorted(sentences[word], side="right") - 1
            fits = positions[word] == int(found[1]) <= int(found[2]) <= positions[last]
        if not fits:
            raise source.error(line, f"the id '{label}' is not a range of the words that follow it")
        column[word] = row
    words["multiword"] = column
    for token in multiword_tokens(words):
        words["space_after"][token.first : token.last + (not token.space_after)] = False
