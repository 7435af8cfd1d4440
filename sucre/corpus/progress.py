"""The interface through which long jobs report progress and warnings."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


class Progress:
    """Reports nothing. `sucre.report.progress` has the subclasses for terminals and loggers."""

    def note(self, message: str) -> None:
        """A warning for the user. The job goes on."""

    @contextmanager
    def stage(self, label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
        """Yields a function to call after each step."""
        yield lambda: None

    def track(self, items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
        with self.stage(label, len(items) if isinstance(items, Sized) else total) as advance:
            for item in items:
                yield item
                advance()


class NotesOnly(Progress):
    """For the parts of a stage, whose own bars would only flicker."""

    def __init__(self, whole: Progress) -> None:
        self._whole = whole

    def note(self, message: str) -> None:
        self._whole.note(message)
