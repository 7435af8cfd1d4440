"""What every stand-off format is read into, before its markables and entities are chosen."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, TypeAlias

Range: TypeAlias = tuple[int, int]
"""A first character and the one after the last, in code points."""


class Likelihood(Enum):
    """When the spans of a type are markables, if --spans names none."""

    ALWAYS = auto()
    LIKELY = auto()
    """Unless a relation of identity joins the spans of another type."""
    POSSIBLE = auto()
    """If it is the only candidate."""
    UNLIKELY = auto()
    """Only if a relation of identity joins them."""


class TextSpan(NamedTuple):
    type: str
    """A brat type, a layer or a level."""
    ranges: tuple[Range, ...]
    likelihood: Likelihood
    line: int
    file: Path | None = None
    """Where the line is, if not in the document's main file."""
    attributes: str | None = None


class Relation(NamedTuple):
    """A link between two spans, or a set of any number."""

    type: str
    members: tuple[Hashable, ...]
    is_identity: bool
    """By default. --relations overrides it."""


@dataclass
class Token:
    range: Range
    line: int
    columns: dict[str, str | None] = field(default_factory=dict)
    """Its values for word columns, such as `xpos`. `string` if the text spells it otherwise."""
    governor: "Token | None" = None


@dataclass
class Annotations:
    """One document. Without tokens or sentences, they are found in the text."""

    text: str
    spans: dict[Hashable, TextSpan] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    sentences: list[Range] = field(default_factory=list)
    paragraphs: list[Range] = field(default_factory=list)
    names: list[tuple[Range, str]] = field(default_factory=list)
    """Named entities, with their types."""
    multiwords: list[Range] = field(default_factory=list)
    has_running_text: bool = True
    """False if `text` is only the tokens, joined."""
