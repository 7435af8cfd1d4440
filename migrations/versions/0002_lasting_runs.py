"""Never reuse an id, mark stale runs, let a run wait to replace another, and speed up a view."""

from typing import NamedTuple

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

NUMBERED = ("corpus", "document", "paragraph", "sentence", "word", "markable", "run", "link")

# Through the view markable_word, PostgreSQL read the whole word table for each markable.
MARKABLE_TEXT = """
    CREATE OR REPLACE VIEW markable_text AS
    SELECT m.id AS markable_id, c.name AS corpus, d.name AS document, m.source, m.entity,
           (SELECT string_agg(w.string, ' ' ORDER BY w.id) FROM word w
            WHERE w.id BETWEEN m.begin_word_id AND m.end_word_id
              AND (NOT EXISTS (SELECT 1 FROM markable_part p WHERE p.markable_id = m.id)
                   OR EXISTS (SELECT 1 FROM markable_part p WHERE p.markable_id = m.id
                              AND w.id BETWEEN p.begin_word_id AND p.end_word_id))) AS text,
           h.string AS head, m.begin_word_id, m.end_word_id
    FROM markable m JOIN word h ON h.id = m.head_word_id
    JOIN document d ON d.id = m.document_id JOIN corpus c ON c.id = d.corpus_id"""


class Watch(NamedTuple):
    """A change that makes runs stale. In its SQL, {row} is the row that changed."""

    table: str
    events: str
    cause: str
    """What `run.stale` is set to."""
    runs: str
    """A condition on the runs that it concerns."""
    key: tuple[str, str]
    """A column of `run`, and the value that it has in those runs."""
    columns: tuple[str, ...] = ()
    """An update counts only if it alters one of these. With none, every update counts."""


def _corpus_of(document: str) -> tuple[str, str]:
    return "corpus_id", f"(SELECT d.corpus_id FROM document d WHERE d.id = {document})"


def _of_markable(column: str, markable: str, condition: str = "") -> str:
    return f"(SELECT m.{column} FROM markable m WHERE m.id = {{row}}.{markable} {condition})"


ANY, ALL_RUNS, UNFINISHED = "INSERT UPDATE DELETE", "TRUE", "NOT finished"
ON_GOLD = """(kind = 'links' OR options LIKE '%"source": "gold"%')"""
SPAN = ("document_id", "begin_word_id", "end_word_id", "source", "run_id")

OF_DOCUMENT = "corpus_id", "{row}.corpus_id"
OF_ROW = _corpus_of("{row}.document_id")
OF_GOLD = _corpus_of("{row}.document_id AND {row}.source = 'gold'")
OF_GOLD_PART = _corpus_of(_of_markable("document_id", "markable_id", "AND m.source = 'gold'"))
OF_LINK = _corpus_of(_of_markable("document_id", "second_markable_id"))
OF_DETECTED, OF_DETECTED_PART = (
    ("id", "{row}.run_id"),
    ("id", _of_markable("run_id", "markable_id")),
)

WATCHES = (
    # A finished run means the same for as long as the markables that it links are the same.
    Watch("document", ANY, "documents", ALL_RUNS, OF_DOCUMENT, ("corpus_id",)),
    Watch("markable", ANY, "markables", ON_GOLD, OF_GOLD, SPAN),
    Watch("markable_part", ANY, "markables", ON_GOLD, OF_GOLD_PART),
    Watch("markable", "UPDATE DELETE", "markables", ALL_RUNS, OF_DETECTED, SPAN),
    Watch("markable_part", "UPDATE DELETE", "markables", ALL_RUNS, OF_DETECTED_PART),
    Watch("markable", "UPDATE", "entities", "kind = 'links'", OF_GOLD, ("entity",)),
    # After any other change, the rest of an unfinished run would come from another corpus.
    Watch("corpus", "UPDATE", "features", UNFINISHED, ("corpus_id", "{row}.id"), ("language",)),
    Watch("document", "UPDATE", "features", UNFINISHED, OF_DOCUMENT),
    Watch("paragraph", "UPDATE DELETE", "features", UNFINISHED, OF_ROW),
    Watch("sentence", "UPDATE DELETE", "features", UNFINISHED, OF_ROW),
    Watch("word", "UPDATE DELETE", "features", UNFINISHED, OF_ROW),
    Watch("markable", ANY, "features", UNFINISHED, OF_GOLD),
    Watch("link_feature", ANY, "features", UNFINISHED, OF_LINK),
)

ROWS = {"INSERT": ("new",), "UPDATE": ("old", "new"), "DELETE": ("old",)}


def _marking(watch: Watch, condition: str) -> str:
    return (
        f"UPDATE run SET stale = '{watch.cause}' "
        f"WHERE stale IS NULL AND {watch.runs} AND {watch.key[0]} {condition};"
    )


def _sqlite_trigger(name: str, watch: Watch, event: str) -> list[str]:
    values = [watch.key[1].format(row=row) for row in ROWS[event]]
    when = ""
    if event == "UPDATE" and watch.columns:
        when = "WHEN " + " OR ".join(f"old.{each} IS NOT new.{each}" for each in watch.columns)
    body = " ".join(_marking(watch, f"= {value}") for value in values)
    return [f"CREATE TRIGGER {name} AFTER {event} ON {watch.table} {when} BEGIN {body} END"]


def _postgresql_trigger(name: str, watch: Watch, event: str) -> list[str]:
    """One call for each statement, since one for each row would double the time of a load."""
    body = ""
    for row in ROWS[event]:
        changed = f"{row}_rows"
        if event == "UPDATE" and watch.columns:
            columns, other = ", ".join(("id", *watch.columns)), "new" if row == "old" else "old"
            altered = f"SELECT {columns} FROM {changed} EXCEPT SELECT {columns} FROM {other}_rows"
            changed = f"(SELECT * FROM {changed} JOIN (SELECT id FROM ({altered}) a) b USING (id))"
        values = f"ARRAY(SELECT DISTINCT {watch.key[1].format(row='r')} FROM {changed} r)"
        body += _marking(watch, f"= ANY ({values})")
    schema = op.get_bind().scalar(sa.text("SELECT quote_ident(current_schema())"))
    tables = " ".join(f"{row} TABLE AS {row}_rows" for row in ROWS[event])
    return [
        # As its owner, so that a role that may only edit the corpus can still do so.
        f"""CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
            SET search_path = {schema}, pg_temp SET jit = off AS $$ BEGIN
            IF EXISTS (SELECT 1 FROM run WHERE stale IS NULL AND {watch.runs}) THEN {body} END IF;
            RETURN NULL; END $$""",
        f"""CREATE TRIGGER {name} AFTER {event} ON {watch.table} REFERENCING {tables}
            FOR EACH STATEMENT EXECUTE FUNCTION {name}()""",
    ]


def upgrade() -> None:
    op.create_table("last_id", *(sa.Column(name, sa.Integer, nullable=False) for name in NUMBERED))
    highest = ", ".join(f"(SELECT coalesce(max(id), 0) FROM {name})" for name in NUMBERED)
    op.execute(f"INSERT INTO last_id SELECT {highest}")

    op.add_column("run", sa.Column("stale", sa.Text))
    op.add_column("run", sa.Column("replaces", sa.Text))

    postgresql = op.get_bind().dialect.name == "postgresql"
    trigger = _postgresql_trigger if postgresql else _sqlite_trigger
    for number, watch in enumerate(WATCHES, 1):
        for event in watch.events.split():
            for statement in trigger(f"mark_stale_{number}_{event.lower()}", watch, event):
                op.execute(statement)
    if postgresql:
        op.execute(MARKABLE_TEXT)
