"""Opening, creating and upgrading a database, and its read and write transactions."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path
from time import sleep
from typing import Any

import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.db import ids, schema, sqlite
from sucre.db.address import parse_address, without_password
from sucre.db.revision import stored_revision
from sucre.resources import MIGRATIONS_FOLDER

_WRITE_LOCK = 0x5C2E  # the key of PostgreSQL's advisory lock; arbitrary, but unlikely to clash
_TRY_LOCK = sa.select(sa.func.pg_try_advisory_xact_lock(_WRITE_LOCK))
# The pause between tries for the write lock, and the tries before the user is told of the wait.
_RETRY_SECONDS, _QUIET_TRIES = 0.02, 50
# Without TCP keepalives, a connection to a server that has lost power hangs for hours.
_SERVER_OPTIONS = {"connect_timeout": 10, "client_encoding": "utf8", "application_name": "sucre"}
_SERVER_OPTIONS |= {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_NESTING_ERRORS = ("parser stack overflow", "Expression tree is too large", "Recursion limit")

_OUR_TABLES = {"alembic_version", "corpus", "word", "markable"}
"""Every release has these, and other programs that use Alembic have only the first."""
_NAME_IS_TAKEN = re.compile(r"duplicate column name|already exists")
_MAY_UPGRADE = """
    SELECT pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'CREATE')
           AND NOT current_setting('default_transaction_read_only')::boolean
           AND NOT pg_is_in_recovery()
    FROM pg_class WHERE oid = 'word'::regclass"""


class DatabaseError(SucreError):
    """An error from the database. Transactions that were already committed are unaffected."""


class Database:
    """A SQLite file or a PostgreSQL database. Only `create` makes the file or the tables.

    One from an older release is upgraded when it is opened, or read as it is if we may not write.
    `note` is called with a message for the user while a write waits for another process.
    """

    def __init__(self, address: str | sa.URL, note: Callable[[str], None] = lambda _: None) -> None:
        url, self._note = parse_address(address) if isinstance(address, str) else address, note
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.in_memory = self.is_sqlite and url.database == ":memory:"
        self.name = url.database if self.is_sqlite else f"{url.host or ''}/{url.database or ''}"
        self._file = None
        if self.is_sqlite and not self.in_memory:
            self._file = Path(str(url.database)).absolute()
            url = url.set(database=str(self._file))
        self.url = url
        """The URL for worker processes. It includes the password, so messages use `name`."""
        if self.is_sqlite:
            self.engine = sqlite.create_engine(self._file)
        else:
            options = {
                name: value for name, value in _SERVER_OPTIONS.items() if name not in url.query
            }
            self.engine = sa.create_engine(url, connect_args=options, pool_pre_ping=True)
        self._revision: str | None = None
        try:
            self.has_schema()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.engine.dispose()

    def is_missing(self) -> bool:
        """Whether it is a file that does not exist."""
        return bool(self._file) and not os.path.exists(str(self._file))  # noqa: PTH110

    def table_names(self) -> set[str]:
        """Of SUCRE's tables and any others."""
        if self.is_missing():
            return set()
        with self.read(any_tables=True) as connection:
            return set(sa.inspect(connection).get_table_names())

    def has_schema(self) -> bool:
        """Whether it has SUCRE's tables. Another process may create them at any time."""
        if self._revision is None and self.table_names() >= _OUR_TABLES:
            self._revision = self._open_schema()
        return self._revision is not None

    def _open_schema(self) -> str | None:
        """Upgrade it where we can. Returns its revision, or None if that is another program's."""
        with self.read(any_tables=True) as connection:
            revision = stored_revision(connection)
            if not re.fullmatch(r"\d{4}", revision):
                return None
            if revision > schema.REVISION:
                raise SucreError(
                    f"database {self.name} has schema {revision}, from a newer release of SUCRE; "
                    f"this one reads up to {schema.REVISION}. Upgrade SUCRE to open it"
                )
            if revision == schema.REVISION or not self._may_upgrade(connection):
                return revision
        try:
            return self._upgrade()
        except DatabaseError as error:
            hint = "; rename yours" if _NAME_IS_TAKEN.search(str(error)) else ""
            self._note(f"Cannot upgrade {error}{hint}. It is read as it is.")
            return revision

    def is_outdated(self) -> bool:
        """Whether it is from an older release, and could not be upgraded."""
        return self.has_schema() and self._revision != schema.REVISION

    def absence(self) -> str:
        """What to tell the user when it has no schema."""
        if self.is_missing():
            return f"there is no database {self.name}; check --db, or make one with `sucre load`"
        return f"database {self.name} has no tables of SUCRE's; check --db, or use `sucre load`"

    def create(self) -> None:
        """Make the file and the tables, unless they are there. Other tables may stand beside."""
        taken = self.table_names() & {"alembic_version", *schema.metadata.tables}
        if self.has_schema():
            return
        if taken:
            raise SucreError(
                f"database {self.name} is another program's, with a table {min(taken)} of its "
                "own; give another --db"
            )
        if self._file and self.is_missing():
            try:
                self._file.resolve().touch(0o644)
            except OSError as error:
                raise SucreError(f"cannot create database {self.name}: {error.strerror}") from None
        revision = None
        if self.is_sqlite:
            with self._connect() as connection:
                sqlite.set_page_size(connection)
                sqlite.enable_wal(connection)
            with self._locked() as connection:
                if sqlite.create_schema_if_empty(connection):
                    revision = stored_revision(connection)
        self._revision = revision if revision == schema.REVISION else self._upgrade()

    @contextmanager
    def read(self, any_tables: bool = False) -> Iterator[sa.Connection]:
        """A transaction on one snapshot, which concurrent writers neither block nor change.

        With `any_tables`, the database need not have SUCRE's.
        """
        if self.is_missing() if any_tables else not self.has_schema():
            raise SucreError(self.absence())
        with sqlite.unchanged(self._file), self._connect() as connection:
            connection.exec_driver_sql(
                "BEGIN"
                if self.is_sqlite
                else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            )
            yield connection

    @contextmanager
    def write(
        self, only_adds: bool = False, any_tables: bool = False, durable: bool = False
    ) -> Iterator[sa.Connection]:
        """An atomic transaction. One writer runs at a time, so a document's ids are consecutive.

        `only_adds` turns off SQLite's foreign keys, for speed. Pass it only to insert rows whose
        references are to rows inserted with them. `durable` is for work that no command could
        make again: SQLite then waits for the disk, as PostgreSQL always does.
        """
        if not self.has_schema() and not any_tables:
            raise SucreError(self.absence())
        if self._file and not sqlite.is_writable(self._file):
            raise SucreError(f"database {self.name} is read-only, or its folder is")
        has_all_tables = (self._revision or "") >= schema.TABLES_REVISION
        if not has_all_tables and not any_tables:
            raise SucreError(
                f"database {self.name} is from an older release, and can only be read until it is "
                "upgraded, which happens when its owner opens it"
            )
        with self._locked(only_adds, durable) as connection:
            if has_all_tables:
                ids.remember(connection)  # those that another program has added
            yield connection
            if has_all_tables:
                ids.remember(connection)

    @contextmanager
    def _locked(self, only_adds: bool = False, durable: bool = False) -> Iterator[sa.Connection]:
        keys: Any = sqlite.foreign_keys_off if only_adds and self.is_sqlite else nullcontext
        disk: Any = sqlite.synchronous if durable and self.is_sqlite else nullcontext
        with self._connect() as connection, keys(connection), disk(connection):
            # Poll for the lock, because a driver that blocks on it ignores Ctrl-C.
            for tries in count():
                if self._try_write_lock(connection):
                    break
                if tries == _QUIET_TRIES:
                    self._note(f"Waiting for another process that is writing to {self.name}.")
                sleep(_RETRY_SECONDS)
            yield connection
            connection.commit()

    def _try_write_lock(self, connection: sa.Connection) -> bool:
        """Take the database's one write lock, without waiting. Returns whether it was free."""
        if self.is_sqlite:
            return sqlite.try_write_lock(connection)
        return bool(connection.scalar(_TRY_LOCK))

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
            if sqlite.is_error(error, "SQLITE_INTERRUPT"):
                raise KeyboardInterrupt from None
            raise DatabaseError(self._error_message(getattr(error, "orig", error))) from None

    def _error_message(self, error: BaseException) -> str:
        """The driver's message on one line, with the password masked."""
        cause = without_password(
            re.split(r"\n(?:LINE \d|QUERY:|CONTEXT:)", str(error))[0], self.url
        )
        if cause.startswith(_NESTING_ERRORS):
            cause += "; split the expression, or extract features with --engine numpy"
        return f"database {self.name}: {' '.join(cause.split())}"

    def _may_upgrade(self, connection: sa.Connection) -> bool:
        if self._file:
            return sqlite.is_writable(self._file)
        return bool(connection.exec_driver_sql(_MAY_UPGRADE).scalar())

    def _upgrade(self) -> str:
        """Apply the missing migrations, all or none. Returns the new revision."""
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS_FOLDER).replace("%", "%%"))
        with self._locked() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        for note in config.attributes.get("notes", ()):
            self._note(note)
        return schema.REVISION
