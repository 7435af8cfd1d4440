"""Trim markables to phrases that are short and whole enough to stand in for an anaphor."""

import re
import tomllib
from collections.abc import Collection, Iterable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple
from unicodedata import category

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.zeros import empty_nodes
from sucre.formats.text.aligned import aligned_text

_MAX_WORDS = 10

_DROPPED_RELATIONS = frozenset({"acl", "advcl", "appos", "parataxis", "dep", "list"})
_CLAUSAL = frozenset({"cop", "nsubj"})
_DANGLING = ("CCONJ", "ADP", "DET")
_CLOSERS = dict(zip("([{“‘«\"'", ")]}”’»\"'", strict=True))


class Phrase(NamedTuple):
    begin: int
    end: int
    head: int


@cache
def _language_rules(language: str | None) -> dict[str, Any]:
    text = files("sucre.formats").joinpath("data/resolved.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(text).get(re.split("[-_]", (language or "").lower())[0], {}))


class Phrases:
    """A document's words as lists, and the phrases of its markables."""

    def __init__(self, document: Document) -> None:
        words = document.words
        self.document, self.aligned = document, aligned_text(document)
        self.rules = _language_rules(document.features.get("language"))
        """Its language's table in resolved.toml."""
        self.strings, self.pos = words["string"].tolist(), words["pos"].tolist()
        self.types, self.governors = words["type"].tolist(), words["governor"].tolist()
        self.relations = [label and label.partition(":")[0] for label in words["deprel"]]
        self.name_parts, self.sentences = words["name_part"].tolist(), words["sentence"].tolist()
        self.empty = empty_nodes(words).tolist()
        self._begins, self._ends, self._heads = (
            document.markables[name].tolist() for name in Phrase._fields
        )
        self._speakers, self._bounds = document.sentences["speaker"], document.sentence_bounds()

    def listed(self, name: str) -> list[str]:
        """A list of words in resolved.toml."""
        return str(self.rules.get(name, "")).split()

    def whole(self, markable: int) -> Phrase:
        return Phrase(self._begins[markable], self._ends[markable], self._heads[markable])

    def is_possessive_marker(self, word: int) -> bool:
        marker = self.strings[word].replace("’", "'").lower() in self.listed("possessive_markers")
        return marker and self.pos[word] != "PUNCT"

    def is_bare_name(self, phrase: Phrase) -> bool:
        """Whether it has only proper nouns and punctuation."""
        words = range(phrase.begin, phrase.end + 1)
        return all(self.types[word] == "proper" or self.pos[word] == "PUNCT" for word in words)

    def name_words(self, phrase: Phrase) -> frozenset[str]:
        """Its proper nouns in lower case, if its head is one."""
        words = range(phrase.begin, phrase.end + 1) if self.types[phrase.head] == "proper" else ()
        return frozenset(self.strings[w].lower() for w in words if self.types[w] == "proper")

    def is_in_label(self, word: int) -> bool:
        """Whether its sentence only names the speaker of a turn, as "Agent:" does."""
        sentence = self.sentences[word]
        start, stop = self._bounds[sentence : sentence + 2]
        speaker, paragraphs = self._speakers[sentence], self.document.sentences["paragraph"]
        if not speaker or stop - start > _MAX_WORDS:
            return False
        if sentence and paragraphs[sentence - 1] == paragraphs[sentence]:
            return False
        label = " ".join(self.strings[start:stop]).partition("(")[0]  # "Ann (host):"
        return re.sub(r"\W", "", label).lower() == re.sub(r"\W", "", speaker).lower()

    def joined(self, pieces: Iterable[tuple[int, str]]) -> str:
        """Join what stands for each word. A word that is passed over leaves only its gap."""
        parts: list[str] = []
        previous = None
        for word, piece in pieces:
            parts += self.aligned.gaps[word if previous is None else previous : word]
            parts.append(piece if self.aligned.begins[word] < self.aligned.ends[word] else "")
            previous = word
        return " ".join("".join(parts).split())

    def core(self, markable: int) -> Phrase | None:
        """A noun phrase without its clauses, appositions and possessive marker, if it is short."""
        begin, end, head = self.whole(markable)
        if head == NO_ROW or self.pos[head] != "N" or len(self.document.spans(markable)) > 1:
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

    def shown_words(self, phrase: Phrase) -> list[int]:
        """Its words without emoji, and with quotation marks and brackets only in pairs.

        A mark that pairs with the word just outside takes that in: the film "Jaws".
        """
        words = [w for w in range(phrase.begin, phrase.end + 1) if not self._is_emoji(w)]
        opened: list[int] = []
        for word in list(words):
            if opened and self._pair(opened[-1], word):
                opened.pop()
            elif self._opens(word):
                opened.append(word)
            elif self.strings[word] in _CLOSERS.values() and self.pos[word] == "PUNCT":
                if words[0] and self._opens(words[0] - 1) and self._pair(words[0] - 1, word):
                    words.insert(0, words[0] - 1)
                elif word != phrase.head:
                    words.remove(word)
        for word in reversed(opened):
            if words[-1] + 1 < len(self.strings) and self._pair(word, words[-1] + 1):
                words.append(words[-1] + 1)
            elif word != phrase.head:
                words.remove(word)
        return words

    def _opens(self, word: int) -> bool:
        """A straight quotation mark opens only after a space: not in "the girls' dog"."""
        mark = self.strings[word]
        spaced = not word or self.aligned.gaps[word - 1] or self.strings[word - 1] in _CLOSERS
        return mark in _CLOSERS and (mark != _CLOSERS[mark] or bool(spaced))

    def _pair(self, opener: int, closer: int) -> bool:
        return _CLOSERS[self.strings[opener]] == str(self.strings[closer])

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

    def _is_emoji(self, word: int) -> bool:
        """Running text has none among its words, but in a corpus one may be tagged as a name."""
        first = self.strings[word][:1] or " "
        return category(first) == "So" and first != "°"

    def _is_symbol(self, word: int) -> bool:
        return self.pos[word] == "PUNCT" or self._is_emoji(word)

    def _trimmed(self, begin: int, end: int, head: int) -> Phrase | None:
        if self._is_emoji(head):
            nouns = (w for w in range(begin, end + 1) if self.pos[w] == "N")
            if (head := next((w for w in nouns if not self._is_emoji(w)), NO_ROW)) == NO_ROW:
                return None
        while end > head and (
            self._is_symbol(end)
            or self.is_possessive_marker(end)
            or (self.pos[end] in _DANGLING and not self.strings[end].isupper())  # "Plan A"
            or self.name_parts[end] == "title"
            or self.strings[end].rstrip(".") in self.listed("titles")
        ):
            end -= 1
        while begin < head and (self._is_symbol(begin) or self.pos[begin] == "CCONJ"):
            begin += 1
        return Phrase(begin, end, head)
