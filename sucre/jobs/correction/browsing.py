"""What the app lists: a corpus with its runs and documents, and one document among them."""

from typing import Any, NamedTuple

from sucre.db.annotations import finished_documents
from sucre.db.corpora import StoredCorpus, corpus_of_document, find_corpus
from sucre.db.database import Database
from sucre.db.listings import ListedDocument, following_document, list_documents
from sucre.db.runs import Run, RunKind, all_runs
from sucre.jobs.correction.editor import GOLD, RUN

PAGE = 200
"""Documents."""


class CorpusPage(NamedTuple):
    summary: dict[str, Any]
    runs: list[Run]
    progress: dict[str, list[bool]]
    """By annotator's run: whether each document that it has begun is finished."""
    documents: list[ListedDocument]
    has_more: bool


class DocumentPage(NamedTuple):
    corpus: str
    document: ListedDocument
    runs: list[Run]
    """Those that have it."""
    following: int | None

    def sources(self, annotator: str) -> dict[str, str]:
        """What the annotator could begin from or have beside, with titles, the best first."""
        models = [each for each in reversed(self.runs) if not each.is_annotated]
        others = [each for each in self.runs if each.is_annotated and each.annotator != annotator]
        gold = {GOLD: "Gold"} if self.document.markables else {}
        return gold | {RUN + each.name: each.name for each in (*models, *others)}


def _decodings(corpus: StoredCorpus) -> list[Run]:
    runs = all_runs(corpus.connection).values()
    return [
        r for r in runs if r.corpus_id == corpus.id and r.kind is RunKind.DECODING and r.finished
    ]


def corpus_page(database: Database, name: str, page: int, containing: str) -> CorpusPage:
    with database.read() as connection:
        corpus = find_corpus(connection, name)
        runs = _decodings(corpus)
        progress = {
            each.name: [*finished_documents(connection, each).values()]
            for each in runs
            if each.is_annotated
        }
        documents = list_documents(corpus, page * PAGE, PAGE + 1, containing)
        return CorpusPage(corpus.summary(), runs, progress, documents[:PAGE], len(documents) > PAGE)


def document_page(database: Database, document_id: int) -> DocumentPage:
    with database.read() as connection:
        corpus = corpus_of_document(connection, document_id)
        (document,) = list_documents(corpus, 0, 1, only=document_id)
        runs = [r for r in _decodings(corpus) if not r.is_annotated or r.name in document.finished]
        return DocumentPage(corpus.name, document, runs, following_document(corpus, document_id))
