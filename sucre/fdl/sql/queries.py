"""Whole queries: a corpus's links or rows, with a column for each feature."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from sucre.db import schema
from sucre.db.user_columns import UserColumns, extended_table
from sucre.fdl.program import Admission, Feature
from sucre.fdl.sql.dialects import PostgreSQL, SQLite
from sucre.fdl.sql.expressions import Outer, Row, Translator
from sucre.fdl.tree import M1, M2, each


class Queries:
    """Queries over the gold markables of one corpus."""

    def __init__(
        self, dialect: SQLite | PostgreSQL, user_columns: UserColumns, corpus_id: int
    ) -> None:
        self._dialect, self._user_columns = dialect, user_columns
        document = extended_table("document", user_columns)
        firsts = (
            sa.select(sa.func.min(table.c.id + 0))  # + 0 keeps the planner on the document's index
            .where(table.c.document_id == document.c.id)
            .label(f"first_{table.name}_id")
            for table in (schema.word, schema.sentence, schema.paragraph)
        )
        documents = sa.select(document, *firsts).where(document.c.corpus_id == corpus_id)
        self._documents = documents.cte("documents").prefix_with("MATERIALIZED")

        markable = extended_table("markable", user_columns)
        order = markable.c.begin_word_id, markable.c.end_word_id.desc(), markable.c.id
        number = sa.func.row_number().over(partition_by=markable.c.document_id, order_by=order)
        in_corpus = markable.c.document_id.in_(sa.select(self._documents.c.id))
        markables = sa.select(markable, number.label("mrknum"))
        self._markables = markables.where(in_corpus, markable.c.source == schema.GOLD).cte(
            "markables"
        )

    def _translator(self, source: Any, document_id: Any) -> Translator:
        source = source.join(self._documents, self._documents.c.id == document_id)
        return Translator(
            self._dialect, self._user_columns, source, self._documents, self._markables
        )

    def _pairs(self) -> tuple[Any, Any, dict[Any, Row]]:
        m1, m2 = self._markables.alias("m1"), self._markables.alias("m2")
        return m1, m2, {M1: Row(Outer(m1.c.id), m1), M2: Row(Outer(m2.c.id), m2)}

    def _candidates(self, window: int, admissions: Sequence[Admission]) -> Any:
        m1, m2, _ = self._pairs()
        together = m1.c.document_id == m2.c.document_id
        ends = m1.c.id.label("first_id"), m2.c.id.label("second_id")
        near = sa.select(*ends).where(together, (m2.c.mrknum - m1.c.mrknum).between(1, window))
        return sa.union(near, *(self._admitted(window, admission) for admission in admissions))

    def _admitted(self, window: int, admission: Admission) -> Any:
        m1, m2, variables = self._pairs()
        far = (m1.c.document_id == m2.c.document_id) & (m2.c.mrknum - m1.c.mrknum > window)
        translator = self._translator(m2.join(m1, far), m2.c.document_id)
        condition = translator.translate(admission.condition, variables)
        rank = sa.func.row_number().over(partition_by=m2.c.id, order_by=m1.c.mrknum.desc())
        columns = m1.c.id.label("first_id"), m2.c.id.label("second_id"), rank.label("nearness")
        ranked = sa.select(*columns).select_from(translator.source).where(condition).subquery()
        query = sa.select(ranked.c.first_id, ranked.c.second_id)
        return query.where(ranked.c.nearness <= admission.nearest) if admission.nearest else query

    def links(
        self, features: Sequence[Feature], window: int, admissions: Sequence[Admission]
    ) -> Any:
        """The decoding links, by anaphor and then antecedent, with their gold status."""
        links = self._candidates(window, admissions).cte("links").prefix_with("MATERIALIZED")
        m1, m2, variables = self._pairs()
        source = links.join(m1, m1.c.id == links.c.first_id).join(m2, m2.c.id == links.c.second_id)
        translator = self._translator(source, m2.c.document_id)
        values = [translator.translate(f.tree, variables).label(f.name) for f in features]
        status = sa.case((m1.c.entity == m2.c.entity, 1), else_=0).label("status")
        ends = m1.c.id.label("first_markable_id"), m2.c.id.label("second_markable_id")
        query = sa.select(*ends, status, *values).select_from(translator.source)
        return query.order_by(m2.c.document_id, m2.c.mrknum, m1.c.mrknum)

    def rows(self, level: str, features: Sequence[Feature]) -> Any:
        """Every row of a level in text order, with its atomic features."""
        table: Any = self._markables
        if level != "markable":
            table = extended_table(level, self._user_columns)
        table = table.alias(level[0])
        document_id = table.c.id if level == "document" else table.c.document_id
        translator = self._translator(table, document_id)
        variables = {each(level): Row(Outer(table.c.id), table)}
        values = [translator.translate(f.tree, variables).label(f.name) for f in features]
        query = sa.select(table.c.id, *values).select_from(translator.source)
        return query.order_by(document_id, table.c.mrknum if level == "markable" else table.c.id)
