"""Patterns for `matches`: the subset of regular expressions that Python and PostgreSQL share."""

import re
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from math import inf

from sucre.corpus.errors import SucreError
from sucre.fdl.matching import (
    Atom,
    Group,
    Lookaround,
    Part,
    Repeat,
    Search,
    TooManyStepsError,
    backtracking_paths,
    parts_of,
)

_TOKENS = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?<?.|\{\d*,?\d*\}\+?|[*+?]\+|.", re.S | re.ASCII
)
"""Splits a pattern into escapes, character classes, group openers, quantifiers and characters."""

_LETTER_ESCAPES = "dDsSwWbBntr"
_GROUPS = ("(?:", "(?=", "(?!", "(?<=", "(?<!")
_MAX_REPEATS = 255  # PostgreSQL's limit for {n,m}

_ANCHORS = ("^", r"\Z", r"\b", r"\B")
_QUANTIFIERS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}
_COUNTS = re.compile(r"\{([0-9]+)(?:,([0-9]*))?\}")
_MAX_STEPS = 300_000
_SHORT_REPEAT = 4
_PATHS_FOR_EACH_TOKEN = 50
"""Up to this many, backtracking is the quicker way to match."""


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
    """A search with PostgreSQL's semantics: `.` matches a line break, and `$` only the very end.

    Where Python's `re` might backtrack for long, as on "^(\\w+ ?)+$", `Search` takes its place.
    """
    tokens, flags = _for_python(pattern)
    regex, tree = re.compile("".join(tokens), flags), _parse(iter(tokens), flags)

    @cache
    def can_backtrack(length: int) -> bool:
        return backtracking_paths(tree, length) <= _PATHS_FOR_EACH_TOKEN * len(tokens)

    def matches(text: str) -> bool:
        try:
            if can_backtrack(len(text)):
                return regex.search(text) is not None
            return bool(Search(text, _MAX_STEPS + len(tokens) * len(text)).starts(tree))
        except (TooManyStepsError, RecursionError):
            raise SucreError(
                f"the pattern {pattern[:80]!r} nests too many repetitions to be matched in time; "
                "write * or + in place of {n,m}, or simplify it"
            ) from None

    return matches


def _for_python(pattern: str) -> tuple[list[str], int]:
    """The pattern's tokens in Python's spelling, and its flags."""
    tokens = _TOKENS.findall(pattern.removeprefix("(?i)"))
    flags = re.S | re.I if pattern.startswith("(?i)") else re.S
    return [r"\Z" if token == "$" else token for token in tokens], flags


def _parse(tokens: Iterator[str], flags: int) -> Group:
    """The tokens of a valid pattern, up to its end or to the bracket that closes this group."""
    alternatives: list[list[Part]] = [[]]
    for token in tokens:
        parts = alternatives[-1]
        if token == ")":
            break
        if token == "|":
            alternatives.append([])
        elif token in ("(", "(?:"):
            parts.append(_parse(tokens, flags))
        elif token in _GROUPS:
            parts.append(Lookaround(_parse(tokens, flags), "<" in token, "!" in token))
        elif not (counts := _COUNTS.fullmatch(_QUANTIFIERS.get(token, token))):
            parts.append(Atom(re.compile(token, flags), int(token not in _ANCHORS)))
        elif not isinstance(parts[-1], Repeat):  # else the ? of a lazy one, which finds the same
            least, most = counts[1], counts[1] if counts[2] is None else counts[2]
            parts[-1] = Repeat(parts[-1], int(least), int(most) if most else inf)
    return Group(alternatives)


def for_postgresql(pattern: str) -> str:
    """The pattern with its word boundaries in PostgreSQL's spelling."""
    tokens, flags = _for_python(pattern)
    if any(_scans(outer.body) for outer in _scans(_parse(iter(tokens), flags))):
        raise SucreError(
            f"PostgreSQL could take hours on the pattern {pattern[:80]!r}, which has a repetition "
            "in a lookaround within a lookaround; use --engine numpy"
        )
    boundaries = {"\\b": "\\y", "\\B": "\\Y"}
    return re.sub(r"\\.", lambda escape: boundaries.get(escape[0], escape[0]), pattern)


def _scans(part: Part) -> list[Lookaround]:
    """The lookarounds that read far. PostgreSQL runs them anew at each position that it tries."""
    return [
        each
        for each in parts_of(part)
        if isinstance(each, Lookaround)
        and any(isinstance(p, Repeat) and p.most > _SHORT_REPEAT for p in parts_of(each))
    ]
