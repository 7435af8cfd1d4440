"""Whom "he" or "she" means, once the people whom it cannot mean are ruled out."""

from bisect import bisect
from collections import defaultdict, deque
from itertools import islice
from math import exp

from sucre.corpus.columns import SEXES
from sucre.resolver.characters.entities import Entities, Entity
from sucre.resolver.characters.mentions import Kind
from sucre.resolver.characters.names.cast import Cast

NOBODY = 0.0005
"""The weight of "someone new", beside the model's probabilities."""

_SALIENCE, _HALF_LIFE, _RECENT = 0.02, 8, 40
"""The weight of the last mention of a person, how many mentions halve it, and how many count."""
_UNNAMED, _THING = 0.3, 0.03
"""These multiply the weight of a person with no name, and of what is not known to be a person."""

# In a book's dialogue, people are spoken of long after they were last named, and the model's
# window is full of the speakers. There its scores are flattened, and nearby names count for more.
_FLATTENING, _BY_TOPIC, _NARRATED, _UNNAMED_AFAR = 0.5, 0.1, 0.4, 0.07
_NEAR, _TOPIC_BACK, _TOPIC_AHEAD = 25, 200, 100
"""In words."""
_NAMES_BACK, _NAMES_AHEAD, _WELL_KNOWN = 16, 6, 100
"""In mentions."""

Weights = dict[Entity, tuple[float, int]]
"""For each entity, its weight, and the markable that would be the antecedent."""


class PronounWeigher:
    """`recent` is kept up to date with the latest markables of people."""

    def __init__(self, cast: Cast, entities: Entities, recent: deque[int]) -> None:
        self._mentions, self._entities, self._recent = cast.mentions, entities, recent
        self._cast, heads = cast, cast.mentions.heads
        self._names = {
            gender: sorted(
                (heads[row], row, cast.mentions.is_quoted(row))
                for character in cast.characters
                if character.gender in (gender, None)
                for row in character.rows
            )
            for gender in SEXES
        }

    def weigh(self, row: int, by_model: Weights) -> Weights:
        """`by_model` has the model's probability of each entity that the pronoun may join."""
        mentions, own = self._mentions, self._entities.of[row]
        in_dialogue = mentions.is_book and mentions.is_quoted(row)
        power = _FLATTENING if in_dialogue else 1
        weights = {entity: (value**power, other) for entity, (value, other) in by_model.items()}
        topics = self._topics(row) if mentions.is_book else {}
        for share, more in ((1, self._salience(own.gender)), (_BY_TOPIC * in_dialogue, topics)):
            for entity, (weight, other) in more.items():
                if share and entity.gender == own.gender and own.admits(entity):
                    value, antecedent = weights.get(entity, (0, other))
                    weights[entity] = value + share * weight, antecedent
        for entity, (value, antecedent) in weights.items():
            if not entity.character:
                value *= self._unnamed(row, antecedent, in_dialogue)
            elif mentions.is_book:
                topic, _ = topics.get(entity, (0, antecedent))
                value *= (0.6 + topic) ** (1.5 if in_dialogue else 0.5)
                value *= min(1, (1 + len(entity.character.rows)) / _WELL_KNOWN) ** 0.3
            if in_dialogue and not mentions.is_quoted(antecedent):
                value *= _NARRATED
            weights[entity] = value, antecedent
        return weights

    def _unnamed(self, row: int, antecedent: int, in_dialogue: bool) -> float:
        mentions = self._mentions
        person = self._entities.of[antecedent].gender or mentions.people[antecedent]
        if mentions.is_book and self._cast.names[antecedent]:  # a name that is not in the cast
            person = self._cast.names[antecedent] in self._cast.namesakes
        near = mentions.heads[row] - mentions.ends[antecedent] < _NEAR
        afar = in_dialogue and not (near and mentions.kinds[antecedent] is Kind.NOUN)
        return (_UNNAMED if person else _THING) * (_UNNAMED_AFAR if afar else 1)

    def _salience(self, gender: str | None) -> Weights:
        found: Weights = {}
        for age, other in enumerate(islice(reversed(self._recent), _RECENT)):
            if (entity := self._entities.of[other]).gender == gender:
                value, latest = found.get(entity, (0, other))
                found[entity] = value + _SALIENCE * 0.5 ** (age / _HALF_LIFE), latest
        return found

    def _topics(self, row: int) -> Weights:
        """By the names on both sides. Unlike pronouns, they carry no earlier error along."""
        head, is_quoted = self._mentions.heads[row], self._mentions.is_quoted(row)
        names = self._names[self._mentions.genders[row] or ""]
        place, sums = bisect(names, (head,)), defaultdict[Entity, float](float)
        nearest: dict[Entity, int] = {}
        for word, other, quoted in names[max(place - _NAMES_BACK, 0) : place + _NAMES_AHEAD]:
            entity = self._entities.of[other]
            weight = exp(-abs(head - word) / (_TOPIC_BACK if word < head else _TOPIC_AHEAD))
            sums[entity] += weight if quoted == is_quoted else weight / 2
            if word < head or entity not in nearest:
                nearest[entity] = other
        return {entity: (weight, nearest[entity]) for entity, weight in sums.items()}
