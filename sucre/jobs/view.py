"""`Workbench.view`: a stored document, for a notebook to show."""

from sucre.corpus.choices import Match, check_choice
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.report.html.document_view import DocumentView


def view(
    database: Database,
    corpus: str | None,
    run: str | None,
    document: str | None,
    match: Match,
    progress: Progress | None = None,
) -> DocumentView:
    """A corpus's gold chains, or a run's beside them. With no name, the first document."""
    check_choice("kind of matching", match, Match)
    if (corpus is None) == (run is None):
        raise SucreError("give a run or a corpus, but not both")
    with database.read() as connection:
        if run is None:
            number = find_corpus(connection, str(corpus)).document_ids(document)[0]
            return DocumentView(Fetcher(connection).document(number))
        stored = StoredRun(connection, run, match, progress=progress)
        decisions = stored.decisions(stored.document_ids(document)[0])
        return DocumentView.of(decisions, stored.warnings)
