"""A decision tree in the names and values of the user's features."""

import json
from collections.abc import Iterator

import numpy as np

from sucre.corpus.table import Array
from sucre.learning.encoding.encoder import Encoder
from sucre.learning.pairwise.classifiers import DecisionTree, with_rates
from sucre.learning.scorer import Branch

RARE_VALUES = "(rare values)"

Possible = dict[int, Array]
"""By column: which of a category's values the tests so far let through."""


class TreeRules:
    def __init__(self, encoder: Encoder, tree: DecisionTree) -> None:
        self._encoder, self._tree = encoder, tree

    def _is_leaf(self, node: int) -> bool:
        return bool(self._tree.left[node] <= node)

    def _test(self, node: int, left: bool, possible: Possible) -> tuple[str, Possible]:
        """The condition on a present value for taking this branch; empty if none takes it."""
        column, threshold = int(self._tree.columns[node]), float(self._tree.thresholds[node])
        name, kind = self._encoder.features[column].name, self._encoder.features[column].kind
        if np.isinf(threshold):
            return f"!missing({name})" if left else "", possible
        if kind == "boolean":
            return f"!{name}" if left else name, possible
        if kind == "category":
            # The tree saw the rates as a matrix holds them, in single precision.
            rates = self._tree.rates[column].astype(np.float32).astype(np.float64)
            passing = ((rates <= threshold) == left) & possible.get(column, True)
            values = self._encoder.vocabularies[name]
            quoted = [RARE_VALUES, *(json.dumps(each, ensure_ascii=False) for each in values)]
            listed = ", ".join(sorted(quoted[code] for code in np.flatnonzero(passing)))
            return f"{name} in [{listed}]", {**possible, column: passing}
        subject = f"log-odds of {name}" if kind == "text" else name
        return f"{subject} {'<=' if left else '>'} {threshold:.6g}", possible

    def _missing(self, node: int) -> str:
        feature = self._encoder.features[self._tree.columns[node]]
        return f"unseen({feature.name})" if feature.kind == "text" else f"missing({feature.name})"

    def path(self, encoded: Array) -> list[str]:
        """The tests that one encoded link passes, from the root to its leaf, each once."""
        tree, node, possible, tests = self._tree, 0, Possible(), list[str]()
        values = with_rates(encoded[np.newaxis], tree.rates)[0].tolist()
        while not self._is_leaf(node):
            if np.isnan(value := values[tree.columns[node]]):
                left, test = tree.missing_left[node], self._missing(node)
            else:
                left = value <= tree.thresholds[node]
                test, possible = self._test(node, left, possible)
            node = (tree.left if left else tree.right)[node]
            tests.append(test)
        return list(dict.fromkeys(tests))

    def branches(self, depth: int) -> Iterator[Branch]:
        """The top `depth` levels, each branch before those under it."""
        tree = self._tree
        waiting = [] if self._is_leaf(0) else [(0, left, 0, Possible()) for left in (True, False)]
        while waiting:
            parent, left, level, possible = waiting.pop()
            test, possible = self._test(parent, left, possible)
            if tree.missing_left[parent] == left:
                test = " || ".join(filter(None, (test, self._missing(parent))))
            node = int((tree.left if left else tree.right)[parent])
            yield Branch(level, test, float(tree.chances[node]), self._is_leaf(node))
            if level + 1 < depth and not self._is_leaf(node):
                waiting += [(node, side, level + 1, possible) for side in (True, False)]
