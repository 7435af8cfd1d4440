"""A stored document, ready for a notebook to show."""

from sucre.analysis.decisions import Decisions, run_settings
from sucre.corpus.errors import SucreError
from sucre.db import corpora, runs
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.pipeline.options import Match
from sucre.pipeline.review import Review
from sucre.report.html.document_view import DocumentView


def view_of(decisions: Decisions) -> DocumentView:
    key = decisions.key if decisions.has_gold else None
    return DocumentView(decisions.response, key, decisions.errors, decisions.settings.match)


def view_document(
    database: Database,
    corpus: str | None,
    run: str | None,
    document: str | None = None,
    match: Match = "exact",
) -> DocumentView:
    """A corpus's gold chains, or a run's beside them. With no name, the first document."""
    if (corpus is None) == (run is None):
        raise SucreError("give a run or a corpus, but not both")
    with database.read() as connection:
        if run is None:
            found = corpora.find_corpus(connection, str(corpus))
            number = corpora.document_ids(connection, found.id, document)[0]
            return DocumentView(Fetcher(connection).document(number))
        decoding = runs.find_decoding(connection, run)
        review = Review(connection, decoding, run_settings(decoding, match, singletons=True))
        number = corpora.document_ids(connection, decoding.corpus_id, document)[0]
        return view_of(review.decisions(number))
