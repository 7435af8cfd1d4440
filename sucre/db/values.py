"""The distinct values of a column, the user's own included."""

from typing import Any

import sqlalchemy as sa

from sucre.corpus.columns import UserColumns
from sucre.db.schema import document, markable
from sucre.db.user_columns import extended_table


def distinct_values(
    connection: sa.Connection,
    user_columns: UserColumns,
    corpus_id: int | None,
    level: str,
    name: str,
) -> list[Any]:
    """In one corpus, or with None in all."""
    table = extended_table(level, user_columns)
    query = sa.select(table.c[name]).distinct().where(table.c[name].is_not(None))
    if corpus_id is not None:
        documents = sa.select(document.c.id).where(document.c.corpus_id == corpus_id)
        if level == "link":
            markables = sa.select(markable.c.id).where(markable.c.document_id.in_(documents))
            query = query.where(table.c.second_markable_id.in_(markables))
        else:
            owner = table.c.id if level == "document" else table.c.document_id
            query = query.where(owner.in_(documents.correlate(None)))
    return list(connection.scalars(query))
