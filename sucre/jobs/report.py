"""`sucre report`: one page with all that the other commands say of a run."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sucre.analysis.decisions import Decisions
from sucre.analysis.error_examples import Example
from sucre.analysis.explain.explainer import Detail, Explainer
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.document import NO_ROW
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.evaluation.scoring import conll_f1
from sucre.formats.output import check_writable, text_output
from sucre.jobs.compare import compare
from sucre.jobs.inputs.replay import RunEvidence
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.jobs.score import score
from sucre.jobs.testbed import Preprocessing, testbed_of_run
from sucre.report.html.document_view import DocumentView
from sucre.report.html.page import Page
from sucre.report.html.sections import Section, section

_DETAIL = Detail(candidates=5, explained=2, reasons=6)
_STALE = (
    "The tables have changed since the run was made, and this document would now be resolved "
    "otherwise. Its stored links are shown, without their reasons."
)


@dataclass(frozen=True)
class ReportOptions:
    against: str | None
    testbed: bool
    preprocessing: Preprocessing
    reasons: bool
    trust: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.testbed and self.preprocessing.is_measured:
            raise SucreError("--gold-corpus and --pipeline are for the test-bed; drop --no-testbed")


class _NoteCollector(Progress):
    """Passes progress on, but each note only once, and keeps the notes for the page."""

    def __init__(self, progress: Progress, notes: list[str]) -> None:
        self._progress, self._notes = progress, notes
        self.stage = progress.stage  # type: ignore[method-assign]

    def note(self, message: str) -> None:
        if message not in self._notes:
            self._notes.append(message)
            self._progress.note(message)


def report(run: StoredRun, out: Path, options: ReportOptions, progress: Progress) -> None:
    check_writable(out)
    page = Page(run.name, run.corpus.name, run.spec, run.settings, against=options.against)
    progress, f1s = _NoteCollector(progress, page.notes), {}
    if options.against is not None:
        page.comparison = compare(run, options.against, progress)
    if run.corpus.has_gold:
        page.scores = score(run, progress)
        f1s = {name: conll_f1(counts) for name, counts in page.scores.by_document.items()}
        page.testbed = _testbed(run, options, progress) if options.testbed else None
    source = RunEvidence(run, options.trust, progress, replays=options.reasons)
    for place, number in enumerate(progress.track(run.corpus.document_ids(), "Explaining")):
        decisions = source.decisions(number)
        page.sections.append(_section(source, decisions, f1s.get(decisions.key.name), progress))
        page.errors += ((place, each, Example.of(decisions, each)) for each in decisions.errors)
    html = page.html()
    with text_output(out) as stream:
        stream.write(html)


def _testbed(run: StoredRun, options: ReportOptions, progress: Progress) -> Testbed | None:
    try:
        return testbed_of_run(run, options.preprocessing, options.trust, progress)
    except (SucreError, OSError) as error:
        if options.preprocessing.is_measured:
            raise
        progress.note(f"The test-bed is left out: {error}")
        return None


def _section(
    source: RunEvidence, decisions: Decisions, f1: float | None, progress: Progress
) -> Section:
    replay = source.replay(decisions)
    stale = replay and not replay.decisions.agree(decisions)
    if stale:
        progress.note("The tables have changed since the run was made; decode again to catch up.")
    explainer = Explainer(replay if replay and not stale else source.stored(decisions), _DETAIL)
    explanations = list(explainer.explain(np.arange(len(decisions.antecedents))))
    # A key markable shares the explanation of its match, or gets one for not being detected.
    of_key = np.full(len(decisions.key.markables), NO_ROW)
    matched = np.flatnonzero(decisions.key_rows != NO_ROW)
    of_key[decisions.key_rows[matched]] = matched
    for row in np.flatnonzero(of_key == NO_ROW).tolist():
        of_key[row] = len(explanations)
        explanations.append(explainer.explain_undetected(row))
    explained_by = {"key": of_key.tolist(), "response": decisions.kept.tolist()}
    rows, note = decisions.response_rows.tolist(), _STALE if stale else None
    return section(DocumentView.of(decisions), explanations, rows, explained_by, f1, note)
