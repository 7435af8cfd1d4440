"""The table of a document's quotations: who says which words, and to whom."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document, kept_rows
from sucre.corpus.table import Array, Table, group_starts, integers, objects, or_zero
from sucre.corpus.turns import LabelledTurn, labelled_turns

NICKNAME_MARKS = frozenset("\"'“”‘’„«»")
LONGEST_TITLE = 12
"""A quotation of more words than this is speech, and not a title or a borrowed phrase."""


class Speech(NamedTuple):
    """One row: the words between a pair of quotation marks, or a labelled turn less its label."""

    begin: int
    end: int
    """The first and last words, marks included."""
    turn: int
    """From 1. The parts of “Yes,” she said, “I do” share it."""
    speaker: int = NO_ROW
    """A markable of the speaker's entity."""
    addressee: int = NO_ROW
    confidence: float = np.nan
    """In the speaker."""
    speaker_label: str | None = None
    """What the text or its file calls the speaker of a labelled turn."""
    addressee_label: str | None = None

    def moved(self, words: int, markables: int) -> "Speech":
        """The same after so many more words and markables, as in a batch."""
        speaker, addressee = (
            n if n == NO_ROW else n + markables for n in (self.speaker, self.addressee)
        )
        begin, end = self.begin + words, self.end + words
        return self._replace(begin=begin, end=end, speaker=speaker, addressee=addressee)


class Dialogue(NamedTuple):
    """A document's people and what they say."""

    characters: Table
    """`entity`, `name`, `names`, `gender`, `mentions` and `quotations`; most mentioned first."""
    quotations: Table
    """The columns of `Speech`, with `text`, and each party's `_name` and `_entity`."""


def quotation_table(speeches: Iterable[Speech]) -> Table:
    """In text order: by first word, and the longer first."""
    rows = sorted(speeches, key=_text_order)
    columns = list(zip(*rows, strict=True)) or [()] * len(Speech._fields)
    table = Table(len(rows))
    for name, values in zip(Speech._fields, columns, strict=True):
        if name == "confidence":
            table[name] = np.array(values, dtype=float)
        else:
            table[name] = objects(values) if name.endswith("label") else integers(values)
    return table


def among_kept(quotations: Table, kept: Array) -> Table:
    """The quotations, once only the markables in this mask are left."""
    rows = kept_rows(kept)
    return quotations.with_columns(
        speaker=rows[quotations["speaker"]], addressee=rows[quotations["addressee"]]
    )


def speeches_of(document: Document) -> list[Speech]:
    """The rows of its settled quotations, or else what its words and sentences tell of them."""
    if (settled := document.quotations) is not None:
        columns = (settled[name].tolist() for name in Speech._fields)
        return [Speech(*row) for row in zip(*columns, strict=True)]
    labelled = ([labelled_speech(turn)] for turn in labelled_turns(document) if turn.words)
    return sorted(numbered(chain(labelled, _quoted(document))), key=_text_order)


def labelled_speech(turn: LabelledTurn, speaker: int = NO_ROW, addressee: int = NO_ROW) -> Speech:
    edges = turn.words[0], turn.words[-1]
    return Speech(*edges, 0, speaker, addressee, 1.0, turn.speaker, turn.addressee)


def numbered(turns: Iterable[list[Speech]]) -> Iterator[Speech]:
    """The parts of these turns, each with its turn's place in the text."""
    for number, parts in enumerate(sorted(turns, key=lambda parts: _text_order(parts[0])), 1):
        yield from (part._replace(turn=number) for part in parts)


def _text_order(speech: Speech) -> tuple[int, int]:
    return speech.begin, -speech.end


def _quoted(document: Document) -> Iterator[list[Speech]]:
    """The parts of each turn in the words' column `quotation`, if it is speech."""
    words, markables = document.words, document.markables
    numbers, *parties = (
        or_zero(words[name]).clip(0) for name in ("quotation", "speaker_wrdnum", "addressee_wrdnum")
    )
    longest_first = np.argsort(markables["begin"] - markables["end"], kind="stable")
    headed_by = dict(zip(markables["head"][longest_first], longest_first.tolist(), strict=True))
    name_parts, governors = words["name_part"], words["governor"]

    def markable(word: int) -> int:
        """A corpus may take another word of a name for its head."""
        if not 0 <= word < len(words):
            return NO_ROW
        others = (governors[word], word - 1) if name_parts[word] else ()
        heads = (word, *(other for other in others if other != NO_ROW and name_parts[other]))
        return next((headed_by[head] for head in heads if head in headed_by), NO_ROW)

    turns: dict[int, list[Speech]] = {}
    for begin, stop in pairwise([*group_starts(numbers).tolist(), len(words)]):
        if numbers[begin]:
            speaker, addressee = (markable(column[begin] - 1) for column in parties)
            speech = Speech(begin, stop - 1, 0, speaker, addressee)
            turns.setdefault(numbers[begin], []).append(speech)
    for parts in turns.values():
        # A title or a borrowed phrase is short, with no speaker and no closing punctuation.
        first, last = parts[0].begin, parts[-1].end
        punctuated = not words["string"][last - 1][-1:].isalnum()
        if parties[0][first] or punctuated or last - first > LONGEST_TITLE:
            yield parts
