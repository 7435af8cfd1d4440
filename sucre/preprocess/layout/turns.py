"""The turns of a chat, a transcript or a mail thread."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Turn(NamedTuple):
    """Its offsets count the untouched text. The label, if any, is from `start` to `label_end`."""

    start: int
    label_end: int
    end: int
    speaker: str | None
    addressee: str | None


def turn_at(turns: Sequence[Turn], offset: int) -> Turn | None:
    """The turn that holds this offset, among turns in text order."""
    after = bisect_right(turns, offset, key=lambda turn: turn.start)
    return turns[after - 1] if after and offset < turns[after - 1].end else None
