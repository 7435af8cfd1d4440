"""Child processes that exchange pickles with their parent, over their standard streams.

Unlike those of `multiprocessing`, they never import the user's script, never see Ctrl-C, and end
with their parent however it dies, since that closes their standard input.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import traceback
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

import cloudpickle

from sucre.corpus.errors import SucreError
from sucre.execution.tasks import WorkerError

BROKEN_PIPE = (OSError, EOFError, pickle.UnpicklingError)
"""What talking to a dead child raises."""

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "RAYON")}


def send(message: object, pipe: IO[bytes]) -> None:
    cloudpickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)  # a user's function may be a lambda
    pipe.flush()


class Child:
    """The parent's side. The child runs `module` as a program."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )

    def send(self, message: object) -> None:
        if self._process.poll() is not None:
            raise EOFError
        send(message, self._process.stdin)

    def receive(self) -> Any:
        return pickle.load(self._process.stdout)

    def stop(self) -> int:
        self._process.kill()
        return int(self._process.wait())

    def death(self) -> WorkerError:
        cause = f"a worker process died with status {self.stop()}"
        return WorkerError(f"{cause}; if memory ran out, try fewer --jobs")

    def close(self) -> None:
        self._process.stdout.close()
        with suppress(OSError):
            self._process.stdin.close()


def connect_to_parent() -> tuple[SimpleQueue[Any], IO[bytes]]:
    """The child's side: the messages that come, and the pipe for its replies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows, a console sends it to every process
    gc.set_threshold(10_000)  # documents make many objects and few cycles
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not land among the replies
    messages: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(messages,), daemon=True).start()
    return messages, replies


def _listen(messages: SimpleQueue[Any]) -> None:
    try:
        with open(0, "rb", closefd=False) as pipe:
            while True:
                messages.put(pickle.load(pipe))
    finally:
        os._exit(1)


def with_traceback(error: Exception) -> Exception:
    """The error that is being handled, ready to be sent: pickling would lose where it arose."""
    if not isinstance(error, SucreError):
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
    return error
