"""`sucre load`: files into the tables, as one corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import create_corpus, update_statistics
from sucre.db.database import Database
from sucre.db.store import store_document
from sucre.db.user_columns import add_user_column, find_user_columns
from sucre.formats.registry import ReadOptions, read_documents
from sucre.formats.text.reader import read_texts, text_files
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
) -> dict[str, Any]:
    """Add a corpus, whole or not at all. Returns its row of the listing."""
    with database.write(only_adds=not replace) as connection:
        corpus = create_corpus(connection, name, language, replace)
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
        update_statistics(connection)
        return corpus.summary()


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
    for name, text in read_texts(files, options.encoding):
        document = parse_text(nlp, text, name, Progress())
        if not len(document.words):
            raise SucreError(f"{name}: the file holds no words")
        yield document
