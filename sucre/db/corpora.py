"""Whole corpora: creating, finding, describing and dropping them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast, get_args

import sqlalchemy as sa

from sucre.corpus.choices import Unjudged
from sucre.corpus.columns import UserColumns
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.zeros import RAREST_ZEROS
from sucre.db.ids import MAX_ID, next_id
from sucre.db.revision import has_annotations, has_schemes_and_attention
from sucre.db.schema import (
    GOLD,
    corpus,
    document,
    document_acceptance,
    markable,
    run,
    run_annotation,
    word,
)
from sucre.db.user_columns import find_user_columns

_TEXT_TABLES = "document, paragraph, sentence, word, markable, markable_part"


@dataclass(frozen=True)
class StoredCorpus:
    """A corpus as one transaction sees it. Only its row of the table `corpus` outlives that."""

    connection: sa.Connection
    id: int
    name: str
    language: str | None
    stored_scheme: str | None = None
    stored_unjudged: str | None = None

    @property
    def scheme(self) -> str:
        """The name of its annotation scheme: the stored one, or else its own name."""
        return str(self.stored_scheme or self.name)

    @property
    def unjudged(self) -> Unjudged | None:
        """What its annotation leaves unmarked. None if it is fully annotated."""
        if self.stored_unjudged not in (None, *get_args(Unjudged)):
            raise SucreError(
                f"corpus.unjudged is {self.stored_unjudged!r} for the corpus '{self.name}'; UPDATE "
                f"it to one of {', '.join(get_args(Unjudged))}, or to NULL for full annotation"
            )
        return cast(Unjudged | None, self.stored_unjudged)

    def document_names(self) -> dict[int, str]:
        """By id, in their order."""
        query = sa.select(document.c.id, document.c.name).where(document.c.corpus_id == self.id)
        return {row.id: row.name for row in self.connection.execute(query.order_by(document.c.id))}

    def document_ids(self, name: str | None = None) -> list[int]:
        """Of all its documents, or of the one with this name."""
        names = self.document_names()
        ids = [number for number, each in names.items() if name in (None, each)]
        if name is not None and not ids:
            hint = suggest(name, names.values(), "Documents")
            raise SucreError(f"there is no document named '{name}'; {hint}")
        return ids

    @cached_property
    def unannotated(self) -> frozenset[int]:
        """The ids of the documents that still await their gold, in a corpus built by `accept`.

        They have no gold markables, and were not accepted without any.
        """
        if not has_annotations(self.connection):
            return frozenset()
        own = sa.select(document.c.id).where(document.c.corpus_id == self.id)
        accepted = sa.exists().where(document_acceptance.c.document_id == document.c.id)
        if self.connection.scalar(own.where(accepted).limit(1)) is None:
            return frozenset()
        gold = sa.exists().where(markable.c.document_id == document.c.id, markable.c.source == GOLD)
        return frozenset(self.connection.scalars(own.where(~accepted, ~gold)))

    def annotated_ids(self) -> list[int]:
        """Of the documents to train on and to score against."""
        return [each for each in self.document_ids() if each not in self.unannotated]

    def judges(self, document_id: int) -> bool:
        """Whether the document's gold markables, even if it has none, are a key."""
        return self.has_gold and document_id not in self.unannotated

    def document_of_markable(self, markable_id: int) -> int | None:
        if not 0 <= markable_id < 2**31:  # PostgreSQL would refuse to compare it
            return None
        query = sa.select(document.c.id).join_from(markable, document)
        wanted = markable.c.id == markable_id, document.c.corpus_id == self.id
        found: int | None = self.connection.scalar(query.where(*wanted))
        return found

    def document_sizes(self) -> list[tuple[int, int, int]]:
        """Each document's id, and its counts of words and gold markables."""
        gold = markable.c.document_id == document.c.id, markable.c.source == GOLD
        markables = sa.select(sa.func.count()).where(*gold).scalar_subquery()
        query = sa.select(document.c.id, sa.func.coalesce(document.c.word_count, 0), markables)
        query = query.where(document.c.corpus_id == self.id).order_by(document.c.id)
        return [(row[0], row[1], row[2]) for row in self.connection.execute(query)]

    def summary(self) -> dict[str, Any]:
        """Its row of `corpus_listing`."""
        query = corpus_listing().where(corpus.c.id == self.id)
        return dict(self.connection.execute(query).one()._asdict())

    def has_values(self, table: sa.Table, column: str, *conditions: Any) -> bool:
        """Whether any of its rows in this table has a value in the column."""
        rows = sa.select(1).select_from(table).where(table.c[column].is_not(None), *conditions)
        if table.name == "document":
            return bool(self.connection.scalar(rows.where(table.c.corpus_id == self.id).limit(1)))
        if "document_id" in table.c:
            rows = rows.join(document, document.c.id == table.c.document_id)
        else:
            rows = rows.join(markable, markable.c.id == table.c.second_markable_id).join(document)
        return bool(self.connection.scalar(rows.where(document.c.corpus_id == self.id).limit(1)))

    def only_word(self) -> str | None:
        """The string of every one of its words, if they are all the same."""
        strings = sa.select(word.c.string).join(document).where(document.c.corpus_id == self.id)
        first: str | None = self.connection.scalar(strings.limit(1))
        return None if self.has_values(word, "string", word.c.string != first) else first

    @cached_property
    def has_gold(self) -> bool:
        return self.has_values(markable, "id", markable.c.source == GOLD)

    @cached_property
    def has_syntax(self) -> bool:
        return self.has_values(word, "deprel")

    @cached_property
    def has_zeros(self) -> bool:
        """Whether more than strays of its gold markables are headed by empty nodes."""
        counts = sa.select(sa.func.count(), sa.func.count().filter(word.c.empty))
        heads = markable.join(document).join(word, word.c.id == markable.c.head_word_id)
        own = document.c.corpus_id == self.id, markable.c.source == GOLD
        markables, zeros = self.connection.execute(counts.select_from(heads).where(*own)).one()
        return bool(zeros > RAREST_ZEROS * markables)

    @cached_property
    def has_attached_zeros(self) -> bool:
        return self.has_values(word, "governor_id", word.c.empty)

    @cached_property
    def has_empty_nodes(self) -> bool:
        return self.has_values(word, "id", word.c.empty)

    @cached_property
    def has_wordnet(self) -> bool:
        return self.has_values(word, "synsets")

    @cached_property
    def annotation(self) -> str:
        """Where the tags and syntax of most of its documents come from."""
        query = sa.select(document.c.annotation).where(document.c.corpus_id == self.id)
        query = query.group_by(document.c.annotation)
        ordered = query.order_by(sa.func.count().desc(), document.c.annotation)
        return self.connection.scalar(ordered) or "none"

    @cached_property
    def encoder(self) -> str | None:
        """Where its word vectors come from. They are stored for all documents or none."""
        query = sa.select(document.c.encoder).where(document.c.corpus_id == self.id)
        found: str | None = self.connection.scalar(query.limit(1))
        return found

    @cached_property
    def user_columns(self) -> UserColumns:
        return find_user_columns(self.connection)


def _stored_corpora(connection: sa.Connection, *conditions: Any) -> list[StoredCorpus]:
    """By name. The columns that an older database lacks are None."""
    columns = [corpus.c.id, corpus.c.name, corpus.c.language]
    if has_schemes_and_attention(connection):
        columns += [corpus.c.scheme, corpus.c.unjudged]
    query = sa.select(*columns).where(*conditions).order_by(corpus.c.name)
    return [StoredCorpus(connection, *row) for row in connection.execute(query)]


def find_corpus(connection: sa.Connection, name: str) -> StoredCorpus:
    corpora = {each.name: each for each in _stored_corpora(connection)}
    if name not in corpora:
        hint = suggest(name, corpora, "Corpora") if corpora else "add one with `sucre load`"
        raise SucreError(f"there is no corpus named '{name}'; {hint}")
    return corpora[name]


def corpus_with_id(connection: sa.Connection, corpus_id: int) -> StoredCorpus:
    found = _stored_corpora(connection, corpus.c.id == corpus_id)
    if not found:
        raise SucreError("the corpus was dropped or replaced while it was in use")
    return found[0]


def corpus_of_document(connection: sa.Connection, document_id: int) -> StoredCorpus:
    owner = sa.select(document.c.corpus_id).filter_by(id=min(document_id, MAX_ID))
    found = _stored_corpora(connection, corpus.c.id == owner.scalar_subquery())
    if not found:
        raise SucreError(f"there is no document {document_id}; its corpus may have been dropped")
    return found[0]


def create_corpus(
    connection: sa.Connection,
    name: str,
    language: str | None,
    replace: bool,
    scheme: str | None = None,
    unjudged: str | None = None,
) -> StoredCorpus:
    if not name.strip():
        raise SucreError("a corpus needs a name")
    if scheme is not None and not scheme.strip():
        raise SucreError("a scheme needs a name")
    annotation = {"scheme": scheme, "unjudged": unjudged} if scheme or unjudged else {}
    if annotation and not has_schemes_and_attention(connection):
        raise SucreError(
            "the database is from an older release, and cannot hold --scheme or --unjudged until "
            "it is upgraded, which happens when its owner opens it"
        )
    if connection.scalar(sa.select(corpus.c.id).where(corpus.c.name == name)) is not None:
        if not replace:
            raise SucreError(
                f"there is already a corpus named '{name}'; pick another name, or pass --replace. "
                "To load corrections of its documents, give --run NAME"
            )
        _refuse_to_lose_annotation(connection, name)
        drop_corpus(connection, name)
    row: dict[str, Any] = {
        "id": next_id(connection, corpus),
        "name": name,
        "language": language,
    }
    connection.execute(corpus.insert().values(row | annotation))
    return StoredCorpus(connection, **row, stored_scheme=scheme, stored_unjudged=unjudged)


def _refuse_to_lose_annotation(connection: sa.Connection, name: str) -> None:
    if not has_annotations(connection):
        return
    annotated = run.c.id.in_(sa.select(run_annotation.c.run_id))
    query = sa.select(run.c.name).join(corpus).where(corpus.c.name == name, annotated)
    if runs := ", ".join(connection.scalars(query.order_by(run.c.id))):
        raise SucreError(
            f"replacing corpus '{name}' would lose the annotation in its runs {runs}; pick another "
            "name, or remove it first with `sucre drop --corpus`"
        )


def drop_corpus(connection: sa.Connection, name: str) -> None:
    """Remove a corpus with its runs."""
    connection.execute(corpus.delete().where(corpus.c.id == find_corpus(connection, name).id))


def lock_corpora(connection: sa.Connection) -> None:
    """Keep other programs from editing until the transaction ends, as SQLite always does."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"LOCK {_TEXT_TABLES} IN SHARE ROW EXCLUSIVE MODE")


def update_statistics(connection: sa.Connection) -> None:
    """Call after a load. Without statistics, PostgreSQL joins markables pair by pair."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"ANALYZE {_TEXT_TABLES}")


def corpus_listing() -> sa.Select[Any]:
    of_corpus = document.c.corpus_id == corpus.c.id

    def total(column: sa.ColumnElement[Any], name: str) -> sa.Label[Any]:
        return sa.select(sa.func.coalesce(column, 0)).where(of_corpus).label(name)

    gold = sa.select(sa.func.count()).select_from(markable.join(document))
    return sa.select(
        corpus.c.name,
        corpus.c.language,
        total(sa.func.count(document.c.id), "documents"),
        total(sa.func.sum(document.c.sentence_count), "sentences"),
        total(sa.func.sum(document.c.word_count), "words"),
        gold.where(of_corpus, markable.c.source == GOLD).label("markables"),
    ).order_by(corpus.c.id)
