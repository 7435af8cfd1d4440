"""`LinkScorer`, the interface of every classifier and ranker of links."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from sucre.corpus.attention import ATTENTION
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.pool import ONE_CORE, Pool, Result
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Entities, Evaluator, Frame
from sucre.learning.candidates import Candidates
from sucre.learning.supervision import folds_of

WORD_BYTES = 900
"""The memory that a word takes with all its columns, as measured."""


@dataclass
class TrainingSet:
    """Documents with gold entities, and the settings for training a scorer on them."""

    documents: Sequence[Document]
    features: list[Feature]
    candidates: Candidates
    sampling: str = "paper"
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    max_values: int = 100_000_000
    """How many feature values may be in memory at once."""
    progress: Progress = field(default_factory=Progress)
    vectors: bool = False
    """Whether to read the documents' word vectors."""
    pool: Pool = ONE_CORE
    meanwhile: Callable[[], None] = lambda: None
    """Work of the caller's own, which a scorer may do while it waits for the pool."""

    @cached_property
    def folds(self) -> list[int]:
        return list(folds_of(self.documents).tolist())

    @property
    def attention(self) -> bool:
        """Whether to read the encoder's attention too, which older corpora lack."""
        return self.vectors and all(ATTENTION in each.words for each in self.documents)

    def map(
        self,
        label: str,
        function: Callable[..., Result],
        *others: Iterable[Any],
        numbers: Sequence[int] | None = None,
    ) -> Iterator[Result]:
        """The function of each document, or of those `numbers`, and of its item in the `others`."""
        documents = self.documents if numbers is None else [self.documents[n] for n in numbers]
        results = self.pool.map(function, documents, *others)
        return self.progress.track(results, label, len(documents))


class Trained(NamedTuple):
    scorer: "LinkScorer"
    held_out: dict[int, ScoredLinks]
    """By index in the training set: a document's scores from a scorer trained without it."""


class Remainder(StrEnum):
    """A share of a link's score that belongs to no one feature."""

    VECTORS = "(vectors)"
    BASE = "(base)"
    OTHERS = "(all others)"


class ExplainedScores(NamedTuple):
    scored: ScoredLinks
    shares: Callable[[Links], dict[str, Array]]
    """For any links: what each feature, by name, and each `Remainder` added to their scores."""
    entities: Entities | None = None
    """The clustering that the features of entities were computed on."""


class Importance(NamedTuple):
    measure: str
    by_feature: Mapping[str, float]


class Branch(NamedTuple):
    """One branch of a decision tree, with its test in the feature language."""

    depth: int
    test: str
    confidence: float
    leaf: bool


class LinkScorer(ABC):
    """`name` is always the value of --classifier. `sucre.learning.registry` maps it to a class."""

    reads_vectors: ClassVar[bool] = False
    reads_entities: ClassVar[bool] = False
    is_calibrated: ClassVar[bool] = False
    """Whether its confidences are probabilities, so that 0.5 is a fair threshold untuned."""
    quick_parameters: ClassVar[dict[str, Any]] = {}
    """Parameters that trade accuracy for speed, for --quick."""

    @classmethod  # noqa: B027
    def check(cls, name: str, parameters: dict[str, Any]) -> None:
        """Refuse a bad name or parameter before the corpus is read."""

    @classmethod
    @abstractmethod
    def estimate_memory(cls, words: Array, markables: Array, features: int, width: int) -> Array:
        """The bytes that training needs for each document. `width` is that of a word vector."""

    @classmethod
    @abstractmethod
    def train(cls, name: str, training: TrainingSet) -> Trained: ...

    def check_adaptable(self) -> None:
        if type(self).adapt is LinkScorer.adapt:
            raise SucreError("--from takes a ranker; train this classifier on all its corpora anew")

    def adapt(self, training: TrainingSet) -> Trained:
        """A scorer that starts from this one, and learns on from a few documents."""
        raise NotImplementedError

    @classmethod
    @abstractmethod
    def load(
        cls, name: str, state: dict[str, Any], features: list[Feature], trust: Collection[str]
    ) -> "LinkScorer": ...

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """JSON values, arrays and bytes for `load`. The keys are part of the file format."""

    @property
    @abstractmethod
    def features(self) -> list[Feature]: ...

    @property
    def reads_attention(self) -> bool:
        return False

    @abstractmethod
    def score(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> ScoredLinks:
        """Confidences from 0 to 1. With `prune`, unlikely links may be left out."""

    @abstractmethod
    def explain(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> ExplainedScores:
        """The same scores, with their attribution to features."""

    def importance(self) -> Importance:
        """How much the scorer relies on each feature, if it can say."""
        return Importance("", {})

    def decision_paths(self, frame: Frame) -> list[list[str]]:
        """For a decision tree: the tests that each link passes."""
        return [[] for _ in range(frame.size)]

    def branches(self, depth: int) -> list[Branch]:
        """For a decision tree: its top `depth` levels."""
        return []
