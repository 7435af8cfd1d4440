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
    """Gives a run's stored links, and replays too if its model or rules can still be opened."""

    def __init__(
        self,
        run: StoredRun,
        trust: Collection[str],
        progress: Progress,
        replays: bool = True,
        device: str | None = None,
    ) -> None:
        self._run = run
        self._resolver: Resolver | None = None
        self._fetcher: Fetcher | None = None
        if not replays:
            return
        try:
            opened = reopen_resolver(run.corpus, run.spec, trust, progress, device)
        except (SucreError, OSError) as error:
            progress.note(f"Only the stored links are shown, without their reasons: {error}")
        else:
            self._resolver, self._fetcher = opened.resolver, opened.fetcher(run.corpus.connection)

    def decisions(self, document_id: int) -> Decisions:
        return self._run.decisions(document_id, self._fetcher)

    def stored(self, decisions: Decisions) -> Evidence:
        assert self._run.spec.threshold is not None
        return Evidence(decisions, self._run.links(decisions.document), self._run.spec.threshold)

    def replay(self, stored: Decisions) -> Replay | None:
        """It reads the tables as they are now, so it may decide otherwise than the run did."""
        if self._resolver is None:
            return None
        return Replay(self._resolver, stored.key, stored.document, stored.settings, stored.has_gold)
