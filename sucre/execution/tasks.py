"""A job's work on a document, a batch or a model, in a form that any process anywhere can run."""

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
class _Fetching:
    fetcher: Callable[[sa.Connection], Fetcher]
    _fetcher: Fetcher | None = field(default=None, init=False)

    def _fetch(self, database: Database, ids: Sequence[int]) -> list[Document]:
        # The transaction ends before the work begins: an open one keeps SQLite's log growing.
        with database.read() as connection:
            self._fetcher = self._fetcher or self.fetcher(connection)
            self._fetcher.connection = connection
            return self._fetcher.documents(ids)


@dataclass
class Task(_Fetching, Generic[Result]):
    """Fetch a document, and compute a result from it."""

    compute: Callable[[Document], Result]

    def run(self, database: Database, document_id: int) -> Result:
        return self.compute(*self._fetch(database, [document_id]))


@dataclass
class BatchTask(_Fetching, Generic[Result]):
    """Fetch some documents, compute their results together, and store them."""

    compute: Callable[[Sequence[Document]], Sequence[Result]]
    store: Callable[[sa.Connection, Sequence[Result]], None]
    """A worker that dies may have stored its results already, so storing twice must be harmless."""

    def run(self, database: Database, ids: Sequence[int]) -> Sequence[Result]:
        return self.compute(self._fetch(database, ids))

    def save(self, database: Database, batches: Sequence[Sequence[Result]]) -> None:
        with database.write() as connection:
            self.store(connection, [result for batch in batches for result in batch])


@dataclass
class Computation(Generic[Result]):
    """Work in parts that need no database, such as models to train or texts to resolve."""

    compute: Callable[[Any], Result]

    def run(self, database: None, part: Any) -> Result:
        return self.compute(part)


class PickledTask:
    """A task and its database's URL, pickled for a worker, which unpickles them on first use."""

    def __init__(self, data: bytes) -> None:
        self._bytes, self._lock = data, Lock()

    @classmethod
    def of(
        cls, database: Database | None, task: Task[Any] | BatchTask[Any] | Computation[Any]
    ) -> "PickledTask":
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

    def run(self, part: Any) -> Any:
        """`part` is what the task's own `run` takes."""
        with self._lock:
            database, task = self._loaded
            return task.run(database, part)

    def save(self, results: Sequence[Any]) -> None:
        with self._lock:
            database, task = self._loaded
            task.save(database, results)
