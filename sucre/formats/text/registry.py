"""The formats of running text by name. `load` parses them with spaCy."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sucre.corpus.errors import SucreError
from sucre.formats.source import visible_files
from sucre.formats.text.gap import read_gap
from sucre.formats.text.marked import MarkedText, read_marked, share_names

TEXT_FORMATS = ("text", "marked", "gap")


def read_marked_texts(
    paths: Sequence[Path], format: str, encoding: str | None
) -> Iterator[tuple[Path, MarkedText]]:
    """The documents of these files and folders, in the format marked or gap, each with its file."""
    if format == "gap":
        return (
            (file, text) for file in _files(paths, ".tsv") for text in read_gap([file], encoding)
        )
    by_path = share_names(files := _files(paths, ".txt"))
    return ((file, text) for file in files for text in read_marked([file], encoding, by_path))


def _files(paths: Sequence[Path], suffix: str) -> list[Path]:
    """The files named, and those of the folders that have this suffix."""
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        elif inside := [each for each in visible_files(path) if each.suffix.lower() == suffix]:
            found += inside
        else:
            raise SucreError(f"{path}: no {suffix} files in this folder")
    return found
