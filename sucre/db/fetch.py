"""Documents out of the tables."""

from collections.abc import Collection
from typing import Any

import numpy as np
import sqlalchemy as sa

from sucre.corpus.columns import COLUMNS, Column
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, objects
from sucre.db import bulk, schema
from sucre.db.user_columns import extended_table, find_user_columns

EXPORT_COLUMNS = frozenset({"comments", "deps", "misc", "multiword", "other_columns", "attributes"})
"""Bulky columns that only writers and the rare feature read."""

_KEYS = {
    "document": ("id", "name"),
    "paragraph": ("id",),
    "sentence": ("id", "paragraph_id"),
    "word": ("id", "sentence_id", "governor_id"),
    "markable": ("id", "begin_word_id", "end_word_id", "head_word_id", "entity"),
    "link": ("first_markable_id", "second_markable_id"),
}


def _typed(level: str, column: Column, values: Array, built_in: bool) -> Array:
    if column.kind in ("text", "category"):
        return values if built_in else objects(None if v is None else str(v) for v in values)
    try:
        numbers = values.astype(np.float64)
    except ValueError as error:
        raise SucreError(f"{level}.{column.name} must hold {column.kind}s: {error}") from None
    return numbers != 0 if column.kind == "boolean" and not np.isnan(numbers).any() else numbers


def _rows_of(ids: Array, wanted: Array, what: str) -> Array:
    """The position of each wanted id among `ids`."""
    wanted = wanted.astype(np.int64)
    if not np.isin(wanted, ids).all():
        stray = np.setdiff1d(wanted, ids)[0]
        raise SucreError(f"{what} {stray} is not in the document of the row that names it")
    order = np.argsort(ids, kind="stable")
    return order[np.searchsorted(ids, wanted, sorter=order)]


class Fetcher:
    """Reads documents as the tables hold them now, the user's columns included."""

    def __init__(
        self, connection: sa.Connection, without: Collection[str] = (), vectors: bool = False
    ) -> None:
        self.connection, self._with_vectors = connection, vectors
        self.user_columns = find_user_columns(connection)
        self._columns = {
            level: [
                column
                for column in (*COLUMNS.get(level, ()), *self.user_columns[level])
                if column.name not in without
            ]
            for level in _KEYS
        }
        self._tables = {level: extended_table(level, self.user_columns) for level in _KEYS}
        self._queries = {
            level: sa.select(
                *(table.c[name] for name in _KEYS[level]),
                *(table.c[column.name] for column in self._columns[level]),
            )
            for level, table in self._tables.items()
        }

    def document(self, document_id: int) -> Document:
        """The document with its gold markables."""
        of_document = self._tables["document"].c.id == document_id
        row = self._table("document", self._queries["document"].where(of_document))
        if not len(row):
            raise SucreError("the corpus was dropped or replaced while it was in use")
        paragraphs, sentences, words = (
            self._table(level, self._in_document(level, document_id).order_by("id"))
            for level in ("paragraph", "sentence", "word")
        )
        features = {name: values.tolist()[0] for name, values in row.columns.items()}
        name, ids = features.pop("name"), words["id"]
        if not len(ids) or ids[-1] - ids[0] != len(ids) - 1:
            raise SucreError(f"the word ids of document '{name}' are not consecutive")
        paragraph_ids = sentences.columns.pop("paragraph_id")
        sentences["paragraph"] = _rows_of(paragraphs["id"], paragraph_ids, "paragraph")
        words["sentence"] = _rows_of(sentences["id"], words.columns.pop("sentence_id"), "sentence")
        governor_ids = words.columns.pop("governor_id").astype(np.float64)
        governed = ~np.isnan(governor_ids)
        words["governor"] = np.full(len(ids), NO_ROW)
        words["governor"][governed] = _rows_of(ids, governor_ids[governed], "word")

        document = Document(name, paragraphs, sentences, words, Table(0), features)
        document.markables = self.markables(document)
        if self._columns["link"]:
            document.links = self._link_features(document)
        if self._with_vectors:
            words["vector"] = self._vectors(document)
        return document

    def _vectors(self, document: Document) -> Array:
        table, ids = schema.sentence_vector, document.sentences["id"].tolist()
        query = sa.select(table.c.vectors).where(table.c.sentence_id.between(ids[0], ids[-1]))
        stored = list(self.connection.scalars(query.order_by(table.c.sentence_id)))
        values = np.frombuffer(b"".join(stored), dtype="<f2")
        if len(stored) != len(ids) or len(values) % len(document.words):
            raise SucreError(
                f"document '{document.name}' lacks vectors; run `sucre annotate --vectors`"
            )
        return values.reshape(len(document.words), -1)

    def markables(self, document: Document, run_id: int | None = None) -> Table:
        """The gold markables, or those that a run detected."""
        source = self._tables["markable"]
        of_set = source.c.source == schema.GOLD if run_id is None else source.c.run_id == run_id
        query = self._in_document("markable", document.features["id"]).where(of_set)
        order = source.c.begin_word_id, source.c.end_word_id.desc(), source.c.id
        table = self._table("markable", query.order_by(*order))
        for name in ("begin", "end", "head"):
            word_ids = table.columns.pop(f"{name}_word_id")
            table[name] = _rows_of(document.words["id"], word_ids, "word")
        if (backwards := table["begin"] > table["end"]).any():
            raise SucreError(f"markable {table['id'][backwards][0]} ends before it begins")

        part, first = schema.markable_part, int(document.words["id"][0])
        parts: dict[int, tuple[tuple[int, int], ...]] = {}
        in_set = part.c.markable_id.in_(query.with_only_columns(source.c.id))
        rows = self.connection.execute(sa.select(part).where(in_set).order_by(part.c.begin_word_id))
        for markable_id, begin, end in rows:
            parts[markable_id] = (*parts.get(markable_id, ()), (begin - first, end - first))
        table["parts"] = objects(map(parts.get, table["id"].tolist()))
        return table

    def _link_features(self, document: Document) -> Table:
        markable, source = schema.markable.c, self._tables["link"]
        gold = sa.select(markable.id).where(
            markable.document_id == document.features["id"], markable.source == schema.GOLD
        )
        query = self._queries["link"].where(source.c.second_markable_id.in_(gold))
        links = self._table("link", query.where(source.c.first_markable_id.in_(gold)))
        for end in ("first", "second"):
            ids = links.columns.pop(f"{end}_markable_id")
            links[end] = _rows_of(document.markables["id"], ids, "markable")
        return links

    def _in_document(self, level: str, document_id: int) -> sa.Select[Any]:
        return self._queries[level].where(self._tables[level].c.document_id == document_id)

    def _table(self, level: str, query: sa.Select[Any]) -> Table:
        columns = bulk.select(self.connection, query)
        for column in self._columns[level]:
            built_in = column not in self.user_columns[level]
            columns[column.name] = _typed(level, column, columns[column.name], built_in)
        if "id" in columns:
            columns["id"] = columns["id"].astype(np.int64)
        return Table(len(columns[_KEYS[level][0]]), columns)
