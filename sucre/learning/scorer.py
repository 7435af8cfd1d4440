"""What every trained link scorer offers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from sucre.corpus.document import Document
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.progress import Progress
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import Candidates


class Linker(Protocol):
    @property
    def features(self) -> list[Feature]: ...

    def score(
        self,
        evaluator: Evaluator,
        blocks: Iterable[Links],
        prune: bool = True,
        explain: bool = False,
    ) -> ScoredLinks: ...

    def state(self) -> dict[str, Any]: ...


@dataclass
class Lesson:
    """Everything that a linker is trained from."""

    documents: Sequence[Document]
    features: list[Feature]
    candidates: Candidates
    sampling: str = "paper"
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    cells: int = 100_000_000
    """How many feature values may be in memory at once."""
    progress: Progress = field(default_factory=Progress)
    vectors: bool = False
    """Whether to read the documents' word vectors."""


class Trained(NamedTuple):
    linker: Linker
    held_out: dict[int, ScoredLinks]
    """By document number: scores from a linker that had not seen the document."""
