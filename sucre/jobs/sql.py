"""`sucre sql`, and the two fixed queries `sucre corpora` and `sucre runs`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.characters import decodings_without_characters
from sucre.db.corpora import corpus_listing
from sucre.db.database import Database, DatabaseError
from sucre.db.parameters import numbers_left_as_text
from sucre.db.query import run_sql
from sucre.db.runs import RUN_LISTING, Run, RunKind, all_runs, run_listing
from sucre.fdl.sql.dialects import register_functions

_reads_runs = re.compile(
    r"\b(link|link_text|chain_text|mention_text(_\d+)?|run_(markable|character|quotation))\b",
    re.IGNORECASE,
).search
_character_views = re.compile(
    r"\b(?:from|join)\s+\"?((?:characters|quotations)(?:_\d+)?)\b", re.IGNORECASE
).findall
_names_later_view = re.compile(
    r"mention_text|(table: |relation \")(characters|quotations)\b", re.IGNORECASE
).search


class Rows(NamedTuple):
    columns: list[str]
    rows: Iterable[Sequence[object]]
    changed: int = -1
    """How many rows a statement changed, if the driver says."""


def sql(
    database: Database, statement: str, params: object, write: bool, progress: Progress
) -> Rows:
    """A query's rows are streamed. A change is committed before this returns."""
    for note in numbers_left_as_text(statement, params) if database.is_sqlite else ():
        progress.note(note)
    if write and not database.table_names():
        progress.note(f"There was nothing in {database.name}; making SUCRE's tables there.")
        database.create()
    if not database.has_schema():
        return _on_other_tables(database, statement, params, write, progress)
    stale = _stale_runs(database)
    try:
        rows = _rows(database, statement, params, write)
    except DatabaseError as error:
        if database.is_outdated() and _names_later_view(str(error)):
            raise SucreError(
                f"{error}\nIt is from an older release, and gets that view when it is upgraded, "
                "which happens when its owner opens it"
            ) from None
        raise
    if write:
        concerned = [run for run in _stale_runs(database) if run not in stale]
    elif _reads_characters(database, statement):
        concerned = stale
        _note_missing_characters(database, progress)
    else:
        concerned = stale if _reads_runs(statement) else []
    for run in concerned:
        progress.note(str(run.staleness))
    return rows


def _reads_characters(database: Database, statement: str) -> bool:
    """Whether it reads either view, and not a table of the user's that has its name."""
    names = {name.lower() for name in _character_views(statement)}
    return bool(names and names - {name.lower() for name in database.table_names()})


def _note_missing_characters(database: Database, progress: Progress) -> None:
    with database.read() as connection:
        earlier, runs = decodings_without_characters(connection), all_runs(connection).values()
    if not any(run.kind is RunKind.DECODING and run.finished for run in runs):
        progress.note(
            "The views characters and quotations show decodings; make one with `sucre decode`."
        )
    elif earlier:
        progress.note(
            f"The views characters and quotations lack the runs of an earlier release: "
            f"{', '.join(earlier)}. `sucre decode --replace` adds them."
        )


def _on_other_tables(
    database: Database, statement: str, params: object, write: bool, progress: Progress
) -> Rows:
    """A missing file is taken for a database with no tables, and is not created."""
    missing = database.is_missing()
    try:
        rows = _rows(Database(":memory:") if missing else database, statement, params, write)
    except DatabaseError as error:
        raise SucreError(
            database.absence() if missing else f"{error}\n{database.absence()}"
        ) from None
    if missing:
        progress.note(f"Warning: {database.absence()}.")
    return rows


def _rows(database: Database, statement: str, params: object, write: bool) -> Rows:
    stream = _execute(database, statement, params, write)
    columns, changed = next(stream)
    return Rows(columns, list(stream) if write else stream, changed)


def _stale_runs(database: Database) -> list[Run]:
    with database.read() as connection:
        return [run for run in all_runs(connection).values() if run.stale]


def _execute(database: Database, statement: str, params: object, write: bool) -> Iterator[Any]:
    """Yields the column names with the count of changes, and then each row."""
    with run_sql(database, statement, write, register_functions, params) as cursor:
        columns = [column[0] for column in cursor.description or ()]
        yield columns, cursor.rowcount
        yield from cursor if columns else ()


def corpora(database: Database, progress: Progress) -> Rows:
    query = corpus_listing()
    columns = query.selected_columns.keys()
    if not database.has_schema():
        return _empty_listing(columns, database, progress)
    with database.read() as connection:
        return Rows(columns, connection.execute(query).all())


def runs(database: Database, progress: Progress) -> Rows:
    if not database.has_schema():
        return _empty_listing(RUN_LISTING, database, progress)
    with database.read() as connection:
        return Rows(RUN_LISTING, list(run_listing(connection)))


def _empty_listing(columns: list[str], database: Database, progress: Progress) -> Rows:
    progress.note(f"Nothing to list: {database.absence()}.")
    return Rows(columns, [])
