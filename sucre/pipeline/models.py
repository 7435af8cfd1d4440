"""Putting a trained model to work."""

from collections.abc import Collection, Sequence
from functools import partial
from math import inf

from sucre.corpus.errors import SucreError
from sucre.detection.learned.training import LearnedDetection
from sucre.fdl.compiler import with_admission
from sucre.fdl.program import Rule
from sucre.learning.candidates import Candidates
from sucre.pipeline.options import DecodeOptions
from sucre.preprocess.words.lexicon import language_code
from sucre.resolver.clustering.rule_engine import CONSTRAINTS
from sucre.resolver.model import Model
from sucre.resolver.resolver import Detect, StagedResolver


def detector_name(model: Model, options: DecodeOptions) -> str | None:
    """None for gold markables; `rules` leaves the choice of rule detector to each document."""
    asked = options.detector or options.conventions
    if (options.markables or ("detected" if asked else model.description.markables)) == "gold":
        return None
    name = options.detector or (
        "learned" if model.detector and not options.conventions else "rules"
    )
    if name == "learned" and not model.detector:
        raise SucreError("the model has no learned detector; train it with --markables detected")
    if name == "learned" and options.conventions:
        raise SucreError("--convention is for the rule detectors; a learned one follows its corpus")
    return name


def rule_detection(options: DecodeOptions) -> Detect:
    from sucre.detection.rules.detector import Conventions, detect_markables

    conventions = Conventions.parse(options.conventions)
    return partial(detect_markables, detector=options.detector, conventions=conventions)


def model_resolver(
    model: Model, options: DecodeOptions, constraints: Sequence[Rule] = ()
) -> StagedResolver:
    trained, name = model.description, detector_name(model, options)
    admissions = with_admission(model.program, options.admit, model.user_columns).admissions
    detect = None
    if name is not None:
        learned = name == "learned" and model.detector
        detect = LearnedDetection(learned) if learned else rule_detection(options)
    return StagedResolver(
        model.linker,
        Candidates(options.window or trained.window, admissions, options.mode or trained.mode),
        trained.threshold if options.threshold is None else options.threshold,
        [rule for rule in (*model.program.rules, *constraints) if rule.kind in CONSTRAINTS],
        trained.singleton_threshold if trained.singletons else inf,
        options.prune,
        detect,
    )


def annotation_notes(
    model: Model, annotation: str, language: str | None, resources: Collection[str] | None = None
) -> list[str]:
    """How the text to resolve differs from what the model was trained on."""
    trained, notes = model.description, []
    if annotation != trained.annotation:
        notes.append(
            f"The model was trained on '{trained.annotation}' annotation, but this text has "
            f"'{annotation}'. Their tags and labels differ, which costs accuracy; "
            "annotate both alike, or retrain."
        )
    if language and trained.language and language_code(language) != language_code(trained.language):
        notes.append(
            f"The model was trained on '{trained.language}', but this text is '{language}'."
        )
    if resources is not None:
        lacking = [name for name in trained.resources if name not in resources]
        notes += [
            f"The model was trained with `sucre annotate --{name}`; this corpus lacks it."
            for name in lacking
        ]
    return notes
