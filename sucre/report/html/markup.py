"""A document's markables as properly nested brackets, sentence by sentence."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array


class Word(NamedTuple):
    """A word that a script can find by its number."""

    number: int
    string: str


Part: TypeAlias = "str | Word | Piece"


class Piece(NamedTuple):
    """A stretch of a markable that fits inside the pieces around it.

    A markable has several if it has gaps, crosses a sentence's end, or crosses another markable.
    """

    row: int
    first: bool
    last: bool
    begin: int
    end: int
    inside: list[Part]

    @property
    def height(self) -> int:
        """How many levels of markables it holds."""
        return max((each.height + 1 for each in self.inside if isinstance(each, Piece)), default=0)


_DEEPEST = 60


def _spaces(document: Document) -> list[bool]:
    """Whether a space follows each word. The parts of a contraction get one too."""
    strings, given = document.words["string"].tolist(), document.words["space_after"].tolist()
    pairs = zip(strings, [*strings[1:], ""], given, strict=True)
    return [space != 0 or (word[-1:] + after[:1]).isalnum() for word, after, space in pairs]


def _covering(document: Document) -> Iterator[list[int]]:
    """For each word, the markables that hold it, the outermost first."""
    starts, held = defaultdict(list), list[tuple[int, int]]()
    for row in range(len(document.markables)):
        for begin, end in document.spans(row):
            starts[begin].append((end, row))
    for word in range(len(document.words)):
        held = [span for span in held if span[0] >= word]
        held += sorted(starts.get(word, ()), key=lambda span: -span[0])
        yield [row for _, row in held[:_DEEPEST]]


def _write(inside: list[Part], text: str | Word) -> None:
    if inside and isinstance(inside[-1], str) and isinstance(text, str):
        inside[-1] += text
    else:
        inside.append(text)


def nest(document: Document, addressed: Container[int] = ()) -> list[list[Part]]:
    """Each sentence as text and pieces. The `addressed` words stand apart from the text."""
    words, spaces, ends = document.words, _spaces(document), document.markables["end"].tolist()
    sentences: list[list[Part]] = [[] for _ in range(len(document.sentences))]
    numbers, opened, seen = words["sentence"].tolist(), list[Piece](), set[int]()

    def innermost(word: int) -> list[Part]:
        return opened[-1].inside if opened else sentences[numbers[word]]

    def close(depth: int, word: int) -> None:
        while len(opened) > depth:
            piece = opened.pop()
            innermost(word).append(piece._replace(last=ends[piece.row] == word, end=word))

    for word, (string, rows) in enumerate(zip(words["string"], _covering(document), strict=True)):
        if word and numbers[word] == numbers[word - 1]:
            staying = [piece.row == row for piece, row in zip(opened, rows, strict=False)]
            close([*staying, False].index(False), word - 1)
            _write(innermost(word), " " * spaces[word - 1])
        else:
            close(0, word - 1)
        opened += (
            Piece(row, row not in seen, False, word, word, []) for row in rows[len(opened) :]
        )
        seen.update(rows)
        _write(innermost(word), Word(word, string) if word in addressed else string)
    close(0, len(words) - 1)
    return sentences


def chain_numbers(document: Document) -> Array:
    """Each markable's chain, numbered from 1 in order of appearance; 0 for a singleton."""
    entities = document.entity_numbers()
    shared = np.bincount(entities) > 1
    return np.asarray((np.cumsum(shared) * shared)[entities])


def matching_numbers(key_numbers: Array, response: Document, key_rows: Array) -> Array:
    """As `chain_numbers`, but a chain takes the number of the key's that it shares most with."""
    own, theirs = chain_numbers(response), np.append(key_numbers, 0)[key_rows]
    shared = Counter(zip(own.tolist(), theirs.tolist(), strict=True))
    numbers, taken = np.append(0, np.full(own.max(initial=0), NO_ROW)), {0}
    for (ours, number), _ in shared.most_common():
        if numbers[ours] == NO_ROW and number not in taken:
            numbers[ours] = number
            taken.add(number)
    left = np.flatnonzero(numbers == NO_ROW)
    numbers[left] = key_numbers.max(initial=0) + 1 + np.arange(len(left))
    return np.asarray(numbers[own])
