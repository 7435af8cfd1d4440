"""`sucre agree`: two runs of one corpus against each other, with no key."""

from sucre.corpus.errors import SucreError, counted
from sucre.corpus.progress import Progress
from sucre.correction.agreement import Agreement, DocumentAgreement, count_pairs
from sucre.correction.differences import find_differences
from sucre.correction.documents import document_with
from sucre.db.annotations import Place, fetch_mentions
from sucre.db.fetch import UNSCORED_COLUMNS, Fetcher
from sucre.evaluation import scoring
from sucre.jobs.inputs.stored_run import StoredRun


def agree(run: StoredRun, name: str, progress: Progress) -> Agreement:
    connection = run.corpus.connection
    other = StoredRun(connection, name, progress=progress)
    if other.corpus.id != run.corpus.id:
        raise SucreError(
            f"run '{run.name}' is of corpus '{run.corpus.name}', and '{name}' of "
            f"'{other.corpus.name}'; agreement needs two runs of one corpus"
        )
    if not (ids := [each for each in run.finished if each in other.finished]):
        raise SucreError(f"runs '{run.name}' and '{name}' have no document in common")
    fetcher, documents = Fetcher(connection, UNSCORED_COLUMNS), []
    for number in progress.track(ids, "Comparing"):
        key = fetcher.document(number)
        sides = [fetch_mentions(connection, Place.of(key), each.row) for each in (run, other)]
        ours, theirs = (document_with(key, each) for each in sides)
        agreement = DocumentAgreement(
            number,
            key.name,
            run.finished[number] and other.finished[number],
            scoring.count(ours, theirs, run.settings),
            count_pairs(ours, theirs, run.settings),
            len(find_differences(*sides)),
        )
        documents.append(agreement)
    if unfinished := sum(not each.finished for each in documents):
        progress.note(
            f"This includes {counted(unfinished, 'document')} that one or both have not finished."
        )
    return Agreement(run.name, name, run.settings, documents)
