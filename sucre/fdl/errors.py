"""Compile errors, shown with their position in the feature file."""

from typing import NamedTuple

from sucre.corpus.errors import SucreError

MAX_ERRORS = 10
PRELUDE = "prelude.fdl"
_SHOWN_WIDTH = 160


class Source(NamedTuple):
    """The text of a feature file, and its name in error messages."""

    name: str
    text: str
    is_shipped: bool = False

    @property
    def is_prelude(self) -> bool:
        return self.is_shipped and self.name == PRELUDE


class Place(NamedTuple):
    """A span of a source, as character offsets."""

    source: Source
    start: int
    stop: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.stop]


class FeatureError(SucreError):
    """One compile error: file, line and column, the source line underlined, and a hint."""

    def __init__(self, place: Place, cause: str, hint: str = "") -> None:
        super().__init__(place, cause, hint)
        self.place, self.cause, self.hint = place, cause, hint

    def __str__(self) -> str:
        (name, text, _), start, stop = self.place
        line_start = text.rfind("\n", 0, start) + 1
        number, column = text.count("\n", 0, start) + 1, start - line_start
        line = text[line_start:].partition("\n")[0].replace("\t", " ")
        skipped = max(0, column - _SHOWN_WIDTH * 3 // 4)
        shown, indent = line[skipped : skipped + _SHOWN_WIDTH].rstrip(), column - skipped
        underline = " " * indent + "^" * max(1, min(stop - start, len(shown) - indent))
        lines = f"{name}:{number}:{column + 1}: {self.cause}", f"    {shown}", f"    {underline}"
        return "\n".join([*lines, self.hint]).rstrip()
