"""Ids are never given twice, so a file that names a dropped row cannot land on another one."""

from contextlib import closing

import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.db.schema import last_id

MAX_ID = 2**31 - 1
"""PostgreSQL's largest integer."""


def _highest(table: str) -> str:
    return f"(SELECT coalesce(max(id), 0) FROM {table})"


_REMEMBER = "UPDATE last_id SET {} WHERE {}".format(
    ", ".join(
        f"{name} = CASE WHEN {name} > {_highest(name)} THEN {name} ELSE {_highest(name)} END"
        for name in last_id.c.keys()  # noqa: SIM118
    ),
    " OR ".join(f"{column.name} < {_highest(column.name)}" for column in last_id.c),
)


def remember(connection: sa.Connection) -> None:
    """Raise each table's last id to the highest that it holds."""
    with closing(connection.connection.cursor()) as cursor:
        cursor.execute(_REMEMBER)


def highest_and_next(connection: sa.Connection, table: sa.Table, count: int) -> tuple[int, int]:
    """The highest id in the table, and the first of `count` that were never used."""
    with closing(connection.connection.cursor()) as cursor:
        cursor.execute(f"SELECT {_highest(table.name)}, (SELECT max({table.name}) FROM last_id)")
        highest, last = cursor.fetchall()[0]
    first = max(highest, last or 0) + 1
    if first + count - 1 > MAX_ID:
        raise SucreError(
            f"the table {table.name} has used up its {MAX_ID:,} ids; use a new database, or drop "
            f"the newest rows and free their ids with `UPDATE last_id SET {table.name} = 0`"
        )
    return highest, first


def next_id(connection: sa.Connection, table: sa.Table) -> int:
    return highest_and_next(connection, table, 1)[1]
