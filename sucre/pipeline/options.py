"""The options of each job. Importing them imports nothing heavy."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from sucre.corpus.errors import SucreError, suggest

Mode: TypeAlias = Literal["full", "noun", "pronoun"]
Match: TypeAlias = Literal["exact", "partial", "head"]
Sampling: TypeAlias = Literal["paper", "soon", "all"]
Purpose: TypeAlias = Literal["train", "decode"]
Engine: TypeAlias = Literal["numpy", "sql"]
Markables: TypeAlias = Literal["gold", "detected"]
DetectorName: TypeAlias = Literal["learned", "dependencies", "trees"]
Level: TypeAlias = Literal["link", "word", "markable", "sentence", "paragraph", "document"]

CLASSIFIERS = ("ranker", "tree", "bayes", "svm", "maxent")
WINDOW = 100
ABLATION_CACHE = Path(".sucre-cache")


def check_choice(name: str, value: str | None, choices: Any) -> None:
    if value is not None and value not in get_args(choices):
        raise SucreError(f"there is no {name} '{value}'; {suggest(value, get_args(choices))}")


def repeated(values: str | Iterable[str] | None) -> tuple[str, ...]:
    """The values of an option that can be given several times."""
    return (values,) if isinstance(values, str) else tuple(values or ())


def _check_window(window: int | None) -> None:
    if window is not None and not 1 <= window <= 1_000_000:
        raise SucreError("the window must be from 1 to 1,000,000 markables")


@dataclass(frozen=True)
class LinkOptions:
    """Which links to generate."""

    purpose: Purpose = "decode"
    window: int = WINDOW
    admit: str | None = None
    sampling: Sampling = "paper"
    mode: Mode = "full"

    def __post_init__(self) -> None:
        check_choice("purpose", self.purpose, Purpose)
        check_choice("sampling", self.sampling, Sampling)
        check_choice("mode", self.mode, Mode)
        _check_window(self.window)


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
    """Whether the ranker reads the corpus's word vectors, if it has any."""
    seed: int = 0
    memory: float = 3.0
    """In gigabytes."""

    def __post_init__(self) -> None:
        check_choice("kind of markables", self.markables, Markables)
        if self.classifier not in CLASSIFIERS and not {".", ":"} & set(self.classifier):
            hint = suggest(self.classifier, [*CLASSIFIERS, "an import path"])
            raise SucreError(f"there is no classifier '{self.classifier}'; {hint}")
        if not 0 <= self.seed < 2**31:
            raise SucreError("the seed must be from 0 to 2,147,483,647")
        if not 0.5 <= self.memory <= 1e6:
            raise SucreError("training needs a memory budget of at least 0.5 GB")


@dataclass(frozen=True)
class DecodeOptions:
    """What is None is taken from the model."""

    model: Path | None = None
    rules: str | Path | None = None
    """Beside a model, its demolishing and certifying rules are constraints."""
    scores: Path | None = None
    markables: Markables | None = None
    detector: DetectorName | None = None
    conventions: tuple[str, ...] = ()
    threshold: float | None = None
    mode: Mode | None = None
    window: int | None = None
    admit: str | None = None
    prune: bool = True
    all_links: bool = False
    trust: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if bool(self.model or self.rules) == bool(self.scores):
            raise SucreError("give --model, --rules or both; or else --scores")
        check_choice("kind of markables", self.markables, Markables)
        check_choice("detector", self.detector, DetectorName)
        if self.markables == "gold" and (self.detector or self.conventions):
            raise SucreError("--detector and --convention go with --markables detected")
        check_choice("mode", self.mode, Mode)
        _check_window(self.window)
        if self.threshold is not None and not abs(self.threshold) < 1e300:
            raise SucreError("the threshold must be a number")
        if not self.scores and self.threshold is not None and not 0 <= self.threshold <= 1:
            raise SucreError("the threshold is a confidence, from 0 to 1")
