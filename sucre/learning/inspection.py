"""What a trained linker reads, and how much it leans on each feature."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from sucre.fdl.program import Feature
from sucre.learning.bins import cell_count
from sucre.learning.classifiers import DecisionTree, Linear
from sucre.learning.linker import Linker
from sucre.learning.pairwise import Pairwise
from sucre.learning.tree_rules import TreeRules


class Use(NamedTuple):
    measure: str
    percentages: dict[str, float]
    """By feature, the most used first."""


def _passes(ranker: Any) -> list[Any]:
    return [each for each in (ranker.pairs, ranker.entities) if each]


def features_of(linker: Linker) -> dict[str, Feature]:
    parts = [linker] if isinstance(linker, Pairwise) else _passes(linker)
    return {feature.name: feature for part in parts for feature in part.encoder.features}


def tree_rules(linker: Linker | None) -> TreeRules | None:
    if isinstance(linker, Pairwise) and isinstance(linker.classifier, DecisionTree):
        return TreeRules(linker.encoder, linker.classifier)
    return None


def feature_use(linker: Linker) -> Use:
    """An outside estimator does not say, so its list is empty."""
    amounts: dict[str, float] = Counter()
    names = list(features_of(linker))
    if not isinstance(linker, Pairwise):
        measure, passes = "gain in the boosted trees", _passes(linker)
        for level, each in enumerate(passes):
            # A pass reads its own features, then those of the pass before it.
            columns = [name for earlier in passes[level::-1] for name in earlier.names]
            gains = each.trees.booster.feature_importance("gain") if each.trees.rounds else []
            for name, gain in zip(columns, gains, strict=False):
                amounts[name] += float(gain)
    elif isinstance(model := linker.classifier, DecisionTree):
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
