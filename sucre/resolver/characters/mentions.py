"""What each markable says of the person that it may refer to."""

from bisect import bisect_left
from enum import Enum, auto

import numpy as np

from sucre.corpus.columns import SEXES
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import missing, objects, or_zero
from sucre.preprocess.arrays import among
from sucre.preprocess.dialogue.quotations import paragraphs_of
from sucre.preprocess.syntax.dependencies import Syntax, governors
from sucre.preprocess.words.lexicon import lexicon_for
from sucre.resolver.characters.usage import usage_for

_BOOK = 5_000
"""A text of more words is a book: far longer than those that the models learned from."""


class Kind(Enum):
    FIRST = auto()
    """"I", but not "we"."""
    SECOND = auto()
    THIRD = auto()
    """"He" or "she"."""
    NOUN = auto()
    """A name or a description, of one person or thing."""
    OTHER = auto()


def kinds_of(document: Document) -> list[Kind]:
    """That of each markable of a document or a batch."""
    words, markables, syntax = document.words, document.markables, Syntax(document)
    heads, conjuncts = markables["head"], np.flatnonzero(syntax.related("conjunct"))
    first_conjunct = np.full(len(words), len(words))
    np.minimum.at(first_conjunct, syntax.governor[conjuncts], conjuncts)
    alone = first_conjunct[heads] > markables["end"]
    # A tagger takes "Jones" and "Hans" for plurals, which "the Joneses" is.
    determined = syntax.has_dependent(words["type"] == "definite")[heads]
    named = ~missing(words["name_part"][heads]) & ~determined
    singular = alone & ((words["number"][heads] != "plural") | named)
    pronouns, persons = words["pos"][heads] == "PRON", or_zero(words["person"][heads])
    conditions = [
        pronouns & singular & (persons == 1),
        pronouns & singular & (persons == 2),
        pronouns & singular & among(words["natural_gender"][heads], SEXES),
        ~pronouns & singular & among(words["pos"][heads], ("N", "ADJ", "INTJ", "X", None)),
    ]
    return list(objects(Kind)[np.select(conditions, range(4), 4)])


class Mentions:
    """A document's columns as lists, since the settling visits its markables one by one."""

    def __init__(self, document: Document, kinds: list[Kind]) -> None:
        words, markables = document.words, document.markables
        language, heads = document.features.get("language"), markables["head"]
        self.document = document
        self.lexicon, self.usage = lexicon_for(language), usage_for(language)
        self.is_book = len(words) > _BOOK

        # For each word.
        self.strings: list[str] = words["string"].tolist()
        self.lower = [string.lower() for string in self.strings]
        self.lemmas: list[str] = words["lemma"].tolist()
        self.pos: list[str | None] = words["pos"].tolist()
        self.types: list[str | None] = words["type"].tolist()
        self.relations: list[str] = [label or "" for label in words["deprel"].tolist()]
        self.governors: list[int] = governors(words).tolist()
        self.sentences: list[int] = words["sentence"].tolist()
        self.paragraphs: list[int] = paragraphs_of(document).tolist()
        self.quotations: list[int] = or_zero(words["quotation"]).tolist()
        """The number of its turn, or 0 in narration."""

        # For each markable.
        self.heads: list[int] = heads.tolist()
        self.begins: list[int] = markables["begin"].tolist()
        self.ends: list[int] = markables["end"].tolist()
        self.roles: list[str | None] = markables["syntactic_role"].tolist()
        genders = words["natural_gender"][heads].tolist()
        self.genders: list[str | None] = [each if each in SEXES else None for each in genders]
        self.people: list[bool] = (markables["semantic_class"] == "person").tolist()
        self.kinds = kinds
        # Of the markables with one head, the shortest comes last.
        self._headed_by = {head: row for row, head in enumerate(self.heads)}
        self._by_head = sorted(range(len(self)), key=self.heads.__getitem__)
        self._sorted_heads = sorted(self.heads)

    def __len__(self) -> int:
        return len(self.heads)

    def headed_by(self, word: int) -> int:
        return self._headed_by.get(word, NO_ROW)

    def between(self, start: int, stop: int) -> list[int]:
        """The markables whose heads are among these words."""
        return self._by_head[slice(*(bisect_left(self._sorted_heads, w) for w in (start, stop)))]

    def is_quoted(self, row: int) -> bool:
        return bool(self.quotations[self.heads[row]])

    def string(self, word: int) -> str:
        """In lower case; empty beyond either end of the text."""
        return self.lower[word] if 0 <= word < len(self.lower) else ""

    def possessor(self, row: int) -> int:
        inside = map(
            self.headed_by,
            range(self.heads[row] - 1, max(self.begins[row], self.heads[row] - 8) - 1, -1),
        )
        return next((m for m in inside if m != NO_ROW and self.roles[m] == "possessor"), NO_ROW)
