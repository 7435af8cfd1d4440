"""Work for other processes, which import this module."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sucre.corpus.errors import FileError
from sucre.execution.tasks import BatchTask


def thread_limit(_document):
    print("Chatter from a library.")
    return os.getpid(), os.environ["OMP_NUM_THREADS"]


def refuse(document):
    raise FileError("mine.ptb", 3, f"no tree for document {document.features['id']}")


def crash(_document):
    return 1 / 0


@dataclass
class Watched:
    """Notes each process that unpacks it, and kills the first one to get the fatal document."""

    compute: Any
    folder: Path
    fatal: int | None = None

    def __setstate__(self, state):
        vars(self).update(state)
        with (self.folder / "unpacked").open("a") as file:
            print(os.getpid(), file=file)

    def __call__(self, work):
        is_fatal = self.fatal and any(document.features["id"] == self.fatal for document in work)
        if is_fatal and not (self.folder / "died").exists():
            (self.folder / "died").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return self.compute(work)


def watched_tasks(folder, fatal=None):
    """Stands in for `BatchTask`."""
    return lambda fetcher, compute, store: BatchTask(
        fetcher, Watched(compute, folder, fatal), store
    )
