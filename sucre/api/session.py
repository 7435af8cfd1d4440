"""What all the methods of a workbench share: the database, progress, and argument types."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from sucre.corpus.choices import Match, Mode, check_choice
from sucre.report.progress import LoggedNotes, TerminalProgress

if TYPE_CHECKING:
    from sucre.db.database import Database
    from sucre.jobs.inputs.stored_run import StoredRun

DEFAULT_DB = "sucre.db"

File: TypeAlias = str | Path
Names: TypeAlias = str | Iterable[str]
"""For an option that can be repeated."""
Cache: TypeAlias = File | Literal[False] | None
"""Accepted for programs that pass it, and ignored: feature values are always computed."""


def optional_path(file: File | None) -> Path | None:
    return None if file is None else Path(file)


def optional_text(name: File | None) -> str | None:
    return None if name is None else str(name)


def repeated(values: Names | None) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values or ())


def checked_device(device: str | None, is_local: bool = True) -> str | None:
    """`is_local` is false where a cluster's workers compute the vectors."""
    from sucre.preprocess.annotators.devices import check_device

    check_device(device, is_local)
    return device


class Session:
    def __init__(self, db: File | None = None, progress: bool = False) -> None:
        self._progress = TerminalProgress() if progress else LoggedNotes()
        self._address = str(db or os.environ.get("SUCRE_DB") or DEFAULT_DB)
        self._database  # noqa: B018 (opened now, so that a bad address is refused here)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the connections to the database."""
        if "_database" in vars(self):
            self._database.close()

    @cached_property
    def _database(self) -> Database:
        from sucre.db.database import Database

        database = Database(self._address, self._progress.note)
        if database.in_memory:
            database.create()
        return database

    @contextmanager
    def _open_run(
        self, name: str, match: Match, singletons: bool = True, mode: Mode | None = None
    ) -> Iterator[StoredRun]:
        from sucre.jobs.inputs.stored_run import StoredRun

        check_choice("kind of matching", match, Match)
        check_choice("mode", mode, Mode)
        with self._database.read() as connection:
            yield StoredRun(connection, name, match, singletons, mode, progress=self._progress)

    def _present(self, record: object) -> Any:
        """What a method returns for its job's record. The command line takes the record itself."""
        from sucre.api.frames import to_frames

        return to_frames(record)

    def _say(self, text: str) -> None:
        """Output that only the command line prints."""
