"""Corpora as wholes: create, find, list, drop."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from sucre.corpus.errors import SucreError, suggest
from sucre.db import bulk
from sucre.db.schema import GOLD, corpus, document, markable


class Corpus(NamedTuple):
    id: int
    name: str
    language: str | None


def create_corpus(
    connection: sa.Connection, name: str, language: str | None, replace: bool
) -> Corpus:
    if not name.strip():
        raise SucreError("a corpus needs a name")
    if connection.scalar(sa.select(corpus.c.id).where(corpus.c.name == name)) is not None:
        if not replace:
            raise SucreError(
                f"there is already a corpus named '{name}'; pick another name, or pass --replace"
            )
        drop_corpus(connection, name)
    created = Corpus(bulk.next_id(connection, corpus), name, language)
    connection.execute(corpus.insert().values(created._asdict()))
    return created


def update_statistics(connection: sa.Connection) -> None:
    """Call after a load. Without statistics, PostgreSQL joins markables pair by pair."""
    if connection.dialect.name == "postgresql":
        tables = "document, paragraph, sentence, word, markable, markable_part"
        connection.exec_driver_sql(f"ANALYZE {tables}")


def find_corpus(connection: sa.Connection, name: str) -> Corpus:
    rows = connection.execute(sa.select(corpus).order_by(corpus.c.name))
    corpora = {row.name: Corpus(*row) for row in rows}
    if name not in corpora:
        hint = suggest(name, corpora, "Corpora") if corpora else "add one with `sucre load`"
        raise SucreError(f"there is no corpus named '{name}'; {hint}")
    return corpora[name]


def drop_corpus(connection: sa.Connection, name: str) -> None:
    """Remove a corpus with its runs."""
    connection.execute(corpus.delete().where(corpus.c.id == find_corpus(connection, name).id))


def document_ids(connection: sa.Connection, corpus_id: int, name: str | None = None) -> list[int]:
    """Of all the corpus's documents, or of the one with this name."""
    query = sa.select(document.c.id, document.c.name).where(document.c.corpus_id == corpus_id)
    rows = connection.execute(query.order_by(document.c.id)).all()
    ids = [row.id for row in rows if name in (None, row.name)]
    if name is not None and not ids:
        hint = suggest(name, (row.name for row in rows), "Documents")
        raise SucreError(f"there is no document named '{name}'; {hint}")
    return ids


def count_gold_markables(connection: sa.Connection, corpus_id: int) -> int:
    query = sa.select(sa.func.count()).select_from(markable.join(document))
    query = query.where(document.c.corpus_id == corpus_id, markable.c.source == GOLD)
    return connection.scalar(query) or 0


def annotations(connection: sa.Connection, corpus_id: int) -> list[str]:
    """Where the corpus's tags and syntax come from, the commonest source first."""
    query = sa.select(document.c.annotation).where(document.c.corpus_id == corpus_id)
    query = query.group_by(document.c.annotation)
    ordered = query.order_by(sa.func.count().desc(), document.c.annotation)
    return [name or "none" for name in connection.scalars(ordered)]


def has_values(connection: sa.Connection, corpus_id: int, table: sa.Table, column: str) -> bool:
    """Whether any row of the corpus has a value in a feature column."""
    rows = sa.select(1).select_from(table).where(table.c[column].is_not(None))
    if table.name == "document":
        return bool(connection.scalar(rows.where(table.c.corpus_id == corpus_id).limit(1)))
    if "document_id" in table.c:
        rows = rows.join(document, document.c.id == table.c.document_id)
    else:
        rows = rows.join(markable, markable.c.id == table.c.second_markable_id).join(document)
    return bool(connection.scalar(rows.where(document.c.corpus_id == corpus_id).limit(1)))


def corpus_listing() -> sa.Select[Any]:
    of_corpus = document.c.corpus_id == corpus.c.id

    def total(column: sa.ColumnElement[Any], name: str) -> sa.Label[Any]:
        return sa.select(sa.func.coalesce(column, 0)).where(of_corpus).label(name)

    gold = sa.select(sa.func.count()).select_from(markable.join(document))
    return sa.select(
        corpus.c.name,
        corpus.c.language,
        total(sa.func.count(document.c.id), "documents"),
        total(sa.func.sum(document.c.sentence_count), "sentences"),
        total(sa.func.sum(document.c.word_count), "words"),
        gold.where(of_corpus, markable.c.source == GOLD).label("markables"),
    ).order_by(corpus.c.id)


def describe_corpus(connection: sa.Connection, corpus_id: int) -> dict[str, Any]:
    return dict(
        connection.execute(corpus_listing().where(corpus.c.id == corpus_id)).one()._asdict()
    )


def document_sizes(connection: sa.Connection, corpus_id: int) -> list[tuple[int, int, int]]:
    """Each document's id, words and gold markables."""
    gold = markable.c.document_id == document.c.id, markable.c.source == GOLD
    markables = sa.select(sa.func.count()).where(*gold).scalar_subquery()
    query = sa.select(document.c.id, sa.func.coalesce(document.c.word_count, 0), markables)
    rows = connection.execute(
        query.where(document.c.corpus_id == corpus_id).order_by(document.c.id)
    )
    return [(row[0], row[1], row[2]) for row in rows]
