"""Speaker attribution: each cue multiplies the odds of the people whom it points to."""

from collections.abc import Callable
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array
from sucre.resolver.characters.entities import NARRATOR, Entities, Entity
from sucre.resolver.characters.linking.linker import Rivals
from sucre.resolver.characters.mentions import Kind, Mentions
from sucre.resolver.characters.speakers.presence import Presence
from sucre.resolver.characters.speakers.turn_taking import Step, posteriors
from sucre.resolver.characters.turns import Turn

_CANDIDATES = 8
_STRANGERS = (0.02, 0.018)
"""The presence of two people whom the text does not mention. A tie would not tell them apart."""
_SCENE = 80
"""So many words of narration end an exchange."""
_PLAINLY = 0.9
"""So sure a "he" or "she" outweighs the guess that a turn answers the same person."""

# What each cue multiplies the odds by, if it is certain whom it points to.
_NAMED_TAG, _UNNAMED_TAG = 1000, 8  # "said Ann"; "she said"
_ACTOR_BEFORE, _ACTOR_AFTER, _ACTOR_OF_TAG = 15, 8, 4
_ANNOUNCED, _LED_ON = 1.5, 15  # by a paragraph that ends in a full stop; in a colon
_VOCATIVE, _TOLD, _BY_TITLE, _REACTS, _OWNS_SPEAKER = 30, 30, 3, 3, 3
_SPOKEN_OF, _UNLIKELY, _IMPOSSIBLE = 0.2, 0.05, 0.01


class Guess(NamedTuple):
    person: Entity | int
    """Someone whom the text does not mention is a number, which is theirs for one exchange."""
    confidence: float


class Attribution(NamedTuple):
    speaker: Guess
    addressee: Guess
    answered: bool
    """Whether the addressee speaks just before or after, and is not plainly spoken of."""


def attribute(
    mentions: Mentions, turns: list[Turn], entities: Entities, rivals: Rivals
) -> list[Attribution]:
    presence = Presence(mentions, turns, entities)
    narrated = np.cumsum(np.logical_not(mentions.quotations))
    gaps = [np.inf, *(narrated[b.begin] - narrated[a.end] for a, b in pairwise(turns))]
    exchanges = np.cumsum(np.array(gaps) > _SCENE).tolist()
    steps, people, spoken_of = [], [], []
    for number, turn in enumerate(turns):
        cues = _Cues(mentions, turn, entities, rivals, presence.at(turn))
        people.append([*cues.known, 2 * exchanges[number], 2 * exchanges[number] + 1])
        spoken_of.append([*compress(people[-1], cues.spoken_of >= _PLAINLY)])
        moves = _moves(mentions, turn, turns[max(number - 1, 0)])
        continuity = float(np.exp(-max(gaps[number] - 15, 0) / _SCENE))
        steps.append(Step(people[-1], cues.speaks, cues.hears, cues.presence, moves, continuity))
    guesses = [*map(_likeliest, people, posteriors(steps))]
    found = []
    for number, (speaker, addressee) in enumerate(guesses):
        beside = range(max(number - 1, 0), min(number + 2, len(turns)))
        others = (guesses[n][0].person for n in beside if exchanges[n] == exchanges[number])
        answered = addressee.person in others and addressee.person not in spoken_of[number]
        found.append(Attribution(speaker, addressee, answered))
    return found


def _likeliest(people: list[Entity | int], posterior: Array) -> tuple[Guess, Guess]:
    def best(probabilities: Array) -> tuple[int, float]:
        place, strangers = int(probabilities.argmax()), probabilities[-len(_STRANGERS) :]
        unknown = isinstance(people[place], int)
        return place, float(strangers.sum() if unknown else probabilities[place])

    speaker, sure = best(posterior.sum(1))
    addressee, as_sure = best(posterior[speaker] / posterior[speaker].sum())
    return Guess(people[speaker], sure), Guess(people[addressee], as_sure)


def _moves(mentions: Mentions, turn: Turn, previous: Turn) -> Array:
    """An author leaves a turn untagged where it is plain who speaks: mostly, in a reply."""
    paragraphs, usage = mentions.paragraphs, mentions.usage
    interrupted = paragraphs[turn.begin] - paragraphs[previous.end] > 1
    goes_on = 0.7 if interrupted or turn.actor_before != NO_ROW else 0.02
    goes_on *= 8 ** ((turn.verb in usage.continuing) - (turn.verb in usage.replying))
    moves = np.array([1, goes_on, 0.04 if turn.tag == NO_ROW else 0.25])
    return np.asarray(moves / moves.sum())


class _Cues:
    """The odds that each of the `known` people, and then each stranger, speaks or hears a turn."""

    def __init__(
        self,
        mentions: Mentions,
        turn: Turn,
        entities: Entities,
        rivals: Rivals,
        presence: dict[Entity, float],
    ) -> None:
        self._mentions, self._turn, self._entities, self._rivals = mentions, turn, entities, rivals
        rows = (turn.tag, turn.told, turn.actor_before, turn.actor_after, *turn.vocatives)
        cued = [entities.of[row] for row in rows if row != NO_ROW]
        ranked = sorted(presence, key=lambda entity: -presence[entity])
        wanted = [each for each in cued if each in presence or each.character] + ranked
        self.known = [*dict.fromkeys(wanted)][:_CANDIDATES]
        weights = np.array([*(presence.get(each, 0) + 0.03 for each in self.known), *_STRANGERS])
        self.presence = weights / weights.sum()
        self.speaks, self.hears = weights**0.2, np.ones(len(weights))
        self.spoken_of = np.zeros(len(weights))
        if turn.tag == NO_ROW:
            self._weigh_actors()
        else:
            self._weigh_tag()
        self._weigh_addressees()
        self._weigh_names()
        if mentions.is_book:
            self._weigh_pronouns()

    def _pointed(self, row: int) -> Array:
        """For each person, the probability that the markable is theirs."""
        found = np.zeros(len(self.presence))
        # "His friend" is most often someone who also has a name.
        owned = row != NO_ROW and self._mentions.possessor(row) != NO_ROW
        for other, probability in self._rivals.get(row, [(row, 1.0)]) if row != NO_ROW else ():
            if (entity := self._entities.of[other]) in self.known:
                doubt = 0.3 if owned and self._mentions.is_book and not entity.character else 1
                found[self.known.index(entity)] += probability * doubt
        return found

    def _where(self, test: Callable[[Entity], object]) -> Array:
        return np.array([*map(test, self.known), *[False] * len(_STRANGERS)], dtype=bool)

    def _of_other_gender(self, row: int) -> Array:
        gender = self._mentions.genders[row] if row != NO_ROW else None
        return self._where(lambda entity: gender and entity.gender not in (gender, None))

    def _weigh_tag(self) -> None:
        mentions, turn, kind = self._mentions, self._turn, self._mentions.kinds[self._turn.tag]
        strength = _UNNAMED_TAG if turn.tag in self._rivals else _NAMED_TAG
        if kind is Kind.NOUN and not mentions.is_book:
            strength = _NAMED_TAG  # in a short text, "the boy" is seldom someone with a name
        self.speaks *= 1 + strength * self._pointed(turn.tag)
        self.speaks[self._of_other_gender(turn.tag)] *= _IMPOSSIBLE
        self.speaks[len(self.known) :] *= _IMPOSSIBLE
        if kind is not Kind.FIRST:
            self.speaks[self._where(lambda entity: entity.label == NARRATOR)] *= _IMPOSSIBLE
        if kind is Kind.THIRD:
            actors = self._pointed(turn.announced) + self._pointed(turn.actor_before)
            self.speaks *= 1 + _ACTOR_OF_TAG * actors
        elif (owner := mentions.possessor(turn.tag)) != NO_ROW:
            self.speaks *= 1 - (1 - _UNLIKELY) * self._pointed(owner)
            self.hears *= 1 + _OWNS_SPEAKER * self._pointed(owner)

    def _weigh_actors(self) -> None:
        turn = self._turn
        led_on = not self._mentions.string(turn.begin - 1).endswith((".", "!", "?"))
        self.speaks *= 1 + _ACTOR_BEFORE * self._pointed(turn.actor_before)
        self.speaks *= 1 + _ACTOR_AFTER * self._pointed(turn.actor_after)
        self.speaks *= 1 + (_LED_ON if led_on else _ANNOUNCED) * self._pointed(turn.announced)

    def _weigh_addressees(self) -> None:
        mentions, turn = self._mentions, self._turn
        self.hears *= 1 + _REACTS * self._pointed(turn.reacts)
        if turn.told != NO_ROW and mentions.types[mentions.heads[turn.told]] == "reflexive":
            self.hears[len(self.known) :] *= 10 * _TOLD  # "said Alice to herself"
        else:
            self.hears *= 1 + _TOLD * self._pointed(turn.told)
        if turn.vocatives:
            row = turn.vocatives[0]
            self.hears[self._of_other_gender(row)] *= _UNLIKELY
            title = mentions.lower[mentions.heads[row]]
            if title in mentions.lexicon.titles and title not in mentions.usage.honorifics:
                titled = self._where(
                    lambda each: each.character and each.character.has_title(title)
                )
                self.hears[titled] *= _BY_TITLE

    def _weigh_names(self) -> None:
        """People seldom name themselves, unless they say who they are."""
        mentions, of, turn = self._mentions, self._entities.of, self._turn
        own = {of[row] for row in turn.inside if mentions.kinds[row] is Kind.FIRST}
        nouns = (row for row in turn.inside if mentions.kinds[row] is Kind.NOUN)
        named = {of[row] for row in nouns if of[row].character and row not in self._rivals}
        called = named & {of[row] for row in turn.vocatives}
        self.speaks[self._where((named & own).__contains__)] *= _ACTOR_BEFORE
        self.speaks[self._where((named - own).__contains__)] *= _UNLIKELY
        self.hears[self._where((named - called).__contains__)] *= 2 * _UNLIKELY
        self.hears[self._where(called.__contains__)] *= _VOCATIVE

    def _weigh_pronouns(self) -> None:
        """Whoever a "he" or "she" in the turn seems to mean is seldom a party to it."""
        rows = [row for row in self._turn.inside if self._mentions.kinds[row] is Kind.THIRD]
        for row in rows:
            self.spoken_of = np.maximum(self.spoken_of, self._pointed(row))
        odds = 1 - (1 - _SPOKEN_OF) * self.spoken_of
        self.speaks *= odds
        self.hears *= odds
