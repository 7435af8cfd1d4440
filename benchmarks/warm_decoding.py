"""Decoding as `sucre decode` does it once the model is loaded."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import harness

from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.db.runs import Run, RunResult, start_run
from sucre.execution.runs import fill_run, result_of
from sucre.pipeline.options import DecodeOptions
from sucre.pipeline.plans import make_plan


@contextmanager
def warm_decoding(
    db: Path, corpus: str, run: str, model: Path, prune: bool
) -> Iterator[Callable[[], harness.Usage]]:
    """Yields a job that goes from the tables to a stored run, in place of its last one."""
    with closing(Database(str(db))) as database:
        with database.read() as connection:
            found = find_corpus(connection, corpus)
            plan = make_plan(connection, found, DecodeOptions(model, prune=prune), Progress())
        wanted = Run(0, found.id, run, "decoding", plan.name, plan.record, finished=False)

        def compute(document: Document) -> RunResult:
            resolution = plan.resolver(document)
            return result_of(resolution.document, resolution.link_table(False), resolution.entities)

        def job() -> harness.Usage:
            with database.write() as connection:  # dropping the last run is no part of decoding
                start_run(connection, wanted, replace=True)
            return harness.call(
                fill_run, database, wanted, plan.fetcher, compute, False, Progress()
            )

        yield job
