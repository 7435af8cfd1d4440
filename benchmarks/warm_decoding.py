"""Decoding as `sucre decode` does it once the model is loaded."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import harness

from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.db.runs import Run, RunKind, all_runs, drop_run
from sucre.execution.runs import fill_run
from sucre.jobs.decode import decode_documents
from sucre.jobs.inputs.resolver import open_resolver
from sucre.resolver.spec import ResolverSpec


@contextmanager
def warm_decoding(
    db: Path, corpus: str, run: str, options: dict[str, Any]
) -> Iterator[Callable[[], harness.Usage]]:
    """Yields a job that goes from the tables to a stored run, in place of its last one."""
    with closing(Database(str(db))) as database:
        with database.read() as connection:
            found = find_corpus(connection, corpus)
            spec = ResolverSpec(**options)
            resolver, spec, fetcher, *_ = open_resolver(found, spec, (), Progress())
        wanted = Run(0, found.id, run, RunKind.DECODING, spec.name, spec.to_record(), False)
        compute = partial(decode_documents, resolver, False)

        def job() -> harness.Usage:
            with database.write() as connection:  # dropping the last run is no part of decoding
                if run in all_runs(connection):
                    drop_run(connection, run)
            return harness.call(
                fill_run, database, wanted, _resumes, fetcher, compute, False, Progress()
            )

        yield job


def _resumes(_: Run) -> bool:
    return True
