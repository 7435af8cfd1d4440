"""Looking into a database, and removing things from it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sucre.corpus.errors import SucreError
from sucre.db.corpora import corpus_listing, drop_corpus
from sucre.db.database import Database
from sucre.db.query import run_sql
from sucre.db.runs import drop_run, run_listing
from sucre.fdl.sql.dialects import register_functions
from sucre.formats.spreadsheet import as_text

__all__ = ["corpus_listing", "csv_cell", "drop", "query", "run_listing"]


class Result(NamedTuple):
    columns: list[str]
    rows: Iterable[Sequence[object]]
    changed: int


@contextmanager
def query(database: Database, text: str, write: bool) -> Iterator[Result]:
    with run_sql(database, text, write, register_functions) as cursor:
        columns = [column[0] for column in cursor.description or ()]
        yield Result(columns, cursor if columns else (), cursor.rowcount)


def csv_cell(value: object) -> object:
    """PostgreSQL's booleans print as SQLite's do."""
    return int(value) if isinstance(value, bool) else as_text(value)


def drop(database: Database, corpus: str | None, run: str | None) -> None:
    if (corpus is None) == (run is None):
        raise SucreError("give exactly one of --corpus and --run")
    with database.write() as connection:
        if corpus is not None:
            drop_corpus(connection, corpus)
        if run is not None:
            drop_run(connection, run)
