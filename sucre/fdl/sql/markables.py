"""Moving between a corpus's markables in SQL: neighbours, ranges, and the one that a word heads.

The markable table has no index on its words, and edits may leave its ids out of text order. So a
sequence is a scan of the primary key between bounds that are computed once for the corpus.
"""

from functools import cached_property
from typing import Any

import sqlalchemy as sa

from sucre.db import schema
from sucre.fdl.sql.dialects import Index, PostgreSQL, SQLite


class MarkableIndexes:
    """`numbered` has the `id` and `mrknum` of every markable."""

    def __init__(self, dialect: SQLite | PostgreSQL, numbered: Any) -> None:
        self._dialect, self.numbered, self._number = dialect, numbered, numbered.c.mrknum
        self._table = table = schema.markable.alias()
        self._source = numbered.join(table, table.c.id == numbered.c.id)
        self._by_level: dict[str, Index] = {}

    @cached_property
    def by_id(self) -> Index:
        """A markable's number and neighbours, and bounds on the ids of others in its document."""
        markable = self._table.c

        def running(function: Any, order: Any, name: str) -> Any:
            value = function(markable.id, type_=sa.Integer)
            return value.over(partition_by=markable.document_id, order_by=order).label(name)

        query = sa.select(
            markable.id.label("key"),
            sa.cast(self._number, sa.Integer).label("number"),
            running(sa.func.lag, self._number, "previous"),
            running(sa.func.lead, self._number, "next"),
            running(sa.func.min, markable.begin_word_id.desc(), "least_beginning_later"),
            running(sa.func.max, markable.begin_word_id, "greatest_beginning_earlier"),
            running(sa.func.max, markable.end_word_id, "greatest_ending_earlier"),
        )
        return self._dialect.index(query.select_from(self._source))

    @cached_property
    def by_head(self) -> Index:
        """The shortest markable that a word heads, as `value`."""
        markable = self._table.c
        order = markable.end_word_id - markable.begin_word_id, self._number
        shortest = sa.func.first_value(markable.id, type_=sa.Integer).over(
            partition_by=markable.head_word_id, order_by=order
        )
        query = sa.select(markable.head_word_id.label("key"), shortest.label("value"))
        return self._dialect.index(query.select_from(self._source).distinct())

    def by_level(self, level: str) -> Index:
        """The `least` and `greatest` id of the markables of a sentence or paragraph."""
        if level not in self._by_level:
            markable, word, sentence = self._table.c, schema.word.alias(), schema.sentence.alias()
            source = self._source.join(word, word.c.id == markable.head_word_id)
            source = source.join(sentence, sentence.c.id == word.c.sentence_id)
            key = sentence.c.id if level == "sentence" else sentence.c.paragraph_id
            query = sa.select(
                key.label("key"),
                sa.func.min(markable.id).label("least"),
                sa.func.max(markable.id).label("greatest"),
            )
            self._by_level[level] = self._dialect.index(query.select_from(source).group_by(key))
        return self._by_level[level]
