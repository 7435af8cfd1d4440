"""What the benchmarks share: their arguments, a place to work, clocks, and Markdown tables.

It imports nothing heavy, since a child process's peak memory starts from its parent's.
"""

import argparse
import compileall
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import sucre

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Usage(NamedTuple):
    """What a process or a call took, and what it printed."""

    seconds: float
    cpu_seconds: float
    megabytes: float = 0.0
    """The peak resident memory of the largest process."""
    output: str = ""
    notes: str = ""
    """Its standard error."""


def run(*command: object) -> Usage:
    """Run a command to its end. If it fails, so does the benchmark."""
    with TemporaryDirectory() as folder:
        output, notes = Path(folder, "output"), Path(folder, "notes")
        with output.open("w") as stdout, notes.open("w") as stderr:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=stderr)
            _, status, used = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - start, status
        if status:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{notes.read_text('utf-8')}")
        megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        printed = output.read_text("utf-8"), notes.read_text("utf-8")
    return Usage(seconds, used.ru_utime + used.ru_stime, megabytes, *printed)


def run_sucre(*arguments: object) -> Usage:
    return run(sys.executable, "-m", "sucre", *arguments)


def call(function: Callable[..., object], *arguments: object) -> Usage:
    """Time a call in this process."""
    start, cpu_start = time.perf_counter(), time.process_time()
    function(*arguments)
    return Usage(time.perf_counter() - start, time.process_time() - cpu_start)


def use_one_thread() -> None:
    """For this process and its children. Call it before NumPy is imported."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))


def use_one_core() -> None:
    use_one_thread()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


class Workspace:
    """The corpora, and a folder for the database and the models that are made from them."""

    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder, self.db = data, folder, folder / "corpora.db"

    def sucre(self, *arguments: object) -> Usage:
        """Run a command on the workspace's database."""
        return run_sucre(*arguments, "--db", self.db)

    def column(self, query: str) -> list[str]:
        """The values of a query with one column."""
        return self.sucre("sql", query, "--csv").output.splitlines()[1:]

    def corpus(self, name: str, language: str = "en", *options: object) -> str:
        """Load the data's folder of this name, such as gum/dev, unless it is loaded already."""
        if not self.db.exists() or name not in self.column("SELECT name FROM corpus"):
            self.sucre("load", self.data / name, "--corpus", name, "--language", language, *options)
        return name

    def model(self, name: str, corpus: str, *options: object) -> Path:
        """Train on a loaded corpus, unless the folder holds a model of this name already."""
        path = self.folder / f"{name}.sucre"
        if not path.exists():
            say(f"Training {path.name} on {corpus}")
            self.sucre("train", "--corpus", corpus, "--out", path, *options)
        return path

    def scores(self, run: str, *options: object) -> dict[str, dict[str, float]]:
        """As `sucre score --json` prints them."""
        return dict(json.loads(self.sucre("score", "--run", run, "--json", *options).output))


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds gum/ and the other corpora")
    parser.add_argument(
        "--work", type=Path, help="keep the database and the models here, and reuse those it holds"
    )
    return parser


@contextmanager
def workspace(arguments: argparse.Namespace) -> Iterator[Workspace]:
    if not (arguments.data / "gum").is_dir():
        sys.exit(f"{arguments.data} has no folder gum/")
    # An installed package has its bytecode, as the peers do; a checkout may not.
    compileall.compile_dir(Path(sucre.__file__).parent, quiet=2)
    with TemporaryDirectory() as scratch:
        folder = arguments.work or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        yield Workspace(arguments.data, folder)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def describe_machine() -> str:
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}"
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
