"""Reads documents from the database, turning ids into row indices."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import sqlalchemy as sa

from sucre.corpus.attention import ATTENTION
from sucre.corpus.columns import COLUMNS, OFFSET_COLUMNS, Column
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, missing, objects
from sucre.corpus.zeros import PLACE
from sucre.db import bulk, schema
from sucre.db.revision import has_offsets, has_schemes_and_attention
from sucre.db.running_text import stored_text
from sucre.db.user_columns import extended_table, find_user_columns

EXPORT_COLUMNS = frozenset(
    {"comments", "deps", "misc", "multiword", "other_columns", "attributes", *OFFSET_COLUMNS}
)
"""Large columns that export needs but few features read, so most jobs fetch `without` them."""

UNSCORED_COLUMNS = EXPORT_COLUMNS - {"deps"}
"""Scoring reads `deps`, to match zeros."""

RUNNING_TEXT = "running text"
"""A key of `features` that no column of the user's has, as one may have `text`."""

Query: TypeAlias = sa.Select[Any]

_KEYS = {
    "document": ("id", "name"),
    "paragraph": ("id",),
    "sentence": ("id", "paragraph_id"),
    "word": ("id", "sentence_id", "governor_id"),
    "markable": ("id", "begin_word_id", "end_word_id", "head_word_id", "entity"),
    "link": ("first_markable_id", "second_markable_id"),
}
"""The columns that are fetched at each level besides the features."""


class _Queries(NamedTuple):
    """The queries for one document. They bind `document` to its id, and `detected` also `run`."""

    columns: dict[str, list[Column]]
    """The feature columns that are fetched at each level."""
    rows: dict[str, Query]
    """The query of each level, except markables."""
    gold: tuple[Query, Query]
    """The query for the markables, and that for the parts of the discontinuous ones."""
    detected: tuple[Query, Query]


@lru_cache(maxsize=16)
def _build_queries(
    user_columns: tuple[tuple[str, tuple[Column, ...]], ...], without: frozenset[str], offsets: bool
) -> _Queries:
    """Cached, because building the queries takes longer than running them."""
    added = dict(user_columns)
    tables = {level: extended_table(level, added).c for level in _KEYS}
    lacking = () if offsets else OFFSET_COLUMNS
    built_in = {
        level: [c for c in COLUMNS.get(level, ()) if c.name not in lacking] for level in _KEYS
    }
    columns = {
        level: [c for c in (*built_in[level], *added[level]) if c.name not in without]
        for level in _KEYS
    }

    def select(level: str) -> Query:
        names = *_KEYS[level], *(column.name for column in columns[level])
        return sa.select(*(tables[level][name] for name in names))

    document_id: sa.BindParameter[int] = sa.bindparam("document")
    markable, link, part = tables["markable"], tables["link"], schema.markable_part.c

    def ids(from_source: sa.ColumnElement[bool]) -> Query:
        return sa.select(markable.id).where(markable.document_id == document_id, from_source)

    def markables(from_source: sa.ColumnElement[bool]) -> tuple[Query, Query]:
        query = select("markable").where(markable.document_id == document_id, from_source)
        parts = sa.select(*part).where(part.markable_id.in_(ids(from_source)))
        return (
            query.order_by(markable.begin_word_id, markable.end_word_id.desc(), markable.id),
            parts.order_by(part.begin_word_id),
        )

    gold = markable.source == schema.GOLD
    rows = {
        level: select(level).where(tables[level].document_id == document_id).order_by("id")
        for level in ("paragraph", "sentence", "word")
    }
    rows["document"] = select("document").where(tables["document"].id == document_id)
    rows["link"] = select("link").where(
        link.second_markable_id.in_(ids(gold)), link.first_markable_id.in_(ids(gold))
    )
    detected = markable.run_id == sa.bindparam("run")
    return _Queries(columns, rows, markables(gold), markables(detected))


def _numbers(values: Array) -> Array:
    numbers, present = np.full(len(values), np.nan), ~missing(values)
    numbers[present] = values[present]
    return numbers


def _convert(level: str, column: Column, values: Array, built_in: bool) -> Array:
    """The driver's values as the array that a `Table` holds for this kind of column."""
    if column.kind in ("text", "category"):
        return values if built_in else objects(None if v is None else str(v) for v in values)
    try:
        numbers = _numbers(values)
    except ValueError as error:
        raise SucreError(f"{level}.{column.name} must hold {column.kind}s: {error}") from None
    return numbers != 0 if column.kind == "boolean" and not np.isnan(numbers).any() else numbers


def _rows_of(ids: Array, wanted: Array, what: str) -> Array:
    """The position of each wanted id among `ids`."""
    wanted = wanted.astype(np.int64)
    order = np.append(np.argsort(ids, kind="stable"), len(ids))
    rows = order[np.searchsorted(ids, wanted, sorter=order[:-1])]
    unknown = wanted[(rows == len(ids)) | (np.append(ids, 0)[rows] != wanted)]
    if len(unknown):
        raise SucreError(f"{what} {unknown.min()} is not in the document of the row that names it")
    return rows


def _place_zeros(markables: Table, word_ids: Array) -> None:
    """A restored zero is stored as the span of no words between two others, headed by its host."""
    begins, ends = (markables[f"{edge}_word_id"].astype(np.int64) for edge in ("begin", "end"))
    if (zeros := begins == ends + 1).any():
        markables[PLACE] = np.where(zeros, word_ids.searchsorted(begins), np.nan)
        for name in ("begin_word_id", "end_word_id"):
            markables[name] = np.where(zeros, markables["head_word_id"], markables[name])


class Fetcher:
    """Reads documents with the user's columns, less the columns named in `without`.

    Users may edit the tables, so the references between a document's rows are checked.
    With `vectors`, the words have `vector`, and `attention` if every sentence has it stored.
    """

    def __init__(
        self, connection: sa.Connection, without: Collection[str] = (), vectors: bool = False
    ) -> None:
        self.connection, self._with_vectors = connection, vectors
        self._with_attention = vectors and has_schemes_and_attention(connection)
        self.user_columns = find_user_columns(connection)
        self._with_text = False
        self._leave_out(frozenset(without))

    def include_text(self) -> None:
        """Also fetch what spells a document out, with its text or None under RUNNING_TEXT."""
        self._with_text = True
        self._leave_out(self._without - {"multiword", *OFFSET_COLUMNS})

    def _leave_out(self, without: frozenset[str]) -> None:
        user_columns, offsets = tuple(self.user_columns.items()), has_offsets(self.connection)
        self._without, self._queries = without, _build_queries(user_columns, without, offsets)

    def documents(self, ids: Sequence[int]) -> list[Document]:
        return list(map(self.document, ids))

    def document(self, document_id: int) -> Document:
        """The document with its gold markables."""
        row, paragraphs, sentences, words = (
            self._table(level, self._queries.rows[level], document=document_id)
            for level in ("document", "paragraph", "sentence", "word")
        )
        if not len(row):
            raise SucreError("the corpus was dropped or replaced while it was in use")
        features = {name: values.tolist()[0] for name, values in row.columns.items()}
        name, ids = features.pop("name"), words["id"]
        if not len(ids) or ids[-1] - ids[0] != len(ids) - 1:
            raise SucreError(f"the word ids of document '{name}' are not consecutive")
        paragraph_ids = sentences.columns.pop("paragraph_id")
        sentences["paragraph"] = _rows_of(paragraphs["id"], paragraph_ids, "paragraph")
        words["sentence"] = _rows_of(sentences["id"], words.columns.pop("sentence_id"), "sentence")
        governor_ids = _numbers(words.columns.pop("governor_id"))
        governed = ~np.isnan(governor_ids)
        words["governor"] = np.full(len(ids), NO_ROW)
        words["governor"][governed] = _rows_of(ids, governor_ids[governed], "word")

        for offsets in OFFSET_COLUMNS:
            if missing(words[offsets]).all():  # as in a document that was just read
                words.columns.pop(offsets, None)

        document = Document(name, paragraphs, sentences, words, Table(0), features)
        document.markables = self.markables(document)
        if self._queries.columns["link"]:
            document.links = self._link_features(document)
        if self._with_text:
            features[RUNNING_TEXT] = stored_text(self.connection, document)
        if self._with_vectors:
            vectors = self._word_rows(document, "vectors")
            if vectors is None:
                raise SucreError(f"document '{name}' lacks vectors; run `sucre annotate --vectors`")
            words["vector"] = vectors
        if self._with_attention and (rows := self._word_rows(document, "attention")) is not None:
            words[ATTENTION] = rows
        return document

    def _word_rows(self, document: Document, column: str) -> Array | None:
        """A column of `sentence_vector` as a row for each word. None unless it is whole."""
        table, ids = schema.sentence_vector, document.sentences["id"].tolist()
        query = sa.select(table.c[column]).where(table.c.sentence_id.between(ids[0], ids[-1]))
        stored = list(self.connection.scalars(query.order_by(table.c.sentence_id)))
        if len(stored) != len(ids) or not all(isinstance(each, bytes) for each in stored):
            return None
        data, size = b"".join(stored), len(document.words)
        return None if len(data) % (2 * size) else np.frombuffer(data, "<f2").reshape(size, -1)

    def markables(self, document: Document, run_id: int | None = None) -> Table:
        """The gold markables, or those that a run detected, its restored zeros with a PLACE."""
        query, parts_query = self._queries.gold if run_id is None else self._queries.detected
        parameters = {"document": document.features["id"], "run": run_id}
        table = self._table("markable", query, **parameters)
        if run_id is not None:
            _place_zeros(table, document.words["id"])
        for name in ("begin", "end", "head"):
            word_ids = table.columns.pop(f"{name}_word_id")
            table[name] = _rows_of(document.words["id"], word_ids, "word")
        if (backwards := table["begin"] > table["end"]).any():
            raise SucreError(f"markable {table['id'][backwards][0]} ends before it begins")

        first = int(document.words["id"][0])
        parts: dict[int, tuple[tuple[int, int], ...]] = {}
        rows: Any = self.connection.execute(parts_query, parameters)
        for markable_id, begin, end in rows:
            parts[markable_id] = (*parts.get(markable_id, ()), (begin - first, end - first))
        table["parts"] = objects(map(parts.get, table["id"].tolist()))
        return table

    def _link_features(self, document: Document) -> Table:
        links = self._table("link", self._queries.rows["link"], document=document.features["id"])
        for end in ("first", "second"):
            ids = links.columns.pop(f"{end}_markable_id")
            links[end] = _rows_of(document.markables["id"], ids, "markable")
        return links

    def _table(self, level: str, query: Query, **parameters: object) -> Table:
        columns = bulk.select(self.connection, query, **parameters)
        for column in self._queries.columns[level]:
            built_in = column not in self.user_columns[level]
            columns[column.name] = _convert(level, column, columns[column.name], built_in)
        if "id" in columns:
            columns["id"] = columns["id"].astype(np.int64)
        return Table(len(next(iter(columns.values()))), columns)
