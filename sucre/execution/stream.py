"""Spreading a stream of any length over worker processes, with no database."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from typing import TypeVar

from sucre.execution.processes import processes
from sucre.execution.tasks import Computation, PickledTask, Result

Part = TypeVar("Part")

_PENDING_PER_WORKER = 2


def stream(
    function: Callable[[Part], Result],
    parts: Iterable[Part],
    jobs: int,
    is_ready: Callable[[], bool],
) -> Generator[tuple[Part, Result], None, None]:
    """Each part with its result, in order. None is held back while the next is not ready."""
    pending = deque[tuple[Part, Future[Result]]]()

    def oldest() -> tuple[Part, Result]:
        part, future = pending.popleft()
        return part, future.result()

    with processes(jobs, PickledTask.of(None, Computation(function)), lambda _: None) as workers:
        remaining = iter(parts)
        while True:
            try:
                part = next(remaining)
            except Exception as stop:  # the parts before a bad one still get their results
                while pending:
                    yield oldest()
                if isinstance(stop, StopIteration):
                    return
                raise
            pending.append((part, workers.submit(part)))
            while pending and (len(pending) >= _PENDING_PER_WORKER * jobs or not is_ready()):
                yield oldest()
