"""Whole columns to and from the driver, with no object a row in between."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import sqlalchemy as sa

from sucre.corpus.table import Array, objects

_COPY_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_STAGED_ROWS = 50_000


def next_id(connection: sa.Connection, table: sa.Table) -> int:
    return int(connection.scalar(sa.select(sa.func.max(table.c.id))) or 0) + 1


def python_values(values: Array, sql_type: Any) -> list[Any]:
    """The values as the driver takes them, with None for what is missing."""
    if values.dtype.kind == "i" and isinstance(sql_type, sa.Boolean):
        values = values != 0
    if values.dtype.kind != "f":
        return list(values.tolist())
    missing = np.isnan(values)
    exact = {sa.Integer: np.int64, sa.Boolean: np.bool_}.get(type(sql_type), np.float64)
    converted = np.where(missing, 0, values).astype(exact).astype(object)
    converted[missing] = None
    return list(converted.tolist())


def insert(connection: sa.Connection, table: sa.Table, columns: Mapping[str, Array]) -> None:
    """Add rows, by COPY on PostgreSQL and one prepared statement on SQLite."""
    lists = {name: python_values(values, table.c[name].type) for name, values in columns.items()}
    lists = {name: values for name, values in lists.items() if values.count(None) < len(values)}
    if not lists:
        return
    quote = connection.dialect.identifier_preparer.quote
    target = f"{quote(table.name)} ({', '.join(map(quote, lists))})"
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        marks = ", ".join("?" * len(lists))
        rows = zip(*lists.values(), strict=True)
        cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)
    else:
        lines = map("\t".join, zip(*map(_copy_fields, lists.values()), strict=True))
        cursor.copy_expert(f"COPY {target} FROM STDIN", io.StringIO("\n".join(lines) + "\n"))
    cursor.close()


def _copy_fields(values: list[Any]) -> list[str]:
    fields = {value: str(value).translate(_COPY_ESCAPES) for value in set(values)}
    fields[None] = "\\N"
    return [fields[value] for value in values]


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
    in_range = table.c.id.between(int(ids.min()), int(ids.max()))  # keeps the planner off a scan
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
        # Without a WHERE, SQLite takes ON for part of a join.
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} ({names}) SELECT {names} FROM {staged.name} WHERE true "
            f"ON CONFLICT ({key_names}) DO UPDATE SET {settings}"
        )


def select(connection: sa.Connection, query: sa.Select[Any]) -> dict[str, Array]:
    """The result as object arrays by column name, with the driver's own values."""
    result = connection.execute(query)
    names, rows = list(result.keys()), result.cursor.fetchall()
    result.close()
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return dict(zip(names, map(objects, columns), strict=True))
