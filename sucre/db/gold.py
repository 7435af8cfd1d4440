"""Replacing a document's gold markables, and keeping the former ones as a run."""

from collections.abc import Mapping
from itertools import count

import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.table import integers, objects
from sucre.db import annotations, bulk
from sucre.db.annotations import Annotation, Place
from sucre.db.corpora import StoredCorpus
from sucre.db.revision import has_annotations
from sucre.db.runs import Run
from sucre.db.schema import ANNOTATED, document_acceptance, markable
from sucre.db.store import store_markables


def accepted_ids(connection: sa.Connection) -> set[int]:
    """Of all the documents whose gold was made by `accept`."""
    if not has_annotations(connection):
        return set()
    return set(connection.scalars(sa.select(document_acceptance.c.document_id)))


def record_acceptance(connection: sa.Connection, document_id: int, run: str) -> None:
    connection.execute(document_acceptance.delete().filter_by(document_id=document_id))
    row = {"document_id": document_id, "run": run, "time": annotations.now()}
    connection.execute(document_acceptance.insert(), row)


def create_former_gold(corpus: StoredCorpus) -> Run:
    names = (f"{corpus.name}-gold-{number}" for number in count(1))
    return annotations.create_annotated_run(corpus, names, None)


def copy_gold(corpus: StoredCorpus, key: Document, to: Run) -> None:
    """With every column, so that accepting the copy brings the same markables back."""
    connection, place = corpus.connection, Place.of(key)
    ids = store_markables(connection, *place, key.markables, corpus.user_columns, ANNOTATED, to.id)
    annotations.store_members(connection, to, ids, key.entity_numbers() + 1)
    mentions = annotations.fetch_mentions(connection, place, to)
    annotations.link_mentions(connection, to, place.document_id, mentions)
    annotations.store_annotation(
        connection, to, place.document_id, Annotation(True, None, frozenset(), 0)
    )


def relabel(connection: sa.Connection, labels: Mapping[int, str]) -> None:
    """Set the entity of the markables with these ids."""
    bulk.update(connection, markable, integers(labels), {"entity": objects(labels.values())})
