"""The names under which loaded files are written again, and digests to know the files by."""

import re
from collections import defaultdict
from collections.abc import Sequence
from hashlib import file_digest
from pathlib import Path, PurePosixPath

from sucre.formats.registry import FORMATS

_WRITE_ONLY_SUFFIXES = {"characters": ".csv", "quotations": ".csv"}


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def name_within(file: Path, given: Sequence[Path]) -> str:
    """Its path inside the first of the given folders that holds it, or else its bare name."""
    inside = (file.relative_to(each) for each in given if each in file.parents)
    return next((each for each in inside if ".." not in each.parts), Path(file.name)).as_posix()


def suffix_of(format: str) -> str:
    return next(iter(FORMATS[format].suffixes), _WRITE_ONLY_SUFFIXES.get(format, ".txt"))


def name_in_format(name: str, loaded_as: str | None, format: str) -> str:
    """The same name for the same format, whatever its suffix; else with this format's suffix."""
    suffix = PurePosixPath(name).suffix
    if (loaded_as == format and FORMATS[format].read) or suffix in FORMATS[format].suffixes:
        return name
    return name.removesuffix(suffix) + suffix_of(format)


def corpus_file_name(corpus: str, format: str) -> str:
    """For documents whose file is not known."""
    return re.sub(r"^\.|[^\w.-]", "_", corpus) + suffix_of(format)


def told_apart(files: Sequence[tuple[str, str]]) -> list[str]:
    """The name of each of these names and paths. Those that would be one file get a longer one.

    That is the name under as many of its path's folders as it takes, or else with a number. Case
    is ignored, as some file systems ignore it.
    """
    names, sharing = [name for name, _ in files], defaultdict(list)
    for row, name in enumerate(names):
        sharing[name.casefold()].append(row)
    taken = {name for name, rows in sharing.items() if len(rows) == 1}
    for rows in (rows for rows in sharing.values() if len(rows) > 1):
        folders = [Path(files[row][1]).parts[1 : -names[row].count("/") - 1] for row in rows]
        depths = range(1, max(map(len, folders)) + 1)
        depth = next((n for n in depths if len({each[-n:] for each in folders}) == len(rows)), 0)
        for row, above in zip(rows, folders, strict=True):
            name = wanted = "/".join([*(above[-depth:] if depth else ()), names[row]])
            suffix, number = PurePosixPath(wanted).suffix, 1
            while name.casefold() in taken:
                number += 1
                name = f"{wanted.removesuffix(suffix)}-{number}{suffix}"
            taken.add(name.casefold())
            names[row] = name
    return names
