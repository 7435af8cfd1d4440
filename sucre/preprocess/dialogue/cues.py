"""Local cues to a quotation's speaker and addressee: verbs of speech, subjects and vocatives."""

from functools import cached_property

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, missing
from sucre.preprocess.arrays import after, among, before
from sucre.preprocess.dialogue.quotations import QUOTES, Quotation, paragraphs_of, speech_data
from sucre.preprocess.syntax.dependencies import Syntax

_WINDOW_AFTER, _WINDOW_BEFORE = 8, 24
"""How many words on each side of a quotation are searched for a verb of speech."""
_SUBJECT_WINDOW, _LONGEST_VOCATIVE = 4, 4
_CLAUSE_PUNCTUATION = frozenset({",", ".", "!", "?", ";", ":", "--", "—"})


class SpeakerCues:
    """The cues in one document. Each public method returns a word's index, or NO_ROW."""

    def __init__(self, document: Document, syntax: Syntax, quotations: list[Quotation]) -> None:
        words = document.words
        self._words, self._syntax = words, syntax
        self._strings, self._sentences = words["string"], words["sentence"]
        self._paragraphs, self._bounds = paragraphs_of(document), document.sentence_bounds()
        self._quoted = np.zeros(len(words), dtype=bool)
        for begin, end in quotations:
            self._quoted[begin : end + 1] = True
        self.verbs = _verbs_of_speech(document, self._quoted)
        nominal = among(words["pos"], ("N", "PRON")) & (words["type"] != "possessive")
        self._nominal = nominal & (words["name_part"] != "title") & ~syntax.related("name")
        people = _people(words)
        self._people = self._nominal & people
        self._actors = self._people & ~self._quoted & (syntax.related("subject") | ~syntax.parsed)
        punctuation = among(self._strings, _CLAUSE_PUNCTUATION)
        self._vocative_ends = before(punctuation) & people & (words["pos"] == "N")

    @cached_property
    def subjects(self) -> Array:
        """Each verb's subject outside quotations. A conjunct with none takes the first one's."""
        syntax, subjects = self._syntax, np.full(len(self._strings), NO_ROW)
        rows = np.flatnonzero(syntax.related("subject") & self._nominal & ~self._quoted)
        subjects[syntax.governor[rows]] = rows
        shared = subjects[syntax.chain_heads(syntax.related("conjunct"))]
        return np.where(subjects == NO_ROW, shared, subjects)

    @cached_property
    def _name_heads(self) -> Array:
        return self._syntax.chain_heads(self._syntax.related("name"))

    def speech_verb_subject(self, quotation: Quotation) -> int:
        """The subject of a verb of speech just after the quotation, or just before it."""
        sides = [self._narration(quotation.end, 1), self._narration(quotation.begin, -1)]
        announced = sides[1] and self._strings[quotation.begin - 1] == ":"
        for nearby in reversed(sides) if announced else sides:
            if (verb := next((word for word in nearby if self.verbs[word]), NO_ROW)) == NO_ROW:
                continue
            if self.subjects[verb] != NO_ROW:
                return int(self.subjects[verb])
            beside = [w for w in nearby if self._nominal[w] and abs(w - verb) <= _SUBJECT_WINDOW]
            if beside:
                return min(beside, key=lambda w: (not self._people[w], abs(w - verb), -w))
        return NO_ROW

    def _narration(self, edge: int, step: int) -> list[int]:
        """The unquoted words after (`step` 1) or before (-1) a quotation, in its sentence."""
        found: list[int] = []
        window = _WINDOW_AFTER if step > 0 else _WINDOW_BEFORE
        for word in range(edge + step, edge + step * (window + 1), step):
            if not 0 <= word < len(self._strings) or self._quoted[word]:
                break
            # A sentence splitter may cut between “Why?” and "he asked".
            own = edge + 1 if step > 0 and self._sentence_continues(edge) else edge
            if self._sentences[word] != self._sentences[own] or self._strings[word] == ".":
                break
            found.append(word)
        return found

    def _sentence_continues(self, end: int) -> bool:
        """Whether the words after a closing mark continue its sentence, as in “Why?” he asked."""
        if self._paragraphs[end] != self._paragraphs[end + 1]:
            return False
        tagged = self._strings[end - 1] in ("?", "!", ",") and self.verbs[end + 1 : end + 3].any()
        return bool(tagged or self._strings[end + 1].islower())

    def actor(self, edge: int, step: int) -> int:
        """The person who is the subject of the narration after (`step` 1) or before (-1) `edge`.

        That is "girl" in: The girl smiled. “I will.” With no syntax, it is the first person named.
        """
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
        for last in np.flatnonzero(self._vocative_ends[quotation.begin : quotation.end + 1]):
            end = quotation.begin + int(last)
            for word in range(end, max(end - _LONGEST_VOCATIVE, quotation.begin), -1):
                if pos[word] not in ("N", "ADJ", None) and types[word] != "possessive":
                    break
                left, right = self._strings[word - 1], self._strings[end + 1]
                opens = left in QUOTES or self._sentences[word - 1] != self._sentences[word]
                if left == "," or (opens and right == ","):
                    head = int(self._name_heads[end])
                    return head if word <= head <= end else end
        return NO_ROW


def _verbs_of_speech(document: Document, quoted: Array) -> Array:
    words, data = document.words, speech_data(document)
    listed = frozenset(data.get("verbs", "").split())
    found = among(words["lemma"], listed) | among(words["string"], listed)
    if data.get("verb_first_tags"):  # any verb will do in: «Bien», sonrió Ana.
        tag_starts = after(quoted) & ~quoted
        tag_starts |= after(tag_starts & (words["string"] == ","))
        tag_starts &= np.strings.islower(words["string"].astype("U1"))
        for _ in range(2):
            tag_starts |= after(tag_starts & (words["pos"] == "PRON"))
        found = found | (tag_starts & (words["pos"] == "V") & (words["person"] == 3))
    return found & ~among(words["pos"], ("N", "ADJ"))


def _people(words: Table) -> Array:
    """Which words may refer to a person: nouns for one, names of no known class, and pronouns."""
    names = (words["type"] == "proper") & missing(words["semantic_class"])
    pronouns = (words["type"] == "personal") & (words["number"] == "singular")
    pronouns &= words["natural_gender"] != "neuter"
    return np.asarray((words["semantic_class"] == "person") | names | pronouns)
