"""What a trained linker reads, and how much it leans on each feature."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sucre.fdl.program import Feature
from sucre.learning.encoding.bins import cell_count
from sucre.learning.pairwise.classifiers import DecisionTree, Linear
from sucre.learning.pairwise.scorer import Pairwise
from sucre.learning.pairwise.tree_rules import TreeRules
from sucre.learning.ranker.scorer import Ranker
from sucre.learning.scorer import Linker


class Use(NamedTuple):
    measure: str
    percentages: dict[str, float]
    """By feature, the most used first."""


def features_of(linker: Linker) -> dict[str, Feature]:
    return {feature.name: feature for feature in linker.features}


def tree_rules(linker: Linker | None) -> TreeRules | None:
    if isinstance(linker, Pairwise) and isinstance(linker.classifier, DecisionTree):
        return TreeRules(linker.encoder, linker.classifier)
    return None


def feature_use(linker: Linker) -> Use:
    """An outside estimator does not say, so its list is empty."""
    amounts: Mapping[str, float] = {}
    names = list(features_of(linker))
    model = linker.classifier if isinstance(linker, Pairwise) else None
    if isinstance(linker, Ranker):
        measure = "gain in the boosted trees"
        amounts = dict(zip(names, linker.correction.trees.gains.tolist(), strict=True))
    elif isinstance(model, DecisionTree):
        measure = "tests in the tree"
        amounts = Counter(names[column] for column in model.columns[model.left >= 0])
    elif isinstance(model, Linear):
        measure, stops = "range of weights", np.cumsum([cell_count([e]) for e in model.edges])
        ranges = (float(np.ptp(weights)) for weights in np.split(model.weights, stops[:-1]))
        amounts = dict(zip(names, ranges, strict=True))
    else:
        measure = ""
    total, ranked = sum(amounts.values()), sorted(amounts.items(), key=lambda pair: -pair[1])
    return Use(measure, {name: 100 * amount / total for name, amount in ranked if amount})
