"""The name of a first-person narrator: what others call out, and the narration never says."""

from collections import Counter

from sucre.corpus.document import NO_ROW
from sucre.resolver.characters.mentions import Kind, Mentions
from sucre.resolver.characters.names.cast import Cast, Character
from sucre.resolver.characters.turns import Turn

_LONGEST_PAUSE = 40
"""The most words between a turn and its answer."""


def narrator_names(mentions: Mentions, turns: list[Turn], cast: Cast) -> list[Character]:
    """There may be several, as when no one puts "Jake" and "Mr. Barnes" together."""

    def is_own(turn: Turn) -> bool:
        row = turn.likely_speaker
        return row != NO_ROW and mentions.kinds[row] is Kind.FIRST

    called, answered, against = Counter[Character](), Counter[Character](), Counter[Character]()
    for number, turn in enumerate(turns):
        beside = [
            other
            for other in turns[max(number - 1, 0) : number + 2]
            if 0 < max(other.begin - turn.end, turn.begin - other.end) < _LONGEST_PAUSE
        ]
        to_narrator = turn.told != NO_ROW and mentions.kinds[turn.told] is Kind.FIRST
        for character in filter(None, dict.fromkeys(map(cast.character_of, turn.vocatives))):
            called[character] += 1
            answered[character] += to_narrator or any(map(is_own, beside))
            against[character] += is_own(turn)

    found: list[Character] = []
    for character, count in answered.most_common():
        narrated = sum(
            not mentions.is_quoted(row) and mentions.roles[row] not in ("predicate", "apposition")
            for row in character.rows
        )
        unnarrated = 4 * (narrated + against[character]) <= called[character]
        # One call is enough for a first name, but not for a second.
        often = count > bool(found) and 8 * count >= called[character]
        if unnarrated and often and not any(cast.are_two(character, each) for each in found):
            found.append(character)
    return found
