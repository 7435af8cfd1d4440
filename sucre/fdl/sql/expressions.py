"""Translates typed trees to SQLAlchemy expressions."""

import operator
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.sql.elements import Grouping

from sucre.corpus.errors import SucreError
from sucre.db.user_columns import SQL_TYPES
from sucre.fdl.sql.dialects import PLUGIN_PREFIX, Index, scalar
from sucre.fdl.sql.paths import path_query
from sucre.fdl.sql.rows import FOREIGN_KEYS, Items, Navigator, Outer, Row
from sucre.fdl.tree import LEVELS, Node, each, substitute, walk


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


class Translator(Navigator):
    """Builds the expressions of one query.

    An operation that is neither simple nor a foreign key is translated by the method `_OPERATION`.
    """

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
        if node.op in FOREIGN_KEYS:
            return self._follow_key(node, *args)
        result = getattr(self, f"_{node.op}")(node, *args)
        is_row = node.type.kind in LEVELS and not isinstance(result, Row | Items)
        return Row(result) if is_row else result

    def _per_word(self, node: Any, row: Row) -> Any:
        return self._for_all_rows("word", node.value)("value", row.id)

    def _sum(self, node: Node, items: Items) -> Any:
        total = self.dialect.sum(_as_float(items.item), items.order)
        return scalar(items.query.with_only_columns(sa.func.coalesce(total, 0)))

    def _min(self, node: Node, items: Items) -> Any:
        extreme = sa.Function(node.op, items.item, type_=items.item.type)
        return scalar(items.query.with_only_columns(extreme))

    _max = _min

    def _count(self, node: Node, items: Items) -> Any:
        return scalar(items.query.with_only_columns(sa.func.count()))

    def _distinct(self, node: Node, items: Items) -> Any:
        counted = sa.func.count(sa.distinct(_unwrap(items.item)))
        return scalar(items.query.with_only_columns(counted))

    def _first(self, node: Node, items: Items) -> Any:
        ordered = items.query.order_by(items.order if node.op == "first" else items.order.desc())
        return scalar(ordered.with_only_columns(_unwrap(items.item)).limit(1))

    _last = _first

    def _member(self, node: Node, item: Any, items: Items) -> Any:
        found = items.query.where(_unwrap(items.item) == _unwrap(item)).exists()
        return sa.case((Grouping(_unwrap(item)).is_not(None), found))

    def _overlap(self, node: Node, ours: Items, theirs: Items) -> Any:
        shared = theirs.query.where(_unwrap(theirs.item) == _unwrap(ours.item)).exists()
        return self._distinct(node, ours._replace(query=ours.query.where(shared)))

    def _join(self, node: Node, items: Items) -> Any:
        return scalar(self.dialect.join(items.query, items.item, items.order))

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
        path = scalar(path_query(first.id, second.id, labels=node.op == "path"))
        return sa.case((sentences[0] == sentences[1], path))

    _path_length = _path

    def _python(self, node: Any, *args: Any) -> Any:
        name, function = node.value
        if self.dialect.calls_python:
            return sa.Function(PLUGIN_PREFIX + name, *args, type_=SQL_TYPES[function.result])
        if function.sql is None:
            raise SucreError(f"the function '{name}' has no SQL form; use --engine numpy")
        return function.sql(*args)
