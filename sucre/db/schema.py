"""The current schema as SQLAlchemy tables, for building queries. The migrations create it."""

from typing import Any

import sqlalchemy as sa

from sucre.corpus.columns import COLUMNS, Column

REVISION = "0008"
"""The newest migration. A database that has it is opened without importing Alembic."""

TABLES_REVISION = "0002"
"""The newest migration that all writing needs. An older database cannot be written to."""

SCHEMES_REVISION = "0004"
"""The migration that added `corpus.scheme`, `corpus.unjudged` and `sentence_vector.attention`."""

OFFSETS_REVISION = "0005"
"""The migration that added `word.begin_char`, `word.end_char` and `document_source`."""

CHARACTERS_REVISION = "0006"
"""The migration that added `run_character`, `run_quotation` and `run_document.has_characters`."""

FILES_REVISION = "0007"
"""The migration that added `document_file`."""

ANNOTATIONS_REVISION = "0008"
"""The migration that added `run_annotation`, `run_edit` and `document_acceptance`."""

GOLD = "gold"
"""The `source` of the markables that were loaded with the corpus."""

ANNOTATED = "annotator"
"""The `source` of the markables of an annotator's run, and of gold that was kept as a run."""

metadata = sa.MetaData()


def _id() -> sa.Column[int]:
    # Ids are computed before the insert, so that a bulk load can fill in references to them.
    return sa.Column("id", sa.Integer, primary_key=True, autoincrement=False)


def _reference(
    name: str, table: str, nullable: bool = False, key: bool = False, index: bool = True
) -> sa.Column[int]:
    target = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, target, nullable=nullable, primary_key=key, index=index)


def _features(level: str) -> list[sa.Column[Any]]:
    def sql_type(column: Column) -> Any:
        if column.kind == "number":
            fraction = column.name == "confidence" or column.name.endswith("_likelihood")
            return sa.Double if fraction else sa.Integer
        return sa.Boolean if column.kind == "boolean" else sa.Text

    return [
        sa.Column(column.name, sql_type(column), nullable=column.name != "string")
        for column in COLUMNS[level]
    ]


corpus = sa.Table(
    "corpus",
    metadata,
    _id(),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    sa.Column("language", sa.Text),
    sa.Column("scheme", sa.Text),
    sa.Column("unjudged", sa.Text),
)

document = sa.Table(
    "document",
    metadata,
    _id(),
    _reference("corpus_id", "corpus"),
    sa.Column("name", sa.Text, nullable=False),
    *_features("document"),
)

# The running text that the offsets of a document's words count. `verbatim` is a JSON list of the
# ranges that are never rewritten, and `digest` tells whether the words or the text were edited.
document_source = sa.Table(
    "document_source",
    metadata,
    _reference("document_id", "document", key=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("verbatim", sa.Text),
    sa.Column("digest", sa.Text),
)

# The file that a document was loaded from. Export writes under `name`, and never over `path`.
document_file = sa.Table(
    "document_file",
    metadata,
    _reference("document_id", "document", key=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "path", "digest")),
)

paragraph = sa.Table(
    "paragraph", metadata, _id(), _reference("document_id", "document"), *_features("paragraph")
)

sentence = sa.Table(
    "sentence",
    metadata,
    _id(),
    _reference("document_id", "document"),
    _reference("paragraph_id", "paragraph"),
    *_features("sentence"),
)

word = sa.Table(
    "word",
    metadata,
    _id(),
    _reference("document_id", "document"),
    # No foreign key: the word's sentence has one to the paragraph, and each key slows loading.
    sa.Column("paragraph_id", sa.Integer, nullable=False),
    _reference("sentence_id", "sentence"),
    sa.Column("governor_id", sa.Integer),
    *_features("word"),
)

# The vectors of a sentence's words, one after another, as little-endian 16-bit floats.
# `attention` holds a row for each word in the same way.
sentence_vector = sa.Table(
    "sentence_vector",
    metadata,
    _reference("sentence_id", "sentence", key=True),
    sa.Column("vectors", sa.LargeBinary, nullable=False),
    sa.Column("attention", sa.LargeBinary),
)

run = sa.Table(
    "run",
    metadata,
    _id(),
    _reference("corpus_id", "corpus"),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("model", sa.Text),
    sa.Column("options", sa.Text, nullable=False),
    sa.Column("finished", sa.Boolean, nullable=False),
    sa.Column("stale", sa.Text),  # set by triggers, so that any program's edits are noticed
    sa.Column("replaces", sa.Text),
)

markable = sa.Table(
    "markable",
    metadata,
    _id(),
    _reference("document_id", "document"),
    sa.Column("begin_word_id", sa.Integer, nullable=False),
    sa.Column("end_word_id", sa.Integer, nullable=False),
    sa.Column("head_word_id", sa.Integer, nullable=False),
    sa.Column("source", sa.Text, nullable=False, server_default=GOLD),
    _reference("run_id", "run", nullable=True),
    sa.Column("entity", sa.Text),
    *_features("markable"),
)

# The spans of discontinuous markables. Other markables have no rows here.
markable_part = sa.Table(
    "markable_part",
    metadata,
    _reference("markable_id", "markable", key=True),
    sa.Column("begin_word_id", sa.Integer, primary_key=True),
    sa.Column("end_word_id", sa.Integer, nullable=False),
)

link = sa.Table(
    "link",
    metadata,
    _id(),
    _reference("run_id", "run"),
    _reference("first_markable_id", "markable"),
    _reference("second_markable_id", "markable"),
    sa.Column("status", sa.Boolean, nullable=False),
    sa.Column("confidence", sa.Double),
)

# The user's link features. Each is a column that is added to this table.
link_feature = sa.Table(
    "link_feature",
    metadata,
    _reference("first_markable_id", "markable", key=True),
    _reference("second_markable_id", "markable", key=True),
)

# The documents that a run has finished, so that an interrupted run can resume.
run_document = sa.Table(
    "run_document",
    metadata,
    _reference("run_id", "run", key=True),
    _reference("document_id", "document", key=True),
    sa.Column("has_characters", sa.Boolean),  # whether its characters and quotations are stored
)

# The response of a decoding: the entity of each markable in it.
run_markable = sa.Table(
    "run_markable",
    metadata,
    _reference("run_id", "run", key=True),
    _reference("markable_id", "markable", key=True),
    sa.Column("entity", sa.Integer, nullable=False),
)

# The people of a decoding. A labelled speaker whom no markable mentions has no entity.
run_character = sa.Table(
    "run_character",
    metadata,
    _reference("run_id", "run", index=False),
    _reference("document_id", "document"),
    sa.Column("entity", sa.Integer),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("names", sa.Text),
    sa.Column("gender", sa.Text),
    sa.Index("ix_run_character_entity", "run_id", "document_id", "entity", unique=True),
)

# `text` is a copy, since both databases read a text from its start to find a character in it.
run_quotation = sa.Table(
    "run_quotation",
    metadata,
    _reference("run_id", "run", index=False),
    _reference("document_id", "document", index=False),
    sa.Column("turn", sa.Integer, nullable=False),
    sa.Column("begin_word_id", sa.Integer, nullable=False),
    sa.Column("end_word_id", sa.Integer, nullable=False),
    sa.Column("speaker_markable_id", sa.Integer),
    sa.Column("addressee_markable_id", sa.Integer),
    sa.Column("speaker_label", sa.Text),
    sa.Column("addressee_label", sa.Text),
    sa.Column("confidence", sa.Double),
    sa.Column("text", sa.Text, nullable=False),
    sa.Index("ix_run_quotation_label", "document_id", "run_id", "speaker_label"),
    sa.Index("ix_run_quotation_speaker", "run_id", "speaker_markable_id"),
)

# The documents that an annotator's run has begun. `checked` lists sites, with spaces between.
run_annotation = sa.Table(
    "run_annotation",
    metadata,
    _reference("run_id", "run", key=True, index=False),
    _reference("document_id", "document", key=True),
    sa.Column("finished", sa.Boolean, nullable=False),
    sa.Column("origin", sa.Text),
    sa.Column("checked", sa.Text),
)

# Their history, which is only added to. `change` is the JSON of a `correction.history.Change`.
run_edit = sa.Table(
    "run_edit",
    metadata,
    _reference("run_id", "run", key=True, index=False),
    _reference("document_id", "document", key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("time", "kind", "description")),
    sa.Column("change", sa.Text),
)

# The documents whose gold was accepted from a run. `run` is a name, since that may be dropped.
document_acceptance = sa.Table(
    "document_acceptance",
    metadata,
    _reference("document_id", "document", key=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("run", "time")),
)

# One row: the highest id that each table has ever had.
last_id = sa.Table(
    "last_id",
    metadata,
    *(
        sa.Column(table.name, sa.Integer, nullable=False)
        for table in (corpus, document, paragraph, sentence, word, markable, run, link)
    ),
)

LEVEL_TABLES = {
    "document": document,
    "paragraph": paragraph,
    "sentence": sentence,
    "word": word,
    "markable": markable,
    "link": link_feature,
}
"""Where the features of each level are stored."""
