"""Faithful export: the stored layout of a document's source, and the report of what is lost."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Self

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError

ReportLoss = Callable[[str], None]
"""A writer calls it with a description of each markable that its format cannot hold."""


@dataclass(frozen=True)
class StoredLayout:
    """The details of a file that no other column holds, stored with its document as JSON."""

    FORMAT = ""

    def dumps(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def loads(cls, text: str) -> Self:
        try:
            return cls(**json.loads(text))
        except (ValueError, TypeError):
            cause = f"'{text[:60]}' is not a {cls.FORMAT} layout; set it to NULL"
            raise SucreError(cause) from None


def stored_layout(document: Document, format: str) -> str | None:
    """The document's layout, if it was read from this format."""
    return document.features.get("layout") if document.features.get("format") == format else None
