"""`sucre export`: a corpus as it was loaded, or with a run's entities in place of the gold."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path

from sucre.corpus.columns import OFFSET_COLUMNS, UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.offsets import without_offsets
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.db.document_files import document_origins, loaded_files
from sucre.db.gold import accepted_ids
from sucre.db.user_columns import find_user_columns
from sucre.formats.conllu.entity_links import without_loose_links
from sucre.formats.conllu.standard import omits_heads, omitted_columns, with_heads, written_layout
from sucre.formats.folder_output import folder_output
from sucre.formats.output import text_output
from sucre.formats.registry import FORMATS, TABLES, check_writer, write_documents
from sucre.formats.response import as_response
from sucre.formats.standoff.output import check_folder, write_folder
from sucre.formats.suffixes import note_suffix
from sucre.formats.tables.folder import write_table_folder
from sucre.jobs.chains import select_documents
from sucre.jobs.inputs.loaded_files import files_to_write, input_guard
from sucre.preprocess.underivable import underivable_columns


def export(
    database: Database,
    corpus: str,
    run: str | None,
    format: str,
    out: Path | None,
    progress: Progress,
    heads: bool = False,
    as_folder: bool = False,
) -> None:
    """With `as_folder`, `out` gets a file for each that was loaded.

    Tables, brat and XMI always take a folder.
    """
    if heads and format in FORMATS and format != "conllu":
        raise SucreError(f"{format} has no place for heads; leave out --heads, or write conllu")
    if format in FORMATS and (writer := FORMATS[format].folder_writer):
        check_folder(format, out)
        with database.read() as connection:
            refuse_input = input_guard(loaded_files(connection))
        selected = select_documents(database, corpus, run, progress=progress, with_text=True)
        responses = selected if run is None else map(as_response, selected)
        write_folder(responses, writer(), out, progress.note, refuse_input)
        return
    folder = out if as_folder and format != TABLES else None
    files: dict[str, list[int]] = {}
    with database.read() as connection:
        user_columns, accepted = find_user_columns(connection), accepted_ids(connection)
        if folder:
            check_writer(format)
            origins = document_origins(connection, find_corpus(connection, corpus).id)
            files = files_to_write(corpus, origins, format, progress.note)
            refuse_input = input_guard(loaded_files(connection))
    file_of = {number: name for name, ids in files.items() for number in ids}
    with_text = format in FORMATS and FORMATS[format].needs_text
    select = partial(
        select_documents, database, corpus, run, progress=progress, with_text=with_text
    )
    in_files = _in_order(select, file_of)
    documents = in_files if folder else select()
    if format == "conllu":
        if heads:
            documents = map(with_heads, documents)
        if run is None:
            documents = _mending_links(documents, accepted, progress)
            documents = _noting_losses(documents, user_columns, file_of, progress)
        documents = _noting_heads(documents, run is not None, progress)
    if run is not None:
        documents = map(as_response, documents)
    if format == TABLES:
        write_table_folder(documents, user_columns, out)
        return
    if any(column.name in OFFSET_COLUMNS for column in user_columns["word"]):
        documents = map(without_offsets, documents)  # in an older database, these are the user's
    if folder:
        with closing(in_files), folder_output(folder, list(files), refuse_input) as open_file:
            for name, group in groupby(documents, lambda each: file_of[each.features["id"]]):
                with open_file(name) as stream:
                    write_documents(group, format, stream, progress.note)
        return
    with text_output(out) as stream:
        write_documents(documents, format, stream, progress.note)
    note_suffix(out, format, progress.note)


def _in_order(
    select: Callable[[], Iterator[Document]], ids: Iterable[int]
) -> Generator[Document, None, None]:
    """The documents of these ids. One pass is enough, unless an UPDATE has mingled the files."""
    wanted = deque(ids)
    while wanted:
        before = len(wanted)
        for document in select():
            if wanted and document.features["id"] == wanted[0]:
                wanted.popleft()
                yield document
        if len(wanted) == before:
            raise SucreError("the corpus changed while it was exported; export it again")


def _mending_links(
    documents: Iterable[Document], accepted: Container[int], progress: Progress
) -> Iterator[Document]:
    """Other programs refuse a file that links an entity which it does not have."""
    total = 0
    for document in documents:
        if document.features["id"] in accepted:
            document, lost = without_loose_links(document)
            total += lost
        yield document
    if total:
        progress.note(
            f"Left out {counted(total, 'link')} of bridging or split antecedents, whose markables "
            "or entities the accepted gold no longer has."
        )


def _noting_losses(
    documents: Iterable[Document],
    user_columns: UserColumns,
    file_of: Mapping[int, str],
    progress: Progress,
) -> Iterator[Document]:
    """Yield the documents, and then say what their CoNLL-U file does not hold."""
    lost: dict[str, None] = {}
    layouts = defaultdict(set)
    for document in documents:
        lost |= dict.fromkeys(
            underivable_columns(document, user_columns) + omitted_columns(document)
        )
        if len(document.markables):
            layouts[file_of.get(document.features["id"])].add(written_layout(document))
        yield document
    if lost:
        progress.note(
            f"CoNLL-U has no place for {', '.join(lost)}, so loading the file will not give back "
            "what is stored. --format tables keeps every feature column."
        )
    if any(len(of_file) > 1 for of_file in layouts.values()):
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
