"""Runs: each a set of links over a corpus, and for a decoding, its entities."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array, Table, integers, objects
from sucre.db import bulk, corpora
from sucre.db.fetch import Fetcher
from sucre.db.schema import GOLD, corpus, link, markable, run, run_document, run_markable
from sucre.db.store import store_markables

_RUN = sa.select(run).where(run.c.id == sa.bindparam("id"))
_DONE = sa.select(run_document).filter_by(
    run_id=sa.bindparam("run_id"), document_id=sa.bindparam("document_id")
)


class RunKind(StrEnum):
    LINKS = auto()
    """Generated links with their gold status."""
    DECODING = auto()


@dataclass(frozen=True)
class Run:
    """A row of the `run` table."""

    id: int
    corpus_id: int
    name: str
    kind: RunKind
    model: str | None
    options: dict[str, Any]
    finished: bool

    @property
    def source(self) -> str:
        """Where its markables come from: gold, or a detector's name."""
        return str(self.options.get("source", GOLD))


class RunResult(NamedTuple):
    """What a run adds for one document."""

    document_id: int
    first_word_id: int
    markables: Table
    """Gold ones have their ids already; detected ones get theirs when stored."""
    links: Table
    """`first`, `second`, `status`, and in a decoding `confidence`."""
    entities: Array | None = None
    """Each markable's entity number, or -1 for one that the response leaves out."""


def _as_run(row: sa.Row[Any]) -> Run:
    return Run(**{**row._asdict(), "kind": RunKind(row.kind), "options": json.loads(row.options)})


def find_run(connection: sa.Connection, name: str) -> Run:
    runs = {row.name: row for row in connection.execute(sa.select(run).order_by(run.c.name))}
    if name not in runs:
        hint = suggest(name, runs, "Runs") if runs else "make one with `sucre decode`"
        raise SucreError(f"there is no run named '{name}'; {hint}")
    return _as_run(runs[name])


def find_decoding(connection: sa.Connection, name: str) -> Run:
    """A run that has entities for all of its corpus."""
    found = find_run(connection, name)
    if found.kind is not RunKind.DECODING:
        raise SucreError(f"run '{name}' holds generated links, not entities; use `sucre decode`")
    if not found.finished:
        raise SucreError(f"run '{name}' is unfinished; repeat its `sucre decode` to resume it")
    return found


def start_run(
    connection: sa.Connection, wanted: Run, replace: bool, same_options: Callable[[Run], bool]
) -> Run:
    """Create the run, or resume an unfinished one that was started with the `same_options`."""
    if not wanted.name.strip():
        raise SucreError("a run needs a name")
    options = json.dumps(wanted.options, sort_keys=True)
    if row := connection.execute(sa.select(run).where(run.c.name == wanted.name)).first():
        alike = (row.corpus_id, row.kind) == (wanted.corpus_id, wanted.kind)
        if alike and not row.finished and not replace and same_options(_as_run(row)):
            moved = {"model": wanted.model, "options": options}  # its files may have new paths
            connection.execute(run.update().where(run.c.id == row.id).values(moved))
            return find_run(connection, wanted.name)
        if not replace:
            state = "a run" if row.finished else "an unfinished run, with other options,"
            raise SucreError(
                f"there is already {state} named '{wanted.name}'; "
                "pick another name, or pass --replace"
            )
        drop_run(connection, wanted.name)
    stored = {"id": bulk.next_id(connection, run), "kind": wanted.kind.value, "options": options}
    connection.execute(run.insert(), vars(wanted) | stored)
    return find_run(connection, wanted.name)


def _lost(of_run: Run) -> SucreError:
    return SucreError(f"run '{of_run.name}' was dropped or replaced while it was being made")


def _require(connection: sa.Connection, of_run: Run) -> None:
    row = connection.execute(_RUN, {"id": of_run.id}).first()
    if row is None or replace(_as_run(row), finished=of_run.finished) != of_run:
        raise _lost(of_run)


def finish_run(connection: sa.Connection, finished: Run) -> None:
    _require(connection, finished)
    wanted = corpora.corpus_with_id(connection, finished.corpus_id).document_ids()
    if not done_documents(connection, finished).issuperset(wanted):  # begun again by --replace
        raise _lost(finished)
    connection.execute(run.update().where(run.c.id == finished.id).values(finished=True))


def drop_run(connection: sa.Connection, name: str) -> None:
    connection.execute(run.delete().where(run.c.id == find_run(connection, name).id))


def done_documents(connection: sa.Connection, of_run: Run) -> set[int]:
    query = sa.select(run_document.c.document_id).where(run_document.c.run_id == of_run.id)
    return set(connection.scalars(query))


def store_results(connection: sa.Connection, results: Sequence[RunResult], of_run: Run) -> None:
    """Add these documents to the run. A second copy, from a repeated task, changes nothing."""
    _require(connection, of_run)
    for result in results:
        done = {"run_id": of_run.id, "document_id": result.document_id}
        if not connection.execute(_DONE, done).first():
            connection.execute(run_document.insert(), done)
            _store_result(connection, of_run, result)


def _store_result(connection: sa.Connection, of_run: Run, result: RunResult) -> None:
    ids = result.markables["id"]
    if of_run.source != GOLD:
        ids = store_markables(connection, *result[:3], {}, of_run.source, of_run.id)
    links = result.links
    columns = {
        "run_id": np.full(len(links), of_run.id),
        "first_markable_id": ids[links["first"]],
        "second_markable_id": ids[links["second"]],
        "status": links["status"],
        "confidence": links["confidence"],
    }
    bulk.append(connection, link, len(links), columns)
    if result.entities is not None:
        kept = result.entities >= 0
        members = {"markable_id": ids[kept], "entity": result.entities[kept] + 1}
        bulk.insert(connection, run_markable, {"run_id": np.full(kept.sum(), of_run.id), **members})


def fetch_markables(fetcher: Fetcher, of_run: Run, document: Document) -> Table:
    """All the markables that a run worked on, with the run's entity or None."""
    gold = of_run.source == GOLD
    markables = document.markables if gold else fetcher.markables(document, of_run.id)
    member = sa.select(run_markable.c.entity).where(
        run_markable.c.run_id == of_run.id, run_markable.c.markable_id == markable.c.id
    )
    query = sa.select(markable.c.id, sa.cast(member.scalar_subquery(), sa.Text))
    rows = fetcher.connection.execute(
        query.where(markable.c.document_id == document.features["id"])
    )
    entities = {row[0]: row[1] for row in rows}
    return markables.with_columns(entity=objects(map(entities.get, markables["id"].tolist())))


def fetch_response(fetcher: Fetcher, of_run: Run, document: Document) -> Document:
    """The document with the run's markables and entities in place of the gold ones."""
    markables = fetch_markables(fetcher, of_run, document)
    return document.with_markables(
        markables.take(np.not_equal(markables["entity"], np.array(None)))
    )


def fetch_links(
    connection: sa.Connection, of_run: Run, document: Document, chosen_only: bool = False
) -> ScoredLinks:
    """The run's links between the document's markables."""
    anaphors = sa.select(markable.c.id).where(markable.c.document_id == document.features["id"])
    query = sa.select(link.c.second_markable_id, link.c.first_markable_id, link.c.confidence)
    query = query.where(link.c.run_id == of_run.id, link.c.second_markable_id.in_(anaphors))
    rows = {number: row for row, number in enumerate(document.markables["id"].tolist())}
    stored = connection.execute(query.where(link.c.status) if chosen_only else query)
    found = sorted((rows[a], rows[b], c or 0.0) for a, b, c in stored if a in rows and b in rows)
    second, first, confidence = np.array(found).reshape(-1, 3).T
    return ScoredLinks(Links(integers(first), integers(second)), confidence)


def run_listing() -> sa.Select[Any]:
    links = sa.select(sa.func.count()).where(link.c.run_id == run.c.id).label("links")
    columns = run.c.name, corpus.c.name.label("corpus"), run.c.kind, run.c.model, run.c.finished
    return sa.select(*columns, links).join_from(run, corpus).order_by(run.c.id)
