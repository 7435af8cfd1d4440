"""The workers of a Dask scheduler. Dask is an extra, and is imported only here."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from importlib.metadata import version
from time import monotonic
from typing import Any
from uuid import uuid4
from warnings import catch_warnings, filterwarnings

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.pipeline.tasks import Parcel, Task, WorkerError

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


class Cluster:
    """The workers read and store the documents, so a run's results never come to this process."""

    def __init__(self, client: Any, parcel: Parcel) -> None:
        self._client, self._job = client, uuid4().hex
        self._size, self._counted = 1, -float(_RECOUNT_SECONDS)
        # As a result that every task depends on, the parcel goes to each worker once, to one that
        # joins later too, and is forgotten when the job ends, however it ends.
        with catch_warnings():
            filterwarnings("ignore", "Sending large graph")
            self._parcel = client.submit(_hold, parcel, key=f"sucre-parcel-{self._job}")

    def size(self) -> int:
        if monotonic() > self._counted + _RECOUNT_SECONDS:
            self._size, self._counted = max(len(self._client.nthreads()), 1), monotonic()
        return self._size

    def submit(self, document_id: int) -> Any:
        key = (f"sucre-document-{self._job}", document_id)
        return self._client.submit(Parcel.run, self._parcel, document_id, key=key)

    def save(self, futures: Sequence[Any]) -> None:
        key = (f"sucre-store-{self._job}", futures[0].key[1])
        self._client.submit(Parcel.save, self._parcel, *futures, key=key, priority=1).result()


def _hold(parcel: Parcel) -> Parcel:
    return parcel


@contextmanager
def cluster(
    address: str, database: Database, task: Task[Any], progress: Progress
) -> Iterator[Cluster]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    except ImportError:
        raise SucreError("--scheduler needs Dask: pip install 'sucre[dask]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    try:
        with closing(client):
            _check_machines(client, progress)
            yield Cluster(client, Parcel.of(database, task))
    except KilledWorker:
        raise WorkerError(
            "several workers died on the same document; they may need more memory"
        ) from None
    except (CancelledError, CommClosedError, ClosedClientError):
        raise WorkerError(f"the Dask scheduler at {address} went away") from None


def _check_machines(client: Any, progress: Progress) -> None:
    if not client.nthreads():
        progress.note("The scheduler has no workers. Waiting for one.")
        client.wait_for_workers(1)
    if max(client.nthreads().values(), default=1) > 1:
        progress.note("A worker takes one document at a time; start more, with --nthreads 1.")
    ours = version("sucre")
    for worker, theirs in client.run(version, "sucre", on_error="return").items():
        if theirs != ours and not isinstance(theirs, OSError):
            raise WorkerError(
                f"the worker {worker} lacks SUCRE {ours}; install it on every machine"
            )
