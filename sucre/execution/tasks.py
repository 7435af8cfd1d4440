"""A job's work on one document or model, in a form that any process on any machine can run."""

import os
import pickle
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.db.database import Database
from sucre.db.fetch import Fetcher

Result = TypeVar("Result")
Save = Callable[[Sequence[Any]], None]
"""Stores some results."""


class WorkerError(SucreError):
    """The workers failed, not the input, so the same command may succeed next time."""


@dataclass
class Task(Generic[Result]):
    """Fetch a document, compute a result from it, and perhaps store that."""

    fetcher: Callable[[sa.Connection], Fetcher]
    compute: Callable[[Document], Result]
    store: Callable[[sa.Connection, Sequence[Result]], None] | None = None
    """A worker that dies may have stored its results already, so storing twice must be harmless."""
    _fetcher: Fetcher | None = field(default=None, init=False)

    def run(self, database: Database, document_id: int) -> Result:
        # The transaction ends before the work begins: an open one keeps SQLite's log growing.
        with database.read() as connection:
            self._fetcher = self._fetcher or self.fetcher(connection)
            self._fetcher.connection = connection
            document = self._fetcher.document(document_id)
        return self.compute(document)

    def save(self, database: Database, results: Sequence[Result]) -> None:
        assert self.store is not None
        with database.write() as connection:
            self.store(connection, results)


@dataclass
class Computation(Generic[Result]):
    """Work in numbered parts, such as models to train. It carries its own input."""

    compute: Callable[[int], Result]

    def run(self, database: None, number: int) -> Result:
        return self.compute(number)


class PickledTask:
    """A task and its database's URL, pickled for a worker, which unpickles them on first use."""

    def __init__(self, data: bytes) -> None:
        self._bytes, self._lock = data, Lock()

    @classmethod
    def of(cls, database: Database | None, task: Task[Any] | Computation[Any]) -> "PickledTask":
        import cloudpickle  # a user's function may be a lambda

        return cls(cloudpickle.dumps((database and database.url, task)))

    def __reduce__(self) -> tuple[object, ...]:
        return PickledTask, (self._bytes,)

    @cached_property
    def _loaded(self) -> tuple[Database | None, Any]:
        url, task = pickle.loads(self._bytes)
        if url is None:
            return None, task
        server = os.environ.get("SUCRE_WORKER_POSTGRES")
        if server and url.get_backend_name() == "postgresql":
            reached = sa.make_url(f"postgresql://{server}")
            url = url.set(host=reached.host, port=reached.port)
        database = Database(url)
        weakref.finalize(self, database.close)
        return database, task

    def run(self, document_id: int) -> Any:
        with self._lock:
            database, task = self._loaded
            return task.run(database, document_id)

    def save(self, results: Sequence[Any]) -> None:
        with self._lock:
            database, task = self._loaded
            task.save(database, results)
