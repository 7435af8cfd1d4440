"""The explanation of one markable, as the terminal, the report and --json all show it."""

from dataclasses import asdict, dataclass, field
from enum import Enum, auto
from typing import Any, Self

from sucre.analysis.excerpts import short_text
from sucre.corpus.document import NO_ROW, Document


class Fate(Enum):
    """What became of the gold antecedent. The name is its code in JSON, and the value its text."""

    CHOSEN = "It was chosen."
    OUTSCORED = "It lost to another candidate."
    BELOW_THRESHOLD = "Its confidence did not pass the threshold."
    NOT_STORED = "The run stored no score for it."
    PRUNED = "It was pruned before the model looked at it closely."
    DEMOLISHED = "A demolishing rule ruled out its entity."
    INACCESSIBLE = "No access rule lets the anaphor reach it."
    OUTSIDE_WINDOW = "It is outside the window of candidates."
    UNDETECTED = "It was not detected, nor any other earlier markable of its entity."
    OTHER_MODE = "This mode does not consider the link."
    ANAPHOR_UNDETECTED = "The anaphor itself was not detected."
    NEW = "None: in the key, this markable starts an entity."
    FALSE_MARKABLE = "None: the key does not have this markable."
    NO_GOLD = "Unknown: the corpus has no gold markables."


class ReasonKind(Enum):
    WEIGHTED = auto()
    """A feature, or a promoting or demoting rule."""
    REMAINDER = auto()
    """A share that belongs to no one feature, and so has no value."""
    CERTIFIED = auto()
    DEMOLISHED = auto()
    INACCESSIBLE = auto()


@dataclass(frozen=True)
class Mention:
    id: int | None
    """A markable that was detected only for this explanation has none."""
    text: str
    sentence: int
    row: int

    @classmethod
    def optional(cls, document: Document, row: int) -> Self | None:
        return None if row == NO_ROW else cls.of(document, int(row))

    @classmethod
    def of(cls, document: Document, row: int) -> Self:
        markables = document.markables
        number, sentence = markables["id"][row], document.words["sentence"][markables["begin"][row]]
        known = None if number is None else int(number)
        return cls(known, short_text(document, row), int(sentence) + 1, row)


@dataclass(frozen=True)
class Reason:
    name: str
    value: bool | float | str | None
    share: float | None
    """What it added to the score. A rule that decides outright has none."""
    kind: ReasonKind = ReasonKind.WEIGHTED

    @property
    def value_text(self) -> str:
        if self.value is None:
            return "" if self.kind is ReasonKind.REMAINDER else "missing"
        if isinstance(self.value, bool):
            return str(self.value).lower()
        return self.value if isinstance(self.value, str) else f"{self.value:.4g}"


@dataclass(frozen=True)
class Candidate:
    markable: Mention
    confidence: float
    chosen: bool
    correct: bool | None
    reasons: list[Reason] = field(default_factory=list)
    path: list[str] = field(default_factory=list)
    """The tests that the link passed in a decision tree."""


@dataclass(frozen=True)
class Explanation:
    document: str
    markable: Mention
    context: str
    decision: str
    threshold: float
    considered: int | None
    """How many candidates it had, of which `candidates` are the best. A stored run does not say."""
    candidates: list[Candidate]
    gold_antecedent: Mention | None
    gold_fate: Fate
    error: str | None
    right: bool | None
    """None if it is not judged: the mode does not resolve it, or there are no gold markables."""
    antecedent: Mention | None
    """The chosen one."""
    nearest_gold: Mention | None
    """The one that lists of errors name, whereas `gold_antecedent` is the one that came closest."""

    @property
    def verdict(self) -> str:
        if self.gold_fate is Fate.NO_GOLD:
            return ""
        return self.error or ("right" if self.right else "not judged in this mode")

    @property
    def candidates_heading(self) -> str:
        shown, considered = len(self.candidates), self.considered
        count = "Stored links" if considered is None else f"Candidates: {shown} of {considered}"
        return f"{count}; threshold {self.threshold:.3f}"

    def as_dict(self) -> dict[str, Any]:
        plain = asdict(self, dict_factory=lambda items: {k: v for k, v in items if k != "kind"})
        return plain | {"gold_fate": self.gold_fate.name.lower().replace("_", " ")}
