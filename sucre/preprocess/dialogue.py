"""Quotations, who says them, and to whom."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array
from sucre.preprocess import resources
from sucre.preprocess.arrays import among
from sucre.preprocess.syntax import Syntax

_DOUBLE = {'"', "“", "”", "„", "«", "»", "``", "''"}
_SINGLE = {"‘", "’", "`", "'", "‚"}
_NEVER_OPEN = {"”", "’", "''"}
_LONGEST_QUOTATION = 600
_VERB_REACH, _SUBJECT_REACH, _LONGEST_ASIDE, _LONGEST_PAUSE = 8, 4, 15, 80


@dataclass
class _Quotation:
    begin: int
    end: int
    speaker: int = NO_ROW
    turn: int = 0


def describe_dialogue(document: Document, syntax: Syntax) -> None:
    """Fill `quotation`, `speaker_wrdnum` and `addressee_wrdnum` for the words between quotes."""
    words = document.words
    quotations = list(_quotations(document))
    columns = np.full((3, len(words)), np.nan)
    if quotations:
        _attribute(document, syntax, quotations)
        turns = _turns(document, quotations)
        for quotation in quotations:
            people = turns[quotation.turn].speaker, _addressee(turns, quotation.turn)
            values = [quotation.turn + 1, *(np.nan if w == NO_ROW else w + 1 for w in people)]
            columns[:, quotation.begin : quotation.end + 1] = np.array(values)[:, None]
    words["quotation"], words["speaker_wrdnum"], words["addressee_wrdnum"] = columns


def _paragraphs(document: Document) -> Array:
    return np.asarray(document.sentences["paragraph"][document.words["sentence"]])


def _quotations(document: Document) -> Iterator[_Quotation]:
    """The outermost ones. One that is left open ends with its paragraph."""
    words, paragraphs = document.words, _paragraphs(document)
    strings, begin = words["string"], NO_ROW
    marks = among(strings, _DOUBLE) | (
        among(strings, _SINGLE) & among(words["pos"], ("PUNCT", None))
    )

    def limit() -> int:
        return min(
            int(np.searchsorted(paragraphs, paragraphs[begin], "right")) - 1,
            begin + _LONGEST_QUOTATION,
        )

    for row in np.flatnonzero(marks).tolist():
        mark = strings[row]
        if begin != NO_ROW and row > limit():
            yield _Quotation(begin, limit())
            begin = NO_ROW
        if begin == NO_ROW:
            apostrophe = mark == "'" and row > 0 and strings[row - 1][-1:].isalpha()
            begin = NO_ROW if mark in _NEVER_OPEN or apostrophe else row
        elif (mark in _DOUBLE) == (strings[begin] in _DOUBLE):
            reopens = mark == strings[begin] and mark not in "\"'"
            yield _Quotation(begin, row - reopens)
            begin = row if reopens else NO_ROW
    if begin != NO_ROW:
        yield _Quotation(begin, limit())


def _attribute(document: Document, syntax: Syntax, quotations: list[_Quotation]) -> None:
    """The speaker is the subject of a verb of speech just after the quotation, or just before it."""
    words, quoted = document.words, np.zeros(len(document.words), dtype=bool)
    for quotation in quotations:
        quoted[quotation.begin : quotation.end + 1] = True
    language = str(document.features.get("language")).lower()[:2]
    listed = (
        resources.load("speech", language)["verbs"].split()
        if language in resources.names("speech")
        else ()
    )
    verbs = (among(words["lemma"], listed) | among(words["string"], listed)) & ~among(
        words["pos"], ("N", "ADJ")
    )
    nominal = ~quoted & among(words["pos"], ("N", "PRON")) & (words["type"] != "possessive")
    nominal &= (words["name_part"] != "title") & ~syntax.related("name")
    subjects = np.full(len(words), NO_ROW)
    rows = np.flatnonzero(syntax.related("subject") & nominal)
    subjects[syntax.governor[rows]] = rows
    subjects = np.where(
        subjects == NO_ROW, subjects[syntax.tops(syntax.related("conjunct"))], subjects
    )
    for quotation in quotations:
        for edge, step in ((quotation.end, 1), (quotation.begin, -1)):
            nearby = _outside(document, quoted, edge, step, _VERB_REACH * (1 if step > 0 else 3))
            verb = next((word for word in nearby if verbs[word]), NO_ROW)
            if verb != NO_ROW and quotation.speaker == NO_ROW:
                beside = sorted(
                    (w for w in nearby if abs(w - verb) <= _SUBJECT_REACH),
                    key=lambda w: abs(w - verb - 0.1),
                )
                fallback = next((word for word in beside if nominal[word]), NO_ROW)
                quotation.speaker = int(subjects[verb]) if subjects[verb] != NO_ROW else fallback


def _outside(document: Document, quoted: Array, edge: int, step: int, reach: int) -> list[int]:
    """The narration that runs on from a quotation's edge, within one sentence."""
    words, found = document.words, []
    for word in range(edge + step, edge + step * (reach + 1), step):
        if not 0 <= word < len(words) or quoted[word] or words["string"][word] == ".":
            break
        # A sentence splitter may cut between “Why?” and "he asked"; the small letter tells.
        runs_on = step > 0 and words["string"][edge + 1].islower()
        if words["sentence"][word] != words["sentence"][edge + step * runs_on]:
            break
        found.append(word)
    return found


def _turns(document: Document, quotations: list[_Quotation]) -> list[_Quotation]:
    """Join what one speaker says at a stretch. In an exchange, two speakers take turns."""
    paragraphs, sentences = _paragraphs(document), document.words["sentence"]
    turns: list[_Quotation] = []
    for previous, quotation in zip([None, *quotations], quotations, strict=False):
        goes_on = False
        if previous:
            gap = quotation.begin - previous.end - 1
            aside = (
                0 < gap <= _LONGEST_ASIDE
                and sentences[quotation.begin] - sentences[previous.end + 1] <= 1
            )
            unclaimed = previous.speaker > previous.end and quotation.speaker in (
                NO_ROW,
                previous.speaker,
            )
            together = paragraphs[previous.end] == paragraphs[quotation.begin]
            goes_on = together and (
                len(document.paragraphs) > 1
                or (aside and unclaimed and _interrupted(document, previous, quotation))
            )
        if goes_on:
            turns[-1].end = quotation.end
            turns[-1].speaker = (
                quotation.speaker if turns[-1].speaker == NO_ROW else turns[-1].speaker
            )
        else:
            turns.append(_Quotation(quotation.begin, quotation.end, quotation.speaker))
        quotation.turn = len(turns) - 1
    for number in range(2, len(turns)):
        if (
            turns[number].speaker == NO_ROW
            and _replies(turns, number)
            and _replies(turns, number - 1)
        ):
            turns[number].speaker = turns[number - 2].speaker
    return turns


def _interrupted(document: Document, previous: _Quotation, quotation: _Quotation) -> bool:
    """“Yes,” she said, “I do”; or a speech that goes on at length after “Yes,” she said."""
    strings = document.words["string"]
    return bool(
        strings[quotation.begin - 1] != "."
        or quotation.end - quotation.begin > 3 * (previous.end - previous.begin)
    )


def _replies(turns: list[_Quotation], number: int) -> bool:
    return 0 < number < len(turns) and turns[number].begin - turns[number - 1].end <= _LONGEST_PAUSE


def _addressee(turns: list[_Quotation], number: int) -> int:
    """Who spoke just before, or else who answers."""
    before = turns[number - 1].speaker if _replies(turns, number) else NO_ROW
    after = turns[number + 1].speaker if _replies(turns, number + 1) else NO_ROW
    return next(
        (word for word in (before, after) if word not in (NO_ROW, turns[number].speaker)), NO_ROW
    )
