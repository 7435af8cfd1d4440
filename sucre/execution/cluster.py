"""The workers of a Dask scheduler. Dask is an extra, so this is imported only when asked for."""

import logging
from asyncio import ensure_future
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from distributed import Client, KilledWorker, SchedulerPlugin, WorkerPlugin, get_worker
from distributed.core import Status
from distributed.utils import silence_logging_cmgr

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.execution.tasks import PickledTask, WorkerError

_RELEASE = version("sucre")
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5
_ANSWER_SECONDS = 60
_CHECK_SECONDS = 2
"""How long a result is awaited before the scheduler is asked what its workers are doing."""
_PAUSED_SECONDS = 30
"""How long all workers may stay paused. Memory that Dask can free is free well before that."""


class _TaskPlugin(WorkerPlugin):
    """Carries the task. Dask sends a plug-in once to each worker, even to one that joins later."""

    def __init__(self, pickled: PickledTask) -> None:
        self.pickled, self.release = pickled, _RELEASE


class _CleanUpPlugin(SchedulerPlugin):
    """Removes a client's task from the workers when the client leaves, even if it was killed."""

    name, idempotent = "sucre", True

    def remove_client(self, scheduler: Any, client: str) -> None:
        if _plugin_name(client) in scheduler.worker_plugins:
            removal = scheduler.unregister_worker_plugin(None, _plugin_name(client))
            self._latest = ensure_future(removal)


def _plugin_name(client: str) -> str:
    return f"sucre-{client}"


def _pickled_task(client: str) -> PickledTask:
    plugin: Any = get_worker().plugins[_plugin_name(client)]
    if plugin.release != _RELEASE:
        raise WorkerError(
            f"the worker {get_worker().address} has SUCRE {_RELEASE}, not {plugin.release}; "
            "install the same release on every machine"
        )
    return plugin.pickled


def _run(client: str, part: Any) -> Any:
    return _pickled_task(client).run(part)


def _save(client: str, *results: Any) -> None:
    _pickled_task(client).save(results)


class _WorkerStates(NamedTuple):
    total: int
    paused: list[str]
    """The addresses of those that are near their memory limit, and so begin no task."""
    busy: bool


def _check_workers(client: str, dask_scheduler: Any) -> _WorkerStates:
    """Runs on the scheduler. It takes back the client's tasks that wait on a paused worker."""
    workers = dask_scheduler.workers.values()
    paused = [each for each in workers if each.status == Status.paused]
    waiting = (task for each in paused for task in each.processing - each.executing.keys())
    released = {task.key: "released" for task in waiting if client in str(task.key)}
    dask_scheduler.transitions(released, "sucre-paused")
    busy = any(each.executing for each in workers)
    return _WorkerStates(len(workers), [each.address for each in paused], busy)


class Cluster:
    """The workers read and store the documents, so a run's results never come to this process."""

    def __init__(self, client: Any, pickled: PickledTask, progress: Progress) -> None:
        self._client, self._size, self._counted = client, 1, -inf
        self._progress, self._noted = progress, set[str]()
        threads = self._ask(client.nthreads).values()
        self._had_workers = bool(threads)
        if not threads:
            self._note("The scheduler has no workers yet; the documents wait for one.")
        elif max(threads) > 1:
            progress.note("A worker takes one document at a time; start more, with --nthreads 1.")
        self._ask(client.register_plugin, _CleanUpPlugin())
        plugin = _TaskPlugin(pickled)  # it may be large, and goes to every worker
        self._ask(client.register_plugin, plugin, _plugin_name(client.id), patient=True)

    def size(self) -> int:
        if monotonic() > self._counted + _RECOUNT_SECONDS:
            self._size, self._counted = len(self._ask(self._client.nthreads)) or 1, monotonic()
        return self._size

    def submit(self, part: Any) -> Any:
        key = (f"sucre-document-{self._client.id}", part)
        return self._client.submit(_run, self._client.id, part, key=key)

    def save(self, futures: Sequence[Any]) -> None:
        key = (f"sucre-store-{self._client.id}", futures[0].key[1])
        saving = self._client.submit(_save, self._client.id, *futures, key=key, priority=1)
        self.wait(saving)
        saving.result()

    def wait(self, future: Any) -> None:
        """Dask alone would wait for ever, and in silence, on workers that are paused or gone."""
        last_active = monotonic()
        while not future.done():
            with suppress(TimeoutError):
                future.exception(_CHECK_SECONDS)
                return
            workers = self._ask(self._client.run_on_scheduler, _check_workers, self._client.id)
            if not workers.total and self._had_workers:
                self._note("The scheduler has no workers left; the documents wait for one.")
            self._had_workers |= workers.total > 0
            for address in workers.paused:
                self._note(f"The worker {address} is near its memory limit, and has paused.")
            if workers.busy or not 0 < len(workers.paused) == workers.total:
                last_active = monotonic()
            elif monotonic() > last_active + _PAUSED_SECONDS:
                raise WorkerError(
                    "every worker has paused at its memory limit; start them with a higher "
                    "--memory-limit, or fewer to a machine, and run the command again"
                )

    def _note(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self._progress.note(message)

    def _ask(self, request: Any, *arguments: Any, patient: bool = False) -> Any:
        limit = None if patient else _ANSWER_SECONDS
        try:
            return self._client.sync(request, *arguments, callback_timeout=limit)
        except ImportError as error:
            raise WorkerError(f"the scheduler and every worker need SUCRE: {error}") from None
        except OSError:
            raise CancelledError from None


@contextmanager
def _closing(client: Any) -> Iterator[None]:
    try:
        yield
    finally:
        with suppress(OSError):  # a scheduler that hangs does not say goodbye
            client.close(_CONNECT_SECONDS)


@contextmanager
def cluster(address: str, pickled: PickledTask, progress: Progress) -> Iterator[Cluster]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    # Dask logs a traceback for each connection that breaks; the errors below say it once.
    with silence_logging_cmgr(logging.CRITICAL), _closing(client):
        try:
            yield Cluster(client, pickled, progress)
        except KilledWorker:
            raise WorkerError(
                "several workers died on the same document; they may need more memory"
            ) from None
        except SucreError:
            raise
        except Exception as error:
            if isinstance(error, CancelledError) or client.status != "running":
                raise WorkerError(f"lost the Dask cluster at {address}") from None
            raise
