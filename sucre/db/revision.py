"""Which migration a database has reached. One that could not be upgraded lacks some columns."""

import sqlalchemy as sa

from sucre.db import schema

_REVISION = sa.text("SELECT version_num FROM alembic_version")


def stored_revision(connection: sa.Connection) -> str:
    return str(connection.scalar(_REVISION))


def has_schemes_and_attention(connection: sa.Connection) -> bool:
    """Whether it has `corpus.scheme`, `corpus.unjudged` and `sentence_vector.attention`.

    Their names would not tell, since an older database may have the user's own columns so named.
    """
    return stored_revision(connection) >= schema.SCHEMES_REVISION


def has_offsets(connection: sa.Connection) -> bool:
    """Whether it has `document_source`, and `word.begin_char` and `word.end_char` are built in."""
    return stored_revision(connection) >= schema.OFFSETS_REVISION


def has_characters(connection: sa.Connection) -> bool:
    """Whether it can hold the characters and quotations of a run."""
    return stored_revision(connection) >= schema.CHARACTERS_REVISION


def has_document_files(connection: sa.Connection) -> bool:
    """Whether it has `document_file`, which in an older database may be the user's own table."""
    return stored_revision(connection) >= schema.FILES_REVISION


def has_annotations(connection: sa.Connection) -> bool:
    """Whether it can hold annotators' runs, and record which documents were accepted."""
    return stored_revision(connection) >= schema.ANNOTATIONS_REVISION
