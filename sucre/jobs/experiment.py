"""`sucre experiment` and `sucre ablate`: variants of a model, trained over folds and seeds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sucre.analysis.experiments.ablation import Ablation, AblationOptions, summarise_ablation
from sucre.analysis.experiments.cross_validation import (
    CrossValidation,
    FoldOptions,
    Splits,
    make_splits,
)
from sucre.analysis.experiments.experiment import (
    Experiment,
    Outcomes,
    count_resolved,
    summarise_experiment,
)
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.evaluation.scoring import Settings
from sucre.execution.workers import Workers
from sucre.jobs.inputs.training import Mixture, read_training_inputs
from sucre.learning.candidates import Candidates
from sucre.learning.variation import link_frames, note_unvarying
from sucre.resolver.training import TrainingInput, TrainOptions


def experiment(
    database: Database,
    corpus: str,
    files: tuple[str | Path, str | Path],
    training: TrainOptions,
    folding: FoldOptions,
    workers: Workers,
    progress: Progress,
) -> Experiment:
    workers.check()
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        programs = [
            replace(training, features=each).link_program(
                Mixture.of(found).default_features, found.user_columns
            )
            for each in files
        ]
        variants = read_training_inputs(Mixture.of(found), programs, training, progress)
    for name, given in zip(files, variants, strict=True):
        _note_unvarying(f"features of {name}", given, training, progress)
    measured = _cross_validate(variants, training, folding, workers, progress)
    return summarise_experiment(str(files[0]), str(files[1]), *measured)


def ablate(
    database: Database,
    corpus: str,
    options: AblationOptions,
    training: TrainOptions,
    folding: FoldOptions,
    workers: Workers,
    progress: Progress,
) -> Ablation:
    workers.check()
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        program = training.link_program(Mixture.of(found).default_features, found.user_columns)
        omitted = options.omitted(program)
        (given,) = read_training_inputs(Mixture.of(found), [program], training, progress)
    _note_unvarying("features", given, training, progress)
    variants = [_without(given, names) for names in ([], *omitted.values())]
    measured = _cross_validate(variants, training, folding, workers, progress)
    return summarise_ablation(omitted, *measured)


def _without(given: TrainingInput, names: Collection[str]) -> TrainingInput:
    program = given.program
    kept = [feature for feature in program.at("link") if feature.name not in names]
    return given._replace(program=replace(program, features=program.features | {"link": kept}))


def _note_unvarying(
    what: str, given: TrainingInput, training: TrainOptions, progress: Progress
) -> None:
    candidates = Candidates(training.links.window, given.program.admissions, training.links.mode)
    note_unvarying(what, given.program.at("link"), link_frames(given.keys, candidates), progress)


def _cross_validate(
    variants: Sequence[TrainingInput],
    training: TrainOptions,
    folding: FoldOptions,
    workers: Workers,
    progress: Progress,
) -> tuple[Outcomes, Splits, Settings]:
    if folding.quick:
        parameters = training.scorer.quick_parameters | training.parameters
        training = replace(training, parameters=parameters)
    splits = make_splits(variants[0].keys, folding, training.links.mode, training.seed)
    settings = Settings("exact", training.singletons, training.links.mode)
    models = CrossValidation(variants, splits, training, partial(count_resolved, settings))
    counts = workers.compute(models, len(models), progress, "Training models")
    return Outcomes(models.arranged(counts), splits), splits, settings
