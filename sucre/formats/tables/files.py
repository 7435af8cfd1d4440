"""Which files are the three bare tables."""

from collections.abc import Iterable
from pathlib import Path

from sucre.corpus.errors import SucreError

LEVELS = ("word", "markable", "link")
NAMING = "the tables are word.tsv, markable.tsv and link.tsv, or the same with .csv"


def table_level(path: Path) -> str | None:
    level = path.stem.lower().removesuffix("s")
    return level if level in LEVELS and path.suffix.lower() in (".tsv", ".csv") else None


def table_sets(paths: Iterable[Path]) -> list[dict[str, Path]]:
    """The tables among these files, as one set, or a set for each folder with a word table."""
    tables = [(level, path) for path in paths if (level := table_level(path))]
    several = sum(level == "word" for level, _ in tables) > 1
    sets: dict[Path | None, dict[str, Path]] = {}
    for level, path in tables:
        other = sets.setdefault(path.parent if several else None, {}).setdefault(level, path)
        if other != path:
            raise SucreError(f"{other} and {path} are both the {level} table; keep one")
    for each in sets.values():
        if "word" not in each:
            raise SucreError(f"{next(iter(each.values()))}: its word table is missing; {NAMING}")
    return list(sets.values())
