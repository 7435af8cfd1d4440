"""`sucre export`: a corpus as it was loaded, or with a run's entities in place of the gold."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from sucre.corpus.columns import OFFSET_COLUMNS, UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.offsets import without_offsets
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.formats.conllu.standard import omits_heads, omitted_columns, with_heads, written_layout
from sucre.formats.output import text_output
from sucre.formats.registry import FORMATS, TABLES, write_documents
from sucre.formats.response import as_response
from sucre.formats.suffixes import note_suffix
from sucre.formats.tables.folder import write_table_folder
from sucre.jobs.chains import select_documents
from sucre.preprocess.underivable import underivable_columns


def export(
    database: Database,
    corpus: str,
    run: str | None,
    format: str,
    out: Path | None,
    progress: Progress,
    heads: bool = False,
) -> None:
    if heads and format in FORMATS and format != "conllu":
        raise SucreError(f"{format} has no place for heads; leave out --heads, or write conllu")
    with database.read() as connection:
        user_columns = find_user_columns(connection)
    with_text = format in FORMATS and FORMATS[format].needs_text
    documents = select_documents(database, corpus, run, progress=progress, with_text=with_text)
    if format == "conllu":
        if heads:
            documents = map(with_heads, documents)
        if run is None:
            documents = _noting_losses(documents, user_columns, progress)
        documents = _noting_heads(documents, run is not None, progress)
    if run is not None:
        documents = map(as_response, documents)
    if format == TABLES:
        write_table_folder(documents, user_columns, out)
        return
    if any(column.name in OFFSET_COLUMNS for column in user_columns["word"]):
        documents = map(without_offsets, documents)  # in an older database, these are the user's
    with text_output(out) as stream:
        write_documents(documents, format, stream, progress.note)
    note_suffix(out, format, progress.note)


def _noting_losses(
    documents: Iterable[Document], user_columns: UserColumns, progress: Progress
) -> Iterator[Document]:
    """Yield the documents, and then say what their CoNLL-U file does not hold."""
    lost: dict[str, None] = {}
    layouts = set()
    for document in documents:
        lost |= dict.fromkeys(
            underivable_columns(document, user_columns) + omitted_columns(document)
        )
        if len(document.markables):
            layouts.add(written_layout(document))
        yield document
    if lost:
        progress.note(
            f"CoNLL-U has no place for {', '.join(lost)}, so loading the file will not give back "
            "what is stored. --format tables keeps every feature column."
        )
    if len(layouts) > 1:
        progress.note(
            "The documents have different headers, and Udapi reads a whole file under one. "
            "Give --heads to write them all alike."
        )


def _noting_heads(
    documents: Iterable[Document], of_run: bool, progress: Progress
) -> Iterator[Document]:
    """Yield the documents, and then say if a scorer would miss the key's heads."""
    omitted = False
    for document in documents:
        omitted |= omits_heads(document, are_gold=not of_run)
        yield document
    if omitted:
        progress.note(
            "The key's file gives no heads, so the CorefUD scorer would take each markable's first "
            "word. For head or partial matching there, write the key with "
            "`sucre export --corpus NAME --heads`."
        )
