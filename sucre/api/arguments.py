"""Python values in the place of a command's arguments."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias

from sucre.corpus.errors import SucreError
from sucre.pipeline.options import Match, Mode, check_choice

File: TypeAlias = str | Path
Names: TypeAlias = str | Iterable[str]
"""For an option that can be repeated."""
Cache: TypeAlias = File | Literal[False] | None
"""False is --no-cache."""


def optional_path(file: File | None) -> Path | None:
    return None if file is None else Path(file)


def optional_text(name: File | None) -> str | None:
    return None if name is None else str(name)


def cache_folder(cache: Cache, default: Path | None = None) -> Path | None:
    if cache is False:
        return None
    if not isinstance(cache, File | None):
        raise SucreError(f"the cache is a folder, or False for none, not {cache!r}")
    return optional_path(cache or os.environ.get("SUCRE_CACHE") or default)


def check_scoring(match: Match, mode: Mode | None = None) -> None:
    check_choice("kind of matching", match, Match)
    check_choice("mode", mode, Mode)
