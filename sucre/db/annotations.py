"""Annotators' runs: decodings with their own markables, which are edited a document at a time."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np
import sqlalchemy as sa

from sucre.corpus.document import Document, Span
from sucre.corpus.errors import SucreError
from sucre.corpus.mentions import Mention
from sucre.corpus.table import Array, Table, integers
from sucre.db import bulk
from sucre.db.corpora import StoredCorpus
from sucre.db.ids import next_id
from sucre.db.revision import has_annotations
from sucre.db.runs import Run, RunKind, all_runs
from sucre.db.schema import (
    ANNOTATED,
    GOLD,
    link,
    markable,
    markable_part,
    run,
    run_annotation,
    run_document,
    run_edit,
    run_markable,
)
from sucre.db.store import store_markables

_IDS_IN_A_STATEMENT = 5_000


class Place(NamedTuple):
    """A stored document."""

    document_id: int
    first_word_id: int

    @classmethod
    def of(cls, key: Document) -> Self:
        return cls(key.features["id"], int(key.words["id"][0]))


class Annotation(NamedTuple):
    """How far one run has come with one document."""

    finished: bool
    origin: str | None
    """The run that it was started from."""
    checked: frozenset[str]
    """The sites at which the annotator has decided, for a markable or against one."""
    version: int
    """The number of its last edit."""


class Edit(NamedTuple):
    """A row of `run_edit`, without its change."""

    number: int
    time: str
    kind: str
    description: str


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def require_annotations(connection: sa.Connection) -> None:
    if not has_annotations(connection):
        raise SucreError(
            "the database is from an older release, and cannot hold corrections until it is "
            "upgraded, which happens when its owner opens it"
        )


def annotators_run(corpus: StoredCorpus, annotator: str) -> Run | None:
    runs = all_runs(corpus.connection).values()
    return next((r for r in runs if (r.corpus_id, r.annotator) == (corpus.id, annotator)), None)


def find_or_create_run(corpus: StoredCorpus, annotator: str) -> Run:
    """A new one has the annotator's name, and the corpus's too if another run has that name."""
    if found := annotators_run(corpus, annotator):
        return found
    longer = f"{annotator}@{corpus.name}"
    names = chain([annotator, longer], (f"{longer}-{number}" for number in count(2)))
    return create_annotated_run(corpus, names, annotator)


def create_annotated_run(corpus: StoredCorpus, names: Iterable[str], annotator: str | None) -> Run:
    """An empty one, with the first of the names that is free."""
    connection = corpus.connection
    require_annotations(connection)
    taken = all_runs(connection)
    row = {
        "id": next_id(connection, run),
        "corpus_id": corpus.id,
        "name": (name := next(each for each in names if each not in taken)),
        "kind": RunKind.DECODING.value,
        "options": json.dumps({"annotator": annotator, "source": ANNOTATED, "version": 1}),
        "finished": True,
    }
    connection.execute(run.insert(), row)
    return all_runs(connection)[name]


def fetch_mentions(
    connection: sa.Connection, place: Place, of_run: Run | None
) -> dict[int, Mention]:
    """A run's response or the gold markables, by id and in text order.

    The `name` of a gold one is its label, whatever that is like.
    """
    own, first = markable.c, place.first_word_id
    wanted = own.document_id == place.document_id
    if of_run is None or of_run.source == GOLD:
        wanted &= own.source == GOLD
    else:
        wanted &= own.run_id == of_run.id
    entity: Any = own.entity
    if of_run is not None:
        member = run_markable.c.run_id == of_run.id, run_markable.c.markable_id == own.id
        entity = sa.select(run_markable.c.entity).where(*member).scalar_subquery()
    label = own.entity if of_run is None or of_run.is_annotated else sa.null()
    words = own.begin_word_id, own.end_word_id, own.head_word_id
    query = sa.select(own.id, *words, entity, label, own.head_given, own.syntactic_role)

    parts: dict[int, list[Span]] = defaultdict(list)
    of_parts = sa.select(markable_part).join(markable).where(wanted)
    for number, begin, end in connection.execute(of_parts.order_by(markable_part.c.begin_word_id)):
        parts[number].append((begin - first, end - first))
    mentions, numbers = [], dict[object, int]()
    with connection.execute(query.where(wanted).order_by(own.id)) as result:
        rows = result.cursor.fetchall()
    for number, begin, end, head, entity, name, given, role in rows:
        if of_run is None:
            entity = numbers.setdefault(number if entity is None else entity, len(numbers) + 1)
        if entity is not None:
            spans = tuple(parts[number]) if number in parts else ((begin - first, end - first),)
            role = role if end < begin else None
            mentions.append((number, Mention(spans, head - first, entity, name, bool(given), role)))
    return dict(sorted(mentions, key=lambda each: each[1].text_order()))


def _of(table: sa.Table, of_run: Run, document_id: int) -> sa.ColumnElement[bool]:
    return (table.c.run_id == of_run.id) & (table.c.document_id == document_id)


def fetch_annotation(connection: sa.Connection, of_run: Run, document_id: int) -> Annotation | None:
    """None if the run has not begun the document."""
    edits = sa.select(sa.func.max(run_edit.c.number)).where(_of(run_edit, of_run, document_id))
    query = sa.select(run_annotation, edits.label("version"))
    row = connection.execute(query.where(_of(run_annotation, of_run, document_id))).first()
    if row is None:
        return None
    checked = frozenset((row.checked or "").split())
    return Annotation(bool(row.finished), row.origin, checked, row.version or 0)


def finished_documents(connection: sa.Connection, of_run: Run) -> dict[int, bool]:
    """For each document that the run has begun, by id: whether it is finished."""
    query = sa.select(run_annotation.c.document_id, run_annotation.c.finished)
    rows = connection.execute(query.where(run_annotation.c.run_id == of_run.id))
    return {number: bool(finished) for number, finished in rows}


def store_annotation(
    connection: sa.Connection, of_run: Run, document_id: int, annotation: Annotation
) -> None:
    checked = " ".join(sorted(annotation.checked)) or None
    values = {"finished": annotation.finished, "origin": annotation.origin, "checked": checked}
    update = run_annotation.update().where(_of(run_annotation, of_run, document_id))
    if not connection.execute(update, values).rowcount:
        owners = {"run_id": of_run.id, "document_id": document_id}
        connection.execute(run_annotation.insert(), owners | values)
        connection.execute(run_document.insert(), owners)


def store_edit(
    connection: sa.Connection, of_run: Run, document_id: int, edit: Edit, change: str | None
) -> None:
    owners = {"run_id": of_run.id, "document_id": document_id}
    connection.execute(run_edit.insert(), owners | edit._asdict() | {"change": change})


def fetch_edits(connection: sa.Connection, of_run: Run, document_id: int) -> list[Edit]:
    """The oldest first."""
    query = sa.select(*(run_edit.c[name] for name in Edit._fields))
    query = query.where(_of(run_edit, of_run, document_id)).order_by(run_edit.c.number)
    return [Edit(*row) for row in connection.execute(query)]


def fetch_changes(
    connection: sa.Connection, of_run: Run, document_id: int, first: int, last: int
) -> list[str]:
    """Those of the edits with these numbers and the ones between, the newest first."""
    wanted = _of(run_edit, of_run, document_id), run_edit.c.number.between(first, last)
    query = sa.select(run_edit.c.change).where(*wanted).order_by(run_edit.c.number.desc())
    return [change for change in connection.scalars(query) if change]


def replace_mentions(
    connection: sa.Connection,
    of_run: Run,
    place: Place,
    stored: Mapping[int, Mention],
    wanted: Collection[Mention],
    describe: Callable[[Sequence[Mention]], Table],
) -> dict[int, Mention]:
    """Write the rows in which `wanted` differs. Returns what `fetch_mentions` would now.

    `describe` gives the rows of new markables. One that only changes its entity keeps its id.
    """
    new = set(wanted)
    mentions = {number: each for number, each in stored.items() if each in new}
    leaving: dict[object, list[int]] = defaultdict(list)
    for number in stored.keys() - mentions.keys():
        leaving[stored[number][:2]].append(number)
    moved, added = {}, []
    for each in sorted(new.difference(mentions.values()), key=Mention.text_order):
        if leaving[each[:2]]:
            moved[leaving[each[:2]].pop()] = each
        else:
            added.append(each)
    delete_markables(connection, [*chain.from_iterable(leaving.values())])
    _move(connection, of_run, moved, stored)
    if added:
        ids = store_markables(connection, *place, describe(added), {}, ANNOTATED, of_run.id)
        store_members(connection, of_run, ids, integers(each.entity for each in added))
        mentions.update(zip(ids.tolist(), added, strict=True))
    mentions = dict(sorted((mentions | moved).items(), key=lambda each: each[1].text_order()))
    link_mentions(connection, of_run, place.document_id, mentions)
    # The triggers take a deleted markable for an outside edit, which spoils a model's run.
    connection.execute(run.update().where(run.c.id == of_run.id).values(stale=None))
    return mentions


def delete_markables(connection: sa.Connection, ids: Sequence[int]) -> None:
    _delete(connection, markable, ids)


def _delete(connection: sa.Connection, table: sa.Table, ids: Sequence[int]) -> None:
    for start in range(0, len(ids), _IDS_IN_A_STATEMENT):
        some = ids[start : start + _IDS_IN_A_STATEMENT]
        connection.execute(table.delete().where(table.c.id.in_(some)))


def store_members(connection: sa.Connection, of_run: Run, ids: Array, entities: Array) -> None:
    columns = {"run_id": np.full(len(ids), of_run.id), "markable_id": ids, "entity": entities}
    bulk.insert(connection, run_markable, columns)


def _move(
    connection: sa.Connection, of_run: Run, moved: dict[int, Mention], stored: Mapping[int, Mention]
) -> None:
    """Give stored markables their new entities and names."""
    groups: dict[tuple[int, str | None], list[int]] = defaultdict(list)
    for number, each in moved.items():
        groups[each.entity, each.name].append(number)
    for (entity, name), ids in groups.items():
        members = run_markable.c.run_id == of_run.id, run_markable.c.markable_id.in_(ids)
        connection.execute(run_markable.update().where(*members).values(entity=entity))
        if any(stored[number].name != name for number in ids):
            connection.execute(markable.update().where(markable.c.id.in_(ids)).values(entity=name))


def link_mentions(
    connection: sa.Connection, of_run: Run, document_id: int, mentions: Mapping[int, Mention]
) -> None:
    """Make the run's links those from each mention to the one before it in its entity."""
    latest, wanted = dict[int, int](), set[tuple[int, int]]()
    for number, each in mentions.items():
        if each.entity in latest:
            wanted.add((latest[each.entity], number))
        latest[each.entity] = number
    own = markable.c.document_id == document_id, markable.c.run_id == of_run.id
    query = sa.select(link.c.first_markable_id, link.c.second_markable_id, link.c.id)
    query = query.where(link.c.second_markable_id.in_(sa.select(markable.c.id).where(*own)))
    stored = {(first, second): number for first, second, number in connection.execute(query)}
    _delete(connection, link, [stored[pair] for pair in stored.keys() - wanted])
    if pairs := sorted(wanted - stored.keys()):
        first, second = np.transpose(pairs)
        columns = {
            "run_id": np.full(len(pairs), of_run.id),
            "first_markable_id": first,
            "second_markable_id": second,
            "status": np.ones(len(pairs), dtype=bool),
            "confidence": np.ones(len(pairs)),
        }
        bulk.append(connection, link, len(pairs), columns)
