"""Gathering all that the report says of a run."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sucre.analysis.decisions import Decisions, run_settings
from sucre.analysis.explain.explainer import Explainer
from sucre.analysis.explain.reasons import Depth
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.document import NO_ROW
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs
from sucre.db.database import Database
from sucre.evaluation import scoring
from sucre.formats.output import check_writable, text_output
from sucre.jobs.compare import compare_runs
from sucre.jobs.errors import example
from sucre.jobs.score import score_run
from sucre.jobs.testbed import Setup, testbed_of_run
from sucre.jobs.view import view_of
from sucre.pipeline.options import Match
from sucre.pipeline.review import Review
from sucre.report.html.page import Page
from sucre.report.html.sections import Section, section

_DEPTH = Depth(candidates=5, explained=2, reasons=6)
_STALE = (
    "The tables have changed since the run was made, and this document would now be resolved "
    "otherwise. Its stored links are shown, without their reasons."
)


@dataclass(frozen=True)
class ReportOptions:
    against: str | None = None
    match: Match = "exact"
    singletons: bool = True
    testbed: bool = True
    reasons: bool = True
    trust: tuple[str, ...] = ()
    gold_corpus: str | None = None
    pipeline: str | None = None
    """These two let the test-bed measure preprocessing."""


class _Noted(Progress):
    """Passes everything on, but each note only once, and keeps the notes for the page."""

    def __init__(self, progress: Progress, notes: list[str]) -> None:
        self._progress, self._notes = progress, notes
        self.stage = progress.stage  # type: ignore[method-assign]

    def note(self, message: str) -> None:
        if message not in self._notes:
            self._notes.append(message)
            self._progress.note(message)


def write_report(
    database: Database, run: str, out: Path, options: ReportOptions, progress: Progress
) -> None:
    check_writable(out)
    setup = Setup(options.match, options.singletons, options.gold_corpus, options.pipeline)
    if not options.testbed and (setup.gold_corpus or setup.pipeline):
        raise SucreError("--gold-corpus and --pipeline are for the test-bed; drop --no-testbed")
    with database.read() as connection:
        found = runs.find_decoding(connection, run)
        settings = run_settings(found, options.match, options.singletons)
        has_gold = corpora.count_gold_markables(connection, found.corpus_id)
        page = Page(run, runs.corpus_name(connection, found), found.options, settings)
    progress, scored = _Noted(progress, page.notes), (options.match, options.singletons, None)
    if options.against is not None:
        page.against = options.against
        page.comparison = compare_runs(database, run, options.against, *scored, progress)
    f1s = {}
    if has_gold:
        scores = score_run(database, run, *scored, progress)
        page.counts, page.floor = scores.total, scores.floor
        f1s = {name: scoring.conll_f1(counts) for name, counts in scores.by_document.items()}
        if options.testbed:
            page.testbed = _testbed(database, run, options.trust, setup, progress)
    with database.read() as connection:
        review = Review(connection, found, settings)
        if options.reasons and (note := review.restore(options.trust, progress)):
            progress.note(note)
        numbers = corpora.document_ids(connection, found.corpus_id)
        for place, number in enumerate(progress.track(numbers, "Explaining")):
            decisions = review.decisions(number)
            page.sections.append(_section(review, decisions, f1s.get(decisions.key.name), progress))
            page.errors += ((place, e, example(decisions, e)) for e in decisions.errors)
    html = page.html()
    with text_output(out) as stream:
        stream.write(html)


def _testbed(
    database: Database, run: str, trust: tuple[str, ...], setup: Setup, progress: Progress
) -> Testbed | None:
    try:
        return testbed_of_run(database, run, trust, progress, setup)
    except (SucreError, OSError) as error:
        if setup.gold_corpus or setup.pipeline:
            raise
        progress.note(f"The test-bed is left out: {error}")
        return None


def _section(review: Review, decisions: Decisions, f1: float | None, progress: Progress) -> Section:
    replay = review.replay(decisions)
    stale = replay and not replay.decisions.agree(decisions)
    if stale:
        progress.note("The tables have changed since the run was made; decode again to catch up.")
    explainer = Explainer(replay if replay and not stale else review.stored(decisions), _DEPTH)
    explanations = list(explainer.explain(np.arange(len(decisions.antecedents))))
    of_key = np.full(len(decisions.key.markables), NO_ROW)
    paired = np.flatnonzero(decisions.partners != NO_ROW)
    of_key[decisions.partners[paired]] = paired
    for row in np.flatnonzero(of_key == NO_ROW).tolist():
        of_key[row] = len(explanations)
        explanations.append(explainer.explain_undetected(row))
    explained_by = {"key": of_key.tolist(), "response": decisions.kept.tolist()}
    rows, note = decisions.response_rows.tolist(), _STALE if stale else None
    return section(view_of(decisions), explanations, rows, explained_by, f1, note)
