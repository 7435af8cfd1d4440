"""Spreading a corpus's documents, or the models of an experiment, over processes or a cluster.

Results are taken in the documents' order, whichever worker computes them. So files and ids come
out the same, and what an interrupted job has stored is a prefix of the whole run.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import Any, Protocol

from sucre.corpus.batch import BATCH_WORDS, chunks
from sucre.corpus.choices import check_jobs
from sucre.corpus.errors import SucreError
from sucre.corpus.pool import ONE_CORE, Pool
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.execution.tasks import BatchTask, Computation, PickledTask, Result, Save, Task

PENDING_PER_WORKER = 4
"""Enough documents that a long one leaves no worker idle, and few enough to bound memory."""
_USUAL_CLUSTER = 64


class Executor(Protocol):
    """Runs one task on many documents. Its futures are like those of `concurrent.futures`."""

    def size(self) -> int: ...
    def submit(self, part: Any) -> Any: ...
    def wait(self, future: Any) -> None: ...
    def save(self, futures: Sequence[Any]) -> None: ...


@dataclass(frozen=True)
class Workers:
    """This process alone, `jobs` processes on this machine, or a Dask scheduler's workers."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        check_jobs(self.jobs)
        if self.scheduler is not None and not self.scheduler.strip():
            raise SucreError("--scheduler needs an address, such as tcp://HOST:8786")
        if self.scheduler is not None and "@" in self.scheduler:  # later messages show the address
            raise SucreError("--scheduler takes no user or password; write tcp://HOST:8786")
        if self.scheduler is not None and self.jobs > 1:
            raise SucreError("give --jobs or --scheduler, not both")

    def check(self, database: Database | None = None) -> None:
        """Refuse what cannot work before anything is changed. The workers read `database`."""
        if self.scheduler is not None and database and database.is_sqlite:
            raise SucreError(
                f"the workers of a cluster cannot share the SQLite file {database.name}; "
                "load the corpus into PostgreSQL, or use --jobs"
            )
        if self.scheduler is not None and not find_spec("distributed"):
            raise SucreError("--scheduler needs Dask: pip install 'sucre[dask]'")
        if self.jobs > 1 and database and database.in_memory:
            raise SucreError("--jobs needs a database in a file or on a server, not in memory")

    @contextmanager
    def results(
        self, database: Database, task: Task[Result], ids: Sequence[int], progress: Progress
    ) -> Iterator[Iterator[Result]]:
        """Yields the result of each document, in order."""
        if not self.distributes(ids):
            yield (task.run(database, each) for each in ids)
            return
        with self._executor(PickledTask.of(database, task), len(ids), progress) as executor:
            yield (future.result() for (future,) in _finished(executor, ids, together=False))

    def store(
        self,
        database: Database,
        task: BatchTask[Any],
        words: Mapping[int, int],
        progress: Progress,
        label: str,
    ) -> None:
        """Store the result of each document, in order. `words` has their sizes by id."""
        limit = min(BATCH_WORDS, sum(words.values()) // self._fewest_batches())
        batches = list(map(tuple, chunks(words, words.__getitem__, limit)))
        stored = self._stored(database, task, batches, progress)
        with closing(stored), progress.stage(label, len(words)) as advance:
            for batch, _ in zip(batches, stored, strict=True):
                for _ in batch:
                    advance()

    def _fewest_batches(self) -> int:
        """So that a small corpus still keeps every worker busy, and shows progress."""
        return PENDING_PER_WORKER * (self.jobs if self.scheduler is None else _USUAL_CLUSTER)

    def _stored(
        self,
        database: Database,
        task: BatchTask[Any],
        batches: Sequence[Sequence[int]],
        progress: Progress,
    ) -> Generator[object, None, None]:
        """Yields once for each batch, when it is stored."""
        if not self.distributes(batches):
            for batch in batches:
                task.save(database, [task.run(database, batch)])
                yield batch
            return
        pickled, save = PickledTask.of(database, task), partial(task.save, database)
        with self._executor(pickled, len(batches), progress, save) as executor:
            for futures in _finished(executor, batches, together=True):
                executor.save(futures)
                yield from futures

    def compute(
        self, function: Callable[[int], Result], count: int, progress: Progress, label: str
    ) -> list[Result]:
        """The function's result for each number below `count`. Each worker gets a copy of it."""
        numbers = range(count)
        if not self.distributes(numbers):
            return list(map(function, progress.track(numbers, label)))
        pickled = PickledTask.of(None, Computation(function))
        with self._executor(pickled, count, progress) as executor:
            finished = _finished(executor, numbers, together=False)
            return [future.result() for (future,) in progress.track(finished, label, count)]

    @contextmanager
    def pool(self) -> Iterator[Pool]:
        """The `jobs` processes, for work in many stages on the same documents."""
        if self.jobs == 1:
            yield ONE_CORE
            return
        from sucre.execution.pool import ProcessPool

        pool = ProcessPool(self.jobs)
        try:
            yield pool
        finally:
            pool.rest()

    def distributes(self, ids: Sized) -> bool:
        """Whether other processes get any of these documents."""
        return bool(ids) if self.scheduler is not None else min(self.jobs, len(ids)) > 1

    def _executor(
        self, pickled: PickledTask, parts: int, progress: Progress, save: Save = lambda _: None
    ) -> AbstractContextManager[Executor]:
        if self.scheduler is not None:
            from sucre.execution.cluster import cluster

            return cluster(self.scheduler, pickled, progress)
        from sucre.execution.processes import processes

        return processes(min(self.jobs, parts), pickled, save)


ONE_PROCESS = Workers()


def _finished(executor: Executor, ids: Iterable[Any], together: bool) -> Iterator[list[Any]]:
    """The futures of the next document and, if `together`, of the finished ones right after it."""
    remaining, pending = iter(ids), deque[Any]()

    def top_up() -> None:
        room = PENDING_PER_WORKER * executor.size() - len(pending)
        pending.extend(map(executor.submit, islice(remaining, max(room, 0))))

    top_up()
    while pending:
        executor.wait(pending[0])
        if error := pending[0].exception():
            raise error
        futures = [pending.popleft()]
        while together and pending and pending[0].done() and not pending[0].exception():
            futures.append(pending.popleft())
        top_up()
        yield futures
