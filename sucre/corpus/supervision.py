"""What a document is to training: how much it counts, and how much its annotation says."""

from typing import NamedTuple

from sucre.corpus.choices import Unjudged


class Supervision(NamedTuple):
    weight: float = 1.0
    unjudged: Unjudged | None = None
    scheme: str | None = None
    origin: str | None = None
    """Shared by the copies and pieces of one text, which must be held out together."""
