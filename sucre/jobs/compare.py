"""One stored run against another."""

from sucre.analysis.comparison import Comparison, compare
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs
from sucre.db.database import Database
from sucre.evaluation.alignment import pair_documents
from sucre.evaluation.scoring import Settings
from sucre.jobs.load import keys_and_responses
from sucre.jobs.score import UNSCORED_COLUMNS
from sucre.pipeline.options import Match, Mode


def compare_runs(
    database: Database,
    name: str,
    other_name: str,
    match: Match,
    singletons: bool,
    mode: Mode | None,
    progress: Progress,
) -> Comparison:
    """The runs may be of two corpora with the same words. The first one's corpus is the key."""
    with database.read() as connection:
        run, other = (runs.find_decoding(connection, each) for each in (name, other_name))
        if not corpora.count_gold_markables(connection, run.corpus_id):
            raise SucreError(f"the corpus of run '{name}' has no gold markables to score against")
    settings = Settings(match, singletons, mode or run.options.get("mode", "full"))
    ours, theirs = (
        keys_and_responses(database, each, shown, "Comparing", UNSCORED_COLUMNS)
        for each, shown in ((name, progress), (other_name, Progress()))
    )
    others = (response for _, response in theirs)
    if run.corpus_id == other.corpus_id:
        return compare(((*pair, each) for pair, each in zip(ours, others, strict=True)), settings)
    pairs, listed = list(ours), list(others)
    try:
        aligned = pair_documents((key for key, _ in pairs), listed)
    except SucreError as error:
        raise SucreError(
            f"runs '{name}' and '{other_name}' are of different texts: {error}"
        ) from None
    return compare(
        ((*pair, each) for pair, (_, each) in zip(pairs, aligned, strict=True)), settings
    )
