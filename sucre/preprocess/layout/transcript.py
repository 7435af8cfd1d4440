"""Which labels of a text name speakers, how far each turn reaches, and whom it addresses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from sucre.preprocess.layout.labels import Form, Kind, Label, inner_labels, opening_label
from sucre.preprocess.layout.prose import (
    BLANK_LINE,
    PARAGRAPH_BREAK,
    SENTENCE_BREAK,
    Edit,
    Line,
    Prose,
    paragraphs,
)
from sucre.preprocess.layout.turns import Turn
from sucre.preprocess.layout.vocabulary import WORD, Vocabulary

_SAMPLE = 400
"""The characters of a turn by which it is judged to be speech."""
_LONGEST_TURN = 30_000
"""A label with more characters than this before the next one has only its own paragraph."""

_TEXT = re.compile(r"\S")
_NARRATION = re.compile(r"[a-z]{2}[.!?][\"'”’]?\s")
_ADDRESS = re.compile(r"\s*+(?:@(?P<handle>\w[\w.-]*\w|\w)|(?P<name>[^\W\d_][\w .'’-]{0,40}?)[,:])")


def read_transcript(prose: Prose, vocabulary: Vocabulary) -> tuple[Prose, list[Turn]]:
    """The prose with each turn a paragraph and each label a sentence, and the turns."""
    string = prose.string
    labels = _without_headings(list(_labels(string, vocabulary)))
    if not labels:
        return prose, []
    names = _speaker_names(labels, string, vocabulary)
    edits = [
        Edit(label.start, label.start, SENTENCE_BREAK)  # as in a list of keys and values
        for label, inner in labels
        if not inner and label.name.lower() not in names and label.name[0].isupper()
    ]
    spoken = [label for label, _ in labels if label.name.lower() in names]
    speakers = [names[label.name.lower()] for label in spoken]
    turns = []
    for label, end, speaker, addressee in zip(
        spoken, _ends(spoken, string), speakers, _addressees(spoken, speakers, string), strict=True
    ):
        edits += _label_edits(label, string)
        offsets = prose.begins[label.start], prose.ends[label.end - 1], prose.ends[end - 1]
        turns.append(Turn(int(offsets[0]), int(offsets[1]), int(offsets[2]), speaker, addressee))
    return prose.edited(edits), turns


def _labels(string: str, vocabulary: Vocabulary) -> Iterator[tuple[Label, bool]]:
    """Each label that wrapping cannot have put where it is, and whether it is inside a line."""
    for lines in paragraphs(string):
        found = [
            (before, line, label)
            for before, line in pairwise([None, *lines])
            if line and (label := opening_label(line, vocabulary))
            if label.form is not Form.CAPITALS or line is not lines[-1]
        ]
        for before, line, label in found:
            if before and label.form is not Form.CHAT and _runs_on(before, len(found), vocabulary):
                continue
            yield label, False
            if label.kind is not Kind.KEY:
                yield from ((inner, True) for inner in inner_labels(line, label.end, vocabulary))


def _runs_on(line: Line, labels: int, vocabulary: Vocabulary) -> bool:
    """Whether the line's sentence goes on. Among several labels, a line needs no full stop."""
    if vocabulary.is_finished(line.string) or line.string.endswith(":"):
        return False
    if labels == 1:
        return True
    return vocabulary.is_unfinished(line.string) and not opening_label(line, vocabulary)


def _without_headings(labels: list[tuple[Label, bool]]) -> list[tuple[Label, bool]]:
    """Lines in capitals are headings, unless two of them recur or name people."""
    capitals = [label for label, _ in labels if label.form is Form.CAPITALS]
    counts = Counter(label.name for label in capitals if label.kind is not Kind.KEY)
    cast = {n.name for n in capitals if counts[n.name] > 1 or n.kind is Kind.PERSON}
    if len(cast) < 2 or sum(map(counts.__getitem__, cast)) < max(3, len(capitals) / 2):
        cast = set()
    return [each for each in labels if each[0].form is not Form.CAPITALS or each[0].name in cast]


def _speaker_names(
    labels: list[tuple[Label, bool]], string: str, vocabulary: Vocabulary
) -> dict[str, str]:
    """The first spelling of each speaker's name, by its lower case.

    A person's label needs only a sentence after it. Any other needs speech, and a second speaker.
    """
    said: dict[str, list[str]] = defaultdict(list)
    first: dict[str, Label] = {}
    limits = [label.start for label, _ in labels[1:]] + [len(string)]
    for (label, inner), limit in zip(labels, limits, strict=True):
        name = label.name.lower()
        if not inner or label.kind is Kind.PERSON or name in first:
            first.setdefault(name, label)
            text = string[label.end : min(limit, label.end + _SAMPLE)].strip()
            said[name].append(BLANK_LINE.split(text, 1)[0])
    possible = {name for name, label in first.items() if label.kind is not Kind.KEY}
    speaking = {name for name in possible if any(_is_speech(t, vocabulary) for t in said[name])}
    fluent = {name for name in possible if any(map(_is_sentence, said[name]))} | speaking
    people = {name for name in possible if first[name].kind is Kind.PERSON}
    chatting = {name for name in possible if first[name].form is Form.CHAT}
    sure = (people & fluent) | (chatting & (people | speaking))
    recurring = {name for name in possible if len(said[name]) > 1}
    if not (
        (sure & speaking)
        or len({name for name in sure if len(name) > 1}) > 1
        or len(speaking) > max(1, len(first) / 2)
        or (speaking and len(fluent & recurring) > max(1, len(first) / 2))
    ):
        return {}
    alone = len(first) == 2 and len(possible) == 2
    names = sure | speaking | chatting | (fluent & recurring) | (possible if alone else people)
    return {name: first[name].name for name in names}


def _is_speech(text: str, vocabulary: Vocabulary) -> bool:
    """It asks, exclaims, answers, or says "I" or "you"."""
    words = [word for word in WORD.findall(text) if word == "I" or not word.isupper()]
    return (
        "?" in text
        or "!" in text
        or bool(words and words[0].lower() in vocabulary.replies)
        or any(
            vocabulary.feature(word, "pos") == "PRON"
            and vocabulary.feature(word, "person") in (1, 2)
            for word in words
        )
    )


def _is_sentence(text: str) -> bool:
    small = sum(word.islower() for word in WORD.findall(text))
    return small >= 3 or (text.endswith(".") and (small > 0 or len(text.split()) == 1))


def _ends(labels: list[Label], string: str) -> list[int]:
    """Where each turn ends. In a story that quotes some turns, narration follows a blank line."""
    if not labels:
        return []
    limits = [label.start for label in labels[1:]] + [len(string)]
    short = []
    for label, limit in zip(labels, limits, strict=True):
        text = _TEXT.search(string, label.end, limit)
        blank = text and BLANK_LINE.search(string, text.start(), limit)
        short.append(blank.start() if blank and _TEXT.search(string, blank.end(), limit) else limit)
    narrated = bool(_NARRATION.search(string, 0, labels[0].start))
    recurs = len({label.name for label in labels}) < len(labels)
    inner_long = short[:-1] != limits[:-1]
    may_be_long = [recurs or not narrated] * (len(labels) - 1)
    may_be_long.append(not narrated or (recurs and inner_long))
    return [
        limit if long and limit - label.end <= _LONGEST_TURN else end
        for label, limit, end, long in zip(labels, limits, short, may_be_long, strict=True)
    ]


def _addressees(labels: list[Label], speakers: list[str], string: str) -> Iterator[str | None]:
    """Whom a turn opens by naming, or else the last other speaker, or else the next."""
    everyone = list(dict.fromkeys(speakers))
    by_name = {word.lower(): name for name in reversed(everyone) for word in name.split()}
    by_name |= {name.lower(): name for name in everyone}
    other, last = everyone[1] if len(everyone) > 1 else None, None
    for label, speaker in zip(labels, speakers, strict=True):
        if last not in (None, speaker):
            other = last
        found = _ADDRESS.match(string, label.end)
        named = found and by_name.get((found["handle"] or found["name"]).lower())
        yield named if named and named != speaker else other
        last = speaker


def _label_edits(label: Label, string: str) -> Iterator[Edit]:
    """Keep the name and the colon. The turn's text may start in a later line or paragraph."""
    text = _TEXT.search(string, label.end, label.end + _SAMPLE)
    yield Edit(label.start, label.words[0][0], PARAGRAPH_BREAK)
    for (_, end), (start, _) in pairwise(label.words):
        # The tokenizer would take "D:" or "):" for a face.
        apart = string[start] not in ":：" or string[end - 1] in ")D"
        yield Edit(end, start, " " if apart and string[start] != "." else "")
    yield Edit(label.words[-1][1], text.start() if text else label.end, SENTENCE_BREAK)
