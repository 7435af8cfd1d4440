"""The tables as they are today. Only the migrations create them."""

from typing import Any

import sqlalchemy as sa

from sucre.corpus.columns import COLUMNS, Column

REVISION = "0001"
"""The newest migration. Knowing it spares an up-to-date database the import of Alembic."""

GOLD = "gold"

metadata = sa.MetaData()


def _id() -> sa.Column[int]:
    # Loading numbers the rows itself, so that rows can point at each other before they are sent.
    return sa.Column("id", sa.Integer, primary_key=True, autoincrement=False)


def _reference(name: str, table: str, nullable: bool = False, key: bool = False) -> sa.Column[int]:
    target = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, target, nullable=nullable, primary_key=key, index=True)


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
)

document = sa.Table(
    "document",
    metadata,
    _id(),
    _reference("corpus_id", "corpus"),
    sa.Column("name", sa.Text, nullable=False),
    *_features("document"),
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
    # Its sentence already ties a word to its paragraph; more keys would only slow loading.
    sa.Column("paragraph_id", sa.Integer, nullable=False),
    _reference("sentence_id", "sentence"),
    sa.Column("governor_id", sa.Integer),
    *_features("word"),
)

# The vectors of a sentence's words, one after another, as little-endian 16-bit floats.
sentence_vector = sa.Table(
    "sentence_vector",
    metadata,
    _reference("sentence_id", "sentence", key=True),
    sa.Column("vectors", sa.LargeBinary, nullable=False),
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

link_feature = sa.Table(
    "link_feature",
    metadata,
    _reference("first_markable_id", "markable", key=True),
    _reference("second_markable_id", "markable", key=True),
)

run_document = sa.Table(
    "run_document",
    metadata,
    _reference("run_id", "run", key=True),
    _reference("document_id", "document", key=True),
)

run_markable = sa.Table(
    "run_markable",
    metadata,
    _reference("run_id", "run", key=True),
    _reference("markable_id", "markable", key=True),
    sa.Column("entity", sa.Integer, nullable=False),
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
