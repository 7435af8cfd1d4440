"""Add the view mention_text: each markable with its place in its chain, for gold and for runs."""

from itertools import chain, count

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

NAME = "mention_text"

# Grouping makes both planners look for the first sentence once for each document, and not for each
# markable. Without + 0, PostgreSQL may walk through the sentences of all earlier documents.
DOCUMENTS = """(
    SELECT c.name AS corpus, d.name AS document, d.id,
           (SELECT min(s.id + 0) FROM sentence s WHERE s.document_id = d.id) AS first_sentence_id
    FROM corpus c JOIN document d ON d.corpus_id = c.id GROUP BY c.name, d.name, d.id)"""

COLUMNS = """d.corpus, d.document, d.first_sentence_id,
    m.document_id, m.id, m.begin_word_id, m.end_word_id, m.head_word_id"""

RUN_ENTITY = """CAST((SELECT rm.entity FROM run_markable rm
                      WHERE rm.run_id = r.id AND rm.markable_id = m.id) AS TEXT)"""

# A run's markables are numbered as the language numbers them: with those that its response leaves
# out. They are the gold ones unless it detected its own.
MARKABLES = f"""
    SELECT {COLUMNS}, CAST(NULL AS TEXT) AS run, m.entity
    FROM {DOCUMENTS} d JOIN markable m ON m.document_id = d.id
    WHERE m.source = 'gold'
    UNION ALL
    SELECT {COLUMNS}, r.name, {RUN_ENTITY}
    FROM run r JOIN run_document rd ON rd.run_id = r.id
    JOIN {DOCUMENTS} d ON d.id = rd.document_id JOIN markable m ON m.document_id = d.id
    WHERE r.kind = 'decoding' AND r.finished AND m.source = 'gold'
      AND NOT EXISTS (SELECT 1 FROM markable own WHERE own.run_id = r.id)
    UNION ALL
    SELECT {COLUMNS}, r.name, {RUN_ENTITY}
    FROM run r JOIN markable m ON m.run_id = r.id JOIN {DOCUMENTS} d ON d.id = m.document_id
    WHERE r.kind = 'decoding' AND r.finished"""

# A planner applies a condition before a window only if the window is partitioned by its column,
# and SQLite only if the query has no other partition. Hence the names here, and the two levels.
PARTITION = "document_id, run, corpus, document"

NUMBERED = f"""
    SELECT a.*, row_number() OVER (
        PARTITION BY {PARTITION} ORDER BY begin_word_id, end_word_id DESC, id) AS number
    FROM ({MARKABLES}) a"""

# SQLite expects so few rows from these windows that it joins the view to itself pair by pair. This
# is one row, but it expects many from any recursion, and so builds an index for the join.
MANY_ROWS = """CROSS JOIN (
    WITH RECURSIVE one (x) AS (SELECT 1 UNION ALL SELECT x FROM one WHERE 0) SELECT x FROM one)"""

CHAINED = f"""
    SELECT n.*, row_number() OVER in_chain AS place, count(*) OVER in_chain AS size,
           lag(id) OVER in_chain AS previous_id, lag(number) OVER in_chain AS previous_number
    FROM ({NUMBERED}) n {{estimate}}
    WHERE run IS NULL OR entity IS NOT NULL
    WINDOW in_chain AS (
        PARTITION BY {PARTITION}, entity, CASE WHEN entity IS NULL THEN id END ORDER BY number
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)"""


def _text(markable: str, postgresql: bool) -> str:
    words = f"""
        FROM word w WHERE w.id BETWEEN {markable}.begin_word_id AND {markable}.end_word_id
        AND (NOT EXISTS (SELECT 1 FROM markable_part mp WHERE mp.markable_id = {markable}.id)
             OR EXISTS (SELECT 1 FROM markable_part mp WHERE mp.markable_id = {markable}.id
                        AND w.id BETWEEN mp.begin_word_id AND mp.end_word_id))"""
    if postgresql:
        return f"(SELECT string_agg(w.string, ' ' ORDER BY w.id) {words})"
    return f"(SELECT group_concat(o.string, ' ') FROM (SELECT w.string {words} ORDER BY w.id) o)"


def _query(postgresql: bool) -> str:
    """The casts give the columns types on SQLite, which then converts what they are compared to."""
    chained = CHAINED.format(estimate="" if postgresql else MANY_ROWS)
    return f"""
        SELECT t.id AS markable_id, t.corpus, t.document, t.run, t.entity,
               CAST({_text("t", postgresql)} AS TEXT) AS text, h.string AS head,
               CAST(h.sentence_id - t.first_sentence_id + 1 AS INTEGER) AS sentence_number,
               CAST(t.number AS INTEGER) AS markable_number,
               CAST(t.place AS INTEGER) AS chain_position, CAST(t.size AS INTEGER) AS chain_size,
               p.id AS previous_markable_id,
               CAST({_text("p", postgresql)} AS TEXT) AS previous_text,
               CAST(h.sentence_id - ph.sentence_id AS INTEGER) AS sentence_distance,
               CAST(t.number - t.previous_number AS INTEGER) AS markable_distance,
               CAST(t.head_word_id - p.head_word_id AS INTEGER) AS word_distance
        FROM ({chained}) t
        LEFT JOIN word h ON h.id = t.head_word_id
        LEFT JOIN markable p ON p.id = t.previous_id
        LEFT JOIN word ph ON ph.id = p.head_word_id"""


def _is_taken(name: str, postgresql: bool) -> bool:
    query = (
        "SELECT to_regclass(:name) IS NOT NULL OR to_regtype(:name) IS NOT NULL"
        if postgresql
        else "SELECT count(*) FROM sqlite_master WHERE lower(name) = :name AND type <> 'trigger'"
    )
    return bool(op.get_bind().scalar(sa.text(query), {"name": name}))


def upgrade() -> None:
    postgresql = op.get_bind().dialect.name == "postgresql"
    # The user's queries must go on finding what is theirs, so the new view gives way.
    names = chain([NAME], (f"{NAME}_{number}" for number in count(2)))
    name = next(each for each in names if not _is_taken(each, postgresql))
    op.execute(f"CREATE VIEW {name} AS {_query(postgresql)}")
    config = op.get_context().config
    if name != NAME and config:
        config.attributes.setdefault("notes", []).append(
            f"The database has a {NAME} of its own, so SUCRE's view is named {name}."
        )
