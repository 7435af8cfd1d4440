"""Worker processes on this machine. Run as a program, this module is one of them.

Unlike those of `multiprocessing`, they never import the user's script, never see Ctrl-C, and end
with their parent however it dies, since that closes their standard input.
"""

import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from sucre.corpus.errors import SucreError
from sucre.execution.tasks import PickledTask, Save, WorkerError

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "RAYON")}


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


class _Process:
    def __init__(self, pickled: PickledTask) -> None:
        self._unsent = [pickled]
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )

    def run(self, part: Any) -> Any:
        try:
            if self._unsent:
                _send(self._unsent.pop(), self._process.stdin)
            _send(part, self._process.stdin)
            result = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerError(
                f"a worker process died with status {self._process.wait()}; "
                "if memory ran out, try fewer --jobs"
            ) from None
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self._process.stdout.close()
        with suppress(BrokenPipeError):
            self._process.stdin.close()


class Processes:
    """The workers read the database. Storing is left to this process, as writers take turns."""

    def __init__(self, count: int, pickled: PickledTask, save: Save, stack: ExitStack) -> None:
        self._count, self._save = count, save
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        pipes = stack.enter_context(ExitStack())
        self._threads = ThreadPoolExecutor(count)
        stack.callback(self._threads.shutdown, cancel_futures=True)
        for _ in range(count):
            self._idle.put(process := _Process(pickled))
            stack.callback(process.stop)
            pipes.callback(process.close)

    def size(self) -> int:
        return self._count

    def submit(self, part: Any) -> Future[Any]:
        return self._threads.submit(self._run, part)

    def wait(self, future: Future[Any]) -> None:
        wait([future])

    def save(self, futures: Sequence[Future[Any]]) -> None:
        self._save([future.result() for future in futures])

    def _run(self, part: Any) -> Any:
        process = self._idle.get()
        try:
            return process.run(part)
        finally:
            self._idle.put(process)


@contextmanager
def processes(count: int, pickled: PickledTask, save: Save) -> Iterator[Processes]:
    with ExitStack() as stack:
        yield Processes(count, pickled, save, stack)


def _listen(requests: SimpleQueue[Any]) -> None:
    try:
        with open(0, "rb", closefd=False) as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(1)


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not land among the replies
    requests: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    pickled = requests.get()
    while True:
        try:
            reply = pickled.run(requests.get())
        except Exception as error:
            if not isinstance(error, SucreError):
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            reply = error
        with suppress(BrokenPipeError):
            _send(reply, replies)


if __name__ == "__main__":
    _serve()
