"""The phrase that stands for an entity: its best name, or else a short noun phrase."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple
from unicodedata import category

from sucre.corpus.document import NO_ROW, Document

LONGEST = 10
"""In words."""

_ASIDES = frozenset({"acl", "advcl", "appos", "parataxis", "dep", "list"})
_CLAUSAL = frozenset({"cop", "nsubj"})


class Phrase(NamedTuple):
    begin: int
    end: int
    head: int


class Phrases:
    """Cuts a document's markables down to what can be repeated."""

    def __init__(self, document: Document, possessive_markers: Collection[str]) -> None:
        words = document.words
        self._document, self._markers = document, possessive_markers
        self.strings, self.pos = words["string"].tolist(), words["pos"].tolist()
        self.types, self.governors = words["type"].tolist(), words["governor"].tolist()
        self.relations = [label and label.partition(":")[0] for label in words["deprel"]]

    def whole(self, markable: int) -> Phrase:
        return Phrase(*(int(self._document.markables[name][markable]) for name in Phrase._fields))

    def marks_possessor(self, word: int) -> bool:
        marker = self.strings[word].replace("’", "'").lower() in self._markers
        return marker and self.pos[word] != "PUNCT"

    def is_bare_name(self, phrase: Phrase) -> bool:
        words = range(phrase.begin, phrase.end + 1)
        return all(self.types[word] == "proper" or self.pos[word] == "PUNCT" for word in words)

    def core(self, markable: int) -> Phrase | None:
        """A noun phrase without its clauses, appositions and possessive marker, if it is short."""
        begin, end, head = self.whole(markable)
        if head == NO_ROW or self.pos[head] != "N" or len(self._document.spans(markable)) > 1:
            return None
        if head - begin >= LONGEST or not _CLAUSAL.isdisjoint(self.relations[begin:head]):
            return None
        for dropped in (_ASIDES, _ASIDES | {"nmod"}):
            after = range(head + 1, min(end, begin + LONGEST) + 1)
            cuts = (word - 1 for word in after if self._is_under(word, head, dropped))
            last = next(cuts, end)
            if last - begin < LONGEST:
                return self._trimmed(begin, last, head)
        return None

    def representative(self, chain: Sequence[int]) -> Phrase | None:
        roles = self._document.markables["syntactic_role"]
        cores = [(row, core) for row in chain if (core := self.core(row))]
        if names := [core for _, core in cores if self.types[core.head] == "proper"]:
            return self._best_name(names)
        said_of_it = ("predicate", "vocative")
        return next((core for row, core in cores if roles[row] not in said_of_it), None)

    def _best_name(self, names: list[Phrase]) -> Phrase:
        """The commonest, or the commonest fuller form of it: "John Smith" for "Smith"."""
        spellings = [tuple(self.strings[name.begin : name.end + 1]) for name in names]
        firsts = dict(zip(reversed(spellings), reversed(names), strict=True))
        counts = Counter(spellings)
        ranked = sorted(counts, key=lambda s: (-counts[s], not self.is_bare_name(firsts[s])))
        fuller = (s for s in ranked if set(s) > set(ranked[0]) and self.is_bare_name(firsts[s]))
        return firsts[next(fuller, ranked[0])]

    def _is_under(self, word: int, head: int, relations: Collection[str]) -> bool:
        if self.types[word] == "relative":
            return True
        if self.relations[word] is None:
            return self.pos[word] == "V" or self.strings[word] in (",", "(", ";", ":")
        for _ in range(LONGEST):
            if word <= head:
                break
            if self.relations[word] in relations:
                return True
            word = self.governors[word]
        return False

    def _is_sign(self, word: int) -> bool:
        """A tagger may take an emoji for part of a name."""
        return self.pos[word] == "PUNCT" or category(self.strings[word][:1] or " ") == "So"

    def _trimmed(self, begin: int, end: int, head: int) -> Phrase:
        while end > head and (
            self._is_sign(end) or self.pos[end] == "CCONJ" or self.marks_possessor(end)
        ):
            end -= 1
        while begin < head and self._is_sign(begin):
            begin += 1
        return Phrase(begin, end, head)
