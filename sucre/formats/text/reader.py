"""Read running text exactly as it is, line endings included."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from sucre.corpus.errors import FileError, SucreError

STANDARD_INPUT = Path("-")


def text_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the .txt files of the folders."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = [each for each in sorted(path.rglob("*")) if _is_text(each, path)]
            if not inside:
                raise SucreError(f"{path}: no .txt files in this folder")
            found += inside
        elif path == STANDARD_INPUT or path.exists():
            found.append(path)
        else:
            raise SucreError(f"{path}: No such file or directory")
    return found


def read_texts(files: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Each document's name and text. Files that share a name are told apart by their paths."""
    names = ["stdin" if path == STANDARD_INPUT else path.stem for path in files]
    if len(set(names)) < len(names):
        names = [path.as_posix() for path in files]
    return zip(names, map(_read, files), strict=True)


def _is_text(path: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return path.suffix.lower() == ".txt" and path.is_file() and not hidden


def _read(path: Path) -> str:
    name = "standard input" if path == STANDARD_INPUT else path
    try:
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SucreError(f"{name}: not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise SucreError(f"{name}: {error.strerror}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileError(name, line, "a NUL character; save the file as UTF-8 text")
    return text
