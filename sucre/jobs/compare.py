"""`sucre compare`: one stored run against another."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sucre.analysis.comparison import Comparison, compare_responses
from sucre.analysis.decisions import Decisions
from sucre.analysis.run_differences import Contender, unlike_options, unlike_tasks
from sucre.corpus.errors import SucreError
from sucre.corpus.links import non_singletons
from sucre.corpus.progress import Progress
from sucre.evaluation.alignment import pair_documents
from sucre.jobs.inputs.stored_run import StoredRun


class ComparedRuns(NamedTuple):
    comparison: Comparison
    run: str
    against: str
    limit: int
    """How many of the fixed and the broken links to print."""


def compare(run: StoredRun, against: str, progress: Progress) -> Comparison:
    other = StoredRun(run.corpus.connection, against, progress=progress)
    return compare_runs(run, other, progress)


def compare_runs(run: StoredRun, other: StoredRun, progress: Progress) -> Comparison:
    """The runs may be of two corpora with the same words. The first one's corpus is the key."""
    run.require_gold()
    runs, has_singletons, settings = (run, other), [False, False], run.settings

    def documents() -> Iterator[tuple[Decisions, Decisions]]:
        for ours, theirs in _paired(run, other, progress):
            for place, each in enumerate((ours, theirs)):
                has_singletons[place] |= not non_singletons(each.response.entity_numbers()).all()
            yield ours, replace(theirs, key=ours.key, settings=settings, has_gold=True)

    comparison = compare_responses(documents(), settings)
    first, second = (
        Contender(each.name, each.corpus.name, each.spec, singletons)
        for each, singletons in zip(runs, has_singletons, strict=True)
    )
    notes = unlike_tasks(first, second, settings.mode, settings.singletons)
    return replace(comparison, notes=notes, options=unlike_options(run.spec, other.spec))


def _paired(
    run: StoredRun, other: StoredRun, progress: Progress
) -> Iterator[tuple[Decisions, Decisions]]:
    ids = run.judged_ids()
    if run.corpus.id == other.corpus.id:
        if not (ids := [each for each in ids if each in other.finished]):
            raise SucreError(f"runs '{run.name}' and '{other.name}' share no document with gold")
        run.note_coverage(ids, progress)
        tracked = progress.track(ids, "Comparing")
        return ((run.decisions(each), other.decisions(each)) for each in tracked)
    run.note_coverage(ids, progress)
    listed = list(map(run.decisions, progress.track(ids, "Comparing")))
    named = {each.key.name: each for each in map(other.decisions, other.document_ids())}
    if len(ids) < len(run.corpus.document_ids()):
        judged = {each.key.name for each in listed}
        named = {name: each for name, each in named.items() if name in judged}
    try:
        aligned = pair_documents((e.key for e in listed), (e.key for e in named.values()))
    except SucreError as error:
        raise SucreError(
            f"runs '{run.name}' and '{other.name}' are of different texts: {error}"
        ) from None
    return zip(listed, (named[document.name] for _, document in aligned), strict=True)
