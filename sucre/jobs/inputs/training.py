"""Reading a corpus to train on."""

from collections.abc import Sequence

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus
from sucre.fdl.program import Program
from sucre.jobs.inputs.columns import fetcher_for, resources_read, review_program
from sucre.learning.candidates import has_gold_links
from sucre.resolver.columns import DEFINE_INSTEAD, gold_only_columns, listed
from sucre.resolver.model import ModelDescription
from sucre.resolver.training import TrainingInput, TrainOptions, sample_documents

_FEW_SINGLETONS = 0.25
"""In a corpus that marks singletons, they are over half of the entities."""


def read_training_inputs(
    corpus: StoredCorpus, programs: Sequence[Program], options: TrainOptions, progress: Progress
) -> list[TrainingInput]:
    """One for each program of link features, all with the same documents."""
    trees = [tree for program in programs for tree in program.trees()]
    for program in programs:
        review_program(corpus, program, program.trees(), progress)
    if detector := options.detector_program(corpus.language, corpus.user_columns):
        of_detector = [feature.tree for feature in detector.at("markable")]
        review_program(corpus, detector, of_detector, progress)
        trees += of_detector
        if lacking := gold_only_columns(trees):
            raise SucreError(
                f"the features read {listed(lacking)}, which only gold markables have; "
                f"train with --markables gold, or {DEFINE_INSTEAD}"
            )
    description = ModelDescription(
        classifier=options.classifier,
        mode=options.links.mode,
        window=options.links.window,
        markables=options.markables,
        singletons=options.singletons,
        language=corpus.language,
        annotation=corpus.annotation,
        resources=resources_read(corpus, trees),
        seed=options.seed,
        encoder=corpus.encoder if options.vectors and options.scorer.reads_vectors else None,
    )
    fetcher = fetcher_for(trees, bool(description.encoder))(corpus.connection)
    sizes, width = corpus.document_sizes(), 0
    if description.encoder:
        progress.note(f"Training with the corpus's vectors from {description.encoder}.")
        width = fetcher.document(sizes[0][0]).words["vector"].shape[1]
    largest = max(programs, key=lambda program: len(program.at("link")))
    ids = sample_documents(sizes, largest, width, options, progress)
    keys = [fetcher.document(each) for each in progress.track(ids, "Reading")]
    _check_entities(keys, corpus.name, options, progress)
    return [
        TrainingInput(keys, description, corpus.user_columns, program, detector)
        for program in programs
    ]


def _check_entities(
    keys: Sequence[Document], corpus: str, options: TrainOptions, progress: Progress
) -> None:
    mode = options.links.mode
    if not any(has_gold_links(key, mode) for key in keys):
        kind = "" if mode == "full" else f" for --mode {mode}"
        raise SucreError(
            f"corpus '{corpus}' has no gold links{kind}: no two markables share an entity, "
            "so there is nothing to learn"
        )
    singletons = np.mean(np.concatenate([np.bincount(key.entity_numbers()) for key in keys]) == 1)
    if options.singletons and singletons < _FEW_SINGLETONS:
        progress.note(
            f"Only {singletons:.0%} of this corpus's entities are singletons. If "
            "its scheme leaves them unmarked, train with --no-singletons."
        )
