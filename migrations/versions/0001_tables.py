"""Create the tables, the views and PostgreSQL's edit distance."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

VIEWS = {
    "markable_word": """
        SELECT m.id AS markable_id, w.id AS word_id
        FROM markable m JOIN word w ON w.id BETWEEN m.begin_word_id AND m.end_word_id
        WHERE NOT EXISTS (SELECT 1 FROM markable_part p WHERE p.markable_id = m.id)
           OR EXISTS (SELECT 1 FROM markable_part p WHERE p.markable_id = m.id
                      AND w.id BETWEEN p.begin_word_id AND p.end_word_id)""",
    "markable_text": """
        SELECT m.id AS markable_id, c.name AS corpus, d.name AS document, m.source, m.entity,
               (SELECT {join}(string, ' ') FROM (
                    SELECT w.string FROM markable_word mw JOIN word w ON w.id = mw.word_id
                    WHERE mw.markable_id = m.id ORDER BY w.id) AS ordered) AS text,
               h.string AS head, m.begin_word_id, m.end_word_id
        FROM markable m JOIN word h ON h.id = m.head_word_id
        JOIN document d ON d.id = m.document_id JOIN corpus c ON c.id = d.corpus_id""",
    "link_text": """
        SELECT l.id AS link_id, r.name AS run, b.document, a.text AS antecedent, b.text AS anaphor,
               l.status, l.confidence, l.first_markable_id, l.second_markable_id
        FROM link l JOIN run r ON r.id = l.run_id
        JOIN markable_text a ON a.markable_id = l.first_markable_id
        JOIN markable_text b ON b.markable_id = l.second_markable_id""",
    "chain_text": """
        SELECT corpus, document, run, entity, count(*) AS size, {join}(text, ' | ') AS markables
        FROM (
            SELECT corpus, document, NULL AS run, entity, text, begin_word_id, end_word_id
            FROM markable_text WHERE source = 'gold' AND entity IS NOT NULL
            UNION ALL
            SELECT corpus, document, r.name, CAST(rm.entity AS TEXT), text,
                   begin_word_id, end_word_id
            FROM run_markable rm JOIN run r ON r.id = rm.run_id
            JOIN markable_text t ON t.markable_id = rm.markable_id
            ORDER BY 1, 2, 3, 4, 6, 7 DESC) AS ordered
        GROUP BY corpus, document, run, entity""",
}

# PostgreSQL's own levenshtein needs an extension, and stops at 255 characters.
EDIT_DISTANCE = """
    CREATE FUNCTION edit_distance(a text, b text) RETURNS integer
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
    DECLARE
        xs text[] = string_to_array(a, NULL);
        ys text[] = string_to_array(b, NULL);
        costs integer[] = ARRAY(SELECT generate_series(0, length(b)));
        diagonal integer;
        above integer;
    BEGIN
        FOR i IN 1..length(a) LOOP
            diagonal = costs[1];
            costs[1] = i;
            FOR j IN 1..length(b) LOOP
                above = costs[j + 1];
                costs[j + 1] = least(above + 1, costs[j] + 1,
                                     diagonal + CAST(xs[i] <> ys[j] AS integer));
                diagonal = above;
            END LOOP;
        END LOOP;
        RETURN costs[length(b) + 1];
    END $$"""


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, primary_key=True, autoincrement=False)


def _columns(sql_type: Any, names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, sql_type, **options) for name in names.split()]


def _parent(table: str, name: str = "", **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    options = {"nullable": False, "index": True, **options}
    return sa.Column(name or f"{table}_id", sa.Integer, key, **options)


def _create_text_tables() -> None:
    op.create_table(
        "corpus",
        _id(),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("language", sa.Text),
    )
    op.create_table(
        "document",
        _id(),
        _parent("corpus"),
        sa.Column("name", sa.Text, nullable=False),
        *_columns(sa.Text, "language genre"),
        *_columns(sa.Integer, "word_count sentence_count paragraph_count"),
        *_columns(sa.Text, "annotation encoder format layout"),
    )
    op.create_table(
        "paragraph",
        _id(),
        _parent("document"),
        sa.Column("name", sa.Text),
        *_columns(sa.Integer, "word_count sentence_count"),
    )
    op.create_table(
        "sentence",
        _id(),
        _parent("document"),
        _parent("paragraph"),
        *_columns(sa.Text, "name speaker addressee type"),
        sa.Column("word_count", sa.Integer),
        sa.Column("comments", sa.Text),
    )
    op.create_table(
        "word",
        _id(),
        _parent("document"),
        sa.Column("paragraph_id", sa.Integer, nullable=False),
        _parent("sentence"),
        sa.Column("governor_id", sa.Integer),
        sa.Column("string", sa.Text, nullable=False),
        *_columns(sa.Text, "pos gender number type"),
        sa.Column("person", sa.Integer),
        *_columns(sa.Text, "case natural_gender semantic_class lemma deprel"),
        *_columns(sa.Text, "name_part synsets hypernyms"),
        *_columns(sa.Double, "he_likelihood she_likelihood it_likelihood they_likelihood"),
        *_columns(sa.Integer, "quotation speaker_wrdnum addressee_wrdnum position"),
        *_columns(sa.Boolean, "empty space_after has_lemma"),
        *_columns(sa.Text, "upos xpos feats ner parse deps misc multiword other_columns"),
    )
    op.create_table(
        "sentence_vector",
        _parent("sentence", primary_key=True),
        sa.Column("vectors", sa.LargeBinary, nullable=False),
    )


def _create_coreference_tables() -> None:
    op.create_table(
        "run",
        _id(),
        _parent("corpus"),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("options", sa.Text, nullable=False),
        sa.Column("finished", sa.Boolean, nullable=False),
    )
    op.create_table(
        "markable",
        _id(),
        _parent("document"),
        *_columns(sa.Integer, "begin_word_id end_word_id head_word_id", nullable=False),
        sa.Column("source", sa.Text, nullable=False, server_default="gold"),
        _parent("run", nullable=True),
        sa.Column("entity", sa.Text),
        sa.Column("words", sa.Integer),
        *_columns(sa.Text, "named_entity alias acronym syntactic_role semantic_class"),
        sa.Column("confidence", sa.Double),
        sa.Column("head_given", sa.Boolean),
        sa.Column("attributes", sa.Text),
    )
    op.create_table(
        "markable_part",
        _parent("markable", primary_key=True),
        sa.Column("begin_word_id", sa.Integer, primary_key=True),
        sa.Column("end_word_id", sa.Integer, nullable=False),
    )
    op.create_table(
        "link",
        _id(),
        _parent("run"),
        _parent("markable", "first_markable_id"),
        _parent("markable", "second_markable_id"),
        sa.Column("status", sa.Boolean, nullable=False),
        sa.Column("confidence", sa.Double),
    )
    op.create_table(
        "link_feature",
        _parent("markable", "first_markable_id", primary_key=True),
        _parent("markable", "second_markable_id", primary_key=True),
    )
    op.create_table(
        "run_document", _parent("run", primary_key=True), _parent("document", primary_key=True)
    )
    op.create_table(
        "run_markable",
        _parent("run", primary_key=True),
        _parent("markable", primary_key=True),
        sa.Column("entity", sa.Integer, nullable=False),
    )


def upgrade() -> None:
    _create_text_tables()
    _create_coreference_tables()
    postgresql = op.get_bind().dialect.name == "postgresql"
    for name, query in VIEWS.items():
        join = "string_agg" if postgresql else "group_concat"
        op.execute(f"CREATE VIEW {name} AS {query.format(join=join)}")
    if postgresql:
        op.execute(EDIT_DISTANCE)
