"""The operations that need different SQL on SQLite and PostgreSQL, and query printing."""

import operator
import re
from collections.abc import Callable, Iterable
from functools import cache, partial, reduce
from typing import Any

import sqlalchemy as sa
from rapidfuzz.distance import Levenshtein
from sqlalchemy.dialects import postgresql

from sucre.fdl.morphology import feature_value
from sucre.fdl.patterns import for_postgresql, matcher
from sucre.fdl.plugins import call_function
from sucre.fdl.tree import Node, walk

_SQLITE_FUNCTIONS = {
    "unicode_lower": (1, str.lower),
    "edit_distance": (2, Levenshtein.distance),
    "matches": (2, lambda text, pattern: matcher(pattern)(text)),
    "feature_value": (2, feature_value),
    "to_number": (1, float),
}
PLUGIN_PREFIX = "plugin_"
"""Before a plug-in's name in SQLite, so that it does not replace a function of the database."""

Index = Callable[[str, Any], Any]
"""Gives a column's value in the row of a key, without a scan. The rows are computed once."""


def scalar(query: Any) -> Any:
    return query.correlate(None).scalar_subquery()


class _OrderedSum:
    """An aggregate for SQLite, whose own sum rounds differently from one version to the next."""

    def __init__(self) -> None:
        self._items: list[tuple[int, float]] = []

    def step(self, value: float | None, order: int) -> None:
        if value is not None:
            self._items.append((order, value))

    def finalize(self) -> float:
        return reduce(operator.add, (value for _, value in sorted(self._items)), 0.0)


def _materialized(query: Any) -> Any:
    return query.cte().prefix_with("MATERIALIZED")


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
    driver.create_aggregate("ordered_sum", 2, _OrderedSum)
    calls: set[Any] = {node.value for node in walk(trees) if node.op == "python"}
    for name, plugin in calls:
        call = partial(call_function, name, plugin)
        driver.create_function(PLUGIN_PREFIX + name, len(plugin.arguments), call)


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

    def feature_value(self, feats: Any, name: str) -> Any:
        return sa.func.feature_value(feats, name, type_=sa.Text)

    def sum(self, value: Any, order: Any) -> Any:
        return sa.func.ordered_sum(value, order, type_=sa.Double)

    def index(self, query: Any) -> Index:
        """Over a query with a unique column `key`. SQLite builds an automatic index on it."""
        rows = _materialized(query)

        def look_up(column: str, key: Any) -> Any:
            found = rows.alias()
            return scalar(sa.select(found.c[column]).where(found.c.key == key))

        return look_up

    def text_index(self, as_json: str) -> Callable[[Any], Any]:
        """Gives the text that a JSON object has for a key."""
        pairs = sa.func.json_each(as_json).table_valued("key", "value")
        columns = (sa.cast(column, sa.Text).label(column.name) for column in pairs.c)
        return partial(self.index(sa.select(*columns)), "value")

    def to_number(self, text: Any) -> Any:
        return sa.func.to_number(text, type_=sa.Double)  # a cast may get the last bit wrong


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

    def feature_value(self, feats: Any, name: str) -> Any:
        rest = sa.func.split_part(sa.literal("|").concat(feats), f"|{name}=", 2)
        return sa.func.nullif(sa.func.split_part(rest, "|", 1), "", type_=sa.Text)

    def sum(self, value: Any, order: Any) -> Any:
        return sa.func.sum(postgresql.aggregate_order_by(value, order), type_=sa.Double)

    def index(self, query: Any) -> Index:
        """PostgreSQL would scan the rows for each key, but it searches a JSON object by halves."""
        rows = _materialized(query)

        @cache
        def as_object(column: str) -> Any:
            pairs = sa.select(sa.func.jsonb_object_agg(rows.c.key, rows.c[column]).label("object"))
            return _materialized(pairs.where(rows.c[column].is_not(None)))

        return lambda column, key: self._member(as_object(column), key, rows.c[column].type)

    def text_index(self, as_json: str) -> Callable[[Any], Any]:
        whole = sa.cast(sa.literal(as_json, sa.Text), postgresql.JSONB)
        holder = _materialized(sa.select(whole.label("object")))
        return lambda key: self._member(holder, key, sa.Text)

    def to_number(self, text: Any) -> Any:
        return sa.cast(text, sa.Double)

    @staticmethod
    def _member(holder: Any, key: Any, type: Any) -> Any:
        whole = scalar(sa.select(holder.c.object))
        return sa.cast(sa.func.jsonb_object_field_text(whole, sa.cast(key, sa.Text)), type)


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
