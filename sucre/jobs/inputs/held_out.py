"""A run's links, as they are scored by a model that was not trained on their document."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from sucre.analysis.discovery.judged_links import JudgedLinks, resolve_and_sample
from sucre.analysis.experiments.cross_validation import CrossValidation, FoldOptions, make_splits
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.progress import Progress
from sucre.evaluation.scoring import Settings
from sucre.execution.workers import Workers
from sucre.fdl.compiler import compile_text
from sucre.jobs.inputs.resolver import OpenedResolver
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.learning.candidates import LinkOptions
from sucre.learning.pairwise.persistence import within
from sucre.learning.registry import SCORERS
from sucre.resolver.detector_training import DetectorPrograms
from sucre.resolver.model import Model
from sucre.resolver.training import TrainingInput, TrainOptions


def held_out_links(
    run: StoredRun,
    opened: OpenedResolver,
    ids: Sequence[int],
    trust: Collection[str],
    workers: Workers,
    progress: Progress,
) -> list[JudgedLinks]:
    """Of the documents that the model has not seen, or if they are few, by cross-validation."""
    model = opened.model
    assert model is not None
    keys = list(map(opened.fetcher(run.corpus.connection).document, progress.track(ids, "Reading")))
    unseen = [key for key in keys if model.has_seen(key) is False]
    if 2 * len(unseen) < len(keys):
        cause = f"was trained on {len(keys) - len(unseen):,} of the {len(keys):,} documents"
        if not model.training:
            cause = "does not record which documents it was trained on"
        progress.note(f"The model {cause}, so its errors are found again by cross-validation.")
        return _cross_validate(model, keys, run.settings, trust, workers, progress)
    if len(unseen) < len(keys):
        progress.note(
            f"Leaving out {counted(len(keys) - len(unseen), 'document')} that the model has seen."
        )
    judge = partial(resolve_and_sample, run.settings, opened.resolver)
    return workers.compute(lambda row: judge(unseen[row]), len(unseen), progress, "Resolving")


def _cross_validate(
    model: Model,
    keys: list[Document],
    settings: Settings,
    trust: Collection[str],
    workers: Workers,
    progress: Progress,
) -> list[JudgedLinks]:
    about, record = replace(model.description, threshold=0.5), model.training
    # The name comes from the model file, which may not make us import what the user does not trust.
    if about.classifier not in SCORERS and not within(about.classifier, ["sklearn", *trust]):
        raise SucreError(
            f"training the model again would import {about.classifier}. "
            f"If you trust that, pass --trust {about.classifier}"
        )
    options = TrainOptions(
        classifier=about.classifier,
        parameters=record.parameters if record else {},
        links=LinkOptions(
            "train", about.window, None, record.sampling if record else "paper", about.mode
        ),
        markables=about.markables,
        singletons=about.singletons,
    )
    columns = model.user_columns
    detector = None
    if model.detector and about.markables == "detected":
        restorer = model.detector.restorer or model.detector  # without one, it is not used
        sources = model.detector.scorer.source, restorer.scorer.source
        detector = DetectorPrograms(*(compile_text(s, columns, trusted=trust) for s in sources))
    given = TrainingInput(keys, about, columns, model.program, detector)
    splits = make_splits(keys, FoldOptions(seeds=1), about.mode, seed=0)
    models = CrossValidation([given], splits, options, partial(resolve_and_sample, settings))
    return models.arranged(workers.compute(models, len(models), progress, "Training models"))[0][0]
