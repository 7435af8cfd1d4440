"""Writing the three bare tables into a folder: all of them or none."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.formats.output import text_output
from sucre.formats.tables.files import LEVELS, table_level
from sucre.formats.tables.writer import write_tables


def write_table_folder(
    documents: Iterable[Document], user_columns: UserColumns, folder: Path | None
) -> None:
    if folder is None or str(folder) == "-":
        raise SucreError("tables are three files; name a folder for them with --out")
    own = {"user_columns": user_columns}
    paths = {level: folder / f"{level}.tsv" for level in LEVELS}
    is_new = not folder.exists()
    try:
        _prepare_folder(folder, paths)
        with ExitStack() as stack:
            outs = {level: stack.enter_context(text_output(path)) for level, path in paths.items()}
            write_tables((replace(each, features=each.features | own) for each in documents), outs)
            # A full disk must show before the first file takes its place.
            for out in outs.values():
                out.flush()
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _prepare_folder(folder: Path, paths: dict[str, Path]) -> None:
    try:
        folder.mkdir(exist_ok=True)
        others = [path for path in folder.iterdir() if path not in paths.values()]
    except FileExistsError:
        raise SucreError(f"cannot write tables into {folder}: it is a file, not a folder") from None
    except OSError as error:
        raise SucreError(f"cannot write tables into {folder}: {error.strerror}") from None
    for path in filter(table_level, others):
        raise SucreError(f"{path} is another {table_level(path)} table; export to another folder")
