"""The regular expressions that Python and PostgreSQL read alike."""

import re
import warnings
from collections.abc import Callable
from functools import cache

_PIECES = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?<?.|\{\d*,?\d*\}\+?|[*+?]\+|.", re.S)
_LETTER_ESCAPES = "dDsSwWbBntr"
_GROUPS = ("(?:", "(?=", "(?!", "(?<=", "(?<!")
_MOST_REPEATS = 255


def pattern_problem(pattern: str) -> str | None:
    """Why the pattern cannot be used, or None."""
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(pattern)
    except (re.error, Warning, OverflowError, RecursionError) as error:
        return f"bad pattern: {error}"
    for piece in _PIECES.findall(pattern.removeprefix("(?i)")):
        if not _is_portable(piece):
            return f"'{piece}' does not mean the same in every database"
    return None


def _is_portable(piece: str) -> bool:
    if piece.startswith("(?"):
        return piece.startswith(_GROUPS)
    if len(piece) > 1 and piece[0] in "{*+?":
        counts = [int(count) for count in re.findall(r"\d+", piece)]
        return piece[-1] == "}" and piece[1].isdigit() and max(counts) <= _MOST_REPEATS
    allowed = _LETTER_ESCAPES.replace("bB", "") if piece[0] == "[" else _LETTER_ESCAPES
    escapes = re.findall(r"\\(.)", piece)
    return "[:" not in piece[1:] and all(not e.isalnum() or e in allowed for e in escapes)


@cache
def matcher(pattern: str) -> Callable[[str], bool]:
    """Matches as PostgreSQL does, where a line break is a character like any other."""
    pieces = (r"\Z" if piece == "$" else piece for piece in _PIECES.findall(pattern))
    search = re.compile("".join(pieces), re.S).search
    return lambda text: search(text) is not None


def for_postgresql(pattern: str) -> str:
    boundaries = {"\\b": "\\y", "\\B": "\\Y"}
    return re.sub(r"\\.", lambda escape: boundaries.get(escape[0], escape[0]), pattern)
