"""Filling a run, document by document, so that an interrupted one can go on."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table
from sucre.db import corpora, runs
from sucre.db.database import Database, DatabaseError
from sucre.db.fetch import Fetcher
from sucre.db.runs import Run, RunResult
from sucre.execution.tasks import Task, WorkerError
from sucre.execution.workers import ALONE, Workers


def result_of(document: Document, links: Table, entities: Array | None = None) -> RunResult:
    first_word_id = int(document.words["id"][0])
    return RunResult(document.features["id"], first_word_id, document.markables, links, entities)


def fill_run(
    database: Database,
    wanted: Run,
    fetcher: Callable[[sa.Connection], Fetcher],
    compute: Callable[[Document], RunResult],
    replace: bool,
    progress: Progress,
    workers: Workers = ALONE,
) -> None:
    workers.check(database)
    with database.write() as connection:
        run = runs.start_run(connection, wanted, replace)
        done = runs.done_documents(connection, run)
        ids = [each for each in corpora.document_ids(connection, run.corpus_id) if each not in done]
    if done:
        progress.note(f"Resuming run '{run.name}': {len(done):,} of its documents are done.")
    task = Task(fetcher, compute, partial(runs.store_results, of_run=run))
    label = "Decoding" if run.kind == "decoding" else "Linking"
    try:
        workers.store(database, task, ids, progress, label)
    except (DatabaseError, WorkerError):
        raise
    except SucreError:  # the input is at fault, so resuming would only fail again
        with suppress(SucreError), database.write() as connection:
            if runs.find_run(connection, run.name) == run:
                runs.drop_run(connection, run.name)
        raise
    with database.write() as connection:
        runs.finish_run(connection, run)
