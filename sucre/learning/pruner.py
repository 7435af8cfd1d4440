"""A few small trees over a few cheap features, which pick each anaphor's likely antecedents."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sucre.corpus.links import Links, join_links
from sucre.corpus.table import Array
from sucre.fdl.program import Feature
from sucre.fdl.tree import walk
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.boosting import Boosting, Trees
from sucre.learning.choices import Choices
from sucre.learning.encoding import Encoder, TrainingMatrix
from sucre.learning.linker import Lesson
from sucre.learning.links import previous_mates

SURVIVORS = 8
_ROUNDS, _FEATURES, _SAMPLE_LINKS = 12, 20, 500_000
_SETTINGS = {"learning_rate": 0.45, "num_leaves": 48, "lambda_l2": 10.0, "max_delta_step": 3.0}
_COSTLY = {"edit_distance", "path", "path_length", "python", "concatenate", "substring"}
_COSTLY |= {"join", "filter", "map", "distinct"}


def _is_cheap(feature: Feature) -> bool:
    """Work on one markable is shared by all its links, so only work on both counts."""
    costly = any(node.op in _COSTLY and len(node.variables) > 1 for node in walk([feature.tree]))
    return not (costly or feature.tree.uses_entities or feature.kind == "text")


@dataclass
class Pruner:
    encoder: Encoder
    trees: Trees

    def survivors(
        self, evaluator: Evaluator, blocks: Iterable[Links], prune: bool = True
    ) -> tuple[Links, Array]:
        """The best few links of each anaphor, with their scores."""
        kept, kept_scores = [], [np.zeros(0)]
        for links in blocks:
            scores = self.trees.scores(self.encoder.encode(evaluator.links(*links)))
            rows = links.best(scores, SURVIVORS) if prune else np.arange(links.size)
            kept.append(links.take(rows))
            kept_scores.append(scores[rows])
        return join_links(kept), np.concatenate(kept_scores)

    def state(self) -> dict[str, Any]:
        return {"encoder": self.encoder.state(), "trees": self.trees.text.encode()}

    @classmethod
    def from_state(cls, state: dict[str, Any], features: list[Feature]) -> Self:
        return cls(Encoder.from_state(state["encoder"], features), Trees(state["trees"].decode()))


def train_pruner(lesson: Lesson) -> Pruner:
    """It learns from a sample of the anaphors that have an antecedent."""
    entities = [document.entity_numbers() for document in lesson.documents]
    anaphors = [previous_mates(numbers, numbers >= 0) >= 0 for numbers in entities]
    cheap = list(filter(_is_cheap, lesson.features))
    wanted = min(_SAMPLE_LINKS, lesson.cells // max(len(cheap), 1))
    window = lesson.candidates.window
    rate = wanted / max(1, sum(np.minimum(np.flatnonzero(each), window).sum() for each in anaphors))
    random = np.random.default_rng(lesson.seed)
    rows, truths, groups, offset = TrainingMatrix(cheap), [], [], 0
    for number, document in enumerate(lesson.progress.track(lesson.documents, "Sampling links")):
        evaluator = Evaluator(document)
        chosen = anaphors[number] & (random.random(len(document.markables)) < rate)
        for links in lesson.candidates.blocks(evaluator, chosen):
            reachable = np.isin(links.second, links.second[links.coreferent(entities[number])])
            links = links.take(reachable)
            rows.add(evaluator.links(*links), number)
            truths.append(links.coreferent(entities[number]))
            groups.append(links.second + offset)
        offset += len(document.markables)
    if not truths or not cheap:
        return Pruner(Encoder([], {}, {}), Trees(""))
    choices = Choices(np.concatenate(truths), np.concatenate(groups), new_entity=False)
    encoder, matrix, _ = rows.finish(choices.truths)
    settings = {**_SETTINGS, "seed": lesson.seed}
    with lesson.progress.stage("Training the pruner", 2 * _ROUNDS) as advance:
        trees = Boosting(matrix, encoder.categorical, choices, settings).fit(
            _ROUNDS, on_round=advance
        )
        if trees.rounds and len(cheap) > _FEATURES:
            gains = trees.booster.feature_importance("gain")
            useful = sorted(np.argsort(-gains, kind="stable")[:_FEATURES].tolist())
            encoder = encoder.subset(useful)
            boosting = Boosting(matrix[:, useful], encoder.categorical, choices, settings)
            trees = boosting.fit(_ROUNDS, on_round=advance)
    return Pruner(encoder, trees)
