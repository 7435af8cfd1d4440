"""Progress for people: bars on a terminal, plain lines in a file, or notes for a logger."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from sucre.corpus.errors import escape_controls
from sucre.corpus.progress import Progress

_QUIET_SECONDS = 2.0
_LINE_SECONDS = 15.0


class LoggedNotes(Progress):
    def note(self, message: str) -> None:
        logging.getLogger("sucre").warning(escape_controls(message))


class TerminalProgress(Progress):
    def note(self, message: str) -> None:
        print(escape_controls(message), file=sys.stderr)

    @contextmanager
    def stage(self, label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
        with (_bar if sys.stderr.isatty() else _lines)(label, total) as advance:
            yield advance


@contextmanager
def _bar(label: str, total: int | None) -> Iterator[Callable[[], None]]:
    from rich import progress
    from rich.console import Console

    columns = (
        label,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        *([progress.TimeRemainingColumn(), "left"] if total else []),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)


@contextmanager
def _lines(label: str, total: int | None) -> Iterator[Callable[[], None]]:
    """A line every few seconds, and none for a quick stage."""
    start = monotonic()
    done, due = 0, start + _QUIET_SECONDS

    def advance() -> None:
        nonlocal done, due
        done += 1
        if monotonic() >= due:
            print(f"{label}: {done:,}" + (f" of {total:,}" if total else ""), file=sys.stderr)
            due = monotonic() + _LINE_SECONDS

    yield advance
