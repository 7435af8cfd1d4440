"""The forms of a label before a line: "Ann:", "[10:32] Ann:", "<ann>". It may name a speaker."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from sucre.preprocess.layout.line_breaks import is_greeting
from sucre.preprocess.layout.lines import Line
from sucre.preprocess.layout.vocabulary import WORD, Vocabulary

_CLOCK = r"\d{1,2}[:.]\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_TIME = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?:,?\s|T))?{_CLOCK}Z?(?:,\ \d\d?[/.]\d\d?[/.]\d+)?"
_STAMP = rf"[\[(]?{_TIME}[\])]?"
_NAME = r"[^\W\d_][\w.'’-]{0,30}+(?:\ (?:&\ )?(?!\d\d?:\d)\#?\w[\w.'’-]{0,30}+){0,4}"
_PHONE = r"\+\d[\d ()-]{6,20}+"
_LABEL = re.compile(
    rf"""\u200e?(?P<before>{_STAMP}\s++(?:[-–]\s)?)?(?:
      <[@+]?(?P<nick>[^\W\d][\w|^-]{{0,30}})>:?(?=\s)
    | [\[@]?(?P<name>{_NAME}|{_PHONE})\]?(?:\s++(?P<after>{_STAMP}))?
      (?:\ (?P<aside>[(\[][^()\[\]]{{1,40}}[)\]]))?\ *+(?P<colon>[:：])(?=\s|$|[^\W\d_]\w*+\s|["“])
    | (?P<heading>{_NAME})(?:,|\ [-–—])?\s++(?P<under>{_STAMP})$
    | (?P<letter>[QA])(?P<stop>\.)(?=\s)
    )""",
    re.VERBOSE,
)
_CAPITALS = re.compile(r"(?P<heading>[A-Z][A-Z.'’-]+(?: [A-Z][A-Z.'’-]+){0,2})(?<!\.)$")
_AFTER_SENTENCE = re.compile(r"[.!?…][\"'”’)]?\s++(?=\w)")
_PARTICLES = frozenset(
    {"al", "and", "bin", "da", "de", "del", "der", "di", "la", "of", "van", "von"}
)


class Kind(Enum):
    """What a label's words say of it."""

    PERSON = auto()
    UNKNOWN = auto()
    KEY = auto()


class Form(Enum):
    COLON = auto()
    CHAT = auto()
    """With a time or in angle brackets, as only a chat program writes it."""
    CAPITALS = auto()
    """A line in capitals without a colon, as in a screenplay."""


class Label(NamedTuple):
    """From `start` to `end` in the prose."""

    start: int
    end: int
    name: str
    kind: Kind
    words: list[tuple[int, int]]
    """The ranges that stay: the name, an aside such as "(host)", and the colon."""
    form: Form


def opening_label(line: Line, vocabulary: Vocabulary) -> Label | None:
    found = _LABEL.match(line.string) or _CAPITALS.match(line.string)
    return _label(found, line, vocabulary) if found else None


def inner_labels(line: Line, after: int, vocabulary: Vocabulary) -> Iterator[Label]:
    """The labels that follow a whole sentence in the line, from this offset of the prose on."""
    done = after - line.start
    for stop in _AFTER_SENTENCE.finditer(line.string, done):
        found = stop.start() >= done and _LABEL.match(line.string, stop.end())
        if found and found["colon"] and (label := _label(found, line, vocabulary)):
            done = found.end()
            yield label


def _label(found: re.Match[str], line: Line, vocabulary: Vocabulary) -> Label | None:
    groups = [name for name, value in found.groupdict().items() if value]
    kept = [name for name in groups if name not in ("before", "after", "under")]
    name, chat = found[kept[0]].strip(), len(kept) < len(groups) or "nick" in groups
    if (kind := _kind(name, chat, vocabulary)) is None:
        return None
    form = Form.CHAT if chat else Form.CAPITALS if found.re is _CAPITALS else Form.COLON
    if "under" in groups and kind is not Kind.PERSON:
        return None
    start = line.start
    words = [(start + found.start(group), start + found.end(group)) for group in kept]
    return Label(start + found.start(), start + found.end(), name, kind, words, form)


def _kind(name: str, in_chat_form: bool, vocabulary: Vocabulary) -> Kind | None:
    """None if the words are no label, but the start of a sentence such as "Ann said:"."""
    parts = name.split()
    words = [word.lower() for word in WORD.findall(name)]
    if not words:
        return Kind.PERSON if in_chat_form else None  # a telephone number
    if is_greeting(name, vocabulary):
        return None
    if any(part[0].isdigit() for part in parts[1:-1]):
        return None
    if any(p.endswith(".") and len(p) > 2 and not vocabulary.is_title(p) for p in parts[:-1]):
        return None
    head = words[-2] if len(words) > 1 and len(words[-1]) == 1 else words[-1]  # Speaker B
    if name.lower() in vocabulary.not_speakers or "".join(words) in vocabulary.not_speakers:
        return Kind.KEY
    role = head in vocabulary.roles or (
        vocabulary.feature(head, "semantic_class") == "person"
        and vocabulary.feature(head, "pos") == "N"
    )
    if len(parts) > 1 and any(part.islower() and part not in _PARTICLES for part in parts):
        small = [word for word in words[1:] if vocabulary.feature(word, "pos") not in (None, "N")]
        verb = any(vocabulary.is_function_word(word) for word in words if word != "the")
        if small or verb or len(parts) > 3 or any(word.endswith("ed") for word in words):
            return None
        if not role and not in_chat_form:
            return None if vocabulary.is_given_name(words[0]) else Kind.KEY
    named = vocabulary.is_given_name(words[0]) or vocabulary.is_title(words[0])
    if words[0] in vocabulary.not_speakers or words[0] in vocabulary.divisions:
        return Kind.KEY
    if head in vocabulary.not_speakers or (words[0] == "question" and len(parts) > 1):
        return Kind.KEY
    if role or named:
        return Kind.PERSON
    return Kind.KEY if vocabulary.feature(head, "pos") and not in_chat_form else Kind.UNKNOWN
