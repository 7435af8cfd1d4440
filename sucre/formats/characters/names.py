"""What markables call a person: a name such as "Miss Eliza", or a description."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.quotations import NICKNAME_MARKS
from sucre.formats.rows import word_flags

_REACH = 6
"""The most words that are taken from either side of a head."""
_WITHIN_NAME = ("flat", "compound", "fixed", "nmod")


def by_frequency(names: Iterable[str]) -> list[str]:
    """Each once, the commonest first, and then the fuller. "DARCY" counts for "Darcy"."""
    spellings, totals = Counter(names), Counter[str]()
    usual: dict[str, str] = {}
    for name in sorted(spellings, key=lambda name: (name.isupper(), -spellings[name])):
        totals[usual.setdefault(name.casefold(), name)] += spellings[name]
    return sorted(totals, key=lambda name: (-totals[name], -name.count(" ")))


class Names:
    """A tagger errs on single words, so how the whole text uses a word counts too."""

    def __init__(self, document: Document) -> None:
        words, markables = document.words, document.markables
        self._strings, self._pos = words["string"].tolist(), words["pos"].tolist()
        self._parts, self._numbers = words["name_part"].tolist(), words["number"].tolist()
        self._spaces = word_flags(document, "space_after", True).tolist()
        self._relations = [label and label.partition(":")[0] for label in words["deprel"]]
        self._begins, self._ends, self._heads = (
            markables[name].tolist() for name in ("begin", "end", "head")
        )
        conjuncts = np.flatnonzero([relation == "conj" for relation in self._relations])[::-1]
        self._first_conjunct = dict(zip(words["governor"][conjuncts], conjuncts, strict=True))

        self._lower = lower = [string.casefold().rstrip(".") for string in self._strings]
        self._proper = (words["type"] == "proper").tolist()
        self._titles = {lower[word] for word in np.flatnonzero(words["name_part"] == "title")}
        self._gendered_nouns = (words["semantic_class"] == "person") & (
            words["natural_gender"].astype(bool)
        )
        self._lead = Counter[str]()
        """How much more often each word is a proper noun than an ordinary word in lower case."""
        for key, string, proper in zip(lower, self._strings, self._proper, strict=True):
            self._lead[key] += 1 if proper else -string.islower()

    def name(self, markable: int) -> str | None:
        """Its name, with titles. "Poor Eliza's" has "Eliza"; "the Bennets" and "Sir" have none."""
        begin, end = self._begins[markable], self._ends[markable]
        first = last = head = self._heads[markable]
        if head == NO_ROW or not self._is_name_word(head) or self._is_group(markable):
            return None
        while first > max(begin, head - _REACH) and self._continues(first - 1, begin, end):
            first -= 1
        while last < min(end, head + _REACH) and self._continues(last + 1, begin, end):
            last += 1
        words = range(first, last + 1)
        return self._spelt(words) if any(map(self._identifies, words)) else None

    def parts(self, markable: int) -> list[str | None]:
        """The `name_part` of each word up to its head."""
        head = self._heads[markable]
        return list(self._parts[max(self._begins[markable], head - _REACH) : head + 1])

    def description(self, markable: int) -> str:
        """Its words up to its head, and the rest of a proper noun: "the old man", "the Queen"."""
        first, head = self._begins[markable], self._heads[markable]
        after = range(head + 1, min(self._ends[markable], head + _REACH) + 1)
        last = max([head, *takewhile(self._proper.__getitem__, after)])
        if self._is_coordination(markable) and self._ends[markable] - head <= _REACH:
            last = self._ends[markable]
        if not 0 <= head - first <= _REACH:
            first = head
        while first < head and self._pos[first] == "PUNCT":
            first += 1
        text = self._spelt(range(first, last + 1))
        opens = self._pos[first] in ("DET", "PRON") and self._strings[first] != "I"
        return text[:1].lower() + text[1:] if opens and not text[1:].isupper() else text

    def _is_coordination(self, markable: int) -> bool:
        return bool(self._first_conjunct.get(self._heads[markable], np.inf) <= self._ends[markable])

    def _is_group(self, markable: int) -> bool:
        """A tagger takes "Jones" for a plural, but a family has an article, or a known surname."""
        begin, head = self._begins[markable], self._heads[markable]
        if self._numbers[head] == "plural":
            surnames = {self._lower[head].removesuffix(ending) for ending in ("s", "es")}
            known = any(self._lead[each] > 0 for each in surnames - {self._lower[head]})
            if known or self._pos[begin] == "DET":
                return True
        return self._is_coordination(markable)

    def _is_name_word(self, word: int) -> bool:
        string, key = self._strings[word], self._lower[word]
        if self._pos[word] == "PRON" or not any(map(str.isalpha, string)):
            return False
        if self._parts[word] and not string.islower():
            return True
        usual = self._lead[key] > 0 or key in self._titles
        proper = self._proper[word] and not string.islower()
        return usual and bool(self._parts[word] or proper or string.istitle())

    def _identifies(self, word: int) -> bool:
        """A title does not, nor does a noun such as "Mama"."""
        if self._parts[word]:
            return bool(self._parts[word] != "title")
        general = self._lower[word] in self._titles or self._gendered_nouns[word]
        return not general and self._is_name_word(word)

    def _continues(self, word: int, begin: int, end: int) -> bool:
        """A name goes on across the "de" of "de Bourgh", a hyphen, or a nickname's marks."""
        if self._is_name_word(word):
            return True
        if not (begin < word < end and all(map(self._is_name_word, (word - 1, word + 1)))):
            return False
        string, joined = self._strings[word], not self._spaces[word - 1]
        if string in NICKNAME_MARKS:
            return not (joined and self._pos[word] == "PART")
        if self._pos[word] in ("DET", "PRON", "SCONJ"):
            return False
        within = self._relations[word] in _WITHIN_NAME or self._pos[word] == "X"
        return within or (joined and string in ("-", "."))

    def _spelt(self, words: range) -> str:
        return "".join(self._strings[word] + " " * self._spaces[word] for word in words).strip()
