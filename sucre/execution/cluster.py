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
from sucre.execution.tasks import Parcel, Task, WorkerError

_RELEASE = version("sucre")
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


class _Delivery(WorkerPlugin):
    """As a plug-in, the parcel goes to each worker exactly once, to one that joins later too."""

    def __init__(self, parcel: Parcel) -> None:
        self.parcel, self.release = parcel, _RELEASE


class _Withdrawal(SchedulerPlugin):
    """Takes a client's delivery back from the workers when it leaves, even if it was killed."""

    name, idempotent = "sucre", True

    def remove_client(self, scheduler: Any, client: str) -> None:
        if _delivery_name(client) in scheduler.worker_plugins:
            withdrawing = scheduler.unregister_worker_plugin(None, _delivery_name(client))
            self._latest = ensure_future(withdrawing)


def _delivery_name(client: str) -> str:
    return f"sucre-{client}"


def _parcel(client: str) -> Parcel:
    delivery: Any = get_worker().plugins[_delivery_name(client)]
    if delivery.release != _RELEASE:
        raise WorkerError(
            f"the worker {get_worker().address} has SUCRE {_RELEASE}, not {delivery.release}; "
            "install the same release on every machine"
        )
    return delivery.parcel


def _run(client: str, document_id: int) -> Any:
    return _parcel(client).run(document_id)


def _save(client: str, *results: Any) -> None:
    _parcel(client).save(results)


class Cluster:
    """The workers read and store the documents, so a run's results never come to this process."""

    def __init__(self, client: Any, parcel: Parcel, progress: Progress) -> None:
        self._client, self._size, self._counted = client, 1, -inf
        threads = self._ask(client.nthreads).values()
        if not threads:
            progress.note("The scheduler has no workers yet; the documents wait for one.")
        elif max(threads) > 1:
            progress.note("A worker takes one document at a time; start more, with --nthreads 1.")
        self._ask(client.register_plugin, _Withdrawal())
        self._ask(client.register_plugin, _Delivery(parcel), _delivery_name(client.id))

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
            yield Cluster(client, Parcel.of(database, task), progress)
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
