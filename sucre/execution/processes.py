"""Worker processes on this machine, for one task. Run as a program, this module is one of them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import Any

from sucre.execution.children import BROKEN_PIPE, Child, connect_to_parent, send, with_traceback
from sucre.execution.tasks import PickledTask, Save


class _Process(Child):
    def __init__(self, pickled: PickledTask) -> None:
        super().__init__(__name__)
        self._unsent = [pickled]

    def run(self, part: Any) -> Any:
        try:
            if self._unsent:
                self.send(self._unsent.pop())
            self.send(part)
            result = self.receive()
        except BROKEN_PIPE:
            raise self.death() from None
        if isinstance(result, Exception):
            raise result
        return result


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


def _serve() -> None:
    requests, replies = connect_to_parent()
    pickled = requests.get()
    while True:
        try:
            reply = pickled.run(requests.get())
        except Exception as error:
            reply = with_traceback(error)
        with suppress(BrokenPipeError):
            send(reply, replies)


if __name__ == "__main__":
    _serve()
