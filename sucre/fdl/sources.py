"""Finding and reading feature files, and the files of their lists and tables."""

import os
import re
from pathlib import Path

from sucre.corpus.errors import SucreError
from sucre.fdl.errors import Source
from sucre.fdl.lexicons import MAX_LEXICON_BYTES, QUOTES
from sucre.resources import FEATURES_FOLDER

MAX_BYTES = 200_000
"""Of a feature file, without the entries of its lists and tables."""

_ENTRIES = re.compile(rf"{QUOTES}[ \t]*\n.*?(^{QUOTES}|\Z)", re.S | re.M)


def _is_file(path: Path) -> bool:
    # Path.is_file raises on a name that is too long.
    return os.path.isfile(path)  # noqa: PTH113


def locate(name: str, folder: Path) -> Path | None:
    """The feature file `name` or `name.fdl` in `folder`, or else among the shipped sets."""
    options = (base / file for base in (folder, FEATURES_FOLDER) for file in (name, f"{name}.fdl"))
    return next(filter(_is_file, options), None)


def locate_included(name: str, including: Path | None) -> Path | None:
    path = locate(name, including.parent if including else Path())
    if including and path and path.samefile(including):
        return locate(name, FEATURES_FOLDER) or path  # your en.fdl may build on the shipped one
    return path


def locate_lexicon(name: str, naming: Path | None) -> Path | None:
    """The file of a list or table, beside the feature file that names it, or else a shipped one."""
    folders = naming.parent if naming else Path(), FEATURES_FOLDER
    return next(filter(_is_file, (folder / name for folder in folders)), None)


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise SucreError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise SucreError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None


def read_source(path: Path) -> Source:
    too_large = SucreError(f"{path}: a feature file may hold {MAX_BYTES:,} bytes; split it up")
    if path.stat().st_size > 2 * (MAX_BYTES + MAX_LEXICON_BYTES):  # twice, for CRLF
        raise too_large
    text = read_text(path)
    if len(_ENTRIES.sub("", text).encode()) > MAX_BYTES:
        raise too_large
    is_shipped = FEATURES_FOLDER in path.parents
    return Source(path.name if is_shipped else str(path), text, is_shipped)
