"""The files that documents were loaded from. An older database knows none."""

from typing import NamedTuple

import sqlalchemy as sa

from sucre.db.revision import has_document_files
from sucre.db.schema import document, document_file

_ADD_FILE = document_file.insert()
_FILE = document_file.c.name, document_file.c.path, document_file.c.digest


class LoadedFile(NamedTuple):
    name: str
    """Its path inside the folder that was loaded, with slashes; or else its bare name."""
    path: str
    """Absolute, with links followed."""
    digest: str
    """The SHA-256 of its bytes."""


class Origin(NamedTuple):
    document_id: int
    format: str | None
    file: LoadedFile | None


def store_file(connection: sa.Connection, document_id: int, file: LoadedFile) -> None:
    connection.execute(_ADD_FILE, {"document_id": document_id, **file._asdict()})


def document_origins(connection: sa.Connection, corpus_id: int) -> list[Origin]:
    """For each document of the corpus, in order."""
    of_corpus, files = document.c.corpus_id == corpus_id, {}
    if has_document_files(connection):
        known = sa.select(document_file.c.document_id, *_FILE).join(document).where(of_corpus)
        files = {number: LoadedFile(*file) for number, *file in connection.execute(known)}
    query = sa.select(document.c.id, document.c.format).where(of_corpus).order_by(document.c.id)
    return [Origin(row.id, row.format, files.get(row.id)) for row in connection.execute(query)]


def loaded_files(connection: sa.Connection) -> list[LoadedFile]:
    """Those of all corpora."""
    if not has_document_files(connection):
        return []
    return [LoadedFile(*row) for row in connection.execute(sa.select(*_FILE).distinct())]
