"""Writing several files into a folder: all of them or none, and none outside it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import TextIO

from sucre.corpus.errors import SucreError
from sucre.formats.output import check_writable


def means_folder(out: str | Path | None) -> bool:
    """It takes what the user typed, since `Path` drops a last slash."""
    text = str(out or "-")
    return text != "-" and (text.endswith(("/", os.sep)) or os.path.isdir(text))  # noqa: PTH112


@contextmanager
def folder_output(
    folder: Path, names: Sequence[str], check: Callable[[Path], None]
) -> Iterator[Callable[[str], AbstractContextManager[TextIO]]]:
    """Gives a function that opens the file of each name. They take their places at the end.

    `check` may refuse a file that would be replaced: one of `names` at once, and any other when it
    is opened. The folder's other files stay.
    """
    drafts: dict[str, Path] = {}

    def check_name(name: str) -> None:
        if (target := _target(folder, name)).exists():
            check(target)

    def open_file(name: str) -> AbstractContextManager[TextIO]:
        if name not in checked:
            check_name(name)
        return _draft(drafts.setdefault(name, Path(hidden, str(len(drafts)))))

    try:
        _check_folder(folder)
        for name in (checked := dict.fromkeys(names)):
            check_name(name)
        place = folder if folder.exists() else folder.parent
        with TemporaryDirectory(".part", ".sucre.", place) as hidden:
            yield open_file
            _swap(folder, drafts)
    except OSError as error:
        raise SucreError(f"cannot write into {folder}: {error.strerror or error}") from None


def _check_folder(folder: Path) -> None:
    if not folder.is_dir():
        if folder.exists():
            raise SucreError(f"cannot write into {folder}: it is a file, not a folder")
        check_writable(folder)


def _target(folder: Path, name: str) -> Path:
    """A name may come from anyone who can write to the database."""
    target = folder / name
    is_plain = {"", ".", ".."}.isdisjoint(name.split("/")) and "\0" not in name
    if not is_plain or (os.name == "nt" and PureWindowsPath(name).drive):
        raise SucreError(
            f"{name!r} does not name a file inside a folder; UPDATE it in document_file.name"
        )
    if not Path(os.path.realpath(target)).is_relative_to(os.path.realpath(folder)):
        raise SucreError(f"cannot write {target}: a link leads out of {folder}")
    if target.exists():
        check_writable(target)
    return target


@contextmanager
def _draft(path: Path) -> Iterator[TextIO]:
    with path.open("w", encoding="utf-8", newline="") as out:
        yield out
        out.flush()
        os.fsync(out.fileno())


def _swap(folder: Path, drafts: dict[str, Path]) -> None:
    """Put the drafts in their places, or else put back what was there."""
    with ExitStack() as undo:
        for name, draft in drafts.items():
            target = folder / name
            for parent in reversed([each for each in target.parents if not each.exists()]):
                parent.mkdir()
                undo.callback(parent.rmdir)
            if target.is_file() or target.is_symlink():
                aside = target.replace(draft.with_suffix(".old"))
                undo.callback(aside.replace, target)
            draft.replace(target)
            undo.callback(target.unlink)
        undo.pop_all()
