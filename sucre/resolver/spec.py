"""`ResolverSpec`: the options of decoding, and the form in which a run stores them."""

from dataclasses import dataclass, field
from typing import Any, Self

from sucre.corpus.choices import DetectorName, Markables, Mode, Zeros, check_choice, check_window
from sucre.corpus.errors import SucreError

VERSION = 1
"""Of the stored form. A record with no version is of the first."""

_SAME_KEYS = ("model", "rules", "threshold", "mode", "window", "admit", "prune", "all_links")


@dataclass(frozen=True, kw_only=True)
class ResolverSpec:
    """An option that is None is left to the model. A run stores the spec with those filled in.

    Files are compared by their digests, so a model is the same one wherever it has been moved.
    """

    model: str | None = field(default=None, compare=False)
    """A model file, or the name of a shipped model."""
    rules: str | None = field(default=None, compare=False)
    """Beside a model, its demolishing and certifying rules are constraints."""
    scores: str | None = field(default=None, compare=False)
    """A file of link scores, in place of a model and rules."""
    markables: Markables | None = None
    detector: DetectorName | None = None
    """For detected markables, a stored None means the rule detector that suits each document."""
    zeros: Zeros | None = None
    """Whose zeros a learned detector takes. None stays open: each document's own if it has any."""
    conventions: tuple[str, ...] = ()
    threshold: float | None = None
    mode: Mode | None = None
    window: int | None = None
    admit: str | None = None
    prune: bool = True
    all_links: bool = False
    characters: bool | None = None
    """Whether names and speakers are settled across each document."""
    digest: str | None = None
    """The SHA-256 of the model file or the score file."""
    rules_digest: str | None = None
    annotated: bool = False
    """Whether no resolver made the run: it is an annotator's, or a former gold."""
    quick_vectors: bool = field(default=True, compare=False)
    """For vectors that are computed on the way. A run that does not say had the slower kind."""

    def __post_init__(self) -> None:
        check_choice("kind of markables", self.markables, Markables)
        check_choice("detector", self.detector, DetectorName)
        if self.markables == "gold" and (self.detector or self.conventions):
            raise SucreError("--detector and --convention go with --markables detected")
        check_choice("source of zeros", self.zeros, Zeros)
        if self.markables == "gold" and self.zeros == "restored":
            raise SucreError("--zeros restored goes with --markables detected")
        check_choice("mode", self.mode, Mode)
        if self.characters and not self.model and self.name:
            raise SucreError("--characters works on a model's scores; give --model too")
        if self.characters and self.mode not in (None, "full"):
            raise SucreError("--characters links names and pronouns alike; leave out --mode")
        check_window(self.window)
        if self.threshold is not None and not abs(self.threshold) < 1e300:
            raise SucreError("the threshold must be a number")
        if not self.scores and self.threshold is not None and not 0 <= self.threshold <= 1:
            raise SucreError("the threshold is a confidence, from 0 to 1")

    @property
    def name(self) -> str | None:
        """What `sucre runs` lists as the model."""
        return self.model or self.rules or self.scores

    def to_record(self) -> dict[str, Any]:
        """The JSON of `run.options`. Users query its keys, so they may only be added to."""
        optional = {"sha256": self.digest, "rules_sha256": self.rules_digest, "zeros": self.zeros}
        return {
            "version": VERSION,
            "source": "gold" if self.markables == "gold" else self.detector or "rules",
            "conventions": list(self.conventions),
            "characters": self.characters,
            "quick_vectors": self.quick_vectors,
            **{key: getattr(self, key) for key in _SAME_KEYS},
            **{key: value for key, value in optional.items() if value},
        }

    @classmethod
    def from_record(cls, record: dict[str, Any], name: str | None) -> Self:
        """`name` is the run's `model` column, where a score file is named."""
        if record.get("version", 1) > VERSION:
            raise SucreError("the run was made by a newer release of SUCRE; upgrade to use it")
        source = record["source"]
        if "annotator" in record:
            return cls(markables="detected", threshold=0.0, mode="full", annotated=True)
        return cls(
            scores=None if record.get("model") or record.get("rules") else name,
            markables="gold" if source == "gold" else "detected",
            detector=None if source in ("gold", "rules") else source,
            conventions=tuple(record.get("conventions", ())),
            characters=record.get("characters", False),
            quick_vectors=record.get("quick_vectors", False),
            zeros=record.get("zeros"),
            digest=record.get("sha256"),
            rules_digest=record.get("rules_sha256"),
            **{key: record[key] for key in _SAME_KEYS if key in record},
        )
