"""Writing the three bare tables into a folder: all of them or none."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.formats.output import check_writable, text_output
from sucre.formats.tables.files import LEVELS, table_level
from sucre.formats.tables.writer import write_tables


def write_table_folder(
    documents: Iterable[Document], user_columns: UserColumns, folder: Path | None
) -> None:
    if folder is None or str(folder) == "-":
        raise SucreError("tables are three files; name a folder for them with --out")
    own = {"user_columns": user_columns}
    paths = {level: folder / f"{level}.tsv" for level in LEVELS}
    with _folder_errors(folder), ExitStack() as cleanup:
        _check_folder(folder, paths)
        place = folder if folder.exists() else folder.parent
        drafts = {level: place / f".{level}.{os.getpid()}.new" for level in LEVELS}
        for draft in drafts.values():
            cleanup.callback(draft.unlink, missing_ok=True)
        with ExitStack() as files:
            outs = {level: files.enter_context(text_output(path)) for level, path in drafts.items()}
            write_tables((replace(each, features=each.features | own) for each in documents), outs)
        _swap(folder, drafts, paths)


@contextmanager
def _folder_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SucreError(f"cannot write tables into {folder}: {error.strerror}") from None


def _check_folder(folder: Path, paths: dict[str, Path]) -> None:
    if not folder.is_dir():
        if folder.exists():
            raise SucreError(f"cannot write tables into {folder}: it is a file, not a folder")
        check_writable(folder)
        return
    for path in filter(table_level, folder.iterdir()):
        if path not in paths.values():
            cause = f"{path} is another {table_level(path)} table"
            raise SucreError(f"{cause}; export to another folder")
        check_writable(path)


def _swap(folder: Path, drafts: dict[str, Path], paths: dict[str, Path]) -> None:
    """Put the drafts in the tables' places, or else put the old tables back.

    The word table goes first and comes last. Nothing loads without it, so not even a kill leaves
    a mixture that can be read.
    """
    old = {level: drafts[level].with_suffix(".old") for level in LEVELS if paths[level].exists()}
    with ExitStack() as undo:
        if not folder.exists():
            folder.mkdir()
            undo.callback(folder.rmdir)
        for level, aside in old.items():
            paths[level].replace(aside)
            undo.callback(aside.replace, paths[level])
        for level in reversed(LEVELS):
            drafts[level].replace(paths[level])
            undo.callback(paths[level].unlink)
        undo.pop_all()
    for aside in old.values():
        aside.unlink()
