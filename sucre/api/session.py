"""What all the methods of a workbench share."""

import os
from typing import Self

from sucre.api.arguments import (
    File,
)
from sucre.db.database import Database
from sucre.report.progress import LoggedNotes, TerminalProgress


class Session:
    def __init__(self, db: File | None = None, progress: bool = False) -> None:
        self._progress = TerminalProgress() if progress else LoggedNotes()
        address = db or os.environ.get("SUCRE_DB") or "sucre.db"
        self._database = Database(str(address), self._progress.note)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the connections to the database."""
        self._database.close()
