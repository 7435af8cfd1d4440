"""Opening and migrating a database, and its read and write transactions."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path
from time import sleep
from typing import Any
from urllib.parse import quote

import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.db import schema
from sucre.resources import MIGRATIONS_FOLDER

_WRITE_LOCK = 0x5C2E  # the key of PostgreSQL's advisory lock; arbitrary, but unlikely to clash
_LOCK_WAIT_SECONDS = 3600
_TRY_LOCK = sa.select(sa.func.pg_try_advisory_xact_lock(_WRITE_LOCK))
# The pause between tries for the write lock, and the tries before the user is told of the wait.
_RETRY_SECONDS, _QUIET_TRIES = 0.02, 50
# Without TCP keepalives, a connection to a server that has lost power hangs for hours.
_SERVER_OPTIONS = {"connect_timeout": 10, "client_encoding": "utf8", "application_name": "sucre"}
_SERVER_OPTIONS |= {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_is_misspelt_url = re.compile(r"^postgres(ql)?(\+\w+)?[:/].*@|password *=", re.IGNORECASE).search
_NESTING_ERRORS = ("parser stack overflow", "Expression tree is too large", "Recursion limit")


class DatabaseError(SucreError):
    """An error from the database. Transactions that were already committed are unaffected."""


def _parse_url(address: str) -> sa.URL:
    if "://" not in address and not _is_misspelt_url(address):
        return sa.URL.create("sqlite", database=address)
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # An unescaped @ would put part of the password in the host, which messages show.
    if url is None or (url.password and re.search(r"://[^:]*:[^@]*@.*@", address)):
        raise SucreError(
            "the database URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/NAME, "
            "with %40 for an @ in the password"
        )
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg2")
    if url.get_backend_name() != "sqlite":
        raise SucreError("the database must be a SQLite file or a postgresql:// URL")
    return url


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we begin transactions, so that they cover DDL too
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.set_progress_handler(lambda: None, 1_000_000)  # lets Ctrl-C stop a long statement


def _is_sqlite_error(error: BaseException, code: str) -> bool:
    return str(getattr(getattr(error, "orig", error), "sqlite_errorname", "")).startswith(code)


def _try_write_lock(connection: sa.Connection) -> bool:
    """Take the database's one write lock, without waiting. Returns whether it was free."""
    if connection.dialect.name != "sqlite":
        return bool(connection.scalar(_TRY_LOCK))
    connection.exec_driver_sql("PRAGMA busy_timeout = 0")
    try:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    except sa.exc.OperationalError as error:
        if not _is_sqlite_error(error, "SQLITE_BUSY"):
            raise
        return False
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_LOCK_WAIT_SECONDS * 1000}")
    return True


@contextmanager
def _foreign_keys_off(connection: sa.Connection) -> Iterator[None]:
    connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
    try:
        yield
    finally:
        connection.rollback()  # SQLite ignores the setting inside a transaction
        connection.exec_driver_sql("PRAGMA foreign_keys = ON")


class Database:
    """A SQLite file or a PostgreSQL database, migrated to the current schema when opened.

    `note` is called with a message for the user while a write waits for another process.
    """

    def __init__(self, address: str | sa.URL, note: Callable[[str], None] = lambda _: None) -> None:
        url, self._note = _parse_url(address) if isinstance(address, str) else address, note
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.in_memory = self.is_sqlite and url.database in (None, "", ":memory:")
        self.name = url.database if self.is_sqlite else f"{url.host or ''}/{url.database or ''}"
        if self.is_sqlite and not self.in_memory:
            url = url.set(database=str(Path(str(url.database)).absolute()))
        self.url = url
        """The URL for worker processes. It includes the password, so messages use `name`."""
        if self.is_sqlite:
            self.engine = sa.create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS})
            sa.event.listen(self.engine, "connect", _configure_sqlite)
        else:
            options = {
                name: value for name, value in _SERVER_OPTIONS.items() if name not in url.query
            }
            self.engine = sa.create_engine(url, connect_args=options, pool_pre_ping=True)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A transaction on one snapshot, which concurrent writers neither block nor change."""
        with self._connect() as connection:
            connection.exec_driver_sql(
                "BEGIN"
                if self.is_sqlite
                else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            )
            yield connection

    @contextmanager
    def write(self, only_adds: bool = False) -> Iterator[sa.Connection]:
        """An atomic transaction. One writer runs at a time, so a document's ids are consecutive.

        `only_adds` turns off SQLite's foreign keys, for speed. Pass it only to insert rows whose
        references are to rows inserted with them.
        """
        keys: Any = _foreign_keys_off if only_adds and self.is_sqlite else nullcontext
        with self._connect() as connection, keys(connection):
            # Poll for the lock, because a driver that blocks on it ignores Ctrl-C.
            for tries in count():
                if _try_write_lock(connection):
                    break
                if tries == _QUIET_TRIES:
                    self._note(f"Waiting for another process that is writing to {self.name}.")
                sleep(_RETRY_SECONDS)
            yield connection
            connection.commit()

    @contextmanager
    def _connect(self) -> Iterator[sa.Connection]:
        """A connection whose driver errors are raised as `DatabaseError`."""
        driver: Any = self.engine.dialect.loaded_dbapi
        try:
            with self.engine.connect() as connection:
                try:
                    yield connection
                except driver.OperationalError:
                    # An error on a raw cursor bypasses SQLAlchemy, whose rollback on the broken
                    # connection would then fail and hide the cause.
                    if not self.is_sqlite:
                        connection.invalidate()
                    raise
        except (sa.exc.DBAPIError, driver.Error) as error:
            if _is_sqlite_error(error, "SQLITE_INTERRUPT"):
                raise KeyboardInterrupt from None
            raise DatabaseError(self._error_message(getattr(error, "orig", error))) from None

    def _error_message(self, error: BaseException) -> str:
        """The driver's message on one line, with the password masked."""
        cause = re.split(r"\n(?:LINE \d|QUERY:|CONTEXT:)", str(error))[0]
        for password in (self.url.password, self.url.query.get("password")):
            # If the password equals the user name, masking that name would reveal it.
            if isinstance(password, str) and password not in ("", self.url.username):
                spellings = "|".join(map(re.escape, (password, quote(password))))
                cause = re.sub(rf"(?<!\w)({spellings})(?!\w)", "***", cause)
        if cause.startswith(_NESTING_ERRORS):
            cause += "; split the expression, or extract features with --engine numpy"
        return f"database {self.name}: {' '.join(cause.split())}"

    def _migrate(self) -> None:
        with self.read() as connection:
            revision = _revision(connection)
        if revision == schema.REVISION:
            return
        if revision is not None and not (revision.isdigit() and revision < schema.REVISION):
            raise SucreError(
                f"database {self.name} has schema {revision}, from a newer release of SUCRE; "
                f"this one reads up to {schema.REVISION}. Upgrade SUCRE to open it"
            )
        if self.is_sqlite:
            self._enable_wal()
        from alembic import command
        from alembic.config import Config

        config = Config()
        location = str(MIGRATIONS_FOLDER).replace("%", "%%")
        config.set_main_option("script_location", location)
        with self.write() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def _enable_wal(self) -> None:
        """Switch the file to write-ahead logging, so that reading goes on during a load."""
        with self._connect() as connection:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            except sa.exc.OperationalError as error:
                # SQLite does not wait here; the process that holds the lock makes the switch.
                if not _is_sqlite_error(error, "SQLITE_BUSY"):
                    raise


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
