"""`sucre report`: one page with all that the other commands say of a run."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sucre.analysis.explain.explainer import Detail, Explainer
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.fdl.compiler import feature_files
from sucre.formats.output import check_writable, refuse_inputs, text_output
from sucre.jobs.compare import compare_runs
from sucre.jobs.inputs.replay import RunEvidence
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.jobs.score import score
from sucre.jobs.testbed import Preprocessing, testbed_of_run
from sucre.report.html.page import Page
from sucre.resolver.spec import ResolverSpec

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
    device: str | None = None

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
    refuse_inputs(out, _files(run.spec))
    if options.against is not None:
        refuse_inputs(out, _files(StoredRun(run.corpus.connection, options.against).spec))
    html = report_page(run, options, progress).html()
    with text_output(out) as stream:
        stream.write(html)


def report_page(run: StoredRun, options: ReportOptions, progress: Progress) -> Page:
    page = Page(run.name, run.corpus.name, run.spec, run.settings, against=options.against)
    page.warnings += run.warnings
    if options.against is not None:
        other = StoredRun(run.corpus.connection, options.against, progress=progress)
        page.warnings += (each for each in other.warnings if each not in run.warnings)
        page.comparison = compare_runs(run, other, progress)
    progress = _NoteCollector(progress, page.notes)
    if run.is_judged:
        page.scores = score(run, progress)
        page.testbed = _testbed(run, options, progress) if options.testbed else None
    replays = options.reasons and not run.spec.annotated
    source = RunEvidence(run, options.trust, progress, replays, options.device)
    for number in progress.track(run.document_ids(), "Explaining"):
        _add_document(page, source, number, progress)
    return page


def _files(spec: ResolverSpec) -> list[str | Path | None]:
    """Those that made a run. Its rules may no longer parse, and then their includes are unknown."""
    files: list[str | Path | None] = [spec.model, spec.scores, spec.rules]
    with suppress(SucreError, OSError):
        files += feature_files(spec.rules) if spec.rules else []
    return files


def _testbed(run: StoredRun, options: ReportOptions, progress: Progress) -> Testbed | None:
    try:
        return testbed_of_run(
            run, options.preprocessing, options.trust, progress, device=options.device
        )
    except (SucreError, OSError) as error:
        if options.preprocessing.is_measured:
            raise
        progress.note(f"The test-bed is left out: {error}")
        return None


def _add_document(page: Page, source: RunEvidence, number: int, progress: Progress) -> None:
    decisions = source.decisions(number)
    replay = source.replay(decisions)
    stale = replay and not replay.decisions.agree(decisions)
    if stale:
        progress.note("The tables have changed since the run was made; decode again to catch up.")
    explainer = Explainer(replay if replay and not stale else source.stored(decisions), _DETAIL)
    page.add(decisions, explainer, _STALE if stale else None)
