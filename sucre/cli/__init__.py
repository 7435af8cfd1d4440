"""The `sucre` command. Each command imports what it needs when it runs, so help is instant."""

import atexit
import gc
import io
import os
import re
import sys
from itertools import pairwise

from sucre.corpus.errors import SucreError, escape_controls

# A URL with a password, or USER:PASSWORD@HOST/NAME.
_has_password = re.compile(
    r"(?!--db=)(\S*\w://([^:]*:.*@|.*password=)|(--[\w-]+=)?[\w.-]{2,}:\S+@[\w.:-]+/[\w-]+$)"
).match


class _EscapingStream(io.TextIOWrapper):
    """For a terminal. A file or a pipe gets the corpus's text exactly."""

    def write(self, text: str) -> int:
        super().write(escape_controls(text))
        return len(text)


def _refuse_stray_urls(arguments: list[str]) -> None:
    """Taken for a name or a file, a password would be stored, or repeated in a message."""
    stray = (each for before, each in pairwise(arguments) if before != "--db")
    if any(_has_password(each) and not os.path.exists(each) for each in stray):  # noqa: PTH110
        raise SucreError("a database URL goes after --db, or in SUCRE_DB")


def _collect_rarely() -> None:
    """Documents make many objects and few cycles. Any rarer, and dead arrays would pile up."""
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)  # what is left at exit need not be searched


def _run() -> None:
    from sucre.cli.commands import app

    _refuse_stray_urls(sys.argv)
    try:
        app(prog_name="sucre")
    finally:
        sys.stdout.flush()  # while a full disk can still be reported


def main() -> None:
    # The matrices here are too small to gain from threads, which take a while to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _collect_rarely()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.isatty():
        sys.stdout = _EscapingStream(sys.stdout.detach(), "utf-8", "backslashreplace", None, True)
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(130)
    except SucreError as error:
        sys.exit(str(error))
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        sys.exit(escape_controls(message))
    except MemoryError:
        sys.exit("out of memory; for training, try a smaller --memory")
