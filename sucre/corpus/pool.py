"""The interface through which training spreads its work over several cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

Result = TypeVar("Result")
Advance: TypeAlias = Callable[[], None]
"""Counts one step of a progress bar."""


class Pool:
    """Does everything in the calling thread. `sucre.execution.pool` has the subclass that does not.

    Results come in the order of their inputs. A function may be run on a copy of itself and of its
    arguments, so it must return all that it finds.
    """

    size = 1

    def launch(self, size: int, module: str) -> None:
        """From here on, work on at most `size` cores. Workers get ready by importing `module`."""

    def rest(self) -> None:
        """Free the workers' memory. They come back when there is work for them."""

    def keep(self, items: Iterable[object]) -> None:
        """These will go through `map` several times, and not change, so a worker may keep them."""

    def map(
        self, function: Callable[..., Result], items: Iterable[Any], *others: Iterable[Any]
    ) -> Iterator[Result]:
        """Like the built-in `map`."""
        return map(function, items, *others)

    def start(
        self, tasks: Sequence[Callable[[Advance], Result]]
    ) -> Callable[[Advance], list[Result]]:
        """Begin long tasks. The function that is returned waits for them, and shows their steps."""
        return lambda advance: [task(advance) for task in tasks]

    def in_threads(
        self, function: Callable[[Any], Result], items: Iterable[Any], most: int | None = None
    ) -> list[Result]:
        """`map` without copies, for a function that spends its time outside the interpreter."""
        return list(map(function, items))

    def checkpoint(self) -> None:
        """Ends a long call of `in_threads` early, if its caller has failed or was interrupted."""


ONE_CORE = Pool()
