"""The string operations that need different SQL on SQLite and PostgreSQL, and query printing."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

import sqlalchemy as sa
from rapidfuzz.distance import Levenshtein
from sqlalchemy.dialects import postgresql

from sucre.fdl.patterns import for_postgresql, matcher
from sucre.fdl.plugins import call_function
from sucre.fdl.tree import Node, walk

_SQLITE_FUNCTIONS = {
    "unicode_lower": (1, str.lower),
    "edit_distance": (2, Levenshtein.distance),
    "matches": (2, lambda text, pattern: matcher(pattern)(text)),
}


def _unless_null(function: Any, *arguments: Any) -> Any:
    return None if None in arguments else function(*arguments)


def register_functions(connection: sa.Connection, trees: Iterable[Node] = ()) -> None:
    """Prepare a connection for the language's queries.

    SQLite gets Python implementations of the functions that it lacks, and of the plug-ins that the
    trees call. PostgreSQL has its JIT compiler turned off for the transaction.
    """
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql("SET LOCAL jit = off")  # compiling takes longer than the query
        return
    driver: Any = connection.connection.driver_connection
    for name, (arity, function) in _SQLITE_FUNCTIONS.items():
        driver.create_function(name, arity, partial(_unless_null, function), deterministic=True)
    calls: set[Any] = {node.value for node in walk(trees) if node.op == "python"}
    for name, plugin in calls:
        driver.create_function(name, len(plugin.arguments), partial(call_function, name, plugin))


class SQLite:
    calls_python = True

    def lower(self, text: Any) -> Any:
        return sa.func.unicode_lower(text, type_=sa.Text)

    def matches(self, text: Any, pattern: str) -> Any:
        return sa.func.matches(text, pattern, type_=sa.Boolean)

    def find(self, part: Any, whole: Any) -> Any:
        return sa.func.instr(whole, part)

    def suffix(self, text: Any, count: int) -> Any:
        return sa.func.substr(text, -count, type_=sa.Text)

    def join(self, items: Any, value: Any, order: Any) -> Any:
        ordered = items.with_only_columns(value.label("item")).order_by(order).subquery()
        return sa.select(sa.func.group_concat(ordered.c.item, " ", type_=sa.Text))


class PostgreSQL:
    calls_python = False

    @staticmethod
    def _unicode(text: Any) -> Any:
        # ICU knows case and letters in every script, whatever the database's own locale is.
        return sa.collate(sa.cast(text, sa.Text), "und-x-icu")

    def lower(self, text: Any) -> Any:
        return sa.func.lower(self._unicode(text), type_=sa.Text)

    def matches(self, text: Any, pattern: str) -> Any:
        return sa.func.regexp_like(self._unicode(text), for_postgresql(pattern), type_=sa.Boolean)

    def find(self, part: Any, whole: Any) -> Any:
        return sa.func.strpos(whole, part)

    def suffix(self, text: Any, count: int) -> Any:
        return sa.func.right(text, count, type_=sa.Text)

    def join(self, items: Any, value: Any, order: Any) -> Any:
        separator = postgresql.aggregate_order_by(sa.literal(" "), order)
        return items.with_only_columns(sa.func.string_agg(value, separator, type_=sa.Text))


def dialect_of(connection: sa.Connection) -> SQLite | PostgreSQL:
    return SQLite() if connection.dialect.name == "sqlite" else PostgreSQL()


def readable(query: Any, connection: sa.Connection) -> str:
    """The query's text for --show-sql: constants inlined, and a line for each column and join."""
    dialect = type(connection.dialect)(paramstyle="named")  # type: ignore[call-arg]
    text = str(query.compile(dialect=dialect, compile_kwargs={"literal_binds": True}))
    pieces = text.split("'")  # those at even indices lie outside string literals
    for index in range(0, len(pieces), 2):
        piece = re.sub(r"( AS \"?\w+\"?,) ", r"\1\n       ", pieces[index])
        pieces[index] = re.sub(r" ((?:LEFT OUTER )?JOIN )", r"\n\1", piece).replace(" \n", "\n")
    return "'".join(pieces)
