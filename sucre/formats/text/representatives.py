"""What an entity is called, and its class. Its representative is its best name or noun phrase."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sucre.corpus.document import Document
from sucre.formats.text.phrases import Phrase, Phrases

_BRACKET_REACH = 12
"""How many words before a name its opening bracket is looked for."""


class Representative(NamedTuple):
    markable: int
    phrase: Phrase
    """The part of the markable that may stand in for an anaphor."""


class EntityDescription(NamedTuple):
    markables: list[int]
    representative: str
    semantic_class: str | None
    source: int
    """The markable that `representative` is taken from."""


def describe_entities(document: Document) -> list[EntityDescription]:
    """One for each of `document.chains()`, whether gold or a response."""
    phrases = Phrases(document)
    return [describe_entity(phrases, chain) for chain in document.chains()]


def describe_entity(phrases: Phrases, chain: list[int]) -> EntityDescription:
    """An entity with no representative, such as one of pronouns, goes by an early mention."""
    if chosen := choose_representative(phrases, chain):
        source, words = chosen.markable, phrases.shown_words(chosen.phrase)
    else:
        source = min(chain, key=lambda row: phrases.pos[phrases.whole(row).head] == "PRON")
        words = phrases.document.word_indices(source)
    wording = phrases.joined((word, phrases.strings[word]) for word in words)
    wording = wording or phrases.document.text(source)  # a zero has no characters in the text
    return EntityDescription(chain, wording, _semantic_class(phrases, chain), source)


def choose_representative(phrases: Phrases, chain: Sequence[int]) -> Representative | None:
    """The best name, or else the first short noun phrase that refers."""
    roles = phrases.document.markables["syntactic_role"]
    cores = [Representative(row, core) for row in chain if (core := phrases.core(row))]
    if names := [each for each in cores if phrases.types[each.phrase.head] == "proper"]:
        return _best_name(phrases, names, _semantic_class(phrases, chain) == "person")
    referring = (each for each in cores if roles[each.markable] not in ("predicate", "vocative"))
    return next(referring, None)


def _best_name(phrases: Phrases, names: list[Representative], is_person: bool) -> Representative:
    """The commonest; for a person, its commonest fuller form: "John Smith" for "Smith".

    A longer name of anything else tends to name something else: "Old Athens", "Acme Europe".
    """
    names = [each for each in names if not _is_aside(phrases, each)] or names
    spellings = [tuple(phrases.strings[n.phrase.begin : n.phrase.end + 1]) for n in names]
    firsts = dict(zip(reversed(spellings), reversed(names), strict=True))
    counts = Counter(spellings)
    ranked = sorted(counts, key=lambda s: (-counts[s], _is_described(phrases, firsts[s].phrase)))
    fuller = (s for s in ranked if is_person and set(s) > set(ranked[0]))
    return firsts[next((s for s in fuller if phrases.is_bare_name(firsts[s].phrase)), ranked[0])]


def _is_aside(phrases: Phrases, name: Representative) -> bool:
    """Whether it is only given as another name: in brackets, or after "born" or "known as"."""
    begin, _, head = name.phrase
    if phrases.relations[head] in ("xcomp", "obl", "obj"):
        verb = phrases.strings[phrases.governors[head]].lower()
        if verb in phrases.listed("alias_verbs"):
            return True
    for word in range(begin - 1, max(begin - _BRACKET_REACH, 0) - 1, -1):
        if phrases.sentences[word] != phrases.sentences[begin]:
            break
        if phrases.strings[word] in ("(", "[", ")", "]"):
            return phrases.strings[word] in ("(", "[")
    return False


def _is_described(phrases: Phrases, name: Phrase) -> bool:
    """Whether it is more than a name: "poor John", but not "Ida of Holm" or "the Nile"."""
    words = range(name.begin, name.end + 1)
    return any(phrases.types[w] != "proper" and phrases.pos[w] in ("N", "ADJ", "V") for w in words)


def _semantic_class(phrases: Phrases, chain: Sequence[int]) -> str | None:
    """The class of most of its mentions. On a tie, a common noun knows better than a tagger."""
    classes = phrases.document.markables["semantic_class"]
    classed = [row for row in chain if classes[row]]
    common = Counter(
        classes[r] for r in classed if phrases.types[phrases.whole(r).head] == "common"
    )
    every = Counter(classes[row] for row in classed)
    best = max(every, key=lambda each: (every[each], common[each]), default=None)
    # A pet has a person's name and pronouns.
    return "animal" if best == "person" and common["animal"] > common["person"] else best
