"""Runs the user's own SQL for `sucre sql`, read-only unless --write is given."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.db.database import Database, DatabaseError
from sucre.db.parameters import Parameters, placeholders

_READ_ACTIONS = {
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ),
    *(sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE),
}
_READ_PRAGMAS = {
    *("table_info", "table_xinfo", "table_list", "index_list", "index_info"),
    *("foreign_key_list", "foreign_key_check", "integrity_check", "quick_check"),
}
_READ_ONLY_ERRORS = (
    "not authorized",
    "authorization denied",
    "read-only transaction",
    "query as cursor",
)
_may_lack_values = re.compile(r"number of bindings|syntax error|operator does not .*\?").search
_is_blank = re.compile(r"(?>[\s;]|--[^\n]*|/\*.*?\*/)*+", re.DOTALL).fullmatch


def _authorize_reading(action: int, first: str | None, *_: object) -> int:
    """SQLite authorizer callback that denies everything but reading."""
    # SQLite reports an update of its catalogue when it first sets up a table-valued pragma.
    allowed = action in _READ_ACTIONS or (action, first) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
    allowed |= action == sqlite3.SQLITE_PRAGMA and str(first).lower() in _READ_PRAGMAS
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _statements(text: str) -> list[str]:
    """Split at the semicolons that stand outside quotes and comments."""
    statements = [""]
    for piece in text.split(";"):
        statements[-1] += piece + ";"
        if sqlite3.complete_statement(statements[-1]):
            statements.append("")
    return [statement[:-1] for statement in statements if not _is_blank(statement)]


def _execute_postgresql(cursor: Any, text: str) -> Any:
    """Execute in another thread, because the driver ignores Ctrl-C while it waits."""
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(cursor.execute, text).result()
        except KeyboardInterrupt:
            cursor.connection.cancel()
            raise
    return cursor


def _read_postgresql(driver: Any, statement: str) -> Any:
    cursor = driver.cursor()
    # A second statement could end the read-only transaction, and only the server can tell where
    # a statement ends. So first OPEN a cursor, which fails unless the text is a single query.
    body = f"DECLARE c refcursor; BEGIN OPEN c FOR EXECUTE {_literal(cursor, statement)}; END"
    _execute_postgresql(cursor, f"DO {_literal(cursor, body)}")
    return _execute_postgresql(cursor, statement)


def _literal(cursor: Any, value: object) -> str:
    return str(cursor.mogrify("%s", (value,)).decode())


def _with_literals(driver: Any, text: str, parameters: Parameters) -> str:
    """Fill in the values as psycopg2 itself would, so that the guard sees the final text."""
    cursor = driver.cursor()
    # In brackets, a value cannot merge with its neighbours, as -1 would with a cast.
    return parameters.substitute(text, lambda value: f"({_literal(cursor, value)})")


@contextmanager
def run_sql(
    database: Database,
    text: str,
    write: bool,
    prepare: Callable[[sa.Connection], None],
    params: object = None,
) -> Iterator[Any]:
    """Yield the driver's cursor after the statement. With `write`, several may be given."""
    statements = _statements(text)
    if not statements:
        raise SucreError("there is no SQL statement to run")
    if len(statements) > 1 and not write:
        raise SucreError("without --write, give one statement")
    parameters = Parameters(params, text, database.is_sqlite)
    try:
        with (database.write if write else database.read)(any_tables=True) as connection:
            prepare(connection)
            driver: Any = connection.connection.driver_connection
            if write and not database.is_sqlite:
                yield _execute_postgresql(driver.cursor(), _with_literals(driver, text, parameters))
            elif write:
                cursor = driver.cursor()
                for statement in statements:
                    cursor.execute(*parameters.bind(statement))
                yield cursor
            elif database.is_sqlite:
                driver.set_authorizer(_authorize_reading)
                try:
                    yield driver.execute(*parameters.bind(statements[0]))
                finally:
                    driver.set_authorizer(None)
            else:
                yield _read_postgresql(driver, _with_literals(driver, statements[0], parameters))
    except DatabaseError as error:
        if not write and any(refusal in str(error) for refusal in _READ_ONLY_ERRORS):
            raise SucreError(
                "this statement is not a plain query; pass --write to run it"
            ) from None
        unbound = next(placeholders(text, database.is_sqlite), None)
        if unbound and not parameters and _may_lack_values(str(error)):
            raise DatabaseError(
                f"{error}\n{unbound['placeholder']} has no value; give --param NAME=VALUE for each "
                ":NAME, or params in Python"
            ) from None
        raise
