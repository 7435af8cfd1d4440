"""`sucre compare`: one stored run against another."""

from typing import NamedTuple

from sucre.analysis.comparison import Comparison, compare_responses
from sucre.corpus.errors import SucreError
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
    """The runs may be of two corpora with the same words. The first one's corpus is the key."""
    other = StoredRun(run.corpus.connection, against)
    run.require_gold()
    pairs = run.keys_and_responses(progress, "Comparing")
    others = (response for _, response in other.keys_and_responses(Progress(), "Comparing"))
    if run.corpus.id != other.corpus.id:
        listed, responses = list(pairs), list(others)
        try:
            aligned = pair_documents((key for key, _ in listed), responses)
        except SucreError as error:
            raise SucreError(
                f"runs '{run.name}' and '{against}' are of different texts: {error}"
            ) from None
        pairs, others = iter(listed), (response for _, response in aligned)
    triples = ((*pair, each) for pair, each in zip(pairs, others, strict=True))
    return compare_responses(triples, run.settings)
