"""Bulk insert, update and select of NumPy columns, bypassing SQLAlchemy's per-row objects."""

import io
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import sqlalchemy as sa

from sucre.corpus.table import Array, missing
from sucre.db.ids import highest_and_next

_COPY_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_STAGED_ROWS = 50_000
"""Rows sent to a temporary table at a time, which bounds memory."""
_STATEMENT_VALUES = 600
"""Values in one multi-row INSERT. SQLite reopens its indexes for each statement."""


def append(
    connection: sa.Connection, table: sa.Table, size: int, columns: Mapping[str, Array]
) -> Array:
    """Insert rows with consecutive ids that were never used. Returns the ids."""
    highest, first = highest_and_next(connection, table, size)
    ids = first + np.arange(size)
    # Where SQLite would assign these same ids itself, it then skips its uniqueness check.
    numbered = {} if connection.dialect.name == "sqlite" and first == highest + 1 else {"id": ids}
    insert(connection, table, {**numbered, **columns})
    return ids


def insert(connection: sa.Connection, table: sa.Table, columns: Mapping[str, Array]) -> None:
    """Add rows, by COPY on PostgreSQL and prepared statements on SQLite."""
    filled = {}
    for name, values in columns.items():
        absent = missing(values)
        if np.count_nonzero(absent) < len(absent):
            filled[name] = _cast_numbers(values, absent, table.c[name].type), absent
    if not filled:
        return
    target = _insert_target(connection.dialect, table.name, *filled)
    send = _insert_sqlite if connection.dialect.name == "sqlite" else _copy_postgresql
    with closing(connection.connection.cursor()) as cursor:
        send(cursor, target, list(filled.values()))


@lru_cache
def _insert_target(dialect: sa.Dialect, table: str, *columns: str) -> str:
    quote = dialect.identifier_preparer.quote
    return f"{quote(table)} ({', '.join(map(quote, columns))})"


def _cast_numbers(values: Array, absent: Array, sql_type: Any) -> Array:
    """Cast numbers to the column's SQL type. Both drivers accept 0 and 1 for booleans."""
    if values.dtype.kind not in "bif":
        return values
    if isinstance(sql_type, sa.Boolean) or values.dtype.kind == "b":
        return (values != 0).astype(np.int64)
    if isinstance(sql_type, sa.Integer) and values.dtype.kind == "f":
        return np.where(absent, 0, values).astype(np.int64)
    return values


def _insert_sqlite(cursor: Any, target: str, columns: list[tuple[Array, Array]]) -> None:
    # SQLite stores NaN as NULL, and its driver binds a float several times faster than None.
    cells = np.empty((len(columns[0][0]), len(columns)), dtype=object)
    for column, (values, absent) in zip(cells.T, columns, strict=True):
        column[:] = values
        column[absent] = np.nan
    batch = max(1, _STATEMENT_VALUES // len(columns))
    marks = f"({', '.join('?' * len(columns))})"
    split = len(cells) - len(cells) % batch
    for rows, count in ((cells[:split], batch), (cells[split:], 1)):
        if len(rows):
            # OR FAIL avoids a statement journal. An error rolls back the whole transaction anyway.
            statement = f"INSERT OR FAIL INTO {target} VALUES {', '.join([marks] * count)}"
            cursor.executemany(statement, rows.reshape(-1, count * len(columns)).tolist())


def _copy_postgresql(cursor: Any, target: str, columns: list[tuple[Array, Array]]) -> None:
    lists = (np.where(absent, np.array(None), values).tolist() for values, absent in columns)
    lines = map("\t".join, zip(*map(_copy_fields, lists), strict=True))
    cursor.copy_expert(f"COPY {target} FROM STDIN", io.StringIO("\n".join(lines) + "\n"))


def _copy_fields(values: list[Any]) -> list[str]:
    """The values in the text format of PostgreSQL's COPY."""
    fields = {value: _copy_field(value) for value in set(values)}
    fields[None] = "\\N"
    return [fields[value] for value in values]


def _copy_field(value: object) -> str:
    if isinstance(value, float):  # a user's column of numbers may be of integers, which refuse 3.0
        return str(value).removesuffix(".0")
    return str(value).translate(_COPY_ESCAPES)


@contextmanager
def _staged(
    connection: sa.Connection, table: sa.Table, columns: Mapping[str, Array]
) -> Iterator[sa.Table]:
    """A temporary table of these values, typed as in `table`."""
    typed = (
        sa.Column(name, table.c[name].type, primary_key=name == "id", autoincrement=False)
        for name in columns
    )
    staged = sa.Table("staged_values", sa.MetaData(), *typed, prefixes=["TEMPORARY"])
    staged.create(connection)
    for start in range(0, max(map(len, columns.values())), _STAGED_ROWS):
        rows = slice(start, start + _STAGED_ROWS)
        insert(connection, staged, {name: values[rows] for name, values in columns.items()})
    yield staged
    staged.drop(connection)


def update(
    connection: sa.Connection, table: sa.Table, ids: Array, columns: Mapping[str, Array]
) -> None:
    """Set columns of the rows with these ids."""
    if not len(ids) or not columns:
        return
    in_range = table.c.id.between(int(ids.min()), int(ids.max()))  # avoids a full table scan
    with _staged(connection, table, {"id": ids, **columns}) as staged:
        values = {name: staged.c[name] for name in columns}
        connection.execute(table.update().where(table.c.id == staged.c.id, in_range).values(values))


def upsert(
    connection: sa.Connection,
    table: sa.Table,
    keys: Mapping[str, Array],
    columns: Mapping[str, Array],
) -> None:
    """Set columns of the rows with these keys, adding the rows that are not there."""
    quote = connection.dialect.identifier_preparer.quote
    key_names, names = (", ".join(map(quote, each)) for each in (keys, [*keys, *columns]))
    settings = ", ".join(f"{name} = excluded.{name}" for name in map(quote, columns))
    with _staged(connection, table, {**keys, **columns}) as staged:
        # Without a WHERE, SQLite parses ON CONFLICT as the start of a join condition.
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} ({names}) SELECT {names} FROM {staged.name} WHERE true "
            f"ON CONFLICT ({key_names}) DO UPDATE SET {settings}"
        )


def select(
    connection: sa.Connection, query: sa.Select[Any], **parameters: object
) -> dict[str, Array]:
    """The result as an object array for each column, with no type conversion by SQLAlchemy."""
    with connection.execute(query, parameters) as result:
        names, rows = list(result.keys()), result.cursor.fetchall()
    cells = np.fromiter(chain.from_iterable(rows), object, len(rows) * len(names))
    return {name: cells[index :: len(names)].copy() for index, name in enumerate(names)}
