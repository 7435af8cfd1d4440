"""Generated links, with their gold status."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from pathlib import Path

from sucre.corpus.document import Document
from sucre.corpus.links import Links, join_links
from sucre.corpus.progress import Progress
from sucre.corpus.table import Table
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.runs import Run, RunResult
from sucre.db.user_columns import find_user_columns
from sucre.execution.runs import fill_run, result_of
from sucre.fdl.compiler import compile_file, with_admission
from sucre.fdl.program import Program
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import Candidates, training_links
from sucre.pipeline import programs
from sucre.pipeline.options import LinkOptions


def link_blocks(evaluator: Evaluator, program: Program, options: LinkOptions) -> Iterator[Links]:
    if options.purpose == "train":
        return training_links(evaluator.document, options.sampling, options.mode)
    return Candidates(options.window, program.admissions, options.mode).blocks(evaluator)


def _link_document(program: Program, options: LinkOptions, document: Document) -> RunResult:
    links = join_links(link_blocks(Evaluator(document), program, options))
    status = links.coreferent(document.entity_numbers())
    return result_of(document, Table(links.size, {**links._asdict(), "status": status}))


def generate_links(
    database: Database,
    corpus: str,
    run: str,
    features: str | Path | None,
    options: LinkOptions,
    replace: bool,
    progress: Progress,
) -> None:
    """Store the links as a run. Of the feature file, only the `admit` statements count."""
    with database.read() as connection:
        found, user_columns = corpora.find_corpus(connection, corpus), find_user_columns(connection)
    program = compile_file(features, user_columns) if features else Program("")
    program = with_admission(program, options.admit, user_columns)
    record = {**asdict(options), "features": features and str(features)}
    record["sha256"] = sha256(program.text.encode()).hexdigest()
    wanted = Run(0, found.id, run, "links", None, record, finished=False)
    fetcher = partial(Fetcher, without=programs.unread_columns(program.trees()))
    fill_run(
        database, wanted, fetcher, partial(_link_document, program, options), replace, progress
    )
