"""Matching a pattern without backtracking, by following all its positions in the text at once.

A set of positions is an integer, in which bit i is the position i characters before the end. Each
part of a pattern maps the positions where it may end to those where it may then start. Python's
`re` still decides what a character or an anchor matches, so the answer is the one that it gives.
"""

import re
from collections.abc import Iterator
from itertools import chain
from math import inf, prod
from typing import NamedTuple, TypeAlias


class Atom(NamedTuple):
    """One character, or with no width an anchor."""

    regex: re.Pattern[str]
    width: int


class Group(NamedTuple):
    alternatives: list[list["Part"]]


class Lookaround(NamedTuple):
    body: Group
    behind: bool
    negated: bool


class Repeat(NamedTuple):
    body: "Part"
    least: int
    most: float


Part: TypeAlias = Atom | Group | Lookaround | Repeat


def parts_of(part: Part) -> Iterator[Part]:
    """The part, and all those inside it."""
    pending = [part]
    while pending:
        yield (part := pending.pop())
        if not isinstance(part, Atom):
            pending += chain(*part.alternatives) if isinstance(part, Group) else [part.body]


def backtracking_paths(part: Part, length: int) -> int:
    """An upper bound on the ways that `re` may try, from one position of a text of this length."""
    match part:
        case Group(alternatives):
            return sum(prod(backtracking_paths(p, length) for p in each) for each in alternatives)
        case Lookaround(body):
            return backtracking_paths(body, length)
        case Repeat(body, least, most):
            times, once = int(min(most, least + length + 1)), backtracking_paths(body, length)
            paths = (times - least + 1) * once ** min(times, 64)
            # Each repetition is a step, even where there is no choice.
            return int(min(paths * max(least, 1), 2**64))
    return 1


def _width(part: Part) -> int:
    """Of a part of a lookbehind, which has only one."""
    match part:
        case Atom(_, width):
            return width
        case Group(alternatives):
            return sum(map(_width, alternatives[0]))
        case Repeat(body, least):
            return least * _width(body)
    return 0


class TooManyStepsError(Exception):
    """Only counted repetitions inside one another, dozens deep, take so many."""


class Search:
    """One pattern's search in one text."""

    def __init__(self, text: str, max_steps: int) -> None:
        self._text, self._steps_left = text, max_steps
        self._everywhere = (1 << len(text) + 1) - 1
        self._known: dict[object, int] = {}

    def starts(self, part: Part) -> int:
        """The positions from which the part matches."""
        return self._step(part, self._everywhere, {})

    def _step(self, part: Part, ends: int, tried: dict[int, int]) -> int:
        """`tried` has the ends that each loop has been given, which it need not follow again."""
        self._steps_left -= 1
        if self._steps_left < 0:
            raise TooManyStepsError
        match part:
            case Atom(regex, width):
                return (ends & self._ends_of(regex)) << width
            case Lookaround():
                return ends & self._where_holds(part)
            case Repeat():
                return self._repeat(part, ends, tried)
        starts = 0
        for alternative in part.alternatives:
            positions = ends
            for each in reversed(alternative):
                if not (positions := self._step(each, positions, tried)):
                    break
            starts |= positions
        return starts

    def _repeat(self, part: Repeat, ends: int, tried: dict[int, int]) -> int:
        body, least, most = part
        for _ in range(least - 1):
            before, ends = ends, self._step(body, ends, {})
            if ends == before:
                break
        starts = 0 if least else ends
        if most < inf:
            for _ in range(int(most) - max(least - 1, 0)):
                ends = self._step(body, ends, tried if most == 1 else {}) & ~starts
                if not ends:
                    break
                starts |= ends
        elif isinstance(body, Atom) and body.width:
            # Adding carries each position through the run of matching characters before it.
            run = self._ends_of(body.regex)
            ends = (ends & run) << 1
            starts |= ((ends & run) + run) ^ run | ends
        else:
            while ends := ends & ~tried.get(id(part), 0):
                tried[id(part)] = tried.get(id(part), 0) | ends
                starts |= (ends := self._step(body, ends, tried))
        return starts

    def _ends_of(self, regex: re.Pattern[str]) -> int:
        if regex not in self._known:
            bits = bytearray(b"0" * (len(self._text) + 1))
            for found in regex.finditer(self._text):
                bits[found.end()] = ord("1")
            self._known[regex] = int(bits, 2)
        return self._known[regex]

    def _where_holds(self, part: Lookaround) -> int:
        if id(part) not in self._known:
            found = self.starts(part.body) >> (_width(part.body) if part.behind else 0)
            self._known[id(part)] = ~found if part.negated else found
        return self._known[id(part)]
