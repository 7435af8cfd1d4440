"""From a corpus to a model file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.user_columns import UserColumns, find_user_columns
from sucre.detection.learned.training import has_vectors, learn_detector
from sucre.fdl.compiler import with_admission
from sucre.fdl.program import Program
from sucre.formats.output import binary_output, check_writable
from sucre.learning.candidates import Candidates, has_gold_links
from sucre.learning.pairwise.estimators import make_estimator
from sucre.learning.pairwise.scorer import train_pairwise
from sucre.learning.ranker.training import breadth, train_ranker
from sucre.learning.scorer import Lesson, Trained
from sucre.pipeline import programs
from sucre.pipeline.options import CLASSIFIERS, TrainOptions
from sucre.resolver.model import Description, Model
from sucre.resolver.tuning import HeldOut, tune

# What training holds, measured: the libraries, a word with all its columns, and a feature value
# with its copies.
_LIBRARY_BYTES, _WORD_BYTES, _CELL_BYTES, _RANKER_CELL_BYTES = 300e6, 900, 11, 8
# Where singletons are marked, they are over half of the entities.
_FEW_SINGLETONS = 0.25


class Material(NamedTuple):
    """What training starts from."""

    documents: list[Document]
    description: Description
    user_columns: UserColumns
    program: Program
    detector_program: Program | None


def train(
    database: Database, corpus: str, out: Path, options: TrainOptions, progress: Progress
) -> Model:
    check_writable(out)
    model = fit(gather(database, corpus, options, progress), options, progress)
    with binary_output(out) as stream:
        model.write(stream)
    return model


def gather(database: Database, name: str, options: TrainOptions, progress: Progress) -> Material:
    if options.classifier not in CLASSIFIERS:
        make_estimator(options.classifier, options.parameters)
    with database.read() as connection:
        corpus, user_columns = corpora.find_corpus(connection, name), find_user_columns(connection)
        program = programs.link_program(options.features, corpus.language, user_columns)
        program = with_admission(program, options.links.admit, user_columns)
        trees, detector = program.trees(), None
        if options.markables == "detected":
            detector = programs.detector_program(
                options.detector_features, corpus.language, user_columns
            )
            trees += [feature.tree for feature in detector.at("markable")]
        reads_vectors = options.vectors and options.classifier == "ranker"
        description = Description(
            classifier=options.classifier,
            mode=options.links.mode,
            window=options.links.window,
            markables=options.markables,
            singletons=options.singletons,
            language=corpus.language,
            annotation=corpora.annotations(connection, corpus.id)[0],
            resources=programs.resources(connection, corpus, trees),
            seed=options.seed,
            encoder=programs.encoder_of(connection, corpus) if reads_vectors else None,
        )
        sizes = corpora.document_sizes(connection, corpus.id)
        fetcher = Fetcher(connection, programs.unread_columns(trees), bool(description.encoder))
        width = 0
        if description.encoder:
            progress.note(f"Training with the corpus's vectors from {description.encoder}.")
            width = fetcher.document(sizes[0][0]).words["vector"].shape[1]
        ids = _within_budget(sizes, program, width, options, progress)
        documents = [fetcher.document(each) for each in progress.track(ids, "Reading")]
    _require_links(documents, name, options.links.mode)
    if options.singletons and _singleton_share(documents) < _FEW_SINGLETONS:
        progress.note(
            f"Only {_singleton_share(documents):.0%} of this corpus's entities are singletons. If "
            "its scheme leaves them unmarked, train with --no-singletons."
        )
    return Material(documents, description, user_columns, program, detector)


def _singleton_share(documents: Sequence[Document]) -> float:
    sizes = np.concatenate([np.bincount(document.entity_numbers()) for document in documents])
    return float(np.mean(sizes == 1))


def _within_budget(
    sizes: Sequence[tuple[int, int, int]],
    program: Program,
    vector_width: int,
    options: TrainOptions,
    progress: Progress,
) -> list[int]:
    """The ids of as many documents as fit, drawn with chances in proportion to their length."""
    ids, words, markables = np.array(sizes, dtype=np.int64).reshape(-1, 3).T
    costs = words * float(_WORD_BYTES)
    if options.classifier == "ranker":
        links = markables * breadth(bool(vector_width)).most
        costs += links * len(program.at("link")) * _RANKER_CELL_BYTES
        costs += (words + 3 * markables) * vector_width * np.dtype(np.float16).itemsize
    # The other classifiers sample links as well, and keep most of the budget for those.
    room = (options.memory * 1e9 - _LIBRARY_BYTES) * (1 if options.classifier == "ranker" else 0.3)
    if costs.sum() <= room:
        return list(ids.tolist())
    random = np.random.default_rng(options.seed)
    order = np.argsort(random.exponential(size=len(ids)) / np.maximum(markables, 1e-9))
    chosen = np.sort(order[: max(1, np.searchsorted(np.cumsum(costs[order]), room))])
    progress.note(
        f"To stay within {options.memory:g} GB, training uses a sample of {len(chosen):,} of the "
        f"{len(ids):,} documents, weighted by their markables; --memory allows more."
    )
    return list(ids[chosen].tolist())


def _require_links(documents: Sequence[Document], corpus: str, mode: str) -> None:
    if any(has_gold_links(document, mode) for document in documents):
        return
    kind = "" if mode == "full" else f" for --mode {mode}"
    raise SucreError(
        f"corpus '{corpus}' has no gold links{kind}: no two markables share an entity, "
        "so there is nothing to learn"
    )


def train_linker(
    documents: Sequence[Document], program: Program, options: TrainOptions, progress: Progress
) -> Trained:
    links = options.links
    held = sum(len(document.words) for document in documents) * _WORD_BYTES + _LIBRARY_BYTES
    lesson = Lesson(
        documents,
        program.at("link"),
        Candidates(links.window, program.admissions, links.mode),
        links.sampling,
        options.parameters,
        options.seed,
        int(max(options.memory * 1e9 - held, 1e8) / _CELL_BYTES),
        progress,
        has_vectors(documents),
    )
    if options.classifier == "ranker":
        return train_ranker(lesson)
    return train_pairwise(options.classifier, lesson)


def fit(material: Material, options: TrainOptions, progress: Progress) -> Model:
    keys, description, user_columns, program, detector_program = material
    documents, detector = keys, None
    if detector_program:
        detector, documents = learn_detector(keys, detector_program, options, progress)
    linker, scored = train_linker(documents, program, options, progress)
    held_out = [HeldOut(keys[number], documents[number], each) for number, each in scored.items()]
    with progress.stage("Tuning the threshold"):
        description = tune(description, held_out)
    if description.held_out_f1 is None:
        progress.note("There are too few documents to hold some out, so the threshold is 0.5.")
    return Model(description, user_columns, program, linker, detector)


def describe(model: Model) -> str:
    about = model.description
    summary = f"Trained {about.classifier} on {len(model.program.at('link'))} features; "
    summary += f"threshold {about.threshold:.3g}"
    if about.held_out_f1 is None:
        return f"{summary}."
    return f"{summary}, with CoNLL F1 {about.held_out_f1:.2f} on held-out training documents."
