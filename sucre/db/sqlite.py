"""Connecting to a SQLite file: never creating it by accident, and reading one that is read-only."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import sqlalchemy as sa

from sucre.corpus.errors import SucreError

OLDEST = (3, 35)
_LOCK_WAIT_SECONDS = 3600
_PAGE_BYTES = 8192
_SCHEMA = Path(__file__).parent / "data" / "sqlite.sql"


def create_engine(path: Path | None) -> sa.Engine:
    """With no path, a database in memory."""
    if sqlite3.sqlite_version_info < OLDEST:
        raise SucreError(
            f"SUCRE needs SQLite {OLDEST[0]}.{OLDEST[1]} or newer, and this Python has "
            f"{sqlite3.sqlite_version}; install a newer Python, or use PostgreSQL"
        )
    if path is None:
        engine = sa.create_engine("sqlite://")
    else:
        pool = sa.QueuePool if is_writable(path) else sa.NullPool  # see `_connect`
        engine = sa.create_engine("sqlite://", creator=lambda: _connect(path), poolclass=pool)
    sa.event.listen(engine, "connect", _configure)
    return engine


def is_writable(path: Path) -> bool:
    """SQLite writes its log beside the file, so the folder must be writable too."""
    real = Path(os.path.realpath(path))
    return all(
        os.access(each, os.W_OK) or not os.path.lexists(each) for each in (real, real.parent)
    )


def _needs_no_locks(path: Path) -> bool:
    """Whether we cannot write the file, and nobody else has it open or half written."""
    logs = (f"{os.path.realpath(path)}-{suffix}" for suffix in ("wal", "journal"))
    return not is_writable(path) and not any(map(os.path.exists, logs))


def _connect(path: Path) -> sqlite3.Connection:
    # Even a reader creates files for its locks, unless the database is called immutable. That
    # holds only for the moment, so such a connection is used once.
    mode = "mode=ro&immutable=1" if _needs_no_locks(path) else "mode=rw"
    return sqlite3.connect(
        f"{path.as_uri()}?{mode}", _LOCK_WAIT_SECONDS, check_same_thread=False, uri=True
    )


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we begin transactions, so that they cover DDL too
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.set_progress_handler(lambda: None, 1_000_000)  # lets Ctrl-C stop a long statement


@contextmanager
def unchanged(path: Path | None) -> Iterator[None]:
    """Without locks, nothing stops the file's owner from writing while we read."""
    if path is None or not _needs_no_locks(path):
        yield
        return
    before = path.stat().st_mtime_ns
    yield
    if path.stat().st_mtime_ns != before:
        raise SucreError(f"another user changed {path} while it was being read; try again")


def is_error(error: BaseException, code: str) -> bool:
    return str(getattr(getattr(error, "orig", error), "sqlite_errorname", "")).startswith(code)


def try_write_lock(connection: sa.Connection) -> bool:
    connection.exec_driver_sql("PRAGMA busy_timeout = 0")
    try:
        return _unless_busy(connection, "BEGIN IMMEDIATE")
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_LOCK_WAIT_SECONDS * 1000}")


def set_page_size(connection: sa.Connection) -> None:
    """Larger pages take fewer system calls. Only an empty file can have its page size set."""
    connection.exec_driver_sql(f"PRAGMA page_size = {_PAGE_BYTES}")


def enable_wal(connection: sa.Connection) -> None:
    """Switch to write-ahead logging, so that reading goes on during a load."""
    # SQLite does not wait here; the process that holds the lock makes the switch.
    _unless_busy(connection, "PRAGMA journal_mode = WAL")


def create_schema_if_empty(connection: sa.Connection) -> bool:
    """Copy the schema that the migrations make, which spares importing Alembic.

    Returns whether it was empty. Only the migrations can make room for what is there already.
    """
    if connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar():
        return False
    for statement in _SCHEMA.read_text("utf-8").split("\n\n")[1:]:
        connection.exec_driver_sql(statement)
    return True


def _unless_busy(connection: sa.Connection, statement: str) -> bool:
    try:
        connection.exec_driver_sql(statement)
    except sa.exc.OperationalError as error:
        if not is_error(error, "SQLITE_BUSY"):
            raise
        return False
    return True


def synchronous(connection: sa.Connection) -> AbstractContextManager[None]:
    """A commit waits for the disk, and so outlasts a loss of power."""
    return _pragma(connection, "synchronous", during="FULL", after="NORMAL")


def foreign_keys_off(connection: sa.Connection) -> AbstractContextManager[None]:
    return _pragma(connection, "foreign_keys", during="OFF", after="ON")


@contextmanager
def _pragma(connection: sa.Connection, name: str, during: str, after: str) -> Iterator[None]:
    connection.exec_driver_sql(f"PRAGMA {name} = {during}")
    try:
        yield
    finally:
        connection.rollback()  # SQLite cannot change these settings inside a transaction
        connection.exec_driver_sql(f"PRAGMA {name} = {after}")
