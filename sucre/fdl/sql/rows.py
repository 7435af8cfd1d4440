"""The rows of a query, and the ways from one to others: to a head, a subtree, the next markable."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles

from sucre.corpus.columns import UserColumns
from sucre.db import schema
from sucre.db.user_columns import extended_table
from sucre.fdl.lexicons import Lexicon
from sucre.fdl.sql.dialects import Index, PostgreSQL, SQLite, scalar
from sucre.fdl.sql.markables import MarkableIndexes
from sucre.fdl.sql.paths import relatives
from sucre.fdl.tree import Node

FOREIGN_KEYS = {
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


def _is_in_markable(word: Any, markable: Any) -> Any:
    """Not through the view markable_word, for which PostgreSQL reads every word of the database."""
    part = schema.markable_part.alias()
    parts = sa.select(part.c.markable_id).where(part.c.markable_id == Outer(markable.c.id))
    in_part = Outer(word.c.id).between(part.c.begin_word_id, part.c.end_word_id)
    in_span = word.c.id.between(markable.c.begin_word_id, markable.c.end_word_id)
    return in_span & (
        ~parts.correlate(None).exists() | parts.where(in_part).correlate(None).exists()
    )


class Navigator:
    """Moves from a row to other rows, and adds to `source` the joins that this needs."""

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

    def _read(self, level: str, row: Row, column: str) -> Any:
        """A column of the row: from its joined table, or else by a scalar subquery."""
        if row.table is not None:
            return Outer(row.table.c[column])
        table = self.tables[level].alias()
        return scalar(sa.select(table.c[column]).where(table.c.id == row.id))

    def _column(self, node: Node, row: Row) -> Any:
        return self._read(node.args[0].type.kind, row, str(node.value))

    def _follow_key(self, node: Node, row: Row) -> Row:
        """The row that a foreign key names. A word of a joined markable is joined, once."""
        pointer = self._read(node.args[0].type.kind, row, FOREIGN_KEYS[node.op])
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
        return scalar(sa.select(table.c.id).where(table.c.id == wanted, here))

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
