"""Writes documents to the database, turning row indices into ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import pairwise

import numpy as np
import sqlalchemy as sa

from sucre.corpus.attention import ATTENTION
from sucre.corpus.columns import COLUMNS, OFFSET_COLUMNS, UserColumns
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.offsets import without_offsets
from sucre.corpus.table import Array, Table, integers, missing, objects
from sucre.db import bulk, schema
from sucre.db.ids import next_id
from sucre.db.revision import has_offsets, has_schemes_and_attention
from sucre.db.running_text import store_text
from sucre.db.user_columns import extended_table

_ADD_DOCUMENT = schema.document.insert()
_MARKABLE_TRIGGERS = """
    SELECT name, sql FROM sqlite_master
    WHERE type = 'trigger' AND name IN ('mark_stale_2_insert', 'mark_stale_12_insert')
    ORDER BY rowid"""


def _feature_columns(level: str, table: Table, user_columns: UserColumns) -> dict[str, Array]:
    columns = (*COLUMNS[level], *user_columns.get(level, ()))
    return {column.name: table[column.name] for column in columns if column.name in table}


def _broadcast(key: Array | int | str, size: int) -> Array:
    """The key as a column. A constant is repeated as one shared Python object."""
    return key if isinstance(key, np.ndarray) else objects([key]).repeat(size)


def _insert_rows(
    connection: sa.Connection,
    level: str,
    table: Table,
    user_columns: UserColumns,
    **keys: Array | int | str | None,
) -> Array:
    """Insert a table's feature columns along with these key columns. Returns the new ids."""
    target = extended_table(level, user_columns)
    columns = {name: _broadcast(key, len(table)) for name, key in keys.items() if key is not None}
    features = _feature_columns(level, table, user_columns)
    return bulk.append(connection, target, len(table), columns | features)


def _governor_ids(words: Table, first_id: int) -> Array:
    return np.where(words["governor"] == NO_ROW, np.nan, words["governor"] + first_id)


def _markable_words(markables: Table, first_word_id: int) -> dict[str, Array]:
    return {f"{name}_word_id": markables[name] + first_word_id for name in ("begin", "end", "head")}


@contextmanager
def without_staleness_triggers(connection: sa.Connection) -> Iterator[None]:
    """For filling a new corpus, which has no runs that its markables could make stale.

    SQLite runs these triggers for each row, which doubles the cost of a markable. They are away
    only within the transaction, so after an error its rollback brings them back.
    """
    is_sqlite = connection.dialect.name == "sqlite"
    triggers = connection.exec_driver_sql(_MARKABLE_TRIGGERS).all() if is_sqlite else []
    for name, _ in triggers:
        connection.exec_driver_sql(f"DROP TRIGGER {name}")
    yield
    for _, definition in triggers:
        connection.exec_driver_sql(definition)


def store_document(
    connection: sa.Connection, corpus_id: int, document: Document, user_columns: UserColumns
) -> int:
    """Add a document and its markables, as gold. Returns its id."""
    document_id = next_id(connection, schema.document)
    features = {column.name: document.features.get(column.name) for column in COLUMNS["document"]}
    row = {"id": document_id, "corpus_id": corpus_id, "name": document.name, **features}
    connection.execute(_ADD_DOCUMENT, row)
    if values := document.features.get("user_values"):
        target = extended_table("document", user_columns)
        bulk.update(connection, target, integers([document_id]), values.columns)

    def insert(level: str, table: Table, **keys: Array) -> Array:
        return _insert_rows(connection, level, table, user_columns, document_id=document_id, **keys)

    words = document.words
    if any(name in words for name in OFFSET_COLUMNS):
        if has_offsets(connection):
            store_text(connection, document_id, document)
        else:
            words = without_offsets(document).words
    paragraph_ids = insert("paragraph", document.paragraphs)[document.sentences["paragraph"]]
    sentence_ids = insert("sentence", document.sentences, paragraph_id=paragraph_ids)
    first_word_id = next_id(connection, schema.word)
    insert(
        "word",
        words,
        paragraph_id=paragraph_ids[words["sentence"]],
        sentence_id=sentence_ids[words["sentence"]],
        governor_id=_governor_ids(words, first_word_id),
    )
    ids = store_markables(connection, document_id, first_word_id, document.markables, user_columns)
    if links := document.links:
        keys = {f"{end}_markable_id": ids[links[end]] for end in ("first", "second")}
        values = {column.name: links[column.name] for column in user_columns["link"]}
        bulk.insert(connection, extended_table("link", user_columns), {**keys, **values})
    return document_id


def store_markables(
    connection: sa.Connection,
    document_id: int,
    first_word_id: int,
    markables: Table,
    user_columns: UserColumns,
    source: str = schema.GOLD,
    run_id: int | None = None,
) -> Array:
    """Add a document's gold markables, or those that a run detected. Returns their ids."""
    ids = _insert_rows(
        connection,
        "markable",
        markables,
        user_columns,
        document_id=document_id,
        source=source,
        run_id=run_id,
        entity=markables["entity"],
        **_markable_words(markables, first_word_id),
    )
    parts = [
        (ids[row], begin + first_word_id, end + first_word_id)
        for row in np.flatnonzero(~missing(markables["parts"]))
        for begin, end in markables["parts"][row]
    ]
    if parts:
        names, columns = schema.markable_part.c.keys(), map(integers, zip(*parts, strict=True))
        bulk.insert(connection, schema.markable_part, dict(zip(names, columns, strict=True)))
    return ids


def _annotation(document: Document) -> Iterator[tuple[str, Array, dict[str, Array]]]:
    """What `update_document` writes: each level, with its rows' ids and their columns."""
    words, markables, features = document.words, document.markables, document.features
    first_word_id = int(words["id"][0])
    for level, table, keys in (
        ("sentence", document.sentences, {}),
        (
            "word",
            without_offsets(document).words,
            {"governor_id": _governor_ids(words, first_word_id)},
        ),
        ("markable", markables, _markable_words(markables, first_word_id)),
    ):
        yield level, table["id"], keys | _feature_columns(level, table, {})
    sources = {name: objects([features.get(name)]) for name in ("annotation", "encoder")}
    yield "document", integers([features["id"]]), sources


def annotation_digest(document: Document) -> bytes:
    """Tells whether anything that `update_document` would overwrite has changed since a fetch."""
    digest = sha256()
    for _, ids, columns in _annotation(document):
        for values in (ids, *columns.values()):
            is_text = values.dtype == object
            digest.update(repr(values.tolist()).encode() if is_text else values.tobytes())
    return digest.digest()


def update_document(connection: sa.Connection, document: Document) -> None:
    """Write the annotation of a fetched document back. Its tokens and spans stay as they are."""
    for level, ids, columns in _annotation(document):
        bulk.update(connection, schema.LEVEL_TABLES[level], ids, columns)
    if _is_matrix(document.words["vector"]):
        _store_vectors(connection, document)


def _is_matrix(column: Array) -> bool:
    """An encoder's columns are. An absent one is not, nor is a user's column of the same name."""
    return column.ndim == 2


def _store_vectors(connection: sa.Connection, document: Document) -> None:
    """Replace the vectors and the attention together, so that both come from one encoder."""
    table, ids = schema.sentence_vector, document.sentences["id"].tolist()
    connection.execute(table.delete().where(table.c.sentence_id.between(ids[0], ids[-1])))
    matrices = {"vectors": document.words["vector"]}
    if ATTENTION in document.words and has_schemes_and_attention(connection):
        matrices["attention"] = document.words[ATTENTION]
    rows = [
        {"sentence_id": sentence_id}
        | {name: values[start:stop].astype("<f2").tobytes() for name, values in matrices.items()}
        for sentence_id, (start, stop) in zip(
            ids, pairwise(document.sentence_bounds()), strict=True
        )
    ]
    connection.execute(table.insert(), rows)
