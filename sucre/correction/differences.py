"""Where two annotations of a document differ, counted as the decisions that would settle it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from sucre.corpus.mentions import Mention


class DifferenceKind(StrEnum):
    OURS = "only here"
    THEIRS = "only there"
    SPAN = "span"
    ENTITY = "entity"


class Difference(NamedTuple):
    """The numbers are ids of markables."""

    kind: DifferenceKind
    ours: int | None
    theirs: int | None
    joins: int | None = None
    """One of ours, in whose entity the other side would have it. None for an entity of its own."""
    group: tuple[int, ...] = ()
    """All of ours that would go there with it."""


def pair_mentions(ours: Mapping[int, Mention], theirs: Mapping[int, Mention]) -> dict[int, int]:
    """Their id for each of ours that has the same words, or failing that the same head."""
    pairs: dict[int, int] = {}
    keys: list[Callable[[Mention], Hashable]] = [attrgetter("site"), attrgetter("head", "is_zero")]
    for key in keys:
        taken, waiting = set(pairs.values()), defaultdict(list)
        for number in reversed([each for each in theirs if each not in taken]):
            waiting[key(theirs[number])].append(number)
        for number, mention in ours.items():
            if number not in pairs and (candidates := waiting.get(key(mention))):
                pairs[number] = candidates.pop()
    return {number: pairs[number] for number in ours if number in pairs}


def find_differences(
    ours: Mapping[int, Mention], theirs: Mapping[int, Mention]
) -> list[Difference]:
    """In text order, as both arguments are. Settled in that order, none comes back."""
    pairs = pair_mentions(ours, theirs)
    found = [Difference(DifferenceKind.OURS, each, None) for each in ours if each not in pairs]
    found += (
        Difference(DifferenceKind.SPAN, own, other)
        for own, other in pairs.items()
        if ours[own].spans != theirs[other].spans
    )
    found += _of_entities(ours, theirs, pairs)
    found += _only_theirs(theirs, {other: own for own, other in pairs.items()})

    def text_order(difference: Difference) -> tuple[object, ...]:
        _, own, other = difference[:3]
        return (theirs[other or 0] if own is None else ours[own]).text_order()

    return sorted(found, key=text_order)


def _of_entities(
    ours: Mapping[int, Mention], theirs: Mapping[int, Mention], pairs: Mapping[int, int]
) -> Iterator[Difference]:
    """Markables that corefer on both sides stand or fall together, so only their first counts."""
    cells, members = defaultdict(list), defaultdict(list)
    for own, other in pairs.items():
        cells[ours[own].entity, theirs[other].entity].append(own)
    for own, mention in ours.items():
        members[mention.entity].append(own)
    begun, latest = set[int](), dict[int, int]()
    for own, other in pairs.items():
        entity, their_entity = ours[own].entity, theirs[other].entity
        cell = cells[entity, their_entity]
        if cell[0] == own and (entity in begun or their_entity in latest):
            group = tuple(cell if entity in begun else members[entity])
            yield Difference(DifferenceKind.ENTITY, own, other, latest.get(their_entity), group)
        begun.add(entity)
        latest[their_entity] = own


def _only_theirs(theirs: Mapping[int, Mention], own_of: Mapping[int, int]) -> Iterator[Difference]:
    """Each joins the nearest markable before it that both have, or else the first after it."""
    nearest = {theirs[e].entity: own_of[e] for e in reversed([*theirs]) if e in own_of}
    for other, mention in theirs.items():
        if other in own_of:
            nearest[mention.entity] = own_of[other]
        else:
            yield Difference(DifferenceKind.THEIRS, None, other, nearest.get(mention.entity))
