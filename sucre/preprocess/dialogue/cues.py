"""What the words in and around a quotation say of who speaks, and to whom."""

from functools import cached_property

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, missing
from sucre.preprocess import resources
from sucre.preprocess.arrays import among, before
from sucre.preprocess.dialogue.quotations import MARKS, Quotation, paragraphs_of
from sucre.preprocess.syntax.dependencies import Syntax
from sucre.preprocess.words.lexicon import language_code

_REACH_AFTER, _REACH_BEFORE, _SUBJECT_REACH, _LONGEST_ADDRESS = 8, 24, 4, 4
_PAUSES = frozenset({",", ".", "!", "?", ";", ":", "--", "—"})


class Cues:
    """Each method gives a word, or NO_ROW."""

    def __init__(self, document: Document, syntax: Syntax, quotations: list[Quotation]) -> None:
        words = document.words
        self._words, self._syntax = words, syntax
        self._strings, self._sentences = words["string"], words["sentence"]
        self._paragraphs, self._bounds = paragraphs_of(document), document.sentence_bounds()
        self._quoted = np.zeros(len(words), dtype=bool)
        for begin, end in quotations:
            self._quoted[begin : end + 1] = True
        self._verbs = _verbs_of_speech(document)
        nominal = among(words["pos"], ("N", "PRON")) & (words["type"] != "possessive")
        self._nominal = nominal & (words["name_part"] != "title") & ~syntax.related("name")
        people = _people(words)
        self._people = self._nominal & people
        self._actors = self._people & ~self._quoted & (syntax.related("subject") | ~syntax.parsed)
        pauses = among(self._strings, _PAUSES)
        self._address_ends = before(pauses) & people & (words["pos"] == "N")

    @cached_property
    def _subjects(self) -> Array:
        syntax, subjects = self._syntax, np.full(len(self._strings), NO_ROW)
        rows = np.flatnonzero(syntax.related("subject") & self._nominal & ~self._quoted)
        subjects[syntax.governor[rows]] = rows
        shared = subjects[syntax.tops(syntax.related("conjunct"))]
        return np.where(subjects == NO_ROW, shared, subjects)

    @cached_property
    def _name_heads(self) -> Array:
        return self._syntax.tops(self._syntax.related("name"))

    def tag(self, quotation: Quotation) -> int:
        """The subject of a verb of speech just after the quotation, or just before it."""
        sides = [self._narration(quotation.end, 1), self._narration(quotation.begin, -1)]
        announced = sides[1] and self._strings[quotation.begin - 1] == ":"
        for nearby in reversed(sides) if announced else sides:
            if (verb := next((word for word in nearby if self._verbs[word]), NO_ROW)) == NO_ROW:
                continue
            if self._subjects[verb] != NO_ROW:
                return int(self._subjects[verb])
            beside = [w for w in nearby if self._nominal[w] and abs(w - verb) <= _SUBJECT_REACH]
            if beside:
                return min(beside, key=lambda w: (not self._people[w], abs(w - verb), -w))
        return NO_ROW

    def _narration(self, edge: int, step: int) -> list[int]:
        """The words that run on from a quotation's edge, within one sentence."""
        found: list[int] = []
        reach = _REACH_AFTER if step > 0 else _REACH_BEFORE
        for word in range(edge + step, edge + step * (reach + 1), step):
            if not 0 <= word < len(self._strings) or self._quoted[word]:
                break
            # A sentence splitter may cut between “Why?” and "he asked".
            own = edge + 1 if step > 0 and self._runs_on(edge) else edge
            if self._sentences[word] != self._sentences[own] or self._strings[word] == ".":
                break
            found.append(word)
        return found

    def _runs_on(self, end: int) -> bool:
        if self._paragraphs[end] != self._paragraphs[end + 1]:
            return False
        asked = self._strings[end - 1] in ("?", "!", ",") and self._verbs[end + 1 : end + 3].any()
        return bool(asked or self._strings[end + 1].islower())

    def actor(self, edge: int, step: int) -> int:
        """Who acts in the narration beside a quotation's edge: The girl smiled. “I will.”"""
        word = edge + step
        if not 0 <= word < len(self._strings) or self._quoted[word]:
            return NO_ROW
        if self._paragraphs[word] != self._paragraphs[edge]:
            return NO_ROW
        start, stop = self._bounds[self._sentences[word] :][:2]
        start, stop = (word, stop) if step > 0 else (start, edge)
        found = np.flatnonzero(self._actors[start:stop])
        return int(start + found[0]) if len(found) else NO_ROW

    def vocative(self, quotation: Quotation) -> int:
        """A person who is set off by a comma: “No, my dear Watson, not all.”"""
        pos, types = self._words["pos"], self._words["type"]
        for last in np.flatnonzero(self._address_ends[quotation.begin : quotation.end + 1]):
            end = quotation.begin + int(last)
            for word in range(end, max(end - _LONGEST_ADDRESS, quotation.begin), -1):
                if pos[word] not in ("N", "ADJ", None) and types[word] != "possessive":
                    break
                left, right = self._strings[word - 1], self._strings[end + 1]
                opens = left in MARKS or self._sentences[word - 1] != self._sentences[word]
                if left == "," or (opens and right == ","):
                    head = int(self._name_heads[end])
                    return head if word <= head <= end else end
        return NO_ROW


def _verbs_of_speech(document: Document) -> Array:
    words, language = document.words, language_code(document.features.get("language"))
    known = language in resources.names("speech")
    listed = resources.load("speech", language)["verbs"].split() if known else ()
    found = among(words["lemma"], listed) | among(words["string"], listed)
    return found & ~among(words["pos"], ("N", "ADJ"))


def _people(words: Table) -> Array:
    """Words for a person, names that may be one, and the pronouns of one."""
    names = (words["type"] == "proper") & missing(words["semantic_class"])
    pronouns = (words["type"] == "personal") & (words["number"] == "singular")
    pronouns &= words["natural_gender"] != "neuter"
    return np.asarray((words["semantic_class"] == "person") | names | pronouns)
