"""Turns of quoted speech: who says each, and to whom."""

from dataclasses import dataclass

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.preprocess.dialogue.cues import Cues
from sucre.preprocess.dialogue.quotations import MARKS, Quotation, find_quotations, paragraphs_of
from sucre.preprocess.syntax.dependencies import Syntax

_LONGEST_TITLE, _LONGEST_TAG, _LONGEST_PAUSE = 12, 25, 80


@dataclass
class _Turn:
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
    if quotations := list(find_quotations(document)):
        for number, turn in enumerate(_Dialogue(document, syntax, quotations).turns):
            rows = np.array([[number], [turn.speaker], [turn.addressee]])
            for begin, end in turn.quotations:
                columns[:, begin : end + 1] = np.where(rows == NO_ROW, np.nan, rows + 1)
    words["quotation"], words["speaker_wrdnum"], words["addressee_wrdnum"] = columns


def _first(*words: int) -> int:
    return next((word for word in words if word != NO_ROW), NO_ROW)


class _Dialogue:
    def __init__(self, document: Document, syntax: Syntax, quotations: list[Quotation]) -> None:
        self._words, self._strings = document.words, document.words["string"]
        self._paragraphs = paragraphs_of(document)
        self._has_paragraphs = len(document.paragraphs) > 1
        self._cues = Cues(document, syntax, quotations)
        self.turns: list[_Turn] = []
        for quotation in quotations:
            self._add(_Turn([quotation], self._cues.tag(quotation), self._cues.vocative(quotation)))
        for exchange in self._exchanges():
            self._complete(exchange)

    def _add(self, turn: _Turn) -> None:
        """What one speaker says at a stretch is one turn."""
        if self.turns and self._goes_on(last := self.turns[-1], turn):
            last.quotations += turn.quotations
            last.speaker = _first(last.speaker, turn.speaker)
            last.vocative = _first(last.vocative, turn.vocative)
        else:
            self.turns.append(turn)

    def _goes_on(self, last: _Turn, turn: _Turn) -> bool:
        strings, sentences = self._strings, self._words["sentence"]
        if self._paragraphs[last.end] != self._paragraphs[turn.begin]:
            # A long speech opens each of its paragraphs with a mark, and closes only the last.
            return strings[last.end] not in MARKS and turn.begin == last.end + 1
        if self._has_paragraphs:
            speakers = [word for word in (last.speaker, turn.speaker) if word != NO_ROW]
            return len({strings[w] for w in speakers if self._words["pos"][w] == "N"}) < 2
        # With no paragraphs to go by: “Yes,” she said. “I do.” But a question gets an answer.
        return bool(
            last.end < last.speaker < turn.begin <= last.end + _LONGEST_TAG
            and turn.speaker in (NO_ROW, last.speaker)
            and sentences[turn.begin] - sentences[last.end + 1] <= 1
            and (strings[last.end - 1], strings[turn.begin - 1]) != ("?", ".")
        )

    def _is_speech(self, turn: _Turn) -> bool:
        """A title or a borrowed phrase is short, with no speaker and no closing punctuation."""
        punctuated = not self._strings[turn.end - 1][-1:].isalnum()
        return turn.speaker != NO_ROW or punctuated or turn.end - turn.begin > _LONGEST_TITLE

    def _exchanges(self) -> list[list[_Turn]]:
        exchanges: list[list[_Turn]] = []
        for turn in filter(self._is_speech, self.turns):
            if not exchanges or turn.begin - exchanges[-1][-1].end > _LONGEST_PAUSE:
                exchanges.append([])
            exchanges[-1].append(turn)
        return exchanges

    def _complete(self, exchange: list[_Turn]) -> None:
        """Where nothing says otherwise, two people take turns."""
        nobody = _Turn([])
        padded = [nobody, nobody, *exchange, nobody]
        for earlier, previous, turn in zip(padded, padded[1:], exchange, strict=False):
            actor = self._cues.actor(turn.begin, -1)
            turn.speaker = _first(
                turn.speaker,
                NO_ROW if actor == previous.speaker else actor,
                self._cues.actor(turn.end, 1) if self._has_paragraphs else NO_ROW,
                previous.vocative,
                earlier.speaker,
            )
        for previous, turn, reply in zip(padded[1:], exchange, padded[3:], strict=False):
            others = (
                w for w in (previous.speaker, reply.speaker) if not self._alike(w, turn.speaker)
            )
            turn.addressee = _first(turn.vocative, *others)

    def _alike(self, word: int, other: int) -> bool:
        known = NO_ROW not in (word, other)
        return known and self._strings[word].lower() == self._strings[other].lower()
