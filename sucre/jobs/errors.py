"""`sucre errors`: a stored run's errors, counted and with examples."""

from sucre.analysis.error_examples import Example, ExampleFilter, RunErrors
from sucre.analysis.errors import Error, count_errors
from sucre.corpus.progress import Progress
from sucre.jobs.inputs.stored_run import StoredRun


def errors(run: StoredRun, wanted: ExampleFilter, progress: Progress) -> RunErrors:
    run.require_gold("find errors by")
    found, examples = list[Error](), list[Example]()
    run.note_coverage(ids := run.judged_ids(), progress)
    for decisions in map(run.decisions, progress.track(ids, "Comparing")):
        found += decisions.errors
        examples += (Example.of(decisions, error) for error in decisions.errors)
    return RunErrors(run.settings, count_errors(found), wanted, wanted.pick(examples))
