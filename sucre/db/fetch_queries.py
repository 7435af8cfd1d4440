"""The queries that fetch a document. Building them takes longer than running them."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from sucre.corpus.columns import COLUMNS, Column
from sucre.db import schema
from sucre.db.user_columns import extended_table

Query: TypeAlias = sa.Select[Any]

_KEYS = {
    "document": ("id", "name"),
    "paragraph": ("id",),
    "sentence": ("id", "paragraph_id"),
    "word": ("id", "sentence_id", "governor_id"),
    "markable": ("id", "begin_word_id", "end_word_id", "head_word_id", "entity"),
    "link": ("first_markable_id", "second_markable_id"),
}


class FetchQueries(NamedTuple):
    """Each query takes the id of a `document`, and those of detected markables a `run`'s too."""

    columns: dict[str, list[Column]]
    """The features that are fetched at each level."""
    rows: dict[str, Query]
    """For each level but the markable."""
    gold: tuple[Query, Query]
    """The markables, and the parts of the discontinuous ones."""
    detected: tuple[Query, Query]


@lru_cache(maxsize=16)
def fetch_queries(
    user_columns: tuple[tuple[str, tuple[Column, ...]], ...], without: frozenset[str]
) -> FetchQueries:
    added = dict(user_columns)
    tables = {level: extended_table(level, added).c for level in _KEYS}
    columns = {
        level: [c for c in (*COLUMNS.get(level, ()), *added[level]) if c.name not in without]
        for level in _KEYS
    }

    def select(level: str) -> Query:
        names = *_KEYS[level], *(column.name for column in columns[level])
        return sa.select(*(tables[level][name] for name in names))

    document_id: sa.BindParameter[int] = sa.bindparam("document")
    markable, link, part = tables["markable"], tables["link"], schema.markable_part.c

    def ids(of_set: sa.ColumnElement[bool]) -> Query:
        return sa.select(markable.id).where(markable.document_id == document_id, of_set)

    def markables(of_set: sa.ColumnElement[bool]) -> tuple[Query, Query]:
        query = select("markable").where(markable.document_id == document_id, of_set)
        parts = sa.select(*part).where(part.markable_id.in_(ids(of_set)))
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
    return FetchQueries(columns, rows, markables(gold), markables(detected))
