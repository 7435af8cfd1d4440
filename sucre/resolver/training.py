"""Training a model on documents: its detector, its link scorer and its thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.choices import Markables, check_choice
from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.detection.learned.training import train_detector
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
from sucre.learning.variation import link_frames, note_unvarying
from sucre.preprocess.words.lexicon import language_code
from sucre.resolver.model import Model, ModelDescription, TrainingRecord, fingerprint
from sucre.resolver.tuning import HeldOut, tune

# Memory in training, as measured: the libraries, and a feature value with its copies.
_LIBRARY_BYTES, _VALUE_BYTES = 300e6, 11


@dataclass(frozen=True)
class TrainOptions:
    features: str | Path | None = None
    classifier: str = "ranker"
    parameters: dict[str, Any] = field(default_factory=dict)
    links: LinkOptions = field(default_factory=LinkOptions)
    markables: Markables = "gold"
    detector_features: str | Path | None = None
    singletons: bool = True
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

    def link_program(self, language: str | None, user_columns: UserColumns) -> Program:
        program = _compile(self.features, "", language, user_columns)
        if all(feature.tree.uses_entities for feature in program.at("link")):
            raise SucreError(f"{program.name} defines no link feature of two markables")
        return with_admission(program, self.links.admit, user_columns)

    def detector_program(self, language: str | None, user_columns: UserColumns) -> Program | None:
        if self.markables == "gold":
            return None
        program = _compile(self.detector_features, "detect-", language, user_columns)
        if not program.at("markable"):
            raise SucreError(f"{program.name} defines no markable feature, which a detector needs")
        return program


def _compile(
    features: str | Path | None, prefix: str, language: str | None, user_columns: UserColumns
) -> Program:
    """The named file; by default the shipped one for the language, or the universal one."""
    if features is not None:
        return compile_file(features, user_columns)
    name = f"{prefix}{language_code(language)}"
    return compile_shipped(name if name in shipped_names() else f"{prefix}universal", user_columns)


class TrainingInput(NamedTuple):
    keys: list[Document]
    description: ModelDescription
    """With the default thresholds, which training tunes."""
    user_columns: UserColumns
    program: Program
    detector_program: Program | None
    notes_unvarying: bool = False
    """Whether to name the link features that never vary, which takes a pass over the links."""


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


def train_model(given: TrainingInput, options: TrainOptions, progress: Progress) -> Model:
    keys, description, user_columns, program, detector_program, notes_unvarying = given
    documents, detector, vectors = keys, None, description.encoder is not None
    if detector_program:
        detector, documents = train_detector(
            keys, detector_program, vectors, options.seed, progress
        )
    in_use = sum(len(document.words) for document in documents) * WORD_BYTES + _LIBRARY_BYTES
    training = TrainingSet(
        documents,
        program.at("link"),
        Candidates(options.links.window, program.admissions, options.links.mode),
        options.links.sampling,
        options.parameters,
        options.seed,
        int(max(options.memory * 1e9 - in_use, 1e8) / _VALUE_BYTES),
        progress,
        vectors,
    )
    scorer, scored = options.scorer.train(options.classifier, training)
    if notes_unvarying:
        compared = progress.track(documents, "Checking the features")
        frames = link_frames(compared, training.candidates)
        note_unvarying("features", scorer.features, frames, progress)
    held_out = [HeldOut(keys[number], documents[number], each) for number, each in scored.items()]
    with progress.stage("Tuning the threshold"):
        description = tune(description, held_out)
    if description.held_out_f1 is None:
        progress.note("There are too few documents to hold some out, so the threshold is 0.5.")
    plain = {
        name: value
        for name, value in options.parameters.items()
        if isinstance(value, int | float | str | None)
    }
    record = TrainingRecord([*map(fingerprint, keys)], options.links.sampling, plain)
    return Model(description, user_columns, program, scorer, detector, record)
