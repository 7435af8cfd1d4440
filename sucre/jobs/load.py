"""Corpora in and out of the database."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.store import store_document
from sucre.db.user_columns import add_user_column, find_user_columns
from sucre.formats.output import text_output
from sucre.formats.registry import TABLES, ReadOptions, read_documents, write_documents
from sucre.formats.response import as_response
from sucre.formats.text.reader import read_texts, text_files
from sucre.pipeline.table_export import export_tables
from sucre.preprocess.annotators.spacy.pipelines import default_pipeline, load_pipeline
from sucre.preprocess.annotators.spacy.text import parse_text
from sucre.preprocess.prepare import prepare


def load(
    database: Database,
    paths: Sequence[Path],
    name: str,
    language: str | None,
    options: ReadOptions,
    replace: bool,
    progress: Progress,
) -> dict[str, object]:
    """Add a corpus, whole or not at all. Returns its row of the listing."""
    with database.write(only_adds=not replace) as connection:
        corpus = corpora.create_corpus(connection, name, language, replace)
        user_columns, names = find_user_columns(connection), set()
        for document in progress.track(_prepared(paths, language, options, progress), "Loading"):
            if document.name in names:
                raise SucreError(
                    f"two documents are named '{document.name}'; rename one, or load it as "
                    "another corpus"
                )
            names.add(document.name)
            for level, columns in document.features.get("user_columns", {}).items():
                for column in [each for each in columns if each not in user_columns[level]]:
                    add_user_column(connection, level, column)
                    user_columns[level] += (column,)
            store_document(connection, corpus.id, document, user_columns)
        corpora.update_statistics(connection)
        return corpora.describe_corpus(connection, corpus.id)


def _prepared(
    paths: Sequence[Path], language: str | None, options: ReadOptions, progress: Progress
) -> Iterator[Document]:
    if options.format != "text":
        for document in read_documents(paths, options, progress.note):
            yield prepare(document, language)
        return
    files = text_files(paths)
    if not language:
        raise SucreError("running text needs its language, as in --language en")
    nlp = load_pipeline(default_pipeline(language))
    for name, text in read_texts(files):
        document = parse_text(nlp, text, name, Progress())
        if not len(document.words):
            raise SucreError(f"{name}: the file holds no words")
        yield document


def keys_and_responses(
    database: Database, run_name: str, progress: Progress, label: str, without: Collection[str] = ()
) -> Iterator[tuple[Document, Document]]:
    """Each document of a decoding, with its gold entities and with the run's."""
    with database.read() as connection:
        run, fetcher = runs.find_decoding(connection, run_name), Fetcher(connection, without)
        for document_id in progress.track(corpora.document_ids(connection, run.corpus_id), label):
            key = fetcher.document(document_id)
            yield key, runs.fetch_response(fetcher, run, key)


def select_documents(
    database: Database,
    corpus: str | None,
    run_name: str | None,
    name: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Document]:
    """All documents or the named one, with the run's entities if there is a run, else the gold."""
    with database.read() as connection:
        run = None if run_name is None else runs.find_decoding(connection, run_name)
        actual = runs.corpus_name(connection, run) if run else corpus
        if actual is None:
            raise SucreError("give --run NAME or --corpus NAME")
        found = corpora.find_corpus(connection, corpus or actual)
        if found.name != actual:
            raise SucreError(f"run '{run_name}' is of the corpus '{actual}', not '{corpus}'")
        fetcher, ids = Fetcher(connection), corpora.document_ids(connection, found.id, name)
        for document in map(fetcher.document, (progress or Progress()).track(ids, "Reading")):
            yield runs.fetch_response(fetcher, run, document) if run else document


def export(
    database: Database,
    corpus: str,
    run: str | None,
    format: str,
    out: Path | None,
    progress: Progress,
) -> None:
    """Write the corpus as it was loaded, or with a run's entities in place of the gold ones."""
    selected = select_documents(database, corpus, run, progress=progress)
    documents = selected if run is None else map(as_response, selected)
    if format == TABLES:
        export_tables(database, documents, out)
        return
    with text_output(out) as stream:
        write_documents(documents, format, stream, progress.note)
