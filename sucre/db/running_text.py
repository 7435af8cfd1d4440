"""The untouched text of a document that was loaded from running text."""

import json
import re
from hashlib import sha256
from typing import Any

import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.offsets import word_offsets
from sucre.db.revision import has_offsets
from sucre.db.schema import document_source

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
"""PostgreSQL's text has no NUL, and UTF-8 has no surrogates."""


def store_text(connection: sa.Connection, document_id: int, document: Document) -> None:
    """Store `text` and `verbatim` of its features, if it has a text that its offsets count."""
    features = document.features
    if features.get("text") is None or word_offsets(document) is None:
        return
    text = _UNSTORABLE.sub("\ufffd", features["text"])  # one for one, so the offsets hold
    ranges = [[int(start), int(end)] for start, end in features.get("verbatim", ())]
    row = {
        "document_id": document_id,
        "text": text,
        "verbatim": json.dumps(ranges) if ranges else None,
        "digest": _digest(document, text),
    }
    connection.execute(document_source.insert(), row)


def attach_text(connection: sa.Connection, document: Document) -> bool:
    """Give a fetched document its stored `text` and `verbatim`, if there are any.

    Returns False, and gives neither, if an edit has left the words at odds with the text.
    """
    for name in ("text", "verbatim"):  # the user's columns of `document` may have these names
        document.features.pop(name, None)
    if (row := _source(connection, document)) is None:
        return True
    if not _agree(document, row.text, row.digest):
        return False
    try:
        ranges = [(int(start), int(end)) for start, end in json.loads(row.verbatim or "[]")]
    except (ValueError, TypeError):
        raise SucreError(
            f"document_source.verbatim of '{document.name}' must be like [[0, 5], [9, 12]], or NULL"
        ) from None
    document.features.update(text=row.text, verbatim=sorted(ranges))
    return True


def stored_text(connection: sa.Connection, document: Document) -> str | None:
    """The text that `attach_text` would give it."""
    row = _source(connection, document)
    return row.text if row and _agree(document, row.text, row.digest) else None


def _source(connection: sa.Connection, document: Document) -> sa.Row[Any] | None:
    if "begin_char" not in document.words or not has_offsets(connection):
        return None
    of_document = document_source.c.document_id == document.features["id"]
    return connection.execute(sa.select(document_source).where(of_document)).first()


def _agree(document: Document, text: str, digest: str | None) -> bool:
    """The digest vouches for words that the text spells otherwise, as HTML does `&amp;`."""
    if (offsets := word_offsets(document)) is None:
        return False
    slices = [text[begin:end] for begin, end in offsets]
    return slices == document.words["string"].tolist() or digest == _digest(document, text)


def _digest(document: Document, text: str) -> str:
    parts = [text, document.words["string"].tolist(), word_offsets(document)]
    return sha256(json.dumps(parts).encode()).hexdigest()
