"""The queries that extract features: a corpus's links or rows, with a column for each feature."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from sucre.corpus.columns import UserColumns
from sucre.corpus.errors import SucreError
from sucre.db import schema
from sucre.db.user_columns import extended_table
from sucre.fdl.program import Admission, Feature
from sucre.fdl.sql.dialects import PostgreSQL, SQLite
from sucre.fdl.sql.expressions import Translator
from sucre.fdl.sql.markables import MarkableIndexes
from sucre.fdl.sql.rows import Corpus, Outer, Row
from sucre.fdl.tree import M1, M2, NUMBER, Node, each

_MAX_NESTING = 110
_MAX_TERMS = 20_000
# The operations whose SQL repeats its arguments, and those whose SQL nests only one level deep.
_REPEAT_ARGUMENTS = {"member", "dependents", "path", "path_length", "is_key"}
_REPEAT_ARGUMENTS |= {"markables", "markables_between"}
_FLAT = ("and", "or", "not", "equal", "if", "same", "concatenate", "filter")


class Queries:
    """Queries over the gold markables of one corpus."""

    def __init__(
        self, dialect: SQLite | PostgreSQL, user_columns: UserColumns, corpus_id: int
    ) -> None:
        self._user_columns = user_columns
        document = extended_table("document", user_columns)
        firsts = (
            sa.select(sa.func.min(table.c.id + 0))  # + 0 keeps the planner on the document's index
            .where(table.c.document_id == document.c.id)
            .label(f"first_{table.name}_id")
            for table in (schema.word, schema.sentence, schema.paragraph)
        )
        documents = sa.select(document, *firsts).where(document.c.corpus_id == corpus_id)
        self._documents = documents.cte("documents").prefix_with("MATERIALIZED")

        markable = schema.markable.c
        order = markable.begin_word_id, markable.end_word_id.desc(), markable.id
        number = sa.func.row_number().over(partition_by=markable.document_id, order_by=order)
        in_corpus = markable.document_id.in_(sa.select(self._documents.c.id))
        numbered = sa.select(markable.id, markable.document_id, number.label("mrknum"))
        numbered = numbered.where(in_corpus, markable.source == schema.GOLD)
        self._numbered = numbered.cte("numbered").prefix_with("MATERIALIZED")
        self._earlier, self._later = self._numbered.alias("earlier"), self._numbered.alias("later")
        markables = MarkableIndexes(dialect, self._numbered)
        self._corpus = Corpus(dialect, user_columns, self._documents, markables)

    def links(
        self, features: Sequence[Feature], window: int, admissions: Sequence[Admission]
    ) -> Any:
        """The links that decoding considers, with gold status, by anaphor and then antecedent."""
        far = (self._admitted(window, admission) for admission in admissions)
        links = sa.union(self._within_window(window), *far).cte("links").prefix_with("MATERIALIZED")
        translator = self._translator(links, links.c.document_id)
        m1 = translator.join_markable(M1, "m1", links.c.first_id, links.c.first_number)
        m2 = translator.join_markable(M2, "m2", links.c.second_id, links.c.second_number)
        values = _columns(translator, features)
        status = sa.case((m1.c.entity == m2.c.entity, 1), else_=0).label("status")
        ends = m1.c.id.label("first_markable_id"), m2.c.id.label("second_markable_id")
        query = sa.select(*ends, status, *values).select_from(translator.source)
        return query.order_by(links.c.document_id, links.c.second_number, links.c.first_number)

    def rows(self, level: str, features: Sequence[Feature]) -> Any:
        """Every row of a level in text order, with its atomic features."""
        if level == "markable":
            numbered = self._numbered.c
            translator = self._translator(self._numbered, numbered.document_id)
            table = translator.join_markable(each(level), "m", numbered.id, numbered.mrknum)
            order = numbered.document_id, numbered.mrknum
        else:
            table = extended_table(level, self._user_columns).alias(level[0])
            order = table.c.id if level == "document" else table.c.document_id, table.c.id
            translator = self._translator(table, order[0])
            translator.variables[each(level)] = Row(Outer(table.c.id), table)
        values = _columns(translator, features)
        return sa.select(table.c.id, *values).select_from(translator.source).order_by(*order)

    def _translator(self, source: Any, document_id: Any) -> Translator:
        return Translator(self._corpus, source, document_id)

    def _within_window(self, window: int) -> Any:
        """Each anaphor's links to the `window` markables before it.

        A recursive query counts back from the anaphor: a join on distance would test every pair.
        """
        numbered, earlier = self._numbered.c, self._earlier.c
        start = sa.select(
            numbered.document_id,
            numbered.id.label("second_id"),
            numbered.mrknum.label("second_number"),
            numbered.mrknum.label("first_number"),
        ).cte("reach", recursive=True)
        *anaphor, first = start.c
        further = sa.select(*anaphor, first - 1)
        reach = start.union_all(further.where(first > 1, start.c.second_number - first < window))
        found = earlier.document_id == reach.c.document_id, earlier.mrknum == reach.c.first_number
        query = sa.select(*reach.c, earlier.id.label("first_id"))
        return query.where(*found, reach.c.first_number < reach.c.second_number)

    def _admitted(self, window: int, admission: Admission) -> Any:
        """The links beyond the window that one `admit` statement adds."""
        _check_translatable(admission.condition, "an admit statement")
        earlier, later = self._earlier.c, self._later.c
        far = (earlier.document_id == later.document_id) & (later.mrknum - earlier.mrknum > window)
        translator = self._translator(self._later.join(self._earlier, far), later.document_id)
        translator.join_markable(M1, "m1", earlier.id, earlier.mrknum)
        translator.join_markable(M2, "m2", later.id, later.mrknum)
        condition = translator.translate(admission.condition, translator.variables)
        rank = sa.func.row_number().over(partition_by=later.id, order_by=earlier.mrknum.desc())
        pairs = sa.select(
            later.document_id,
            later.id.label("second_id"),
            later.mrknum.label("second_number"),
            earlier.mrknum.label("first_number"),
            earlier.id.label("first_id"),
            rank.label("nearness"),
        )
        *columns, nearness = pairs.select_from(translator.source).where(condition).subquery().c
        query = sa.select(*columns)
        return query.where(nearness <= admission.nearest) if admission.nearest else query


def _columns(translator: Translator, features: Sequence[Feature]) -> list[Any]:
    for feature in features:
        _check_translatable(feature.tree, f"the feature '{feature.name}'")
    return [translator.translate(f.tree, translator.variables).label(f.name) for f in features]


@cache
def _sql_size(node: Node) -> tuple[int, int]:
    """Estimate the SQL's nesting and number of terms. SQLAlchemy recurses on the nesting."""
    sizes = [_sql_size(arg) for arg in node.args]
    on_numbers = node.op != "abs" and all(arg.type == NUMBER for arg in node.args)
    nesting = 1 if node.op in _FLAT or on_numbers else 4
    terms = sum(terms for _, terms in sizes) * (2 if node.op in _REPEAT_ARGUMENTS else 1)
    return nesting + max((depth for depth, _ in sizes), default=0), terms + 1


def _check_translatable(tree: Node, what: str) -> None:
    if tree.uses_entities:
        raise SucreError(f"{what} uses e1 or e2, which SQL cannot compute; use --engine numpy")
    nesting, terms = _sql_size(tree)
    if nesting > _MAX_NESTING or terms > _MAX_TERMS:
        raise SucreError(f"{what} is nested too deeply for SQL; split it, or use --engine numpy")
