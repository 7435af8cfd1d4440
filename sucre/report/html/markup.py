"""A document's markables as properly nested brackets, sentence by sentence."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, integers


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


class Sentences:
    """Each sentence as text and pieces, worked out when it is asked for.

    The `addressed` words stand apart from the text, each under the number that it is given there.
    """

    def __init__(self, document: Document, addressed: Mapping[int, int]) -> None:
        self._words, self._addressed = document.words, addressed
        self._bounds = document.sentence_bounds().tolist()
        markables, numbers = document.markables, document.words["sentence"].tolist()
        self._begins, self._ends = markables["begin"].tolist(), markables["end"].tolist()
        self._spans: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        for row, parts in enumerate(markables["parts"].tolist()):
            for begin, end in parts or [(self._begins[row], self._ends[row])]:
                for sentence in range(numbers[begin], numbers[end] + 1):
                    self._spans[sentence].append((begin, end, row))

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, sentence: int) -> list[Part]:
        start, stop = self._bounds[sentence], self._bounds[sentence + 1]
        strings = self._words["string"][start:stop].tolist()
        spaces = _spaces(strings, self._words["space_after"][start:stop].tolist())
        parts, opened = list[Part](), list[Piece]()

        def innermost() -> list[Part]:
            return opened[-1].inside if opened else parts

        def close(depth: int, word: int) -> None:
            while len(opened) > depth:
                piece = opened.pop()
                innermost().append(piece._replace(last=self._ends[piece.row] == word, end=word))

        covering = _covering(self._spans[sentence], start, stop)
        for word, (string, rows) in enumerate(zip(strings, covering, strict=True), start):
            if word > start:
                staying = [piece.row == row for piece, row in zip(opened, rows, strict=False)]
                close([*staying, False].index(False), word - 1)
                _write(innermost(), " " * spaces[word - 1 - start])
            opened += (
                Piece(row, self._begins[row] == word, False, word, word, [])
                for row in rows[len(opened) :]
            )
            number = self._addressed.get(word)
            _write(innermost(), string if number is None else Word(number, string))
        close(0, stop - 1)
        return parts


def _spaces(strings: list[str], given: list[object]) -> list[bool]:
    """Whether a space follows each word. The parts of a contraction get one too."""
    pairs = zip(strings, strings[1:], given, strict=False)
    return [space != 0 or (word[-1:] + after[:1]).isalnum() for word, after, space in pairs]


def _covering(spans: list[tuple[int, int, int]], start: int, stop: int) -> Iterator[list[int]]:
    """For each word from `start` up to `stop`, the markables that hold it, the outermost first."""
    starts, held = defaultdict(list), list[tuple[int, int]]()
    for begin, end, row in sorted(spans, key=lambda span: (span[0], -span[1])):
        starts[max(begin, start)].append((end, row))
    for word in range(start, stop):
        held = [span for span in held if span[0] >= word] + starts[word]
        yield [row for _, row in held[:_DEEPEST]]


def _write(inside: list[Part], text: str | Word) -> None:
    if inside and isinstance(inside[-1], str) and isinstance(text, str):
        inside[-1] += text
    else:
        inside.append(text)


def chain_numbers(document: Document) -> Array:
    """Each markable's chain, numbered from 1 in order of appearance; 0 for a singleton."""
    entities = document.entity_numbers()
    shared = np.bincount(entities) > 1
    return np.asarray((np.cumsum(shared) * shared)[entities])


def matching_numbers(key_numbers: Array, response: Document, key_rows: Array) -> Array:
    """As `chain_numbers`, but a chain takes the number of the key's that it shares most with."""
    own, theirs = chain_numbers(response).tolist(), np.append(key_numbers, 0)[key_rows].tolist()
    shared, highest = zip(own, theirs, strict=True), int(key_numbers.max(initial=0))
    return integers(borrowed_numbers(own, shared, highest))


def borrowed_numbers(
    chains: Collection[int], shared: Iterable[tuple[int, int]], highest: int
) -> list[int]:
    """Each markable's chain, under the number of the other side's that it shares most with.

    `shared` has both chains of each markable that the sides share. A chain with no partner is
    numbered after the other side's `highest`, and 0, for a singleton, stays.
    """
    numbers, taken = {0: 0}, {0}
    for (chain, number), _ in Counter(shared).most_common():
        if chain not in numbers and number not in taken:
            numbers[chain] = number
            taken.add(number)
    left = dict.fromkeys(chain for chain in chains if chain not in numbers)
    numbers |= {chain: number for number, chain in enumerate(left, highest + 1)}
    return [numbers[chain] for chain in chains]
