"""Replaying a stored run with the model or rules that made it, to recover its reasons."""

from collections.abc import Collection

from sucre.analysis.decisions import Decisions
from sucre.analysis.explain.evidence import Evidence, Replay
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.fetch import Fetcher
from sucre.jobs.inputs.resolver import reopen_resolver
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.resolver.resolver import Resolver


class RunEvidence:
    """Gives a run's stored links, and once `open_resolver` has succeeded, replays as well."""

    def __init__(self, run: StoredRun) -> None:
        self._run = run
        self._resolver: Resolver | None = None
        self._fetcher: Fetcher | None = None

    def open_resolver(self, trust: Collection[str], progress: Progress) -> None:
        corpus = self._run.corpus
        try:
            opened = reopen_resolver(corpus, self._run.spec, trust, progress)
        except (SucreError, OSError) as error:
            progress.note(f"Only the stored links are shown, without their reasons: {error}")
        else:
            self._resolver, self._fetcher = opened.resolver, opened.fetcher(corpus.connection)

    def stored(self, document_id: int) -> Evidence:
        decisions = self._run.decisions(document_id, self._fetcher)
        assert self._run.spec.threshold is not None
        return Evidence(decisions, self._run.links(decisions.document), self._run.spec.threshold)

    def replay(self, stored: Decisions) -> Replay | None:
        """It reads the tables as they are now, so it may decide otherwise than the run did."""
        if self._resolver is None:
            return None
        return Replay(self._resolver, stored.key, stored.document, stored.settings, stored.has_gold)
