"""Feature columns that the user has added to the tables, by SQL or by importing a file."""

import re
from typing import Any

import sqlalchemy as sa

from sucre.corpus.columns import OFFSET_COLUMNS, Column, Kind, UserColumns
from sucre.corpus.errors import SucreError
from sucre.db import schema
from sucre.db.revision import has_offsets

SQL_TYPES = {"boolean": sa.Boolean, "number": sa.Double, "text": sa.Text, "category": sa.Text}
"""The SQL type for each kind of value."""

_is_name = re.compile(r"[^\W\d]\w*").fullmatch
# PostgreSQL's limits on names. They apply on SQLite too, so that an import works on both.
_MAX_NAME_BYTES = 63
_SYSTEM_COLUMNS = ("tableoid", "xmin", "xmax", "cmin", "cmax", "ctid")


def _kind(sql_type: object) -> Kind:
    if isinstance(sql_type, sa.Boolean):
        return "boolean"
    return "number" if isinstance(sql_type, sa.Integer | sa.Numeric | sa.Float) else "category"


def find_user_columns(connection: sa.Connection) -> UserColumns:
    return {level: _find_added(connection, table) for level, table in schema.LEVEL_TABLES.items()}


def _built_in_names(connection: sa.Connection, table: sa.Table) -> set[str]:
    """In a database that could not be upgraded, a column with a newer name is the user's."""
    is_older = table is schema.word and not has_offsets(connection)
    return set(table.c.keys()).difference(OFFSET_COLUMNS if is_older else ())


def _find_added(connection: sa.Connection, table: sa.Table) -> tuple[Column, ...]:
    built_in = _built_in_names(connection, table)
    # Reflection takes ten times as long as counting the columns, and this runs for each document.
    with connection.exec_driver_sql(f"SELECT * FROM {table.name} LIMIT 0") as result:
        if built_in.issuperset(result.keys()):
            return ()
    reflected = sa.inspect(connection).get_columns(table.name)
    return tuple(
        Column(each["name"], _kind(each["type"]))
        for each in reflected
        if each["name"] not in built_in
    )


def extended_table(level: str, user_columns: UserColumns) -> sa.Table:
    """The level's table with the user's columns in it."""
    table = schema.LEVEL_TABLES[level]
    if not user_columns.get(level):
        return table
    types: dict[str, Any] = {column.name: column.type for column in table.c}
    types |= {column.name: SQL_TYPES[column.kind] for column in user_columns[level]}
    return sa.Table(table.name, sa.MetaData(), *(sa.Column(*each) for each in types.items()))


def add_user_column(connection: sa.Connection, level: str, column: Column) -> None:
    """Add the column, unless the user already has one of that name and kind."""
    table = schema.LEVEL_TABLES[level]
    if not _is_name(column.name) or len(column.name.encode()) > _MAX_NAME_BYTES:
        raise SucreError(
            f"{column.name[:80]!r} cannot name a column; use up to {_MAX_NAME_BYTES} letters, "
            "digits and underscores, with no digit first"
        )
    built_in = _built_in_names(connection, table)
    if column.name in built_in.intersection(OFFSET_COLUMNS) and column.kind == "number":
        return  # offsets may be imported, as they could be before they were built in
    if column.name.lower() in (*built_in, *_SYSTEM_COLUMNS):
        raise SucreError(f"'{column.name}' is a built-in column of {table.name}; pick another name")
    for existing in find_user_columns(connection)[level]:
        if existing.name == column.name:
            if SQL_TYPES[existing.kind] is not SQL_TYPES[column.kind]:
                raise SucreError(
                    f"{table.name}.{column.name} holds {existing.kind} values, "
                    f"not {column.kind} ones; pick another name"
                )
            return
        if existing.name.lower() == column.name.lower():
            raise SucreError(
                f"'{column.name}' differs only in case from {table.name}.{existing.name}; "
                "spell it the same, or pick another name"
            )
    quote = connection.dialect.identifier_preparer.quote
    sql_type = SQL_TYPES[column.kind]().compile(connection.dialect)
    connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD {quote(column.name)} {sql_type}")
