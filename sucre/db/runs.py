"""Runs: each a set of links over a corpus, and for a decoding, its entities."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.quotations import Dialogue
from sucre.corpus.table import Array, Table, integers, objects
from sucre.db import bulk
from sucre.db.characters import store_dialogue, update_run_statistics
from sucre.db.fetch import Fetcher
from sucre.db.ids import next_id
from sucre.db.revision import has_characters
from sucre.db.schema import ANNOTATED, GOLD, corpus, link, markable, run, run_document, run_markable
from sucre.db.store import store_markables

_CHANGES = {
    "documents": "documents were added to its corpus or taken out",
    "markables": "its markables were edited",
    "entities": "the gold entities were edited",
}
"""By the value of `run.stale`."""

_RUN = sa.select(run).where(run.c.id == sa.bindparam("id"))
_DONE = sa.select(run_document.c.run_id).filter_by(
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
    stale: str | None = None
    """What has changed since it was begun, so that it no longer fits its corpus."""
    replaces: str | None = None
    """The name that it takes from another run once it is finished."""

    @property
    def staleness(self) -> str | None:
        """A sentence for whoever uses it, if it is stale."""
        if self.stale is None:
            return None
        command = "decode" if self.kind is RunKind.DECODING else "links"
        return (
            f"Run '{self.name}' is stale: {_CHANGES.get(self.stale, 'its corpus changed')} after "
            f"it was begun. Make it again with `sucre {command} --replace`."
        )

    @property
    def source(self) -> str:
        """Where its markables come from: gold, or a detector's name."""
        return str(self.options.get("source", GOLD))

    @property
    def is_annotated(self) -> bool:
        """Whether it is an annotator's or a former gold, and so may have only some documents."""
        return self.source == ANNOTATED

    @property
    def annotator(self) -> str | None:
        return self.options.get("annotator")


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
    dialogue: Dialogue | None = None
    """Of the response, whose markables its rows count."""


def _as_run(row: sa.Row[Any]) -> Run:
    fields = {name: value for name, value in row._asdict().items() if name in run.c}
    fields.update(kind=RunKind(row.kind), options=json.loads(row.options))
    fields.update(finished=bool(row.finished))
    if fields["options"].get("source") == ANNOTATED:  # it means whatever its rows now say
        fields["stale"] = None
    return Run(**fields)


def all_runs(connection: sa.Connection) -> dict[str, Run]:
    """By name, oldest first."""
    # A read-only database from an older release lacks some of the columns.
    rows = connection.execute(sa.select(sa.text("*")).select_from(run).order_by(run.c.id))
    return {row.name: _as_run(row) for row in rows}


def find_run(connection: sa.Connection, name: str) -> Run:
    runs = all_runs(connection)
    if name not in runs:
        hint = suggest(name, sorted(runs), "Runs") if runs else "make one with `sucre decode`"
        raise SucreError(f"there is no run named '{name}'; {hint}")
    return runs[name]


def find_decoding(connection: sa.Connection, name: str) -> Run:
    """A run that has entities for all of its corpus."""
    found = find_run(connection, name)
    if found.kind is not RunKind.DECODING:
        raise SucreError(f"run '{name}' holds generated links, not entities; use `sucre decode`")
    if not found.finished:
        advice = "repeat its `sucre decode` to resume it"
        raise SucreError(f"run '{name}' is unfinished; {found.staleness or advice}")
    return found


def start_run(
    connection: sa.Connection, wanted: Run, replace: bool, same_options: Callable[[Run], bool]
) -> Run:
    """Create the run, or resume an unfinished one that was started with the `same_options`.

    A run that is to replace another has a name of its own until `finish_run` swaps them.
    """

    def resumes(old: Run) -> bool:
        alike = (old.corpus_id, old.kind) == (wanted.corpus_id, wanted.kind)
        return alike and not old.finished and same_options(old)

    if not wanted.name.strip():
        raise SucreError("a run needs a name")
    name, runs = wanted.name, all_runs(connection)
    given = {"model": wanted.model, "options": json.dumps(wanted.options, sort_keys=True)}
    begun, replaces = runs.get(name), None
    if begun and begun.is_annotated:
        raise SucreError(
            f"run '{name}' holds annotation, which could not be made again; pick another name, "
            "or remove it first with `sucre drop --run`"
        )
    if begun and not replace:
        _refuse_unless_resumable(begun, resumes(begun))
    elif begun:
        begun, replaces = next((old for old in runs.values() if old.replaces == name), None), name
        if begun and (begun.stale or not resumes(begun)):
            drop_run(connection, begun.name)
            del runs[begun.name]
            begun = None
        while name in runs:
            name += " (replacement)"
    if begun:  # its files may have new paths
        connection.execute(run.update().where(run.c.id == begun.id).values(given))
        return find_run(connection, begun.name)
    new = {"id": next_id(connection, run), "kind": wanted.kind.value, "replaces": replaces}
    connection.execute(run.insert(), vars(wanted) | given | new | {"name": name})
    return find_run(connection, name)


def _refuse_unless_resumable(old: Run, same_options: bool) -> None:
    if not same_options:
        state = "a run" if old.finished else "an unfinished run, with other options,"
        raise SucreError(
            f"there is already {state} named '{old.name}'; pick another name, or pass --replace"
        )
    if old.stale:
        raise SucreError(
            f"run '{old.name}' cannot be resumed, because its corpus changed after it was begun; "
            "pass --replace to start again"
        )


def _require(connection: sa.Connection, of_run: Run) -> Run:
    """The run as it is now, if it can go on."""
    row = connection.execute(_RUN, {"id": of_run.id}).first()
    name = of_run.replaces or of_run.name
    if row is None:
        raise SucreError(f"run '{name}' was dropped or replaced while it was being made")
    if row.stale:
        raise SucreError(f"the corpus changed while run '{name}' was being made; start it again")
    return _as_run(row)


def finish_run(connection: sa.Connection, of_run: Run) -> None:
    now = _require(connection, of_run)
    if now.replaces:
        connection.execute(run.delete().where(run.c.name == now.replaces))
    finished = {"finished": True, "name": now.replaces or now.name, "replaces": None}
    connection.execute(run.update().where(run.c.id == now.id).values(finished))
    if now.kind is RunKind.DECODING:
        update_run_statistics(connection)


def abandon_run(connection: sa.Connection, of_run: Run) -> None:
    """Remove it, unless another process has finished it."""
    connection.execute(run.delete().where(run.c.id == of_run.id, ~run.c.finished))


def drop_run(connection: sa.Connection, name: str) -> None:
    """Remove a run, with its unfinished replacement if it has one."""
    named = run.c.id == find_run(connection, name).id
    connection.execute(run.delete().where(named | (run.c.replaces == name)))


def done_documents(connection: sa.Connection, of_run: Run) -> set[int]:
    query = sa.select(run_document.c.document_id).where(run_document.c.run_id == of_run.id)
    return set(connection.scalars(query))


def store_results(connection: sa.Connection, results: Sequence[RunResult], of_run: Run) -> None:
    """Add these documents to the run. A second copy, from a repeated task, changes nothing."""
    _require(connection, of_run)
    with_characters = has_characters(connection)
    for result in results:
        done = {"run_id": of_run.id, "document_id": result.document_id}
        if not connection.execute(_DONE, done).first():
            if with_characters and result.dialogue:
                connection.execute(run_document.insert(), done | {"has_characters": True})
                _store_result(connection, of_run, result)
            else:
                connection.execute(run_document.insert(), done)
                _store_result(connection, of_run, result._replace(dialogue=None))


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
        if result.dialogue:
            store_dialogue(connection, of_run.id, *result[:2], ids[kept], result.dialogue)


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


RUN_LISTING = ["name", "corpus", "kind", "model", "finished", "links", "stale"]


def run_listing(connection: sa.Connection) -> Iterator[tuple[Any, ...]]:
    """The columns of RUN_LISTING for each run."""
    links = sa.select(sa.func.count()).where(link.c.run_id == run.c.id).scalar_subquery()
    query = sa.select(run.c.name, corpus.c.name, links).join_from(run, corpus).order_by(run.c.id)
    runs = all_runs(connection)
    for name, corpus_name, count in connection.execute(query):
        each = runs[name]
        kind = "annotation" if each.is_annotated else each.kind.value
        yield name, corpus_name, kind, each.model, each.finished, count, bool(each.stale)
