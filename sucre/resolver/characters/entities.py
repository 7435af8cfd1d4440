"""Entities that grow by merging, and refuse a merge that would join two people."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from sucre.corpus.document import NO_ROW
from sucre.resolver.characters.names.cast import Character

NARRATOR = " narrator"
"""The label of the "I" of the narration. No label in a text begins with a space."""


SURE = 0.99
"""The confidence of a link that follows from names or labels alone."""


class Ground(Enum):
    """Why a link was made or refused. The value is its name in explanations."""

    NAME = "characters: a name of the same character"
    SPEAKER = "characters: the speaker of the turn"
    ADDRESSEE = "characters: the addressee of the turn"
    NARRATOR = "characters: the narrator"
    RELATIVE = "characters: a relative of that surname"
    TITLE = "characters: the last bearer of that title"
    SALIENCE = "characters: the likeliest person left"
    MODEL = "characters: the model's likeliest person"
    PARTY = "characters: speaks or hears the turn"
    OTHER_PERSON = "characters: someone else"

    @property
    def refuses(self) -> bool:
        return self in (Ground.PARTY, Ground.OTHER_PERSON)


Grounds = dict[tuple[int, int], Ground]
"""By antecedent and anaphor."""


class Part(Enum):
    """What someone is to a turn."""

    SPEAKER = auto()
    ADDRESSEE = auto()
    SPOKEN_OF = auto()


class Join(NamedTuple):
    """How a markable came to have an earlier one in its entity."""

    ground: Ground
    confidence: float
    antecedent: int = NO_ROW


@dataclass(eq=False, slots=True)
class Entity:
    rows: list[int]
    first: int
    gender: str | None = None
    character: Character | None = None
    label: str | None = None
    """The speaker that it is, as the text or its file labels them."""
    parts: dict[int, Part] = field(default_factory=dict)
    """By turn."""

    def admits(self, other: "Entity") -> bool:
        """Whether they could be one person, their names aside."""
        if self.gender and other.gender and self.gender != other.gender:
            return False
        if self.label and other.label and self.label != other.label:
            return False
        return not self.faces(other)

    def faces(self, other: "Entity") -> bool:
        """Whether the two play different parts in some turn."""
        few, many = sorted((self.parts, other.parts), key=len)
        return any(many.get(turn, part) is not part for turn, part in few.items())


class Entities:
    """Each markable begins as an entity of its own."""

    def __init__(self, genders: list[str | None]) -> None:
        self.of = [Entity([row], row, gender) for row, gender in enumerate(genders)]
        self.joins: dict[int, Join] = {}
        """For each markable but the first of its entity."""
        self.barred: list[tuple[int, int]] = []
        """The links from a "he" or "she" to someone who speaks or hears it."""

    def merge(self, row: int, other: int, ground: Ground, confidence: float) -> None:
        """Where the two entities disagree, as on gender, that of `other` is believed."""
        ours, theirs = self.of[row], self.of[other]
        if ours is theirs:
            return
        later, earlier = max(row, other), min(row, other)
        joining = max(ours.first, theirs.first)
        self.joins[joining] = Join(ground, confidence, earlier if joining == later else NO_ROW)
        small, large = sorted((ours, theirs), key=lambda entity: len(entity.rows))
        large.gender = theirs.gender or ours.gender
        named = filter(None, (theirs.character, ours.character))
        large.character = max(named, key=lambda each: len(each.rows), default=None)
        large.label = theirs.label or ours.label
        large.first = min(ours.first, theirs.first)
        large.parts |= small.parts
        large.rows += small.rows
        for each in small.rows:
            self.of[each] = large
