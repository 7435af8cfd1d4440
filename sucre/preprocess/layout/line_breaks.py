"""The line breaks of plain text that end a sentence: after a title, a greeting or a sign-off."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sucre.preprocess.layout.lines import Line, paragraphs
from sucre.preprocess.layout.prose import PARAGRAPH_BREAK, SENTENCE_BREAK, Edit, Prose
from sucre.preprocess.layout.vocabulary import WORD, Vocabulary

_LONGEST_TITLE = 60
_TITLE_SHARE = 0.5
"""Wrapping would not leave a line that, with the next word, is only this share of the next line."""

_DIVISION = re.compile(r"(\w+) (?:\d+|[IVXLC]+|[A-Z][A-Za-z-]*)(?:\.?|[.:] .*| [-–—] .*)")
_SMALL_WORD = 4
"""Title case leaves words of up to this many letters without a capital."""


def with_line_breaks(prose: Prose, vocabulary: Vocabulary) -> Prose:
    if "\n" not in prose.string:
        return prose
    return prose.edited(
        edit for lines in paragraphs(prose.string) for edit in _breaks(lines, vocabulary)
    )


def _breaks(lines: list[Line], vocabulary: Vocabulary) -> Iterator[Edit]:
    opens, signature = True, False
    for line, following in pairwise(lines):
        string, rest = line.string, following.string
        short = len(string) <= _LONGEST_TITLE
        signature = short and (signature or _is_sign_off(string, rest, vocabulary))
        if line.has_break:
            opens = True
            continue
        if opens and short and _is_title(string, rest, vocabulary):
            new = PARAGRAPH_BREAK
        elif (
            signature
            or (opens and short and is_greeting(string, vocabulary))
            or _ends_without_stop(string, rest, vocabulary)
        ):
            new = SENTENCE_BREAK
        else:
            opens = vocabulary.is_finished(string)
            continue
        opens = True
        yield Edit(line.end, line.end, new)


def _is_title(line: str, following: str, vocabulary: Vocabulary) -> bool:
    first = WORD.search(following)
    if not (first and first[0][0].isupper() and line[0].isupper()) or vocabulary.is_unfinished(
        line
    ):
        return False
    if (division := _DIVISION.fullmatch(line)) and division[1].lower() in vocabulary.divisions:
        return True
    if not line[-1].isalnum():
        return False
    last, opens = line.split()[-1], vocabulary.is_function_word(first[0])
    if not opens and (vocabulary.is_given_name(last) or vocabulary.is_title(last)):
        return False  # a name that goes on in the next line
    if line.isupper() and 3 < len(line) < _LONGEST_TITLE / 2 and not following.isupper():
        return True
    words = line.split()
    title_case = last[0].isupper() and all(
        len(word) <= _SMALL_WORD if word.islower() else True for word in words
    )
    if title_case and opens and first[0] != "I" and len(line) < len(following):
        return True
    if last.islower() and (vocabulary.is_function_word(last) or last.endswith("ed")):
        return False
    return len(line) + len(first[0]) < _TITLE_SHARE * len(following)


def is_greeting(line: str, vocabulary: Vocabulary) -> bool:
    """Such as "Hi Tom," or "Good morning all"."""
    words = line.rstrip(",:! ").replace(",", "").split()
    for size in (1, 2):
        if line[0].isupper() and " ".join(words[:size]).lower() in vocabulary.greetings:
            names = [word for word in words[size:] if word not in vocabulary.addressed]
            return len(names) <= 4 and all(name[0].isupper() and name != "I" for name in names)
    return False


def _is_sign_off(line: str, following: str, vocabulary: Vocabulary) -> bool:
    named = line[0].isupper() and following[0].isupper() and len(following.split()) <= 5
    return named and line.rstrip(",!.").lower() in vocabulary.sign_offs


def _ends_without_stop(line: str, following: str, vocabulary: Vocabulary) -> bool:
    """Inside a sentence, "She" or "They" would not have its capital."""
    first = WORD.match(following)
    return bool(
        first
        and first[0].istitle()
        and len(first[0]) > 1
        and line[-1].isalnum()
        and vocabulary.feature(first[0], "type") == "personal"
        and vocabulary.feature(first[0], "case") != "accusative"
        and not vocabulary.is_unfinished(line)
    )
