"""Atomic output: a file appears whole or not at all, and never in place of a database."""

import os
import re
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from io import TextIOWrapper
from pathlib import Path
from typing import IO, TextIO

from sucre.corpus.errors import SucreError

_SMALLEST_DATABASE = 512
"""In bytes. SQLite takes an empty file for a database too."""


def check_writable(path: Path) -> None:
    """So that a long job does not fail at its very end."""
    if path.is_dir():
        raise SucreError(f"cannot write {path}: it is a folder")
    if not path.absolute().parent.is_dir():
        raise SucreError(f"cannot write {path}: there is no folder {path.parent}")
    real = os.path.realpath(path)
    if any(map(_is_database, map(Path, {real, re.sub(r"-(wal|shm|journal)$", "", real)}))):
        raise SucreError(f"cannot write {path}: that would destroy a database; give another --out")
    if not _is_stream(path) and not os.access(Path(real).parent, os.W_OK):
        raise SucreError(f"cannot write {path}: its folder is read-only")


def refuse_inputs(out: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """An output may not take the place of one of its command's inputs, under any name."""
    if out is None or str(out) == "-":
        return
    for each in filter(None, inputs):
        with suppress(OSError):  # either may be missing
            if out.is_file() and out.samefile(each):
                raise SucreError(f"{out} is also an input; choose another --out")


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which is written to and not replaced."""
    return path.exists() and not path.is_file()


def _is_database(path: Path) -> bool:
    """Asks SQLite, because opening and closing the file here would release this process's locks."""
    if not path.is_file() or path.stat().st_size < _SMALLEST_DATABASE:
        return False
    address = f"{path.as_uri()}?mode=ro&immutable=1"  # so that no log is created beside it
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB and os.access(path, os.R_OK)
    return True


@contextmanager
def _open_draft(draft: Path) -> Iterator[IO[bytes]]:
    """Where the system allows, the file has no name until it is whole, so a kill leaves nothing."""
    try:
        nameless = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except (AttributeError, OSError):
        nameless = None
    with draft.open("wb") if nameless is None else os.fdopen(nameless, "wb") as out:
        yield out
        out.flush()
        os.fsync(out.fileno())
        if nameless is not None:
            draft.unlink(missing_ok=True)
            # Given any descriptor, `link` follows the symbolic link to the open file.
            os.link(f"/proc/self/fd/{nameless}", draft, src_dir_fd=nameless)


@contextmanager
def binary_output(path: Path) -> Iterator[IO[bytes]]:
    """Write beside the file, and take its place only at the end."""
    check_writable(path)
    if _is_stream(path):
        with path.open("wb") as out:
            yield out
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        with _open_draft(draft) as out:
            yield out
        draft.replace(target)
    except OSError as error:
        raise SucreError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    """As `binary_output`, in UTF-8. With no path, or `-`, standard output."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    with binary_output(path) as out:
        text = TextIOWrapper(out, "utf-8", newline="")
        yield text
        text.detach()
