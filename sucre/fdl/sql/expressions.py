"""Translates typed trees to SQLAlchemy expressions."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.elements import Grouping

from sucre.corpus.columns import UserColumns
from sucre.corpus.errors import SucreError
from sucre.db import schema
from sucre.db.user_columns import SQL_TYPES, extended_table
from sucre.fdl.lexicons import Lexicon
from sucre.fdl.sql.dialects import PLUGIN_PREFIX, Index, PostgreSQL, SQLite
from sucre.fdl.sql.markables import MarkableIndexes
from sucre.fdl.sql.paths import path_query, relatives
from sucre.fdl.tree import LEVELS, Node, each, substitute, walk

_FOREIGN_KEYS = {
    **{end: f"{end}_word_id" for end in ("begin", "end", "head")},
    **{name: f"{name}_id" for name in ("governor", "sentence", "paragraph")},
}


class Outer(sa.ColumnElement[Any]):
    """A correlated reference to the enclosing query. It adds nothing to a subquery's FROM."""

    inherit_cache = False

    def __init__(self, expression: Any) -> None:
        self.wrapped, self.type = expression, expression.type


@compiles(Outer)
def _compile_outer(element: Outer, compiler: Any, **options: Any) -> str:
    options.pop("from_linter", None)
    options.pop("add_to_result_map", None)
    return str(compiler.process(element.wrapped.self_group(operator.inv), **options))


class Row(NamedTuple):
    """A word, markable or other row: its id, and its table if the query has joined it."""

    id: Any
    table: Any = None


class Items(NamedTuple):
    """A sequence: a subquery for its rows, the column that orders them, and each row's item."""

    query: Any
    order: Any
    item: Any


@dataclass
class Corpus:
    """What the translators of one query share."""

    dialect: SQLite | PostgreSQL
    user_columns: UserColumns
    documents: Any
    """The documents, with their `first_…_id` columns."""
    markables: MarkableIndexes
    indexes: dict[Node, Index] = field(default_factory=dict)
    """Of the trees that are computed once for all words or markables."""
    lexicons: dict[Lexicon, Callable[[Any], Any]] = field(default_factory=dict)


def _scalar(query: Any) -> Any:
    return query.correlate(None).scalar_subquery()


def _unwrap(value: Any) -> Any:
    return value.id if isinstance(value, Row) else value


def _as_float(number: Any) -> Any:
    """Cast to a float, to avoid integer division and overflow."""
    return number if isinstance(number.type, sa.Double) else sa.cast(number, sa.Double)


def _constant(value: Any) -> Any:
    if not isinstance(value, float):
        return sa.literal(value)
    small = value.is_integer() and abs(value) < 10_000
    return sa.literal(int(value)) if small else sa.cast(sa.literal(value), sa.Double)


def _map_item(node: Node, items: Items, value: Any) -> Any:
    """The item of a `map`, made to refer to the subquery's rows even if its value does not.

    SQL evaluates an aggregate in the outer query when all its columns belong to that query.
    """
    if node.bound in node.args[1].variables:
        return value
    wrapped = sa.case((Outer(items.order) > 0, _unwrap(value)))
    return Row(wrapped) if isinstance(value, Row) else wrapped


def _is_in_markable(word: Any, markable: Any) -> Any:
    """Not through the view markable_word, for which PostgreSQL reads every word of the database."""
    part = schema.markable_part.alias()
    parts = sa.select(part.c.markable_id).where(part.c.markable_id == Outer(markable.c.id))
    in_part = Outer(word.c.id).between(part.c.begin_word_id, part.c.end_word_id)
    in_span = word.c.id.between(markable.c.begin_word_id, markable.c.end_word_id)
    return in_span & (
        ~parts.correlate(None).exists() | parts.where(in_part).correlate(None).exists()
    )


@cache
def _scanning_markable(tree: Node) -> Node | None:
    """The tree's only variable, if it is a markable and the tree scans the markables around it.

    Such a tree is computed once for each markable, and not for each link.
    """
    reduces = not (tree.type.many or tree.type.is_string) and any(a.type.many for a in tree.args)
    if not reduces or [variable.type.kind for variable in tree.variables] != ["markable"]:
        return None
    scans = any(part.op == "markables" for part in walk([tree]))
    return next(iter(tree.variables)) if scans else None


_SIMPLE_OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": sa.and_,
    "or": sa.or_,
    "not": lambda operand: sa.not_(Grouping(operand)),
    "equal": lambda a, b: _unwrap(a) == _unwrap(b),
    "less": operator.lt,
    "at_most": operator.le,
    "add": lambda a, b: a + (Grouping(b) if isinstance(b, sa.BinaryExpression) else b),
    "subtract": operator.sub,
    "multiply": lambda a, b: _as_float(a) * Grouping(b),
    "divide": lambda a, b: _as_float(a).op("/", 8, return_type=sa.Double)(sa.func.nullif(b, 0)),
    "abs": lambda number: sa.func.abs(number, type_=number.type),
    "number": lambda truth: sa.cast(truth, sa.Integer),
    "same": lambda value: value,
    "missing": lambda value: Grouping(_unwrap(value)).is_(None),
    "length": lambda text: sa.func.length(text, type_=sa.Integer),
    "concatenate": lambda a, b: a.concat(b),
    "prefix": lambda text, count: sa.func.substr(text, 1, count, type_=sa.Text),
    "edit_distance": lambda a, b: sa.func.edit_distance(a, b, type_=sa.Integer),
}
"""The operations that need only their translated arguments."""


class Translator:
    """Builds the expressions of one query, and adds to `source` the joins that they need.

    An operation that is in neither table above is translated by the method `_OPERATION`.
    """

    def __init__(self, corpus: Corpus, source: Any, document_id: Any) -> None:
        """`source` is the FROM clause, and `document_id` the column that names a row's document."""
        self.corpus, self.dialect, self.document = corpus, corpus.dialect, corpus.documents
        self.source = source.join(self.document, self.document.c.id == document_id)
        self.tables = {
            level: extended_table(level, corpus.user_columns) for level in schema.LEVEL_TABLES
        }
        self.variables: dict[Node, Row] = {}
        self._joined: dict[Node, Row] = {}
        self._markable_numbers: list[tuple[Any, Any]] = []

    def join_markable(self, variable: Node, name: str, markable_id: Any, number: Any) -> Any:
        """Join the markable with this id and `mrknum`, as `variable`. Returns its table."""
        table = self.tables["markable"].alias(name)
        self.source = self.source.join(table, table.c.id == markable_id)
        self.variables[variable] = row = Row(Outer(table.c.id), table)
        self._markable_numbers.append((row.id, Outer(number)))
        return table

    def translate(self, node: Node, variables: Mapping[Node, Any]) -> Any:
        if (markable := _scanning_markable(node)) and markable in self.variables:
            value = self._for_all_rows("markable", substitute(node, markable, each("markable")))
            found = value("value", self.variables[markable].id)
            return Row(found) if node.type.kind in LEVELS else found
        return self._translate(node, variables)

    def _for_all_rows(self, level: str, tree: Node) -> Index:
        """The tree's `value` for each word or markable of the corpus, computed once."""
        if tree not in self.corpus.indexes:
            if level == "word":
                table = self.tables["word"].alias()
                inner = Translator(self.corpus, table, table.c.document_id)
                inner.variables[each(level)] = Row(Outer(table.c.id), table)
            else:
                numbered = self.corpus.markables.numbered
                inner = Translator(self.corpus, numbered, numbered.c.document_id)
                table = inner.join_markable(each(level), "m", numbered.c.id, numbered.c.mrknum)
            value = _unwrap(inner._translate(tree, inner.variables))
            value = sa.cast(value, SQL_TYPES.get(tree.type.kind, sa.Integer))
            query = sa.select(table.c.id.label("key"), value.label("value"))
            self.corpus.indexes[tree] = self.dialect.index(query.select_from(inner.source))
        return self.corpus.indexes[tree]

    def _translate(self, node: Node, variables: Mapping[Node, Any]) -> Any:
        if node.op == "variable":
            return variables[node]
        if node.op == "constant":
            return _constant(node.value)
        if node.op in ("filter", "map"):
            items = self.translate(node.args[0], variables)
            body = self.translate(node.args[1], {**variables, node.bound: items.item})
            if node.op == "map":
                return items._replace(item=_map_item(node, items, body))
            return items._replace(query=items.query.where(body))
        args = [self.translate(arg, variables) for arg in node.args]
        if node.op in _SIMPLE_OPERATIONS:
            return _SIMPLE_OPERATIONS[node.op](*args)
        if node.op in _FOREIGN_KEYS:
            return self._follow_key(node, *args)
        result = getattr(self, f"_{node.op}")(node, *args)
        is_row = node.type.kind in LEVELS and not isinstance(result, Row | Items)
        return Row(result) if is_row else result

    def _read(self, level: str, row: Row, column: str) -> Any:
        """A column of the row: from its joined table, or else by a scalar subquery."""
        if row.table is not None:
            return Outer(row.table.c[column])
        table = self.tables[level].alias()
        return _scalar(sa.select(table.c[column]).where(table.c.id == row.id))

    def _column(self, node: Node, row: Row) -> Any:
        return self._read(node.args[0].type.kind, row, str(node.value))

    def _follow_key(self, node: Node, row: Row) -> Row:
        """The row that a foreign key names. A word of a joined markable is joined, once."""
        pointer = self._read(node.args[0].type.kind, row, _FOREIGN_KEYS[node.op])
        subject = node.args[0]
        if subject not in self.variables or subject.type.kind != "markable":
            return Row(pointer)
        if node not in self._joined:
            word = self.tables["word"].alias(row.table.name + node.op[0])
            self.source = self.source.join(word, word.c.id == pointer)
            self._joined[node] = Row(pointer, word)
        return self._joined[node]

    def _document(self, node: Node) -> Row:
        return Row(Outer(self.document.c.id), self.document)

    def _link(self, node: Node, first: Row, second: Row) -> Row:
        if node not in self._joined:
            table = self.tables["link"].alias("link_features")
            ends = table.c.first_markable_id == first.id, table.c.second_markable_id == second.id
            self.source = self.source.outerjoin(table, sa.and_(*ends))
            self._joined[node] = Row(Outer(table.c.first_markable_id), table)
        return self._joined[node]

    def _next(self, node: Node, row: Row) -> Any:
        if node.type.kind == "markable":
            return self.corpus.markables.by_id(node.op, row.id)
        table = self.tables[node.type.kind].alias()
        here = table.c.document_id == Outer(self.document.c.id)
        wanted = row.id + 1 if node.op == "next" else row.id - 1
        return _scalar(sa.select(table.c.id).where(table.c.id == wanted, here))

    _previous = _next

    def _mrknum(self, markable_id: Any) -> Any:
        for joined_id, number in self._markable_numbers:
            if joined_id is markable_id:
                return number
        return self.corpus.markables.by_id("number", markable_id)

    def _ordinal(self, node: Node, row: Row) -> Any:
        level = node.args[0].type.kind
        if level == "markable":
            return self._mrknum(row.id)
        if level == "document":
            return row.id
        return row.id - Outer(self.document.c[f"first_{level}_id"]) + 1

    def _words(self, condition: Callable[[Any], Any]) -> Items:
        word = self.tables["word"].alias()
        query = sa.select(word.c.id).select_from(word).where(condition(word)).correlate(None)
        return Items(query, word.c.id, Row(Outer(word.c.id), word))

    def _all(self, node: Node, row: Row) -> Items:
        level = node.args[0].type.kind
        if level == "markable":
            markable = schema.markable.alias()
            return self._words(lambda w: (markable.c.id == row.id) & _is_in_markable(w, markable))
        if level == "paragraph":  # through its sentences, which are indexed
            sentence = schema.sentence.alias()
            inside = sentence.c.paragraph_id == row.id
            return self._words(lambda w: inside & (w.c.sentence_id == sentence.c.id))
        return self._words(lambda w: w.c[f"{level}_id"] == row.id)

    def _dependents(self, node: Node, row: Row) -> Items:
        sentence = self._read("word", row, "sentence_id")
        return self._words(lambda w: (w.c.sentence_id == sentence) & (w.c.governor_id == row.id))

    def _between(self, node: Node, first: Row, last: Row) -> Items:
        return self._words(lambda w: (w.c.id > first.id) & (w.c.id < last.id))

    def _ancestors(self, node: Node, row: Row) -> Items:
        found = relatives(row.id, upwards=True)
        words = self._words(lambda w: (w.c.id == found.c.id) & (found.c.steps > 0))
        return words._replace(order=found.c.steps)

    def _subtree(self, node: Node, row: Row) -> Items:
        found = relatives(row.id, upwards=False)
        return self._words(lambda w: w.c.id == found.c.id)

    def _per_word(self, node: Any, row: Row) -> Any:
        return self._for_all_rows("word", node.value)("value", row.id)

    def _markable(self, node: Node, row: Row) -> Any:
        return self.corpus.markables.by_head("value", row.id)

    def _markable_items(self, bounds: tuple[Any, Any] | None) -> Items:
        """The document's markables; with `bounds`, those whose ids lie within them."""
        table, document = self.tables["markable"].alias(), Outer(self.document.c.id)
        if bounds is None:
            found = table.c.document_id == document
        else:  # + 0 keeps the planner off the document's index
            found = table.c.id.between(*bounds) & (table.c.document_id + 0 == document)
        query = sa.select(table.c.id).select_from(table).where(found, table.c.source == schema.GOLD)
        row = Row(Outer(table.c.id), table)
        return Items(query.correlate(None), self._mrknum(row.id), row)

    def _markables(self, node: Node, row: Row) -> Items:
        level, indexes = node.args[0].type.kind, self.corpus.markables
        if level == "document":
            return self._markable_items(None)
        if level == "markable":
            low = indexes.by_id("least_beginning_later", row.id)
            items = self._markable_items((low, indexes.by_id("greatest_ending_earlier", row.id)))
            inner, outer = items.item.table.c, schema.markable.alias().c
            inside = (outer.id == row.id) & (inner.id != outer.id)
            inside &= inner.begin_word_id >= outer.begin_word_id
            inside &= inner.end_word_id <= outer.end_word_id
        else:
            index = indexes.by_level(level)
            items = self._markable_items((index("least", row.id), index("greatest", row.id)))
            head = Row(self._read("markable", items.item, "head_word_id"))
            owner = self._read("word", head, "sentence_id")
            if level == "paragraph":
                owner = self._read("sentence", Row(owner), "paragraph_id")
            inside = owner == row.id
        return items._replace(query=items.query.where(inside))

    def _markables_between(self, node: Node, first: Row, last: Row) -> Items:
        index = self.corpus.markables.by_id
        items = self._markable_items(
            (index("least_beginning_later", first.id), index("greatest_beginning_earlier", last.id))
        )
        between = items.order.between(self._mrknum(first.id) + 1, self._mrknum(last.id) - 1)
        return items._replace(query=items.query.where(between))

    def _sum(self, node: Node, items: Items) -> Any:
        total = self.dialect.sum(_as_float(items.item), items.order)
        return _scalar(items.query.with_only_columns(sa.func.coalesce(total, 0)))

    def _min(self, node: Node, items: Items) -> Any:
        extreme = sa.Function(node.op, items.item, type_=items.item.type)
        return _scalar(items.query.with_only_columns(extreme))

    _max = _min

    def _count(self, node: Node, items: Items) -> Any:
        return _scalar(items.query.with_only_columns(sa.func.count()))

    def _distinct(self, node: Node, items: Items) -> Any:
        counted = sa.func.count(sa.distinct(_unwrap(items.item)))
        return _scalar(items.query.with_only_columns(counted))

    def _first(self, node: Node, items: Items) -> Any:
        ordered = items.query.order_by(items.order if node.op == "first" else items.order.desc())
        return _scalar(ordered.with_only_columns(_unwrap(items.item)).limit(1))

    _last = _first

    def _member(self, node: Node, item: Any, items: Items) -> Any:
        found = items.query.where(_unwrap(items.item) == _unwrap(item)).exists()
        return sa.case((Grouping(_unwrap(item)).is_not(None), found))

    def _overlap(self, node: Node, ours: Items, theirs: Items) -> Any:
        shared = theirs.query.where(_unwrap(theirs.item) == _unwrap(ours.item)).exists()
        return self._distinct(node, ours._replace(query=ours.query.where(shared)))

    def _join(self, node: Node, items: Items) -> Any:
        return _scalar(self.dialect.join(items.query, items.item, items.order))

    def _one_of(self, node: Any, item: Any) -> Any:
        return Grouping(item).in_([_constant(choice) for choice in node.value])

    def _if(self, node: Node, condition: Any, then: Any, otherwise: Any = None) -> Any:
        branches, otherwise = [(condition, _unwrap(then))], _unwrap(otherwise)
        if otherwise is not None and node.args[2].op == "if":  # one flat CASE for an else-if chain
            branches, otherwise = [*branches, *otherwise.whens], otherwise.else_
        return sa.case(*branches, else_=otherwise)

    def _coalesce(self, node: Node, *values: Any) -> Any:
        return sa.func.coalesce(*map(_unwrap, values))

    def _lower(self, node: Node, text: Any) -> Any:
        return self.dialect.lower(text)

    def _matches(self, node: Any, text: Any, _pattern: Any) -> Any:
        return self.dialect.matches(text, node.args[1].value)

    def _suffix(self, node: Any, text: Any, _count: Any) -> Any:
        return self.dialect.suffix(text, int(node.args[1].value))

    def _substring(self, node: Node, part: Any, whole: Any) -> Any:
        return self.dialect.find(part, whole) > 0

    def _look_up(self, node: Any, key: Any) -> Any:
        if node.value not in self.corpus.lexicons:
            self.corpus.lexicons[node.value] = self.dialect.text_index(node.value.as_json)
        found = self.corpus.lexicons[node.value](key)
        if node.op == "is_key":
            return sa.case((Grouping(key).is_not(None), found.is_not(None)))
        return self.dialect.to_number(found) if node.type.kind == "number" else found

    _is_key = _look_up

    def _morphology(self, node: Node, feats: Any) -> Any:
        return self.dialect.feature_value(feats, str(node.value))

    def _has_value(self, node: Node, value: Any, feature: Any) -> Any:
        if isinstance(feature, Items):
            feature = sa.func.coalesce(self._join(node, feature), "")
        part, whole = (sa.literal(",").concat(text).concat(",") for text in (value, feature))
        return self.dialect.find(part, sa.func.replace(whole, " ", ",")) > 0

    def _path(self, node: Node, first: Row, second: Row) -> Any:
        sentences = [self._read("word", row, "sentence_id") for row in (first, second)]
        path = _scalar(path_query(first.id, second.id, labels=node.op == "path"))
        return sa.case((sentences[0] == sentences[1], path))

    _path_length = _path

    def _python(self, node: Any, *args: Any) -> Any:
        name, function = node.value
        if self.dialect.calls_python:
            return sa.Function(PLUGIN_PREFIX + name, *args, type_=SQL_TYPES[function.result])
        if function.sql is None:
            raise SucreError(f"the function '{name}' has no SQL form; use --engine numpy")
        return function.sql(*args)
