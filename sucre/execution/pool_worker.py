"""The program that each process of a `ProcessPool` runs, and the messages that it takes.

It answers a `Request` with a result and an error, of which one is None. During a long task it also
sends its count of steps now and then, and goes on when any message comes back.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from time import monotonic
from typing import IO, Any, NotRequired, TypedDict

from sucre.corpus.pool import Advance, Result
from sucre.execution.children import connect_to_parent, send, with_traceback

_REPORT_SECONDS = 0.1


class Request(TypedDict):
    """A call. What the worker has already is left out."""

    function: NotRequired[Callable[..., Any] | None]
    """By default, the last one. With None, the item is a task of `Pool.start`."""
    item: NotRequired[Any]
    key: int | None
    """Under which the worker keeps the item."""
    others: tuple[Any, ...]


class _Server:
    def __init__(self, messages: SimpleQueue[Any], replies: IO[bytes]) -> None:
        self._messages, self._replies = messages, replies
        self._function: Callable[..., Any] | None = None
        self._kept: dict[int | None, Any] = {}

    def answer(self, request: Request) -> tuple[Any, Exception | None]:
        self._function, key = request.get("function", self._function), request["key"]
        item = request["item"] if "item" in request else self._kept[key]
        if key is not None:
            self._kept[key] = item
        try:
            if self._function is None:
                return self._run(item), None
            return self._function(item, *request["others"]), None
        except Exception as error:
            return None, with_traceback(error)

    def _run(self, task: Callable[[Advance], Result]) -> Result:
        steps, due = 0, monotonic()

        def advance() -> None:
            nonlocal steps, due
            steps += 1
            if monotonic() >= due:
                self._report(steps)
                due = monotonic() + _REPORT_SECONDS

        result = task(advance)
        self._report(steps)
        return result

    def _report(self, steps: int) -> None:
        send(steps, self._replies)
        self._messages.get()


def _serve(module: str) -> None:
    messages, replies = connect_to_parent()
    import_module(module)
    server = _Server(messages, replies)
    with suppress(OSError):
        while True:
            send(server.answer(messages.get()), replies)
    os._exit(1)


if __name__ == "__main__":
    _serve(sys.argv[1])
