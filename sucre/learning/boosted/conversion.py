"""Converting LightGBM's dumped trees to `Trees`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sucre.corpus.table import Array, integers
from sucre.learning.boosted.trees import Trees


def from_lightgbm(trees: Sequence[dict[str, Any]], column_count: int) -> Trees:
    """From the `tree_info` of a dumped model."""
    nodes = [tree["tree_structure"] for tree in trees]
    children, places, depths = [], [(tree, 0) for tree in range(len(trees))], [0] * len(trees)
    for number, (tree, depth) in enumerate(places):  # breadth first: the list is the queue
        node, depths[tree] = nodes[number], depth
        children.append((number, number) if "leaf_value" in node else (len(nodes), len(nodes) + 1))
        if "leaf_value" not in node:
            nodes += node["left_child"], node["right_child"]
            places += [(tree, depth + 1)] * 2
    columns = integers(node.get("split_feature", 0) for node in nodes)
    ends: list[set[float]] = [set() for _ in range(column_count)]
    for node, column in zip(nodes, columns, strict=True):
        ends[column].update(_range_ends(node))
    edges = [np.array(sorted(own), dtype=np.float64) for own in ends]
    goes_right = np.ones((len(nodes), max(map(len, edges), default=0) + 2), dtype=bool)
    for node, column, row in zip(nodes, columns, goes_right, strict=True):
        if "leaf_value" not in node:
            _mark_left(node, edges[column], row)
    roots = np.argsort(-integers(depths), kind="stable")
    return Trees(
        edges,
        np.bincount(columns, [node.get("split_gain", 0) for node in nodes], column_count),
        roots,
        integers(depths)[roots],
        columns,
        np.array(children, dtype=np.int32).reshape(-1, 2),
        goes_right,
        np.array([node.get("leaf_value", node.get("internal_value")) for node in nodes], float),
    )


def _categories(node: dict[str, Any]) -> list[int]:
    return [int(category) for category in str(node["threshold"]).split("||")]


def _range_ends(node: dict[str, Any]) -> Sequence[float]:
    if "leaf_value" in node:
        return ()
    return (
        range(max(_categories(node)) + 1) if node["decision_type"] == "==" else [node["threshold"]]
    )


def _mark_left(node: dict[str, Any], edges: Array, goes_right: Array) -> None:
    if node["decision_type"] == "==":
        goes_right[_categories(node)] = False
        return
    goes_right[: edges.searchsorted(node["threshold"], "right")] = False
    # Where training had no missing value, LightGBM treats one as 0.
    learned = node["missing_type"] == "NaN"
    goes_right[-1] = not (node["default_left"] if learned else node["threshold"] >= 0)
