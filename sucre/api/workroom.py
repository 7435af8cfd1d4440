"""`Workroom`: all that the browser app does with a database. It is not public."""

from collections.abc import Collection
from typing import Any

from sucre.analysis.scores import Scores
from sucre.api.session import File, Session, checked_device
from sucre.corpus.choices import Match
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.correction.agreement import Agreement
from sucre.db.database import DatabaseError
from sucre.jobs import sql
from sucre.jobs.agree import agree
from sucre.jobs.correction import browsing
from sucre.jobs.correction.advisor import Advisor
from sucre.jobs.correction.editor import Address, Conflict, Editor, Outcome
from sucre.jobs.report import ReportOptions, report_page
from sucre.jobs.score import score
from sucre.jobs.testbed import Preprocessing
from sucre.jobs.view import view
from sucre.report.html.document_view import DocumentView
from sucre.report.html.page import Page

__all__ = ["Address", "Conflict", "DatabaseError", "Editor", "Outcome", "Workroom"]


class Workroom(Session):
    """Several threads may use it at once."""

    def __init__(
        self,
        db: File | None = None,
        model: str | None = None,
        trust: Collection[str] = (),
        device: str | None = None,
    ) -> None:
        self._device = checked_device(device)
        super().__init__(db, progress=True)
        if self._database.in_memory:
            raise SucreError("corrections need a database that lasts; give --db a file or a URL")
        if not self._database.has_schema():
            raise SucreError(self._database.absence())
        self.name, self._trust = str(self._database.name), tuple(trust)
        self.editor = Editor(self._database)
        self.advisor = Advisor(self._database, model, trust, Progress(), device)

    def note(self, message: str) -> None:
        self._progress.note(message)

    def corpora(self) -> list[dict[str, Any]]:
        columns, rows, _ = sql.corpora(self._database, Progress())
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def corpus(self, name: str, page: int, containing: str) -> browsing.CorpusPage:
        return browsing.corpus_page(self._database, name, page, containing)

    def document(self, document_id: int) -> browsing.DocumentPage:
        return browsing.document_page(self._database, document_id)

    def gold(self, corpus: str, document: str) -> DocumentView:
        return view(self._database, corpus, None, document, "exact")

    def scores(self, run: str, match: Match) -> tuple[str, Scores | None]:
        """The run's corpus, and its scores if any of its documents has a key."""
        with self._open_run(run, match) as stored:
            return stored.corpus.name, score(stored, Progress()) if stored.is_judged else None

    def report(self, run: str, match: Match, document: str | None) -> Page:
        """The page of `sucre report`, with no test-bed, on one document or all."""
        options = ReportOptions(
            None, False, Preprocessing(None, None), True, self._trust, self._device
        )
        with self._open_run(run, match) as stored:
            if document is not None:
                stored.keep_only(document)
            return report_page(stored, options, Progress())

    def agreement(self, run: str, other: str, match: Match) -> tuple[str, Agreement]:
        """With the name of their corpus."""
        with self._open_run(run, match) as stored:
            return stored.corpus.name, agree(stored, other, Progress())
