"""Building a `Resolver` from a spec, with a model, rules or both."""

from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from sucre.corpus.choices import WINDOW
from sucre.corpus.columns import UserColumns
from sucre.corpus.errors import SucreError
from sucre.detection.detector import Detector
from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.detector import RuleDetector
from sucre.fdl.compiler import with_admission
from sucre.fdl.program import Program
from sucre.learning.candidates import Candidates
from sucre.resolver.resolver import Resolver
from sucre.resolver.spec import ResolverSpec

if TYPE_CHECKING:  # it imports SciPy, which rules alone do not need
    from sucre.resolver.model import Model

DEFAULT_THRESHOLD = 0.5
CANNOT_RESTORE = "So its dropped pronouns are missed; `train --markables detected` restores them."


def build_resolver(
    spec: ResolverSpec,
    model: "Model | None",
    rules: Program | None = None,
    has_gold: bool = True,
    user_columns: UserColumns | None = None,
) -> tuple[Resolver, ResolverSpec]:
    """The resolver, and the spec with every option that was left open filled in.

    `user_columns` are the database's, which the spec's --admit may read.
    """
    spec, detector = _choose_detector(spec, model, has_gold)
    rules = rules or Program("")
    if model is None:
        candidates = Candidates(spec.window or WINDOW, rules.admissions, spec.mode or "full")
        resolver = Resolver(None, candidates, DEFAULT_THRESHOLD, rules.rules)
    else:
        trained = model.description
        admissions = with_admission(model.program, spec.admit, user_columns or {}).admissions
        resolver = Resolver(
            model.scorer,
            Candidates(spec.window or trained.window, admissions, spec.mode or trained.mode),
            trained.threshold,
            [rule for rule in (*model.program.rules, *rules.rules) if rule.kind.is_constraint],
            trained.singleton_threshold if trained.singletons else inf,
            spec.prune,
            partly_marked_zeros=trained.partly_marked_zeros,
        )
    threshold = resolver.threshold if spec.threshold is None else spec.threshold
    window, mode = resolver.candidates.window, resolver.candidates.mode
    characters = spec.characters
    if characters is None:  # settling could overrule the user's own rules
        characters = bool(model and model.description.characters and not spec.rules)
    characters = characters and mode == "full"
    return (
        replace(resolver, threshold=threshold, detector=detector, characters=characters),
        replace(spec, threshold=threshold, window=window, mode=mode, characters=characters),
    )


def _choose_detector(
    spec: ResolverSpec, model: "Model | None", has_gold: bool
) -> tuple[ResolverSpec, Detector | None]:
    by_default = model.description.markables == "detected" if model else not has_gold
    restores = spec.zeros == "restored"
    asked = spec.markables == "detected" or spec.detector or spec.conventions or restores
    if spec.markables == "gold" or not (asked or by_default):
        return replace(spec, markables="gold"), None
    learned = model.detector if model else None
    if restores and not (learned and learned.restorer and spec.detector in (None, "learned")):
        raise SucreError(
            "only a learned detector restores zeros: train with --markables detected on a corpus "
            "that has them as empty nodes"
        )
    if spec.detector != "learned" and (spec.detector or spec.conventions or not learned):
        detector = RuleDetector(spec.detector, Conventions.parse(spec.conventions))
        return replace(spec, markables="detected"), detector
    if not model:
        raise SucreError("a learned detector comes with a model; give --model too")
    if not learned:
        raise SucreError("the model has no learned detector; train it with --markables detected")
    if spec.conventions:
        raise SucreError("--convention is for the rule detectors; a learned one follows its corpus")
    return replace(spec, markables="detected", detector="learned"), replace(
        learned, zeros=spec.zeros
    )
