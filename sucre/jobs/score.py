"""`sucre score --run`: a stored run against its corpus's gold entities."""

from sucre.analysis.scores import Scores, same_head_baseline
from sucre.corpus.progress import Progress
from sucre.evaluation.caveats import Caveats
from sucre.evaluation.scoring import count, no_counts
from sucre.jobs.inputs.stored_run import StoredRun


def score(run: StoredRun, progress: Progress) -> Scores:
    run.require_gold()
    by_document, floor = {}, no_counts()
    caveats = Caveats(run.settings)
    for key, response in run.keys_and_responses(progress, "Scoring"):
        by_document[key.name] = count(key, response, run.settings)
        baseline = same_head_baseline(key if run.spec.markables == "gold" else response)
        floor += count(key, baseline, run.settings)
        caveats.check_markables("key", key)
        caveats.check_markables("response", response)
        caveats.check_heads("key", key)  # a run's export always has heads
    result = Scores(run.settings, by_document, floor)
    for note in caveats.notes(result.total):
        progress.note(note)
    return result
