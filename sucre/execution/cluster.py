"""The workers of a Dask scheduler. Dask is an extra, so this is imported only when asked for."""

from asyncio import ensure_future
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from importlib.metadata import version
from math import inf
from time import monotonic
from typing import Any

from distributed import Client, KilledWorker, SchedulerPlugin, WorkerPlugin, get_worker

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.execution.tasks import PickledTask, Task, WorkerError

_RELEASE = version("sucre")
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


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


def _run(client: str, document_id: int) -> Any:
    return _pickled_task(client).run(document_id)


def _save(client: str, *results: Any) -> None:
    _pickled_task(client).save(results)


class Cluster:
    """The workers read and store the documents, so a run's results never come to this process."""

    def __init__(self, client: Any, pickled: PickledTask, progress: Progress) -> None:
        self._client, self._size, self._counted = client, 1, -inf
        threads = self._ask(client.nthreads).values()
        if not threads:
            progress.note("The scheduler has no workers yet; the documents wait for one.")
        elif max(threads) > 1:
            progress.note("A worker takes one document at a time; start more, with --nthreads 1.")
        self._ask(client.register_plugin, _CleanUpPlugin())
        self._ask(client.register_plugin, _TaskPlugin(pickled), _plugin_name(client.id))

    def size(self) -> int:
        if monotonic() > self._counted + _RECOUNT_SECONDS:
            self._size, self._counted = len(self._ask(self._client.nthreads)) or 1, monotonic()
        return self._size

    def submit(self, document_id: int) -> Any:
        key = (f"sucre-document-{self._client.id}", document_id)
        return self._client.submit(_run, self._client.id, document_id, key=key)

    def save(self, futures: Sequence[Any]) -> None:
        key = (f"sucre-store-{self._client.id}", futures[0].key[1])
        self._client.submit(_save, self._client.id, *futures, key=key, priority=1).result()

    def _ask(self, request: Any, *arguments: Any) -> Any:
        try:
            return request(*arguments)
        except ImportError as error:
            raise WorkerError(f"the scheduler and every worker need SUCRE: {error}") from None
        except OSError:
            raise CancelledError from None


@contextmanager
def cluster(
    address: str, database: Database, task: Task[Any], progress: Progress
) -> Iterator[Cluster]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with closing(client):
        try:
            yield Cluster(client, PickledTask.of(database, task), progress)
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
