"""Choose an entity's representative mention: its best name, or else a short noun phrase."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple
from unicodedata import category

from sucre.corpus.document import NO_ROW, Document

_MAX_WORDS = 10

_DROPPED_RELATIONS = frozenset({"acl", "advcl", "appos", "parataxis", "dep", "list"})
_CLAUSAL = frozenset({"cop", "nsubj"})


class Phrase(NamedTuple):
    begin: int
    end: int
    head: int


class Phrases:
    """Trims a document's markables to phrases that are short enough to replace an anaphor."""

    def __init__(self, document: Document, possessive_markers: Collection[str]) -> None:
        words = document.words
        self._document, self._markers = document, possessive_markers
        self.strings, self.pos = words["string"].tolist(), words["pos"].tolist()
        self.types, self.governors = words["type"].tolist(), words["governor"].tolist()
        self.relations = [label and label.partition(":")[0] for label in words["deprel"]]

    def whole(self, markable: int) -> Phrase:
        return Phrase(*(int(self._document.markables[name][markable]) for name in Phrase._fields))

    def is_possessive_marker(self, word: int) -> bool:
        marker = self.strings[word].replace("’", "'").lower() in self._markers
        return marker and self.pos[word] != "PUNCT"

    def is_bare_name(self, phrase: Phrase) -> bool:
        """Whether it has only proper nouns and punctuation."""
        words = range(phrase.begin, phrase.end + 1)
        return all(self.types[word] == "proper" or self.pos[word] == "PUNCT" for word in words)

    def core(self, markable: int) -> Phrase | None:
        """A noun phrase without its clauses, appositions and possessive marker, if it is short."""
        begin, end, head = self.whole(markable)
        if head == NO_ROW or self.pos[head] != "N" or len(self._document.spans(markable)) > 1:
            return None
        if head - begin >= _MAX_WORDS or not _CLAUSAL.isdisjoint(self.relations[begin:head]):
            return None
        for dropped in (_DROPPED_RELATIONS, _DROPPED_RELATIONS | {"nmod"}):
            after = range(head + 1, min(end, begin + _MAX_WORDS) + 1)
            cuts = (word - 1 for word in after if self._is_in_modifier(word, head, dropped))
            last = next(cuts, end)
            if last - begin < _MAX_WORDS:
                return self._trimmed(begin, last, head)
        return None

    def representative(self, chain: Sequence[int]) -> Phrase | None:
        roles = self._document.markables["syntactic_role"]
        cores = [(row, core) for row in chain if (core := self.core(row))]
        if names := [core for _, core in cores if self.types[core.head] == "proper"]:
            return self._best_name(names)
        non_referring = ("predicate", "vocative")
        return next((core for row, core in cores if roles[row] not in non_referring), None)

    def _best_name(self, names: list[Phrase]) -> Phrase:
        """The commonest, or the commonest fuller form of it: "John Smith" for "Smith"."""
        spellings = [tuple(self.strings[name.begin : name.end + 1]) for name in names]
        firsts = dict(zip(reversed(spellings), reversed(names), strict=True))
        counts = Counter(spellings)
        ranked = sorted(counts, key=lambda s: (-counts[s], not self.is_bare_name(firsts[s])))
        fuller = (s for s in ranked if set(s) > set(ranked[0]) and self.is_bare_name(firsts[s]))
        return firsts[next(fuller, ranked[0])]

    def _is_in_modifier(self, word: int, head: int, relations: Collection[str]) -> bool:
        """Whether the word is in a modifier with one of these relations; a guess if unparsed."""
        if self.types[word] == "relative":
            return True
        if self.relations[word] is None:
            return self.pos[word] == "V" or self.strings[word] in (",", "(", ";", ":")
        for _ in range(_MAX_WORDS):
            if word <= head:
                break
            if self.relations[word] in relations:
                return True
            word = self.governors[word]
        return False

    def _is_symbol(self, word: int) -> bool:
        """Punctuation or a symbol: a tagger may take an emoji for part of a name."""
        return self.pos[word] == "PUNCT" or category(self.strings[word][:1] or " ") == "So"

    def _trimmed(self, begin: int, end: int, head: int) -> Phrase:
        while end > head and (
            self._is_symbol(end) or self.pos[end] == "CCONJ" or self.is_possessive_marker(end)
        ):
            end -= 1
        while begin < head and self._is_symbol(begin):
            begin += 1
        return Phrase(begin, end, head)
