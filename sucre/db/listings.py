"""A corpus's documents a page at a time, with how far each annotator has come."""

from collections import defaultdict
from typing import NamedTuple

import sqlalchemy as sa

from sucre.db.corpora import StoredCorpus
from sucre.db.revision import has_annotations
from sucre.db.schema import GOLD, document, markable, run, run_annotation


class ListedDocument(NamedTuple):
    id: int
    name: str
    words: int
    markables: int
    """Gold ones."""
    finished: dict[str, bool]
    """By the name of each annotator's or former gold's run that has it."""


def list_documents(
    corpus: StoredCorpus, start: int, count: int, containing: str = "", only: int | None = None
) -> list[ListedDocument]:
    """Of those with these letters in their names, or of the one whose id is `only`."""
    gold = markable.c.document_id == document.c.id, markable.c.source == GOLD
    markables = sa.select(sa.func.count()).where(*gold).scalar_subquery()
    words = sa.func.coalesce(document.c.word_count, 0)
    query = sa.select(document.c.id, document.c.name, words, markables).filter_by(
        corpus_id=corpus.id
    )
    if containing:
        query = query.where(document.c.name.icontains(containing, autoescape=True))
    if only is not None:
        query = query.where(document.c.id == only)
    rows = corpus.connection.execute(query.order_by(document.c.id).offset(start).limit(count)).all()
    finished: dict[int, dict[str, bool]] = defaultdict(dict)
    if has_annotations(corpus.connection):
        begun = sa.select(run_annotation.c.document_id, run.c.name, run_annotation.c.finished)
        begun = begun.join(run).where(run_annotation.c.document_id.in_([row.id for row in rows]))
        for number, name, is_finished in corpus.connection.execute(begun):
            finished[number][name] = bool(is_finished)
    return [ListedDocument(*row, finished[row.id]) for row in rows]


def following_document(corpus: StoredCorpus, document_id: int) -> int | None:
    later = document.c.corpus_id == corpus.id, document.c.id > document_id
    return corpus.connection.scalar(sa.select(sa.func.min(document.c.id)).where(*later))
