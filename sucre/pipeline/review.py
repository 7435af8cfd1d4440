"""Going back over a stored run, with its model or rules if they are still at hand."""

import sqlalchemy as sa

from sucre.analysis.decisions import Decisions, stored_decisions, stored_links
from sucre.analysis.explain.evidence import Evidence, Replay
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs
from sucre.db.fetch import Fetcher
from sucre.evaluation.scoring import Settings
from sucre.jobs.score import UNSCORED_COLUMNS
from sucre.pipeline.plans import Plan, plan_of_run
from sucre.resolver.resolver import StagedResolver


class Review:
    def __init__(self, connection: sa.Connection, run: runs.Run, settings: Settings) -> None:
        self.run, self.settings, self._connection = run, settings, connection
        self.corpus = corpora.find_corpus(connection, runs.corpus_name(connection, run))
        self.has_gold = bool(corpora.count_gold_markables(connection, run.corpus_id))
        self._fetcher = Fetcher(connection, UNSCORED_COLUMNS)
        self._plan: Plan[StagedResolver] | None = None

    def restore(self, trust: tuple[str, ...], progress: Progress) -> str | None:
        """Take up the run's model or rules. Returns a note for the reader if that fails."""
        try:
            plan = plan_of_run(self._connection, self.corpus, self.run.options, trust, progress)
        except (SucreError, OSError) as error:
            return f"Only the stored links are shown, without their reasons: {error}"
        self._plan, self._fetcher = plan, plan.fetcher(self._connection)
        return None

    def decisions(self, document_id: int) -> Decisions:
        key = self._fetcher.document(document_id)
        return stored_decisions(self._fetcher, self.run, key, self.settings, self.has_gold)

    def stored(self, decisions: Decisions) -> Evidence:
        scored = stored_links(self._connection, self.run, decisions.document)
        return Evidence(decisions, scored, self.run.options["threshold"])

    def replay(self, decisions: Decisions) -> Replay | None:
        """It follows the tables as they are now, so it may decide otherwise than the run did."""
        if self._plan is None:
            return None
        key, document = decisions.key, decisions.document
        return Replay(self._plan.resolver, key, document, self.settings, self.has_gold)
