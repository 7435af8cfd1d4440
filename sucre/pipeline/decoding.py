"""From a corpus and a model, or outside scores, to a stored run."""

from dataclasses import dataclass, field
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.runs import Run, RunResult
from sucre.db.schema import GOLD
from sucre.fdl.tree import Node
from sucre.learning.model import read_model
from sucre.pipeline import programs
from sucre.pipeline.models import annotation_notes, detector_name, model_resolver
from sucre.pipeline.options import DecodeOptions
from sucre.pipeline.resolvers import Resolver, ScoresResolver
from sucre.pipeline.runs import RunTask, fill_run, result_of


@dataclass
class Plan:
    """A resolver that fits a corpus, and what a run records of it."""

    resolver: Resolver
    path: Path
    record: dict[str, Any]
    trees: list[Node] = field(default_factory=list)


def decode(
    database: Database,
    corpus: str,
    run: str,
    options: DecodeOptions,
    replace: bool,
    progress: Progress,
) -> None:
    with database.read() as connection:
        found = corpora.find_corpus(connection, corpus)
        plan = make_plan(connection, found, options, progress)
    with plan.path.open("rb") as file:
        digest = file_digest(file, "sha256").hexdigest()
    record = {**plan.record, "all_links": options.all_links, "sha256": digest}
    wanted = Run(0, found.id, run, "decoding", str(plan.path.resolve()), record, finished=False)
    compute = partial(_decode_document, plan.resolver, options.all_links)
    fill_run(
        database, wanted, RunTask(compute, programs.unread_columns(plan.trees)), replace, progress
    )


def _decode_document(resolver: Resolver, all_links: bool, document: Document) -> RunResult:
    resolution = resolver(document)
    return result_of(resolution.document, resolution.link_table(all_links), resolution.entities)


def make_plan(
    connection: sa.Connection, corpus: corpora.Corpus, options: DecodeOptions, progress: Progress
) -> Plan:
    if options.model:
        plan = _model_plan(connection, corpus, options.model, options, progress)
    else:
        assert options.scores
        plan = _scores_plan(connection, corpus, options.scores, options)
    if plan.record["source"] == GOLD and not corpora.count_gold_markables(connection, corpus.id):
        raise SucreError(f"corpus '{corpus.name}' has no gold markables; pass --markables detected")
    return plan


def _model_plan(
    connection: sa.Connection,
    corpus: corpora.Corpus,
    path: Path,
    options: DecodeOptions,
    progress: Progress,
) -> Plan:
    model = read_model(path, options.trust)
    resolver, trained = model_resolver(model, options), model.description
    trees = [*model.program.trees(), *(each.condition for each in resolver.candidates.admissions)]
    source = detector_name(model, options) or GOLD
    if model.detector and source == "learned":
        trees += [feature.tree for feature in model.detector.encoder.features]
    programs.require_columns(connection, corpus, trees)
    annotation, resources = (
        corpora.annotations(connection, corpus.id)[0],
        programs.resources(connection, corpus, trees),
    )
    for note in annotation_notes(model, annotation, corpus.language, resources):
        progress.note(note)
    if trained.mode not in ("full", resolver.candidates.mode):
        progress.note(f"The model was trained for --mode {trained.mode} only.")
    record = {
        "kind": "model",
        "source": source,
        "conventions": list(options.conventions),
        "threshold": resolver.threshold,
        "mode": resolver.candidates.mode,
        "window": resolver.candidates.window,
        "admit": options.admit,
        "prune": options.prune,
    }
    return Plan(resolver, path, record, trees)


def _scores_plan(
    connection: sa.Connection, corpus: corpora.Corpus, path: Path, options: DecodeOptions
) -> Plan:
    from sucre.pipeline.external import read_link_scores

    if options.markables == "detected" or options.detector:
        raise SucreError("--scores names gold markables by id; leave out --markables detected")
    threshold, mode = (
        0.5 if options.threshold is None else options.threshold,
        options.mode or "full",
    )
    resolver = ScoresResolver(read_link_scores(connection, corpus, path), threshold, mode)
    return Plan(
        resolver, path, {"kind": "scores", "source": GOLD, "threshold": threshold, "mode": mode}
    )
