"""Add the characters and quotations of decodings, as two tables and two views."""

from itertools import chain, count

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

# Both views follow `run_markable`, so they count and attribute as the run now stands. A planner
# applies a condition before grouping only if its column is grouped by. Hence the names here.
ENTITIES = """
    SELECT c.name AS corpus, d.name AS document, r.name AS run, rm.run_id, m.document_id, rm.entity,
           count(*) AS mentions,
           sum((SELECT count(*) FROM run_quotation q
                WHERE q.run_id = rm.run_id AND q.speaker_markable_id = rm.markable_id)) AS spoken
    FROM run r JOIN run_markable rm ON rm.run_id = r.id JOIN markable m ON m.id = rm.markable_id
    JOIN document d ON d.id = m.document_id JOIN corpus c ON c.id = d.corpus_id
    WHERE r.finished
    GROUP BY c.name, d.name, r.name, rm.run_id, m.document_id, rm.entity"""

# The second half has the labelled speakers whom no markable mentions. The casts give the columns
# types on SQLite, which then converts what they are compared to.
CHARACTERS = f"""
    SELECT e.corpus, e.document, e.run, CAST(e.entity AS TEXT) AS entity, p.name, p.names, p.gender,
           CAST(e.mentions AS INTEGER) AS mentions, CAST(e.spoken AS INTEGER) AS quotations
    FROM ({ENTITIES}) e {{estimate}} JOIN run_character p
      ON p.run_id = e.run_id AND p.document_id = e.document_id AND p.entity = e.entity
    UNION ALL
    SELECT c.name, d.name, r.name, CAST(NULL AS TEXT), p.name, p.names, p.gender,
           CAST(0 AS INTEGER),
           CAST((SELECT count(*) FROM run_quotation q WHERE q.run_id = p.run_id
                 AND q.document_id = p.document_id AND q.speaker_label = p.name) AS INTEGER)
    FROM run r JOIN run_character p ON p.run_id = r.id
    JOIN document d ON d.id = p.document_id JOIN corpus c ON c.id = d.corpus_id
    WHERE r.finished AND p.entity IS NULL"""


def _entity(party: str) -> str:
    return f"""(SELECT rm.entity FROM run_markable rm
                WHERE rm.run_id = q.run_id AND rm.markable_id = q.{party}_markable_id)"""


def _name(party: str) -> str:
    return f"""coalesce((SELECT p.name FROM run_character p WHERE p.run_id = q.run_id
                         AND p.document_id = q.document_id AND p.entity = {_entity(party)}),
                        q.{party}_label)"""


ATTRIBUTED = f"""
    SELECT c.name AS corpus, d.name AS document, r.name AS run, q.turn,
           CAST((SELECT w.begin_char FROM word w WHERE w.id = q.begin_word_id) AS INTEGER)
               AS begin_char,
           CAST((SELECT w.end_char FROM word w WHERE w.id = q.end_word_id) AS INTEGER) AS end_char,
           CAST({_name("speaker")} AS TEXT) AS speaker,
           CAST({_name("addressee")} AS TEXT) AS addressee,
           CAST({_entity("speaker")} AS TEXT) AS speaker_entity,
           CAST({_entity("addressee")} AS TEXT) AS addressee_entity,
           q.confidence, q.text, q.begin_word_id, q.end_word_id
    FROM run r JOIN run_quotation q ON q.run_id = r.id
    JOIN document d ON d.id = q.document_id JOIN corpus c ON c.id = d.corpus_id
    WHERE r.finished"""

# The window also keeps a planner from merging this view into a join with another. Documents have
# no index on their names, so that join would compare every pair of rows.
QUOTATIONS = f"""
    SELECT a.*, CAST(row_number() OVER (
        PARTITION BY corpus, document, run ORDER BY begin_word_id, end_word_id DESC
    ) AS INTEGER) AS quotation_number
    FROM ({ATTRIBUTED}) a {{estimate}}"""

# One row, but SQLite expects many from any recursion, and so builds an index to join the view.
MANY_ROWS = """CROSS JOIN (
    WITH RECURSIVE one (x) AS (SELECT 1 UNION ALL SELECT x FROM one WHERE 0) SELECT x FROM one)"""


def _query(template: str, postgresql: bool) -> str:
    return template.format(estimate="" if postgresql else MANY_ROWS)


def _owners() -> list[sa.Column[int]]:
    return [
        sa.Column(
            f"{table}_id",
            sa.Integer,
            sa.ForeignKey(f"{table}.id", ondelete="CASCADE"),
            nullable=False,
        )
        for table in ("run", "document")
    ]


def _is_taken(name: str, postgresql: bool) -> bool:
    if postgresql:
        query = "SELECT coalesce(to_regclass(:name)::oid, to_regtype(:name)::oid)"
    else:
        query = "SELECT 1 FROM sqlite_master WHERE lower(name) = :name AND type <> 'trigger'"
    return op.get_bind().scalar(sa.text(query), {"name": name}) is not None


def _create_view(wanted: str, query: str) -> None:
    """The user's queries must go on finding what is theirs, so the new view gives way."""
    postgresql = op.get_bind().dialect.name == "postgresql"
    names = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    name = next(each for each in names if not _is_taken(each, postgresql))
    op.execute(f"CREATE VIEW {name} AS {_query(query, postgresql)}")
    if name != wanted and (config := op.get_context().config):
        note = f"The database has a {wanted} of its own, so SUCRE's view is named {name}."
        config.attributes.setdefault("notes", []).append(note)


def upgrade() -> None:
    op.add_column("run_document", sa.Column("has_characters", sa.Boolean))
    op.create_table(
        "run_character",
        *_owners(),
        sa.Column("entity", sa.Integer),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("names", sa.Text),
        sa.Column("gender", sa.Text),
    )
    op.create_table(
        "run_quotation",
        *_owners(),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("turn", "begin_word_id", "end_word_id")
        ),
        *(sa.Column(f"{party}_markable_id", sa.Integer) for party in ("speaker", "addressee")),
        *(sa.Column(f"{party}_label", sa.Text) for party in ("speaker", "addressee")),
        sa.Column("confidence", sa.Double),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index(
        "ix_run_character_entity", "run_character", ["run_id", "document_id", "entity"], unique=True
    )
    op.create_index(
        "ix_run_quotation_label", "run_quotation", ["document_id", "run_id", "speaker_label"]
    )
    op.create_index("ix_run_quotation_speaker", "run_quotation", ["run_id", "speaker_markable_id"])
    op.create_index("ix_run_character_document_id", "run_character", ["document_id"])
    _create_view("characters", CHARACTERS)
    _create_view("quotations", QUOTATIONS)
