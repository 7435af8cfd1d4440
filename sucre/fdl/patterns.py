"""Patterns for `matches`: the subset of regular expressions that Python and PostgreSQL share."""

import re
import warnings
from collections.abc import Callable
from functools import cache

_TOKENS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?<?.|\{\d*,?\d*\}\+?|[*+?]\+|.", re.S)
"""Splits a pattern into escapes, character classes, group openers, quantifiers and characters."""

_LETTER_ESCAPES = "dDsSwWbBntr"
_GROUPS = ("(?:", "(?=", "(?!", "(?<=", "(?<!")
_MAX_REPEATS = 255  # PostgreSQL's limit for {n,m}


def pattern_problem(pattern: str) -> str | None:
    """Why the pattern cannot be used, or None."""
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(pattern)
    except (re.error, Warning, OverflowError, RecursionError) as error:
        return f"bad pattern: {error}"
    for token in _TOKENS.findall(pattern.removeprefix("(?i)")):
        if not _is_portable(token):
            return f"'{token}' does not mean the same in every database"
    return None


def _is_portable(token: str) -> bool:
    if token.startswith("(?"):
        return token.startswith(_GROUPS)
    if len(token) > 1 and token[0] in "{*+?":
        counts = [int(count) for count in re.findall(r"\d+", token)]
        return token[-1] == "}" and token[1].isdigit() and max(counts) <= _MAX_REPEATS
    allowed = _LETTER_ESCAPES.replace("bB", "") if token[0] == "[" else _LETTER_ESCAPES
    escapes = re.findall(r"\\(.)", token)
    return "[:" not in token[1:] and all(not e.isalnum() or e in allowed for e in escapes)


@cache
def matcher(pattern: str) -> Callable[[str], bool]:
    """A search with PostgreSQL's semantics: `.` matches a line break, and `$` only the very end."""
    tokens = (r"\Z" if token == "$" else token for token in _TOKENS.findall(pattern))
    search = re.compile("".join(tokens), re.S).search
    return lambda text: search(text) is not None


def for_postgresql(pattern: str) -> str:
    """The pattern with its word boundaries in PostgreSQL's spelling."""
    boundaries = {"\\b": "\\y", "\\B": "\\Y"}
    return re.sub(r"\\.", lambda escape: boundaries.get(escape[0], escape[0]), pattern)
