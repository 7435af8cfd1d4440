"""How often two names stand side by side, which shows that they are two people's."""

from collections import Counter
from itertools import combinations, groupby, pairwise

from sucre.corpus.document import NO_ROW
from sucre.resolver.characters.mentions import Mentions
from sucre.resolver.characters.names.reading import Name
from sucre.resolver.characters.turns import Turn

_MOST_IN_SENTENCE = 12
_NEAR = 8
"""In words: between a turn and its answer, or between "known as" and the name."""

Pairs = Counter[frozenset[Name]]


def cooccurrences(
    mentions: Mentions, names: list[Name | None], turns: list[Turn]
) -> tuple[Pairs, Pairs]:
    """The pairs that play different parts in a clause or a dialogue, and those in one sentence."""
    in_clause, in_sentence = Pairs(), Pairs()
    named = (
        (mentions.heads[row], name)
        for row, name in enumerate(names)
        if name and mentions.roles[row] not in ("apposition", "predicate")
    )
    for _, same in groupby(named, lambda each: mentions.sentences[each[0]]):
        for (first, ours), (second, theirs) in combinations([*same][:_MOST_IN_SENTENCE], 2):
            renamed = mentions.usage.naming.intersection(
                mentions.lemmas[max(first, second - _NEAR) : second]
            )
            if renamed or mentions.quotations[first] != mentions.quotations[second]:
                continue
            above = mentions.governors[second]
            listed = above == first and mentions.relations[second] == "conj"
            counts = in_clause if listed or above == mentions.governors[first] else in_sentence
            counts[frozenset((ours, theirs))] += 1
    # A speaker is neither named in their own words, nor the one who answers.
    rows = [
        (turn.likely_speaker, row)
        for turn in turns
        for row in turn.inside
        if mentions.roles[row] != "predicate" and (turn.tag != NO_ROW or row not in turn.vocatives)
    ]
    rows += [(a.tag, b.tag) for a, b in pairwise(turns) if b.begin - a.end <= _NEAR]
    for pair in rows:
        if NO_ROW not in pair and (one := names[pair[0]]) and (other := names[pair[1]]):
            in_clause[frozenset((one, other))] += 1
    return in_clause, in_sentence
