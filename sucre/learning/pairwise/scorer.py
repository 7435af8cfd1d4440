"""Linkers that classify each link on its own."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.errors import SucreError
from sucre.corpus.links import Links, ScoredLinks, join_links
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import training_links
from sucre.learning.encoding.encoder import FOLDS, Encoder, TrainingMatrix
from sucre.learning.pairwise.classifiers import DecisionTree, Examples, Linear
from sucre.learning.pairwise.estimators import Estimator
from sucre.learning.scorer import Lesson, Trained

LINEAR = ("bayes", "svm", "maxent")

# scikit-learn copies the matrix. Its linear solvers do so twice, in doubles with indices.
_TREE_COPIES, _OTHER_COPIES = 3, 5


@dataclass
class Pairwise:
    encoder: Encoder
    classifier: DecisionTree | Linear | Estimator

    @property
    def features(self) -> list[Feature]:
        return self.encoder.features

    def score(
        self,
        evaluator: Evaluator,
        blocks: Iterable[Links],
        prune: bool = True,
        explain: bool = False,
    ) -> ScoredLinks:
        names = [feature.name for feature in self.encoder.features]
        scored, confidences, tables = [], [np.zeros(0)], [np.zeros((0, len(names)))]
        for links in blocks:
            matrix = self.encoder.encode(evaluator.links(*links))
            if explain:
                tables.append(np.zeros((links.size, len(names))))
            confidences.append(self.classifier.predict(matrix, tables[-1] if explain else None))
            scored.append(links)
        shares = dict(zip(names, np.concatenate(tables).T, strict=True)) if explain else None
        return ScoredLinks(join_links(scored), np.concatenate(confidences), shares)

    def state(self) -> dict[str, Any]:
        return {"encoder": self.encoder.state(), "classifier": self.classifier.state()}

    @classmethod
    def from_state(
        cls, name: str, state: dict[str, Any], features: list[Feature], trust: Collection[str]
    ) -> Self:
        encoder, saved = Encoder.from_state(state["encoder"], features), state["classifier"]
        if name == "tree":
            return cls(encoder, DecisionTree.from_state(saved))
        return cls(
            encoder,
            Linear.from_state(saved) if name in LINEAR else Estimator.from_state(saved, trust),
        )


def _distances(links: Links, labels: Array) -> Array:
    """What makes a link less worth keeping. Positives are rare, so they count as near."""
    return np.where(labels, 1, links.second - links.first)


def _reach(lesson: Lesson, budget: int) -> float:
    """Keeping each link with the chance reach / distance fills the budget."""
    counts = np.zeros(max(len(document.markables) for document in lesson.documents) + 1)
    for document in lesson.documents:
        entities = document.entity_numbers()
        for links in training_links(document, lesson.sampling, lesson.candidates.mode):
            distances = _distances(links, links.coreferent(entities))
            counts += np.bincount(distances, minlength=len(counts))
    if counts.sum() <= budget:
        return np.inf
    lesson.progress.note(
        f"To stay within memory, training uses a weighted sample of about {budget:,} "
        f"of the {int(counts.sum()):,} links; --memory allows more."
    )
    reaches, distances = np.geomspace(1e-3, len(counts), 400), np.arange(1, len(counts))
    sizes = [counts[1:] @ np.minimum(1, reach / distances) for reach in reaches]
    return float(np.interp(budget, sizes, reaches))


def _examples(
    lesson: Lesson, features: list[Feature], copies: int
) -> tuple[Encoder, Encoder, Examples, Array]:
    """The encoder, one blind to the held-out fold, the examples, and their document numbers."""
    reach = _reach(lesson, lesson.cells // (copies * len(features)))
    random = np.random.default_rng(lesson.seed)
    collected, labels, weights = TrainingMatrix(features), [], []
    for number, document in enumerate(
        lesson.progress.track(lesson.documents, "Computing features")
    ):
        evaluator, entities = Evaluator(document), document.entity_numbers()
        for links in training_links(document, lesson.sampling, lesson.candidates.mode):
            truths = links.coreferent(entities)
            chances = np.minimum(1, reach / _distances(links, truths))
            kept = random.random(links.size) < chances
            collected.add(evaluator.links(*links.take(kept)), number)
            labels.append(truths[kept])
            weights.append(1 / chances[kept])
    truths = np.concatenate(labels)
    encoder, matrix, numbers = collected.finish(truths)
    examples = Examples(matrix, encoder.categorical, truths, np.concatenate(weights), lesson.seed)
    return encoder, collected.blind_encoder(encoder), examples, numbers


def train_pairwise(name: str, lesson: Lesson) -> Trained:
    """Features that speak of entities are left out: only the ranker has an entity pass."""
    features = [feature for feature in lesson.features if not feature.tree.uses_entities]
    copies = _TREE_COPIES if name == "tree" else _OTHER_COPIES
    encoder, blind, examples, numbers = _examples(lesson, features, copies)
    if examples.labels.all():
        raise SucreError("every training link is coreferent; a classifier needs some that are not")

    def fit(chosen: Examples) -> Pairwise:
        if name == "tree":
            return Pairwise(encoder, DecisionTree.fit(chosen, lesson.parameters))
        kind = Linear if name in LINEAR else Estimator
        return Pairwise(encoder, kind.fit(name, chosen, lesson.parameters))

    held_out = {}
    with lesson.progress.stage(f"Training {name}", 2) as advance:
        seen = numbers % FOLDS != 0
        if len(np.unique(examples.labels[seen])) == 2:
            linker = Pairwise(blind, fit(examples.take(seen)).classifier)
            for number in range(0, len(lesson.documents), FOLDS):
                evaluator = Evaluator(lesson.documents[number])
                held_out[number] = linker.score(evaluator, lesson.candidates.blocks(evaluator))
        advance()
        return Trained(fit(examples), held_out)
