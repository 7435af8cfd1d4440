"""Worker processes that last through all the stages of a training."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Any

from sucre.corpus.pool import Advance, Pool, Result
from sucre.execution import pool_worker
from sucre.execution.children import BROKEN_PIPE, Child
from sucre.execution.pool_worker import Request

_POLL_SECONDS = 0.1
"""Waits are short, to move the progress bar, and since Windows holds Ctrl-C back until one ends."""


@dataclass
class _Call:
    """The makings of a `Request`, and what has come of it."""

    function: Callable[..., Any] | None
    item: Any
    others: tuple[Any, ...] = ()
    key: int | None = None
    steps: int = 0
    outcome: Future[Any] = field(default_factory=Future)


class _Worker(Child):
    """A process, and the thread that talks to it."""

    def __init__(self, module: str, may_go_on: Event) -> None:
        super().__init__(pool_worker.__name__, module)
        self._may_go_on = may_go_on
        self.keys: set[int | None] = set()
        self.thread = ThreadPoolExecutor(1)
        self._function: object = None

    def drain(self, own: deque[_Call], queues: list[deque[_Call]]) -> None:
        """Run its own calls, then the first queue's, which are anyone's, then the others' last."""
        for take in (own.popleft, queues[0].popleft, *(each.pop for each in queues[1:])):
            with suppress(IndexError):
                while True:
                    self._settle(take())
        self._function = None

    def _settle(self, call: _Call) -> None:
        try:
            result, error = self._run(call)
        except BROKEN_PIPE:
            error = self.death()
        except Exception as failure:  # half a message may be in a pipe
            error = failure
            self.stop()
        call.item, call.others = None, ()
        if error:
            call.outcome.set_exception(error)
        else:
            call.outcome.set_result(result)

    def _run(self, call: _Call) -> tuple[Any, Exception | None]:
        request = Request(key=call.key, others=call.others)
        if call.key is None or call.key not in self.keys:
            request["item"] = call.item
        if call.function is None or call.function is not self._function:
            request["function"] = self._function = call.function
        self.keys.add(call.key)
        self.send(request)
        while isinstance(reply := self.receive(), int):
            call.steps = reply
            self._may_go_on.wait()
            self.send(None)
        result, error = reply
        return result, error

    def close(self) -> None:
        self.thread.shutdown()
        super().close()


class ProcessPool(Pool):
    """A kept item goes back to the worker that has it, unless another has nothing left to do."""

    def __init__(self, size: int) -> None:
        self.size, self._module = size, __package__
        self._workers: list[_Worker] = []
        self._kept: dict[int, object] = {}
        self._cancelled, self._has_spare_cores = Event(), Event()
        self._has_spare_cores.set()

    def launch(self, size: int, module: str) -> None:
        self.size, self._module = min(self.size, size), module
        self._wake()

    def _wake(self) -> None:
        while self.size > max(len(self._workers), 1):
            self._workers.append(_Worker(self._module, self._has_spare_cores))

    def rest(self) -> None:
        for worker in self._workers:
            worker.stop()
        while self._workers:
            self._workers.pop().close()

    def keep(self, items: Iterable[object]) -> None:
        self._kept |= {id(item): item for item in items}  # while it is held, no other gets its id

    def map(
        self, function: Callable[..., Result], items: Iterable[Any], *others: Iterable[Any]
    ) -> Iterator[Result]:
        if self.size == 1:
            return super().map(function, items, *others)
        calls = deque(
            _Call(function, item, tuple(rest), id(item) if id(item) in self._kept else None)
            for item, *rest in zip(items, *others, strict=False)
        )
        self._submit(calls)
        return (_result(calls.popleft().outcome) for _ in range(len(calls)))

    def start(
        self, tasks: Sequence[Callable[[Advance], Result]]
    ) -> Callable[[Advance], list[Result]]:
        if self.size == 1:
            return super().start(tasks)
        self._submit(calls := [_Call(None, task) for task in tasks])
        return partial(_results_with_steps, calls)

    def _submit(self, calls: Iterable[_Call]) -> None:
        self._wake()
        queues = {owner: deque[_Call]() for owner in (None, *self._workers)}
        for call in calls:
            owners = (each for each in self._workers if call.key and call.key in each.keys)
            queues[next(owners, None)].append(call)
        for worker in self._workers:
            worker.thread.submit(worker.drain, queues[worker], list(queues.values()))

    def in_threads(
        self, function: Callable[[Any], Result], items: Iterable[Any], most: int | None = None
    ) -> list[Result]:
        """While the threads take every core, the tasks of `start` pause."""
        items = list(items)
        count = min(self.size, most or self.size, len(items))
        if count < 2:
            return super().in_threads(function, items)
        threads = ThreadPoolExecutor(count)
        try:
            if count == self.size:
                self._has_spare_cores.clear()
            return list(map(_result, [threads.submit(function, item) for item in items]))
        finally:
            self._has_spare_cores.set()
            self._cancelled.set()
            threads.shutdown(cancel_futures=True)
            self._cancelled.clear()

    def checkpoint(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError


def _result(outcome: Future[Result]) -> Result:
    while not outcome.done():
        wait([outcome], _POLL_SECONDS)
    return outcome.result()


def _results_with_steps(calls: list[_Call], advance: Advance) -> list[Any]:
    pending, shown = {call.outcome for call in calls}, 0
    while pending:
        done, pending = wait(pending, _POLL_SECONDS)
        for outcome in done:
            outcome.result()  # a failure does not wait for the other tasks
        for _ in range(sum(call.steps for call in calls) - shown):
            advance()
            shown += 1
    return [call.outcome.result() for call in calls]
