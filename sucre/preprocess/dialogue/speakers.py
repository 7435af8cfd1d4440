"""Speaker attribution by rules: group quotations into turns, each with a speaker and addressee."""

from dataclasses import dataclass

import numpy as np

from sucre.corpus.columns import SEXES
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.quotations import LONGEST_TITLE
from sucre.preprocess.dialogue.cues import SpeakerCues
from sucre.preprocess.dialogue.dashes import DASHES
from sucre.preprocess.dialogue.quotations import QUOTES, Quotation, find_quotations, paragraphs_of
from sucre.preprocess.syntax.dependencies import Syntax

_LONGEST_SPEECH_TAG = 25
"""The most words of narration, such as "she said", inside one turn."""
_LONGEST_GAP = 80
"""The most words of narration between two turns of one exchange."""


@dataclass
class _Turn:
    """Consecutive quotations of one speaker. The other fields are words' indices."""

    quotations: list[Quotation]
    speaker: int = NO_ROW
    vocative: int = NO_ROW
    addressee: int = NO_ROW

    @property
    def begin(self) -> int:
        return self.quotations[0].begin

    @property
    def end(self) -> int:
        return self.quotations[-1].end


def describe_dialogue(document: Document, syntax: Syntax) -> None:
    """Fill `quotation`, `speaker_wrdnum` and `addressee_wrdnum` for the words between quotes."""
    words = document.words
    columns = np.full((3, len(words)), np.nan)
    if quotations := find_quotations(document):
        for number, turn in enumerate(_Dialogue(document, syntax, quotations).turns):
            rows = number, turn.speaker, turn.addressee
            numbers = [[np.nan if row == NO_ROW else row + 1] for row in rows]
            for begin, end in turn.quotations:
                columns[:, begin : end + 1] = numbers
    words["quotation"], words["speaker_wrdnum"], words["addressee_wrdnum"] = columns


def _first_found(*words: int) -> int:
    return next((word for word in words if word != NO_ROW), NO_ROW)


class _Dialogue:
    """The turns of one document, attributed as docs/preprocessing.md describes."""

    def __init__(self, document: Document, syntax: Syntax, quotations: list[Quotation]) -> None:
        self._words, self._strings = document.words, document.words["string"]
        self._paragraphs = paragraphs_of(document)
        self._has_paragraphs = len(document.paragraphs) > 1
        self._cues = SpeakerCues(document, syntax, quotations)
        self.turns: list[_Turn] = []
        for quotation in quotations:
            speaker = self._cues.speech_verb_subject(quotation)
            self._add(_Turn([quotation], speaker, self._cues.vocative(quotation)))
        for exchange in self._exchanges():
            self._infer_participants(exchange)

    def _add(self, turn: _Turn) -> None:
        """Append a turn, or merge it into the last one if it continues that."""
        if self.turns and self._continues(last := self.turns[-1], turn):
            last.quotations += turn.quotations
            last.speaker = _first_found(last.speaker, turn.speaker)
            last.vocative = _first_found(last.vocative, turn.vocative)
        else:
            self.turns.append(turn)

    def _continues(self, last: _Turn, turn: _Turn) -> bool:
        strings, sentences = self._strings, self._words["sentence"]
        if strings[turn.begin] in DASHES:  # only one that opens a sentence opens a turn
            return bool(
                sentences[turn.begin - 1] == sentences[turn.begin] and turn.begin > last.end + 1
            )
        if self._paragraphs[last.end] != self._paragraphs[turn.begin]:
            # A long speech opens each of its paragraphs with a mark, and closes only the last.
            left_open = strings[last.begin] in QUOTES and strings[last.end] not in QUOTES
            return left_open and turn.begin == last.end + 1
        if self._has_paragraphs:
            # Two quotations that touch are a remark and its answer.
            return turn.begin > last.end + 1 and not self._are_two(last.speaker, turn.speaker)
        # With no paragraphs, a turn continues across a speech tag: “Yes,” she said. “I do.”
        # After a question and a full stop, though, the next quotation is the answer.
        return bool(
            last.end < last.speaker < turn.begin <= last.end + _LONGEST_SPEECH_TAG
            and turn.speaker in (NO_ROW, last.speaker)
            and sentences[turn.begin] - sentences[last.end + 1] <= 1
            and (strings[last.end - 1], strings[turn.begin - 1]) != ("?", ".")
        )

    def _are_two(self, word: int, other: int) -> bool:
        """Whether two speakers' words show different people: "Ann" and "Bo", "he" and "I"."""
        if NO_ROW in (word, other):
            return False
        both = [word, other]
        nouns = set(self._strings[both][self._words["pos"][both] == "N"])
        genders = set(self._words["natural_gender"][both]) & set(SEXES)
        return 2 in (len(nouns), len(genders), len(set(self._words["person"][both] == 1)))

    def _is_speech(self, turn: _Turn) -> bool:
        """A title or a borrowed phrase is short, with no speaker and no closing punctuation."""
        punctuated = not self._strings[turn.end - 1][-1:].isalnum()
        return turn.speaker != NO_ROW or punctuated or turn.end - turn.begin > LONGEST_TITLE

    def _exchanges(self) -> list[list[_Turn]]:
        """The turns of speech, grouped into conversations at each long stretch of narration."""
        exchanges: list[list[_Turn]] = []
        for turn in filter(self._is_speech, self.turns):
            if not exchanges or turn.begin - exchanges[-1][-1].end > _LONGEST_GAP:
                exchanges.append([])
            exchanges[-1].append(turn)
        return exchanges

    def _infer_participants(self, exchange: list[_Turn]) -> None:
        """Fill the missing speakers, then the addressees. With no cue, two people alternate."""
        nobody = _Turn([])
        padded = [nobody, nobody, *exchange, nobody]
        for earlier, previous, turn in zip(padded, padded[1:], exchange, strict=False):
            actor = self._cues.actor(turn.begin, -1)
            turn.speaker = _first_found(
                turn.speaker,
                NO_ROW if actor == previous.speaker else actor,
                self._cues.actor(turn.end, 1) if self._has_paragraphs else NO_ROW,
                previous.vocative,
                earlier.speaker,
            )
        for previous, turn, reply in zip(padded[1:], exchange, padded[3:], strict=False):
            others = (
                w for w in (previous.speaker, reply.speaker) if not self._same_word(w, turn.speaker)
            )
            turn.addressee = _first_found(turn.vocative, *others)

    def _same_word(self, word: int, other: int) -> bool:
        known = NO_ROW not in (word, other)
        return known and self._strings[word].lower() == self._strings[other].lower()
