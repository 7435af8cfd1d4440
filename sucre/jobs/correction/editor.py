"""`Editor`: reading and changing annotators' chains, each edit in a transaction of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.mentions import Mention
from sucre.correction.documents import entity_name
from sucre.correction.edits import Edited, Edits, clean_name, numbered
from sucre.correction.history import Change, EditKind, State
from sucre.correction.sheet import Sheet
from sucre.db import annotations
from sucre.db.annotations import Edit, Place
from sucre.db.corpora import StoredCorpus, corpus_of_document
from sucre.db.database import Database
from sucre.db.fetch import UNSCORED_COLUMNS, Fetcher
from sucre.db.runs import Run
from sucre.formats.source import MARKABLE_WORDS
from sucre.jobs.correction.drafts import Draft
from sucre.jobs.inputs.stored_run import StoredRun

GOLD, RUN = "gold", "run:"
"""A source of chains is the gold, or this prefix and a run's name. An empty one is nothing."""

_KEPT_DOCUMENTS = 4


class Conflict(SucreError):
    """The document has changed since the page that asks for an edit last saw it."""


class Address(NamedTuple):
    document_id: int
    annotator: str
    beside: str = ""
    """The source that is shown beside the annotator's chains."""


class Outcome(NamedTuple):
    before: Sheet
    after: Sheet
    description: str
    site: str | None = None
    """Where to look."""


class Editor:
    """A change names the `version` that its sender saw, and is refused if there is a later one."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # Fetching the words would be most of an edit's time, so they are kept until `open`.
        self._key = lru_cache(_KEPT_DOCUMENTS)(self._fetch_key)

    def _fetch_key(self, document_id: int) -> Document:
        with self._database.read() as connection:
            corpus_of_document(connection, document_id)
            return Fetcher(connection, UNSCORED_COLUMNS).document(document_id)

    def open(self, address: Address) -> Sheet | None:
        """None if the annotator has not begun the document."""
        self._key.cache_clear()
        key = self._key(address.document_id)
        with self._database.read() as connection:
            corpus = corpus_of_document(connection, address.document_id)
            run = annotations.annotators_run(corpus, address.annotator)
            if run is None or not (draft := Draft(corpus, run, key)).is_begun:
                return None
            return draft.sheet(_beside(corpus, key, address))

    def version(self, address: Address) -> int:
        with self._database.read() as connection:
            run = _begun_run(connection, address)[1]
            annotation = annotations.fetch_annotation(connection, run, address.document_id)
            return annotation.version if annotation else 0

    def history(self, address: Address) -> list[Edit]:
        with self._database.read() as connection:
            run = _begun_run(connection, address)[1]
            return annotations.fetch_edits(connection, run, address.document_id)

    def begin(self, address: Address, source: str) -> str:
        """Returns the annotator's name as it is stored. A document that is begun stays as it is."""
        if not (annotator := clean_name(address.annotator, "an annotator")):
            raise SucreError("give your name: your work is kept as a run of that name")
        key = self._key(address.document_id)
        with self._database.write(durable=True) as connection:
            corpus = corpus_of_document(connection, address.document_id)
            draft = Draft(corpus, annotations.find_or_create_run(corpus, annotator), key)
            if not draft.is_begun:
                _start(draft, corpus, key, source, "Began")
        return annotator

    def restart(self, address: Address, version: int, source: str) -> Outcome:
        with self._changing(address, version) as (corpus, draft, before):
            description = _start(draft, corpus, before.key, source, "Began again")
            return Outcome(before, draft.sheet(before.theirs), description)

    def edit(
        self, address: Address, version: int, how: Callable[[Edits, Sheet], Edited]
    ) -> Outcome:
        with self._changing(address, version) as (_, draft, before):
            mentions, description, sites = how(Edits(before.key, before.mentions), before)
            state = State(frozenset(mentions), before.checked.union(sites))
            added = state.less(before.state).mentions
            if any(each.end - each.begin >= MARKABLE_WORDS for each in added):
                raise SucreError(f"the limit for a markable is {MARKABLE_WORDS:,} words")
            if state != before.state:
                draft.change(state, description)
            return Outcome(before, draft.sheet(before.theirs), description, next(iter(sites), None))

    def step(self, address: Address, version: int, kind: EditKind) -> Outcome:
        """Undo or redo."""
        with self._changing(address, version) as (_, draft, before):
            if kind not in before.steps:
                raise SucreError(f"there is nothing to {kind}")
            number, what = before.steps[kind]
            description = f"{'Undid' if kind is EditKind.UNDO else 'Redid'}: {what}"
            change = draft.change(draft.without_edits(number, number), description, kind)
            return Outcome(before, draft.sheet(before.theirs), description, _site(change))

    def revert(self, address: Address, version: int, number: int) -> Outcome:
        """Go back to just after the edit with this number. That too can be undone."""
        with self._changing(address, version) as (_, draft, before):
            if not 1 <= number < version:
                raise SucreError(f"there is no earlier edit {number}")
            description = f"Went back to edit {number}"
            change = draft.change(draft.without_edits(number + 1, version), description)
            return Outcome(before, draft.sheet(before.theirs), description, _site(change))

    def finish(self, address: Address, version: int, finished: bool) -> Outcome:
        with self._changing(address, version, even_finished=True) as (_, draft, before):
            if finished != before.finished:
                draft.finish(finished)
            return Outcome(
                before, draft.sheet(before.theirs), "Finished" if finished else "Reopened"
            )

    @contextmanager
    def _changing(
        self, address: Address, version: int, even_finished: bool = False
    ) -> Iterator[tuple[StoredCorpus, Draft, Sheet]]:
        key = self._key(address.document_id)
        with self._database.write(durable=True) as connection:
            corpus, run = _begun_run(connection, address)
            draft = Draft(corpus, run, key)
            if not draft.is_begun or draft.annotation.version != version:
                raise Conflict("the document was changed elsewhere, perhaps in another tab")
            if draft.annotation.finished and not even_finished:
                raise SucreError("the document is finished; reopen it to change it")
            yield corpus, draft, draft.sheet(_beside(corpus, key, address))


def _begun_run(connection: sa.Connection, address: Address) -> tuple[StoredCorpus, Run]:
    corpus = corpus_of_document(connection, address.document_id)
    if (run := annotations.annotators_run(corpus, address.annotator)) is None:
        raise SucreError(f"'{address.annotator}' has no run of corpus '{corpus.name}'")
    return corpus, run


def _beside(corpus: StoredCorpus, key: Document, address: Address) -> dict[int, Mention] | None:
    return _chains(corpus, key, address.beside) if address.beside else None


def _chains(corpus: StoredCorpus, key: Document, source: str) -> dict[int, Mention]:
    if not source:
        return {}
    run = None
    if source != GOLD:
        stored = StoredRun(corpus.connection, source.removeprefix(RUN))
        if key.features["id"] not in stored.finished:
            raise SucreError(f"run '{stored.name}' does not have document '{key.name}'")
        run = stored.row
    mentions = annotations.fetch_mentions(corpus.connection, Place.of(key), run)
    if run and run.annotator:
        return mentions
    return {number: e._replace(name=entity_name(e.name)) for number, e in mentions.items()}


def _start(draft: Draft, corpus: StoredCorpus, key: Document, source: str, verb: str) -> str:
    origin = source.removeprefix(RUN) if source not in ("", GOLD) else None
    description = (
        f"{verb} from {f'run “{origin}”' if origin else 'the gold' if source else 'nothing'}"
    )
    draft.annotation = draft.annotation._replace(origin=origin)
    mentions = numbered(_chains(corpus, key, source).values())
    draft.change(State(frozenset(mentions), frozenset()), description)
    return description


def _site(change: Change) -> str | None:
    """An edit is shown where it was decided, or else at the first markable that it touched."""
    sites = sorted(change.added.checked | change.removed.checked)
    first = change.first_mention()
    return sites[0] if len(sites) == 1 else first and first.site
