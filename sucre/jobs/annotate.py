"""`sucre annotate`: adding annotation to a stored corpus, to all its documents or to none."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

from sucre.corpus.batch import BATCH_WORDS, chunks
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus, lock_corpora
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.store import annotation_digest, update_document
from sucre.execution.tasks import Task
from sucre.execution.workers import ONE_PROCESS, Workers
from sucre.formats.registry import FORMATS, ReadOptions, read_documents
from sucre.preprocess.annotators.spacy.annotator import SpacyAnnotator, keep_key_heads
from sucre.preprocess.annotators.spacy.pipelines import default_pipeline
from sucre.preprocess.annotators.trees import attach_trees
from sucre.preprocess.annotators.vectors import VectorAnnotator

Annotator = Callable[[Document], None]
"""Changes a document in place. It can be pickled, and loads its resource when first called."""


@dataclass(frozen=True)
class AnnotateOptions:
    pipeline: str | None = None
    trees: Path | None = None
    wordnet: bool = False
    vectors: str | None = None
    encoding: str | None = None
    """Of the trees."""
    device: str | None = None


class TreeAnnotator:
    """Attaches the trees of the file that is named as the document is."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        if not path.exists():
            raise SucreError(f"{path}: No such file or directory")
        suffixes = FORMATS["ptb"].suffixes
        files = filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]
        ranked = sorted(files, key=lambda file: (file.suffix.lower() in suffixes, file))
        self._path, self._files = path, {file.stem: file for file in ranked}
        self._options = ReadOptions("ptb", encoding=encoding)

    def __call__(self, document: Document) -> None:
        if document.name not in self._files:
            raise SucreError(
                f"{self._path} has no trees for the document '{document.name}'; "
                f"put them in a file named {document.name}.ptb"
            )
        file = self._files[document.name]
        trees = next(read_documents([file], self._options, Progress().note))
        keep_key_heads(document)
        attach_trees(document, trees)


def annotators_for(options: AnnotateOptions, language: str | None) -> list[Annotator]:
    """In the order that they run. With nothing asked for, the language's usual pipeline."""
    annotators: list[Annotator] = []
    if options.pipeline or not (options.trees or options.wordnet or options.vectors):
        annotators.append(SpacyAnnotator(options.pipeline or default_pipeline(language)))
    if options.trees:
        annotators.append(TreeAnnotator(options.trees, options.encoding))
    if options.wordnet:
        from sucre.preprocess.annotators.wordnet import apply_wordnet

        annotators.append(apply_wordnet)
    if options.vectors:
        annotators.append(VectorAnnotator(options.vectors, device=options.device))
    return annotators


def annotate_document(annotators: Sequence[Annotator], document: Document) -> Document:
    for annotator in annotators:
        annotator(document)
    return document


def _digest_and_annotate(
    annotators: Sequence[Annotator], stored: Document
) -> tuple[bytes, Document]:
    return annotation_digest(stored), annotate_document(annotators, stored)


def _add_vectors(
    annotator: VectorAnnotator, results: Iterable[tuple[bytes, Document]]
) -> Iterator[tuple[bytes, Document]]:
    """To several documents at once, so that short ones share the encoder's batches."""
    for group in chunks(results, lambda result: len(result[1].words), BATCH_WORDS):
        annotator.annotate([document for _, document in group])
        yield from group


def annotate(
    database: Database,
    corpus: str,
    options: AnnotateOptions,
    progress: Progress,
    workers: Workers = ONE_PROCESS,
) -> int:
    """Returns the number of documents.

    They wait in a temporary file until all are done, so other writers wait only for the storing.
    """
    workers.check(database)
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        ids = found.document_ids()
    annotators = annotators_for(options, found.language)
    # A worker is sent one document at a time, so only this process can make batches of several.
    last, vectors = annotators[-1], None
    if isinstance(last, VectorAnnotator) and not workers.distributes(ids):
        annotators, vectors = annotators[:-1], last
    task = Task(Fetcher, partial(_digest_and_annotate, annotators))
    with TemporaryFile() as spool:
        with workers.results(database, task, ids, progress) as results:
            annotated = _add_vectors(vectors, results) if vectors else results
            for result in progress.track(annotated, "Annotating", len(ids)):
                _spool(result, spool)
        spool.seek(0)
        with database.write() as connection:
            lock_corpora(connection)
            if find_corpus(connection, corpus).document_ids() != ids:
                raise _changed(corpus)
            fetcher = Fetcher(connection)
            for document_id in progress.track(ids, "Storing"):
                before, document = pickle.load(spool)
                if annotation_digest(fetcher.document(document_id)) != before:
                    raise _changed(corpus)
                update_document(connection, document)
    return len(ids)


def _spool(result: object, spool: IO[bytes]) -> None:
    try:
        pickle.dump(result, spool)
        spool.flush()
    except OSError as error:
        with suppress(OSError):  # closing tries once more to write
            spool.close()
        raise SucreError(
            f"cannot write to {gettempdir()}: {error.strerror}; set TMPDIR to another folder"
        ) from None


def _changed(corpus: str) -> SucreError:
    return SucreError(
        f"corpus '{corpus}' changed meanwhile, and storing the annotation would undo that; "
        "annotate it again"
    )
