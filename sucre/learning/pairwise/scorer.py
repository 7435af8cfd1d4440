"""The mention-pair scorers: a decision tree, linear models, and any imported estimator."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from sucre.corpus.errors import SucreError
from sucre.corpus.links import Links, ScoredLinks, join_links
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, group_starts
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Evaluator, Frame
from sucre.learning.encoding.bins import cell_count
from sucre.learning.encoding.encoder import Encoder
from sucre.learning.pairwise.classifiers import Classifier, DecisionTree, Linear, built_in_estimator
from sucre.learning.pairwise.estimators import Estimator, make_estimator
from sucre.learning.pairwise.fitting import check_parameters
from sucre.learning.pairwise.sampling import sample_examples
from sucre.learning.pairwise.tree_rules import TreeRules
from sucre.learning.scorer import (
    WORD_BYTES,
    Branch,
    ExplainedScores,
    Importance,
    LinkScorer,
    Trained,
    TrainingSet,
)

AnyClassifier = TypeVar("AnyClassifier", bound=Classifier)

_DOCUMENTS_SHARE = 0.3
"""Of the memory budget. The rest is left for the sample of links."""


@contextmanager
def _warnings_as_notes(name: str, progress: Progress) -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        yield
    for message in dict.fromkeys(" ".join(str(each.message).split()) for each in caught):
        progress.note(f"{name} warns: {message}")


@dataclass
class PairwiseScorer(LinkScorer, Generic[AnyClassifier]):
    """It leaves out features of entities, since it scores all links before any is made."""

    encoder: Encoder
    classifier: AnyClassifier

    classifier_type: ClassVar[Any]
    matrix_copies: ClassVar[int] = 5
    """Of the matrix in memory: scikit-learn's linear solvers copy it twice, in doubles."""

    @classmethod
    def check(cls, name: str, parameters: dict[str, Any]) -> None:
        if parameters:
            check_parameters(built_in_estimator(name), parameters)

    @classmethod
    def estimate_memory(cls, words: Array, markables: Array, features: int, width: int) -> Array:
        return words * (WORD_BYTES / _DOCUMENTS_SHARE)

    @classmethod
    def train(cls, name: str, training: TrainingSet) -> Trained:
        encoder, held_out_encoder, examples, folds = sample_examples(training, cls.matrix_copies)
        if examples.labels.all():
            raise SucreError(
                "every training link is coreferent; a classifier needs some that are not"
            )
        fit, held_out = cls.classifier_type.fit, {}
        progress = training.progress
        with _warnings_as_notes(name, progress), progress.stage(f"Training {name}", 2) as advance:
            seen = folds != 0
            if len(np.unique(examples.labels[seen])) == 2:
                scorer = cls(held_out_encoder, fit(name, examples.take(seen), training.parameters))
                for number in np.flatnonzero(np.equal(training.folds, 0)).tolist():
                    evaluator = Evaluator(training.documents[number])
                    blocks = training.candidates.blocks(evaluator)
                    held_out[number] = scorer.score(evaluator, blocks)
            advance()
            return Trained(cls(encoder, fit(name, examples, training.parameters)), held_out)

    @classmethod
    def load(
        cls, name: str, state: dict[str, Any], features: list[Feature], trust: Collection[str]
    ) -> Self:
        encoder = Encoder.from_state(state["encoder"], features)
        return cls(encoder, cls.classifier_type.from_state(state["classifier"], trust))

    def state(self) -> dict[str, Any]:
        return {"encoder": self.encoder.state(), "classifier": self.classifier.state()}

    @property
    def features(self) -> list[Feature]:
        return self.encoder.features

    def score(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> ScoredLinks:
        scored, confidences = [], [np.zeros(0)]
        for links in blocks:
            scored.append(links)
            matrix = self.encoder.encode(evaluator.links(*links))
            # A document at a time, since an estimator's rounding may depend on the other rows.
            starts = group_starts(evaluator.rows.owners("markable")[links.second])
            confidences += map(self.classifier.predict, np.split(matrix, starts[1:]))
        return ScoredLinks(join_links(scored), np.concatenate(confidences))

    def explain(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> ExplainedScores:
        def shares(shown: Links) -> dict[str, Array]:
            table = np.zeros((shown.size, len(self.features)))
            self.classifier.predict(self.encoder.encode(evaluator.links(*shown)), table)
            return {each.name: column for each, column in zip(self.features, table.T, strict=True)}

        return ExplainedScores(self.score(evaluator, blocks), shares)


class TreeScorer(PairwiseScorer[DecisionTree]):
    classifier_type, matrix_copies = DecisionTree, 3

    def importance(self) -> Importance:
        tested = self.classifier.columns[self.classifier.left >= 0]
        return Importance("tests in the tree", Counter(self.features[c].name for c in tested))

    def decision_paths(self, frame: Frame) -> list[list[str]]:
        return list(map(TreeRules(self.encoder, self.classifier).path, self.encoder.encode(frame)))

    def branches(self, depth: int) -> list[Branch]:
        return list(TreeRules(self.encoder, self.classifier).branches(depth))


class LinearScorer(PairwiseScorer[Linear]):
    classifier_type = Linear

    def importance(self) -> Importance:
        stops = np.cumsum([cell_count([edges]) for edges in self.classifier.edges])
        weights = zip(self.features, np.split(self.classifier.weights, stops[:-1]), strict=True)
        return Importance("range of weights", {f.name: float(np.ptp(own)) for f, own in weights})


class EstimatorScorer(PairwiseScorer[Estimator]):
    classifier_type = Estimator

    @classmethod
    def check(cls, name: str, parameters: dict[str, Any]) -> None:
        make_estimator(name, parameters)
