"""`sucre links`: generated links with their gold status, stored as a run."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from pathlib import Path

from sucre.corpus.document import Document
from sucre.corpus.links import join_links
from sucre.corpus.progress import Progress
from sucre.corpus.table import Table
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.db.runs import Run, RunKind, RunResult
from sucre.execution.runs import fill_run, result_of
from sucre.fdl.compiler import compile_file, with_admission
from sucre.fdl.program import Program
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.jobs.inputs.columns import fetcher_for, review_program
from sucre.learning.candidates import LinkOptions


def links(
    database: Database,
    corpus: str,
    run: str,
    features: str | Path | None,
    options: LinkOptions,
    replace: bool,
    progress: Progress,
) -> None:
    """Of the feature file, only the `admit` statements count."""
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        program = compile_file(features, found.user_columns) if features else Program("")
        program = with_admission(program, options.admit, found.user_columns)
        review_program(found, program, [each.condition for each in program.admissions], progress)
    record = {**asdict(options), "features": features and str(features)}
    record["sha256"] = sha256(program.text.encode()).hexdigest()
    fill_run(
        database,
        Run(0, found.id, run, RunKind.LINKS, None, record, finished=False),
        lambda unfinished: unfinished.options == record,
        fetcher_for(program.trees()),
        partial(_link_documents, program, options),
        replace,
        progress,
    )


def _link_documents(
    program: Program, options: LinkOptions, documents: Sequence[Document]
) -> list[RunResult]:
    results = []
    for document in documents:
        links = join_links(options.blocks(Evaluator(document), program.admissions))
        status = links.coreferent(document.entity_numbers())
        results.append(
            result_of(document, Table(links.size, {**links._asdict(), "status": status}))
        )
    return results
