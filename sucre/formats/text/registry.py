"""The formats of running text by name. `load` parses them with spaCy."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sucre.corpus.errors import SucreError
from sucre.formats.source import visible_files
from sucre.formats.text.gap import read_gap
from sucre.formats.text.marked import MarkedText, read_marked
from sucre.formats.text.reader import read_texts, text_files

TEXT_FORMATS = ("text", "marked", "gap")


def read_running_text(
    paths: Sequence[Path], format: str, encoding: str | None
) -> Iterator[MarkedText]:
    """The documents of these files and folders. A missing .txt file is refused at once."""
    if format == "gap":
        return read_gap(gap_files(paths), encoding)
    files = text_files(paths)
    if format == "marked":
        return read_marked(files, encoding)
    return (MarkedText(name, text, []) for name, text in read_texts(files, encoding))


def gap_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the .tsv files of the folders."""
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        elif inside := [each for each in visible_files(path) if each.suffix.lower() == ".tsv"]:
            found += inside
        else:
            raise SucreError(f"{path}: no .tsv files in this folder")
    return found
