"""Which anaphors can give way to their entity's representative and leave a sound sentence."""

import re
from collections.abc import Iterator, Sequence

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import or_zero
from sucre.formats.text.phrases import Phrase, Phrases

_PRONOUN_TYPES = ("personal", "possessive", "demonstrative")
_DEFINITE_TYPES = ("definite", "demonstrative", "possessive")
_KEPT_ROLES = ("apposition", "predicate", "vocative")
_NAMING_REACH = 8
"""How many words after an anaphor the name that it is given is looked for."""


class Replaceable:
    def __init__(self, phrases: Phrases) -> None:
        document = phrases.document
        self._phrases, self._roles = phrases, document.markables["syntactic_role"]
        self._number, self._person = document.words["number"], document.words["person"]
        self._speakers = document.sentences["speaker"]
        self._quotations = or_zero(document.words["quotation"])
        relations = list(zip(phrases.governors, phrases.relations, strict=True))
        self._has_adposition = {word for word, relation in relations if relation == "case"}
        self._has_apposition = {word for word, relation in relations if relation == "appos"}

    def among(self, chain: Sequence[int], chosen: Phrase) -> Iterator[int]:
        """The markables of the chain that `chosen` may replace."""
        heads = {self._phrases.whole(row).head for row in chain}
        return (row for row in chain if self._is_replaceable(row, chosen, heads))

    def _is_replaceable(self, markable: int, chosen: Phrase, chain_heads: set[int]) -> bool:
        phrases = self._phrases
        begin, end, head = anaphor = phrases.whole(markable)
        overlaps = begin <= chosen.end and chosen.begin <= end
        if head == NO_ROW or overlaps or phrases.empty[head] or phrases.is_in_label(head):
            return False
        if self._roles[markable] in _KEPT_ROLES and phrases.types[head] != "possessive":
            return False
        if head in self._has_apposition or phrases.relations[head] == "expl":
            return False
        if self._is_being_named(anaphor, chosen, chain_heads) or self._changes_voice(head, chosen):
            return False
        if not self._fits_unchanged(anaphor, chosen):
            return False
        if phrases.pos[head] == "PRON":
            third_person = self._person[head] not in (1, 2)
            plain = begin == end and phrases.types[head] in _PRONOUN_TYPES
            return plain and third_person and self._verb_agrees(markable, head, chosen)
        # A definite description is replaced only by a name, and only if it has no clause to lose.
        core, name = phrases.core(markable), phrases.name_words(chosen)
        return (
            core is not None
            and core.end + phrases.is_possessive_marker(end) == end
            and phrases.types[head] == "common"
            and bool(name - {phrases.strings[head].lower()})  # "Mom" says less than "her mom"
            and phrases.types[begin] in _DEFINITE_TYPES
            and begin > chosen.end
        )

    def _fits_unchanged(self, anaphor: Phrase, chosen: Phrase) -> bool:
        """Not so "der Hund" for "ihn", nor "Marie" in "je la vois", "qu'elle" or "dit-elle"."""
        phrases = self._phrases
        language = phrases.document.features.get("language")
        if (fits := phrases.rules.get("fits") if language else "all") == "all":
            return True
        start = phrases.aligned.begins[anaphor.begin]
        if not set("-'’").isdisjoint(phrases.aligned.text[max(start - 1, 0) : start + 1]):
            return False
        if anaphor.begin and re.search(r"\w['’]$", phrases.strings[anaphor.begin - 1]):
            return False  # a corpus may have a space after "qu'"
        role, own_role = phrases.relations[anaphor.head], phrases.relations[chosen.head]
        is_name = phrases.is_bare_name(chosen) and not self._may_be_genitive(chosen.head)
        if fits == "names" and is_name:
            return self._needs_no_ending(anaphor)
        return role == "nsubj" and (own_role == "nsubj" or (fits == "subject names" and is_name))

    def _may_be_genitive(self, word: int) -> bool:
        """As "Peters" is in "Peters Hund"."""
        phrases = self._phrases
        return phrases.relations[word] == "nmod" and word not in self._has_adposition

    def _needs_no_ending(self, anaphor: Phrase) -> bool:
        """Not so in "sein alter Hund", "das Fell seines Hundes" and "das Fell des Hundes"."""
        phrases, word = self._phrases, anaphor.head
        if phrases.types[word] == "possessive":
            word += 1
            if phrases.governors[anaphor.head] != word:
                return False
        return not self._may_be_genitive(word)

    def _is_being_named(self, anaphor: Phrase, chosen: Phrase, chain_heads: set[int]) -> bool:
        """As in "he is John", "she named it Rex", "it is known as Rex" and "his name is John"."""
        phrases, word = self._phrases, anaphor.head
        governor, name = phrases.governors[word], phrases.name_words(chosen)
        if governor in chain_heads and phrases.types[governor] == "proper":
            return True
        if governor in (None, NO_ROW):
            return False
        owns_name = phrases.strings[governor].lower() in phrases.listed("name_nouns")
        if owns_name:
            governor = phrases.governors[governor]
        for word in range(anaphor.end + 1, anaphor.end + 1 + _NAMING_REACH):
            if (
                word == len(phrases.strings)
                or phrases.sentences[word] != phrases.sentences[word - 1]
            ):
                break
            if phrases.types[word] != "proper" or phrases.strings[word].lower() not in name:
                continue
            predicated = word in chain_heads or phrases.relations[word] == "xcomp"
            if word == anaphor.end + 1 or owns_name:
                return True
            if predicated and phrases.governors[word] == governor:
                return True
        return False

    def _changes_voice(self, word: int, chosen: Phrase) -> bool:
        """Whether the phrase has a "my" or a "your", and someone else speaks at this word."""
        if not any(person in (1, 2) for person in self._person[chosen.begin : chosen.end + 1]):
            return False
        speakers = (self._speakers[self._phrases.sentences[each]] for each in (word, chosen.head))
        return len(set(speakers)) > 1 or self._quotations[word] != self._quotations[chosen.head]

    def _verb_agrees(self, markable: int, head: int, chosen: Phrase) -> bool:
        """In "the team said they are", the verb would not fit "the team"."""
        coordinated = "conj" in self._phrases.relations[chosen.head + 1 : chosen.end + 1]
        clash = (self._number[head], self._number[chosen.head]) == ("plural", "singular")
        return self._roles[markable] != "subject" or coordinated or not clash
