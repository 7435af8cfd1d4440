"""Which labels of a text name speakers, how far each turn reaches, and whom it addresses."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from sucre.preprocess.layout.labels import Form, Kind, Label, inner_labels, opening_label
from sucre.preprocess.layout.lines import Line, paragraphs
from sucre.preprocess.layout.prose import BLANK_LINE, PARAGRAPH_BREAK, SENTENCE_BREAK, Edit, Prose
from sucre.preprocess.layout.turns import Turn
from sucre.preprocess.layout.vocabulary import WORD, Vocabulary

_SHORT_LINE = 50
"""A line of fewer characters was not wrapped."""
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
        last = None
        for before, line, label in found:
            if before and label.form is not Form.CHAT and not _is_closed(before, vocabulary):
                # Neither a chat's lines nor the title above them need a full stop.
                short = len(before.string) < _SHORT_LINE
                title = short and before is lines[0] and len(found) > 1
                alike = last is not None and last.name.islower() == label.name.islower()
                if not (last or title) or (
                    vocabulary.is_unfinished(before.string) and not (short and alike)
                ):
                    continue
            if label.name.islower() and label.end == line.end and before:
                continue
            yield (last := label), False
            if label.kind is not Kind.KEY:
                yield from ((inner, True) for inner in inner_labels(line, label.end, vocabulary))


def _is_closed(line: Line, vocabulary: Vocabulary) -> bool:
    """Whether the line surely ends a sentence."""
    return line.has_break or line.string.endswith(":") or vocabulary.is_finished(line.string)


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
    """The first spelling of each speaker's name, by its lower case; none if it is no transcript."""
    first, said = _texts_by_label(labels, string)
    possible = {name for name, label in first.items() if label.kind is not Kind.KEY}

    def saying(test: Callable[[str], bool]) -> set[str]:
        return {name for name in possible if any(map(test, said[name]))}

    speaking = saying(lambda text: _is_speech(text, vocabulary))
    fluent = saying(_is_sentence) | speaking
    people = {name for name in possible if first[name].kind is Kind.PERSON}
    chatting = {name for name in possible if first[name].form is Form.CHAT}
    recurring = {name for name in possible if len(said[name]) > 1}
    sure = (people & fluent) | (chatting & (people | speaking))
    likely = sure | (fluent & recurring)
    most = max(1, len(first) / 2)
    is_transcript = (
        # A person says "I" or "you", or two people talk.
        (sure & saying(lambda text: _has_pronoun(text, vocabulary)))
        or (speaking and len(sure) > 1)
        # The text opens with people's sentences. Single letters may only number a list.
        or (sum(len(name) > 1 for name in sure) > most and not _is_narrated(labels[0][0], string))
        # Most labels come before speech, and one of them is likely a person's or says "I".
        or (speaking and likely and len(likely | speaking) > most)
        or (len(speaking) > most and saying(lambda text: _has_pronoun(text, vocabulary, (1,))))
    )
    names = likely | speaking | chatting | (possible if len(first) == 2 else people)
    if not is_transcript or (len(names) < len(possible) / 2 and not names & recurring):
        return {}
    return {name: first[name].name for name in names}


def _texts_by_label(
    labels: list[tuple[Label, bool]], string: str
) -> tuple[dict[str, Label], dict[str, list[str]]]:
    """By lower-cased name: its first label, and the start of the text after each of its labels."""
    first: dict[str, Label] = {}
    said = defaultdict(list)
    limits = [label.start for label, _ in labels[1:]] + [len(string)]
    for (label, inner), limit in zip(labels, limits, strict=True):
        name = label.name.lower()
        if not inner or label.kind is Kind.PERSON or name in first:
            first.setdefault(name, label)
            text = string[label.end : min(limit, label.end + _SAMPLE)].strip()
            said[name].append(BLANK_LINE.split(text, 1)[0])
    return first, said


def _is_speech(text: str, vocabulary: Vocabulary) -> bool:
    """It asks, exclaims, answers, or says "I" or "you"."""
    first = WORD.match(text)
    replies = first is not None and first[0].lower() in vocabulary.replies
    return replies or "?" in text or "!" in text or _has_pronoun(text, vocabulary)


def _has_pronoun(text: str, vocabulary: Vocabulary, persons: tuple[int, ...] = (1, 2)) -> bool:
    return any(
        vocabulary.feature(word, "person") in persons and vocabulary.feature(word, "pos") == "PRON"
        for word in WORD.findall(text)
        if word != "US"
    )


def _is_narrated(first: Label, string: str) -> bool:
    """Whether whole sentences come before the first label."""
    return bool(_NARRATION.search(string, 0, first.start))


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
    narrated = _is_narrated(labels[0], string)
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
