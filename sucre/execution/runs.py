"""Computing and storing a run batch by batch, so that an interrupted one can resume."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table
from sucre.corpus.zeros import hosts, restored_zeros
from sucre.db import corpora, runs
from sucre.db.database import Database, DatabaseError
from sucre.db.fetch import Fetcher
from sucre.db.runs import Run, RunKind, RunResult
from sucre.execution.tasks import BatchTask, WorkerError
from sucre.execution.workers import ONE_PROCESS, Workers


def result_of(document: Document, links: Table, entities: Array | None = None) -> RunResult:
    words, first_word_id = document.words, int(document.words["id"][0])
    markables, heads = stored_spans(words, document.markables, first_word_id), np.arange(len(words))
    zeros = np.flatnonzero(restored_zeros(words))
    heads[zeros] = hosts(words, zeros)[0]
    markables["head"] = words["id"][heads[markables["head"]]] - first_word_id
    return RunResult(document.features["id"], first_word_id, markables, links, entities)


def stored_spans(words: Table, spans: Table, first_word_id: int) -> Table:
    """With `begin` and `end` as distances from that id, which restored zeros do not add to.

    One has the id of the word before it, so by itself it is a span of no words.
    """
    offsets = words["id"] - first_word_id
    begins = offsets + restored_zeros(words)
    return spans.with_columns(begin=begins[spans["begin"]], end=offsets[spans["end"]])


def fill_run(
    database: Database,
    wanted: Run,
    same_options: Callable[[Run], bool],
    fetcher: Callable[[sa.Connection], Fetcher],
    compute: Callable[[Sequence[Document]], Sequence[RunResult]],
    replace: bool,
    progress: Progress,
    workers: Workers = ONE_PROCESS,
) -> None:
    workers.check(database)
    with database.write() as connection:
        run = runs.start_run(connection, wanted, replace, same_options)
        done = runs.done_documents(connection, run)
        corpus = corpora.corpus_with_id(connection, run.corpus_id)
        words = {each: count for each, count, _ in corpus.document_sizes() if each not in done}
    if done:
        progress.note(f"Resuming run '{wanted.name}': {len(done):,} of its documents are done.")
    task = BatchTask(fetcher, compute, partial(runs.store_results, of_run=run))
    label = "Decoding" if run.kind is RunKind.DECODING else "Linking"
    try:
        workers.store(database, task, words, progress, label)
        with database.write() as connection:
            runs.finish_run(connection, run)
    except (DatabaseError, WorkerError):
        raise
    except SucreError:  # the input is at fault, so resuming would only fail again
        with suppress(SucreError), database.write() as connection:
            runs.abandon_run(connection, run)
        raise
