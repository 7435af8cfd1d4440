"""`sucre ablate`: cross-validation with each feature or group left out in turn."""

from collections.abc import Collection
from dataclasses import replace

from sucre.analysis.ablation import Ablation, AblationOptions, summarise_ablation
from sucre.analysis.cross_validation import FoldOptions, cross_validate, make_folds
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.evaluation.scoring import Counts, Settings
from sucre.jobs.train import read_training_input
from sucre.learning.candidates import Candidates
from sucre.learning.variation import link_frames, note_unvarying
from sucre.resolver.training import TrainingInput, TrainOptions


def ablate(
    database: Database,
    corpus: str,
    training: TrainOptions,
    options: AblationOptions,
    folding: FoldOptions,
    progress: Progress,
) -> Ablation:
    if folding.quick:
        parameters = training.scorer.quick_parameters | training.parameters
        training = replace(training, parameters=parameters)
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        omitted = options.omitted(training.link_program(found.language, found.user_columns))
        given = read_training_input(found, training, progress)
    folds = make_folds(given.keys, folding, training.links.mode, training.seed)
    links, program = training.links, given.program
    frames = link_frames(given.keys, Candidates(links.window, program.admissions, links.mode))
    note_unvarying("features", program.at("link"), frames, progress)
    settings = Settings("exact", training.singletons, training.links.mode)
    results: list[list[Counts]] = []
    with progress.stage("Training models", (len(omitted) + 1) * len(folds)) as advance:
        for names in ([], *omitted.values()):
            results.append([])
            for counts in cross_validate(_without(given, names), folds, training, settings):
                results[-1] += counts
                advance()
    return summarise_ablation(results[0], omitted, results[1:], len(folds), settings)


def _without(given: TrainingInput, names: Collection[str]) -> TrainingInput:
    program = given.program
    kept = [feature for feature in program.at("link") if feature.name not in names]
    return given._replace(program=replace(program, features=program.features | {"link": kept}))
