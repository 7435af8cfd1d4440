"""`sucre sql`, and the two fixed queries `sucre corpora` and `sucre runs`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from sucre.db.corpora import corpus_listing
from sucre.db.database import Database
from sucre.db.query import run_sql
from sucre.db.runs import run_listing
from sucre.fdl.sql.dialects import register_functions


class Rows(NamedTuple):
    columns: list[str]
    rows: Iterable[Sequence[object]]
    changed: int = -1
    """How many rows a statement changed, if the driver says."""


def sql(database: Database, statement: str, write: bool) -> Rows:
    """A query's rows are streamed. A change is committed before this returns."""
    stream = _execute(database, statement, write)
    columns, changed = next(stream)
    return Rows(columns, list(stream) if write else stream, changed)


def _execute(database: Database, statement: str, write: bool) -> Iterator[Any]:
    """Yields the column names with the count of changes, and then each row."""
    with run_sql(database, statement, write, register_functions) as cursor:
        columns = [column[0] for column in cursor.description or ()]
        yield columns, cursor.rowcount
        yield from cursor if columns else ()


def corpora(database: Database) -> Rows:
    return _listing(database, corpus_listing())


def runs(database: Database) -> Rows:
    return _listing(database, run_listing())


def _listing(database: Database, query: sa.Select[Any]) -> Rows:
    with database.read() as connection:
        result = connection.execute(query)
        return Rows(list(result.keys()), result.all())
