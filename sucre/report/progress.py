"""Progress for people: bars on a terminal, plain lines in a file, or notes for a logger."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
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


class _Pace:
    """As text, the time that is left at the mean pace so far. It is empty if that is not known."""

    def __init__(self, total: int | None) -> None:
        self.done, self._total = 0, total or 0
        self._start = self._last_step = monotonic()

    def step(self) -> None:
        self.done, self._last_step = self.done + 1, monotonic()

    def __str__(self) -> str:
        if not 0 < self.done < self._total:
            return ""
        seconds = (
            self._start + (self._last_step - self._start) * self._total / self.done - monotonic()
        )
        if seconds < 90:
            return f"about {max(ceil(seconds), 1)} s left"
        hours, minutes = divmod(round(seconds / 60), 60)
        return f"about {f'{hours} h ' if hours else ''}{minutes} min left"


@contextmanager
def _bar(label: str, total: int | None) -> Iterator[Callable[[], None]]:
    from rich import progress
    from rich.console import Console

    columns = (
        label,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        "{task.fields[pace]}",
    )
    console, pace = Console(stderr=True), _Pace(total)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total, pace=pace)

        def advance() -> None:
            pace.step()
            bar.advance(task)

        yield advance


@contextmanager
def _lines(label: str, total: int | None) -> Iterator[Callable[[], None]]:
    """A line every few seconds, and none for a quick stage."""
    pace, due = _Pace(total), monotonic() + _QUIET_SECONDS

    def advance() -> None:
        nonlocal due
        if monotonic() >= due:
            # This step may be the first of a finished batch, so only the earlier ones set the pace.
            count = f"{pace.done + 1:,}" + (f" of {total:,}" if total else "")
            print(f"{label}: {count}, {pace}".removesuffix(", "), file=sys.stderr)
            due = monotonic() + _LINE_SECONDS
        pace.step()

    yield advance
