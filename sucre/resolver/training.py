"""Training a model on documents: its detector, its link scorer and its thresholds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.choices import Markables, check_choice
from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.pool import ONE_CORE, Pool
from sucre.corpus.progress import Progress
from sucre.detection.learned.detector import has_syntax
from sucre.detection.learned.scorer import ScorerTraining
from sucre.detection.zeros.restorer import language_of
from sucre.detection.zeros.training import of_corpora_with_zeros
from sucre.fdl.compiler import (
    compile_file,
    compile_shipped,
    shipped_names,
    with_admission,
)
from sucre.fdl.program import Program
from sucre.learning.candidates import Candidates, LinkOptions
from sucre.learning.registry import find_scorer
from sucre.learning.scorer import WORD_BYTES, LinkScorer, TrainingSet
from sucre.learning.supervision import FOLDS
from sucre.learning.variation import link_frames, note_unvarying
from sucre.resolver.building import build_resolver
from sucre.resolver.detector_training import (
    Detected,
    DetectorPrograms,
    detect_out_of_fold,
    with_origins,
)
from sucre.resolver.model import Model, ModelDescription, TrainingRecord, fingerprint
from sucre.resolver.schemes import label_with_scheme, partial_versions, with_scheme_feature
from sucre.resolver.spec import ResolverSpec
from sucre.resolver.tuning import HeldOut, tune

# Memory in training, as measured: the libraries, and a feature value with its copies.
_LIBRARY_BYTES, _VALUE_BYTES = 300e6, 11
_WORKER_BYTES = 200e6
"""A worker's libraries, and the features of the links that it is working on."""
_BINNED_SHARE = 0.25
"""Of the memory for a corpus's links: their bins, of which a network's worker has a copy."""


@dataclass(frozen=True)
class TrainOptions:
    features: str | Path | None = None
    classifier: str = "ranker"
    parameters: dict[str, Any] = field(default_factory=dict)
    links: LinkOptions = field(default_factory=LinkOptions)
    markables: Markables = "gold"
    detector_features: str | Path | None = None
    zero_features: str | Path | None = None
    singletons: bool = True
    characters: bool | None = None
    """By default, as in the model that is adapted, or else not."""
    vectors: bool = True
    """Whether to read the corpus's word vectors, if it has any and the scorer can."""
    seed: int = 0
    memory: float = 3.0
    """In gigabytes."""

    def __post_init__(self) -> None:
        check_choice("kind of markables", self.markables, Markables)
        self.scorer.check(self.classifier, self.parameters)
        if not 0 <= self.seed < 2**31:
            raise SucreError("the seed must be from 0 to 2,147,483,647")
        if not 0.5 <= self.memory <= 1e6:
            raise SucreError("training needs a memory budget of at least 0.5 GB")

    @property
    def scorer(self) -> type[LinkScorer]:
        return find_scorer(self.classifier)

    def check_adapting(self) -> None:
        """Refuse the options that the model to adapt has settled."""
        usual = TrainOptions()
        changed = {
            "--features": self.features is not None,
            "--detector-features": self.detector_features is not None,
            "--zero-features": self.zero_features is not None,
            "--classifier": self.classifier != usual.classifier,
            "--no-vectors": not self.vectors,
            "--window": self.links.window != usual.links.window,
            "--admit": self.links.admit is not None,
            "--mode": self.links.mode != usual.links.mode,
        }
        if flags := [flag for flag, given in changed.items() if given]:
            raise SucreError(
                f"--from keeps the model's own features and settings; leave out {', '.join(flags)}"
            )

    def link_program(self, defaults: Sequence[str], user_columns: UserColumns) -> Program:
        """Without `features`, the first of the `defaults` that is the name of a shipped file."""
        program = _compile(self.features, defaults, user_columns)
        if all(feature.tree.uses_entities for feature in program.at("link")):
            raise SucreError(f"{program.name} defines no link feature of two markables")
        return with_admission(program, self.links.admit, user_columns)

    def detector_programs(self, defaults: Sequence[str], columns: UserColumns) -> DetectorPrograms:
        programs = DetectorPrograms(
            _compile(self.detector_features, [f"detect-{name}" for name in defaults], columns),
            _compile(self.zero_features, ["detect-zeros"], columns),
        )
        for each in programs:
            if not each.at("markable"):
                raise SucreError(f"{each.name} defines no markable feature, which a detector needs")
        return programs


def _compile(features: str | Path | None, defaults: Sequence[str], columns: UserColumns) -> Program:
    if features is not None:
        return compile_file(features, columns)
    return compile_shipped(next(name for name in defaults if name in shipped_names()), columns)


class TrainingInput(NamedTuple):
    keys: list[Document]
    description: ModelDescription
    """With the default thresholds, which training tunes."""
    user_columns: UserColumns
    program: Program
    detector_programs: DetectorPrograms | None
    """Where a detector is adapted, they only supply a zero restorer that it lacks."""
    notes_unvarying: bool = False
    """Whether to name the link features that never vary, which takes a pass over the links."""
    tuned: Collection[int] | None = None
    """The indices of the keys that, where held out, set the thresholds. By default, all."""
    tuning_keys: Sequence[Document] = ()
    """Documents that set the thresholds, and are not trained on."""
    base: Model | None = None
    """The model to adapt."""


def sample_documents(
    sizes: Sequence[tuple[int, int, int]],
    program: Program,
    vector_width: int,
    options: TrainOptions,
    progress: Progress,
) -> list[int]:
    """The ids of as many documents as fit in memory, drawn in proportion to their markables.

    `sizes` has each document's id, and its counts of words and markables.
    """
    ids, words, markables = np.array(sizes, dtype=np.int64).reshape(-1, 3).T
    costs = options.scorer.estimate_memory(words, markables, len(program.at("link")), vector_width)
    room = options.memory * 1e9 - _LIBRARY_BYTES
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


def affordable_jobs(
    wanted: int,
    sizes: Sequence[tuple[int, int, int]],
    program: Program,
    vector_width: int,
    options: TrainOptions,
    progress: Progress,
) -> int:
    """As many as fit in the memory that the documents leave, so that the model stays the same."""
    _, words, markables = np.array(sizes, dtype=np.int64).reshape(-1, 3).T
    estimate = partial(options.scorer.estimate_memory, words, markables, len(program.at("link")))
    alone, documents = estimate(vector_width).sum(), words.sum() * WORD_BYTES
    vectors = alone - estimate(0).sum()
    network = (estimate(0).sum() - documents) * _BINNED_SHARE + vectors

    def needed(jobs: int) -> float:
        """The workers share one more copy of the documents, and each may train a network."""
        workers = jobs * _WORKER_BYTES + documents + vectors + min(jobs, FOLDS + 1) * network
        return float(_LIBRARY_BYTES + alone + workers)

    jobs = next((n for n in range(wanted, 1, -1) if needed(n) <= options.memory * 1e9), 1)
    if jobs < wanted:
        progress.note(
            f"To stay within {options.memory:g} GB, training uses {counted(jobs, 'job')}; "
            f"--memory {np.ceil(needed(wanted) / 1e8) / 10:g} allows {wanted}."
        )
    return jobs


def train_model(
    given: TrainingInput, options: TrainOptions, progress: Progress, pool: Pool = ONE_CORE
) -> Model:
    """Its threshold is tuned on held-out documents."""
    given = _telling_schemes_apart(given)
    languages = {language_of(given.keys[number]) for number in of_corpora_with_zeros(given.keys)}
    about = replace(given.description, zeros=sorted(languages))
    program, base = given.program, given.base
    detector, keys, documents = _train_detector(given, options.seed, progress, pool)
    multilingual = not base and len(set(map(language_of, keys)) - {""}) > 1
    versions = partial_versions(given.keys) if multilingual else []
    keys, documents = [*keys, *versions], [*documents, *versions]
    in_use = sum(len(key.words) for key in given.keys) * WORD_BYTES + _LIBRARY_BYTES
    training = TrainingSet(
        documents,
        program.at("link"),
        Candidates(about.window, program.admissions, about.mode),
        options.links.sampling,
        options.parameters,
        options.seed,
        int(max(options.memory * 1e9 - in_use, 1e8) / _VALUE_BYTES),
        progress,
        about.encoder is not None,
        pool,
    )
    pool.keep(documents)
    if given.notes_unvarying:
        check = partial(_note_unvarying, training, options.scorer)
        training = replace(training, meanwhile=cache(check))
    scorer, scored = (
        base.scorer.adapt(training) if base else options.scorer.train(options.classifier, training)
    )
    training.meanwhile()  # cached, so it does nothing if the scorer has called it
    tuned = given.tuned
    if tuned is None:
        tuned = {*range(len(given.keys)), *range(len(keys) - len(versions), len(keys))}
    held_out = [HeldOut(keys[n], documents[n], each) for n, each in scored.items() if n in tuned]
    if options.scorer.is_calibrated and len(held_out) == 1 and not base:
        held_out = []  # its best threshold is a worse guess than the default
    model = Model(about, given.user_columns, program, scorer, detector, _record(given, options))
    if given.tuning_keys:
        resolver, _ = build_resolver(ResolverSpec(characters=False), model)
        for key in progress.track(given.tuning_keys, "Resolving the corpus to tune on"):
            held_out.append(HeldOut(key, *resolver(key)[:2]))
    with progress.stage("Tuning the threshold"):
        model.description = about = tune(about, held_out, pool)
    if about.held_out_f1 is None:
        progress.note(
            "There are too few documents to hold some out, so the threshold is "
            f"{about.threshold:.3g}."
        )
    return model


def _note_unvarying(training: TrainingSet, scorer: type[LinkScorer]) -> None:
    features = [each for each in training.features if not each.tree.uses_entities]
    if scorer.reads_entities:
        features += [each for each in training.features if each.tree.uses_entities]
    documents = training.progress.track(training.documents, "Checking the features")
    frames = link_frames(documents, training.candidates)
    note_unvarying("features", features, frames, training.progress)


def _telling_schemes_apart(given: TrainingInput) -> TrainingInput:
    """With the scheme as one more feature, if there are several and the features are still open."""
    answer, detector = given.description.scheme, given.detector_programs
    if given.base or not answer or len({key.supervision.scheme for key in given.keys}) < 2:
        return given
    for key in given.keys:
        label_with_scheme(key, key.supervision.scheme)
    for key in given.tuning_keys:
        label_with_scheme(key, answer)
    return given._replace(
        program=with_scheme_feature(given.program, "link", answer),
        detector_programs=detector
        and detector._replace(spans=with_scheme_feature(detector.spans, "markable", answer)),
    )


def _train_detector(given: TrainingInput, seed: int, progress: Progress, pool: Pool) -> Detected:
    keys, programs = given.keys, given.detector_programs
    how = ScorerTraining(given.description.encoder is not None, seed, progress, pool)
    base = given.base.detector if given.base else None
    wants_detected = given.description.markables == "detected"
    if not programs or not (wants_detected or any(map(has_syntax, keys))):
        return Detected(base, keys, keys)
    found = detect_out_of_fold(keys, programs, base, how)
    if not base:
        return found
    # The adapted model will meet both kinds of markables. Those that it is tuned on come first.
    gold = with_origins(keys)
    if wants_detected:
        return Detected(found.detector, [*found.keys, *gold], [*found.documents, *gold])
    return Detected(found.detector, [*gold, *found.keys], [*gold, *found.documents])


def _record(given: TrainingInput, options: TrainOptions) -> TrainingRecord:
    plain = {
        name: value
        for name, value in options.parameters.items()
        if isinstance(value, int | float | str | None)
    }
    earlier = given.base.training.fingerprints if given.base and given.base.training else []
    return TrainingRecord([*earlier, *map(fingerprint, given.keys)], options.links.sampling, plain)
