"""The exceptions for bad input, and "did you mean" hints for their messages."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

Result = TypeVar("Result")

_CONTROL = re.compile(r"(?!\t|\r?\n)[\x00-\x1f\x7f-\x9f]")


def escape_controls(text: str) -> str:
    """Spell out control characters, so that a corpus cannot send codes to the terminal.

    Tabs and line endings stay.
    """
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


class SucreError(Exception):
    """A problem with the input. Its message is complete without a traceback."""

    def __str__(self) -> str:
        return escape_controls(super().__str__())


def unless_failed(result: Result | SucreError) -> Result:
    """In a batch, an error takes the place of one result, so that the others are not lost."""
    if isinstance(result, SucreError):
        raise result
    return result


class FileError(SucreError):
    """A problem at one line of a file."""

    def __init__(self, path: object, line: int, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        return escape_controls(f"{self.path}:{self.line}: {self.cause}")


def suggest(name: str, valid: Iterable[str], label: str = "Choices", prefix: str = "") -> str:
    """Name the closest of `valid`, then list them: "did you mean pos.N? Values: N, V"."""
    names = list(valid)
    by_lower = {each.lower(): each for each in names}
    close = get_close_matches(name.lower(), by_lower, n=1) or [
        each for each in by_lower if name.lower().startswith(each)
    ]
    guess = f"did you mean {prefix}{by_lower[close[0]]}? " if close else ""
    listed = ", ".join(names[:24]) + (", ..." if len(names) > 24 else "")
    return f"{guess}{label}: {listed or 'none'}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
