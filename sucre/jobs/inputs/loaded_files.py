"""The files of a corpus: noting them when it is loaded, and writing it back as those files."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from sucre.corpus.errors import SucreError, counted
from sucre.db.document_files import LoadedFile, Origin
from sucre.formats.file_names import (
    corpus_file_name,
    digest_of,
    name_in_format,
    name_within,
    told_apart,
)
from sucre.formats.source import read_errors
from sucre.formats.standoff.files import beside


def describe_file(label: str | None, given: Sequence[Path]) -> LoadedFile | None:
    """The file that a document was read from, of those `given` to load. None for a pipe."""
    if not label or not (path := Path(label)).is_file():
        return None
    with read_errors(path, None):
        texts = name_within(path, given), os.path.realpath(path), digest_of(path)
    return LoadedFile(*(os.fsencode(text).decode(errors="replace") for text in texts))


def files_to_write(
    corpus: str, origins: Sequence[Origin], format: str, note: Callable[[str], None]
) -> dict[str, list[int]]:
    """The name of each file, and the ids of its documents."""
    groups: dict[tuple[str, str], list[int]] = {}
    unknown = corpus_file_name(corpus, format), ""
    for document_id, loaded_as, file in origins:
        key = (name_in_format(file.name, loaded_as, format), file.path) if file else unknown
        groups.setdefault(key, []).append(document_id)
    names = dict(zip(groups, told_apart(list(groups)), strict=True))
    if renamed := [name for (wanted, _), name in names.items() if name != wanted]:
        more = f" and {len(renamed) - 1:,} more" * (len(renamed) > 1)
        note(f"Some files would have the same name, so they are told apart: {renamed[0]}{more}.")
    if unknown in groups:
        note(
            f"No file name is known for {counted(len(groups[unknown]), 'document')}, from a pipe "
            f"or an older release, so {names[unknown]} is named after the corpus."
        )
    return {names[key]: ids for key, ids in groups.items()}


def input_guard(files: Sequence[LoadedFile]) -> Callable[[Path], None]:
    """A function that refuses any of these files. One that has moved is known by its bytes.

    The text beside a brat file was loaded with it.
    """
    present, moved = set(), set()
    for file in files:
        try:
            present.add(_identity(path := Path(file.path)))
            if path.suffix.lower() == ".ann" and (text := beside(path, ".txt")):
                present.add(_identity(text))
        except (OSError, ValueError):
            moved.add(file.digest)

    def refuse(target: Path) -> None:
        if _identity(target) in present or (moved and digest_of(target) in moved):
            raise SucreError(f"a corpus was loaded from {target}; export to another folder")

    return refuse


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
