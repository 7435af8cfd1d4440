"""Who is in the scene at each turn, judged by the narration, the tags and the vocatives nearby."""

from collections import Counter, defaultdict

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.resolver.characters.entities import Entities, Entity
from sucre.resolver.characters.mentions import Kind, Mentions
from sucre.resolver.characters.turns import Turn

_TAG, _VOCATIVE, _SUBJECT, _OTHER = 2.0, 1.5, 1.0, 0.4
"""What each kind of mention weighs."""
_UNNAMED, _LATER = 0.2, 0.5
"""These multiply the weight of a person with no name, and of a mention after the turn."""
_BACK, _AHEAD = 250, 100
"""The words of narration over which a weight fades to 1/e."""
_QUOTED = 0.08
"""A quoted word counts as this much of one, so that people stay through a long dialogue."""
_MOST_BEFORE, _MOST_AFTER = 120, 30


class Presence:
    def __init__(self, mentions: Mentions, turns: list[Turn], entities: Entities) -> None:
        weights: dict[int, float] = {}
        for row, kind in enumerate(mentions.kinds):
            noun = kind is Kind.NOUN and (entities.of[row].character or mentions.people[row])
            if (noun or kind in (Kind.FIRST, Kind.THIRD)) and not mentions.is_quoted(row):
                weights[row] = _SUBJECT if mentions.roles[row] == "subject" else _OTHER
        for turn in turns:
            weights |= {row: _VOCATIVE for row in turn.vocatives if entities.of[row].character}
        tags = [turn.tag for turn in turns if turn.tag != NO_ROW]
        weights |= dict.fromkeys(tags, _TAG)

        # Those who speak much in the whole text are likelier to speak here.
        spoken = Counter(entities.of[row] for row in tags if mentions.kinds[row] is not Kind.THIRD)
        rows = sorted(weights, key=mentions.heads.__getitem__)
        self._people = [entities.of[row] for row in rows]
        talk = np.array([spoken[each] + 3 for each in self._people]) ** 0.4
        named = np.array([bool(each.character or each.label) for each in self._people])
        self._weights = talk / talk.max(initial=1) * np.where(named, 1, _UNNAMED)
        self._weights *= [weights[row] for row in rows]
        self._clock = np.cumsum(np.where(mentions.quotations, _QUOTED, 1))
        self._times = self._clock[[mentions.heads[row] for row in rows]]

    def at(self, turn: Turn) -> dict[Entity, float]:
        middle = int(np.searchsorted(self._times, now := self._clock[turn.begin]))
        near = slice(max(middle - _MOST_BEFORE, 0), middle + _MOST_AFTER)
        ages = now - self._times[near]
        fading = np.exp(-abs(ages) / np.where(ages > 0, _BACK, _AHEAD))
        weights = self._weights[near] * fading * np.where(ages > 0, 1, _LATER)
        presence = defaultdict[Entity, float](float)
        for entity, weight in zip(self._people[near], weights.tolist(), strict=True):
            presence[entity] += weight
        return presence
