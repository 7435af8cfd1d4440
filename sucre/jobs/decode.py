"""From a corpus and a model, rules or outside scores, to a stored run."""

from functools import partial

from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.runs import Run, RunResult
from sucre.execution.runs import fill_run, result_of
from sucre.execution.workers import ALONE, Workers
from sucre.pipeline.options import DecodeOptions
from sucre.pipeline.plans import make_plan
from sucre.resolver.resolver import Resolver


def decode(
    database: Database,
    corpus: str,
    run: str,
    options: DecodeOptions,
    replace: bool,
    progress: Progress,
    workers: Workers = ALONE,
) -> None:
    with database.read() as connection:
        found = corpora.find_corpus(connection, corpus)
        plan = make_plan(connection, found, options, progress)
    record = {**plan.record, "all_links": options.all_links}
    wanted = Run(0, found.id, run, "decoding", plan.name, record, finished=False)
    compute = partial(_decode_document, plan.resolver, options.all_links)
    fill_run(database, wanted, plan.fetcher, compute, replace, progress, workers)


def _decode_document(resolver: Resolver, all_links: bool, document: Document) -> RunResult:
    resolution = resolver(document)
    return result_of(resolution.document, resolution.link_table(all_links), resolution.entities)
