"""Read running text exactly as it is, line endings included."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from sucre.corpus.errors import SucreError
from sucre.formats.source import BYTE_ORDER_MARK, read_errors, refuse_nul, visible_files

STANDARD_INPUT = Path("-")


def text_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the .txt files of the folders."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = [each for each in visible_files(path) if each.suffix.lower() == ".txt"]
            if not inside:
                raise SucreError(f"{path}: no .txt files in this folder")
            found += inside
        elif path == STANDARD_INPUT or path.exists():
            found.append(path)
        else:
            raise SucreError(f"{path}: No such file or directory")
    return found


def read_texts(files: Sequence[Path], encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """Each document's name and text. Files that share a name are told apart by their paths."""
    names = ["stdin" if path == STANDARD_INPUT else path.stem for path in files]
    if len(set(names)) < len(names):
        names = [path.as_posix() for path in files]
    return zip(names, (_read(path, encoding) for path in files), strict=True)


def _read(path: Path, encoding: str | None) -> str:
    name = "standard input" if path == STANDARD_INPUT else path
    with read_errors(name, encoding):
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        text = data.decode(encoding or "utf-8").removeprefix(BYTE_ORDER_MARK)
    refuse_nul(name, text)
    return text
