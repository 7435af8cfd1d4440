"""Evaluates typed trees over one document.

What depends on one markable or word is computed once for all of them, then gathered by link.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, objects
from sucre.fdl.tree import LEVELS, M1, M2, Node, each, substitute, walk
from sucre.fdl.vectorized.operations import OPERATIONS
from sucre.fdl.vectorized.rows import Rows
from sucre.fdl.vectorized.sequences import Items, Sequences
from sucre.fdl.vectorized.values import TRUE, missing_value, padded, truth, truth_as_number


class Entities:
    """The markables sorted by entity, so that any stretch of a chain is one range."""

    def __init__(self, labels: Array) -> None:
        self._base = np.append(labels, len(labels)) * (len(labels) + 1)
        self._items = Items(np.argsort(labels, kind="stable"))
        self._keys = self._base[self._items.values] + self._items.values

    def stretch(self, members: Array, start: Array | int, stop: Array | int) -> Sequences:
        """The entity of each member, from markable `start` up to markable `stop`."""
        base = self._base[members]
        bounds = (np.searchsorted(self._keys, base + limit) for limit in (start, stop))
        return Sequences(self._items, *bounds)


class Evaluator:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.rows = Rows(document)
        self.strings = self.rows.strings
        self._levels: dict[str, Frame] = {}
        self.entity_version = 0
        alone = np.arange(len(document.markables))
        self.set_entities(alone, alone)

    def set_entities(self, earlier: Array, later: Array) -> None:
        """Label the markables with their entities for `e1` and `e2`, by numbers below len()."""
        self.earlier, self.later = Entities(earlier), Entities(later)
        self._labels = earlier
        self.entity_version += 1

    def entity_of_words(self, words: Array) -> Array:
        """The entity of the shortest markable that each word heads, or -1."""
        return np.append(self._labels, -1)[self.rows.headed[words]]

    def links(self, first: Array, second: Array) -> "Frame":
        return link_frame.get()(self, len(first), {M1: first, M2: second})

    def level(self, level: str) -> "Frame":
        """Every row of a level, and last the missing row."""
        if level not in self._levels:
            indices = padded(np.arange(len(self.rows.tables[level])), level)
            self._levels[level] = Frame(self, len(indices), {each(level): indices}, whole=True)
        return self._levels[level]

    def atomic(self, level: str) -> "Frame":
        """Every row of a level, for its atomic features."""
        indices = np.arange(len(self.rows.tables[level]))
        return Frame(self, len(indices), {each(level): indices})


class Frame:
    """Rows that give each variable a value. Sub-expressions are computed once a frame."""

    def __init__(
        self, evaluator: Evaluator, size: int, variables: dict[Node, Array], whole: bool = False
    ) -> None:
        self.evaluator, self.size, self.variables = evaluator, size, variables
        self._whole = whole
        self._values: dict[Node, Any] = dict(variables)
        self._entity_values: dict[Node, Any] = {}
        self._entity_version = evaluator.entity_version

    def __getitem__(self, node: Node) -> Any:
        """The node's values, as `values.py` lays them out."""
        known = self._values
        if node.uses_entities:
            if self._entity_version != self.evaluator.entity_version:
                self._entity_values, self._entity_version = {}, self.evaluator.entity_version
            known = self._entity_values
        if node not in known:
            known[node] = self._compute(node)
        return known[node]

    def holds(self, condition: Node) -> Array:
        """Where the condition is true, rather than false or missing."""
        return np.asarray(self[condition] == TRUE)

    def numbers(self, node: Node) -> Array:
        """A boolean or number as floats, with NaN for missing."""
        return truth_as_number(self[node]) if node.type.kind == "boolean" else self[node]

    def python(self, node: Node) -> Array:
        """Plain Python values, with None for missing."""
        return self.evaluator.strings.to_python(self[node], node.type.kind)

    def _compute(self, node: Node) -> Any:
        evaluator = self.evaluator
        if not self._whole and (alone := _of_one_row(node)):
            variable, general = alone
            return evaluator.level(variable.type.kind)[general][self.variables[variable]]
        match node.op:
            case "constant" if node.type.is_string:
                return np.full(self.size, evaluator.strings.code(str(node.value)))
            case "constant":
                value = evaluator.strings.to_array(objects([node.value]), node.type.kind)
                return value.repeat(self.size)
            case "document":
                return np.zeros(self.size, dtype=np.int64)
            case "earlier_entity":
                return evaluator.earlier.stretch(self[node.args[0]], 0, self[node.args[1]])
            case "later_entity":
                anaphors, count = self[node.args[0]], len(evaluator.document.markables)
                return evaluator.later.stretch(anaphors, np.maximum(anaphors, 0), count)
            case "corefer":
                ours, theirs = (evaluator.entity_of_words(self[arg]) for arg in node.args)
                return truth(ours == theirs, (ours < 0) | (theirs < 0))
            case "if" if _is_laborious(node.args[1]):
                return self._only_where_needed(node)
            case "filter" | "map":
                return self._over_items(node)
        return OPERATIONS[node.op](evaluator.rows, node, *[self[arg] for arg in node.args])

    def _only_where_needed(self, node: Node) -> Array:
        condition, then, *otherwise = node.args
        rows = np.flatnonzero(self.holds(condition))
        values = np.full(
            self.size, self[otherwise[0]] if otherwise else missing_value(node.type.kind)
        )
        if len(rows):
            variables = {variable: each[rows] for variable, each in self.variables.items()}
            values[rows] = Frame(self.evaluator, len(rows), variables, self._whole)[then]
        return values

    def _over_items(self, node: Node) -> Sequences:
        sequences, body = self[node.args[0]], node.args[1]
        variables = {}
        if node.op == "filter" and (sides := _lookup_sides(body, node.bound)):
            items = sequences.items.values
            keys = Frame(self.evaluator, len(items), {node.bound: items})[sides[0]]
            return sequences.where_equal(keys, self[sides[1]])
        if outer := body.variables - {node.bound}:
            sequences, rows = sequences.unshared()
            variables = {variable: self.variables[variable][rows] for variable in outer}
        items = sequences.items.values
        frame = Frame(self.evaluator, len(items), {**variables, node.bound: items})
        if node.op == "filter":
            return sequences.keep(frame.holds(body))
        return Sequences(Items(frame[body]), sequences.starts, sequences.stops)


link_frame: ContextVar[Callable[..., Frame]] = ContextVar("link_frame", default=Frame)
"""Makes the frames of links. The feature cache puts its own here."""


@cache
def _of_one_row(tree: Node) -> tuple[Node, Node] | None:
    """If it depends on one word or markable alone: that one, and the same tree for every row."""
    if len(tree.variables) != 1:
        return None
    (variable,) = tree.variables
    level = variable.type.kind
    return (variable, substitute(tree, variable, each(level))) if level in LEVELS[:-1] else None


@cache
def _is_laborious(tree: Node) -> bool:
    """Whether it goes through a sequence or text for each row, so that rows are worth skipping."""
    parts = (part for part in walk([tree]) if part.variables == tree.variables)
    return tree.type.is_value and any(part.op in ("join", "overlap", "substring") for part in parts)


def _lookup_sides(condition: Node, item: Node) -> tuple[Node, Node] | None:
    """For `w.lemma == m2h.lemma`: the item's side and the other. An index can answer that."""
    if condition.op == "equal":
        for own, other in (condition.args, condition.args[::-1]):
            if own.variables == {item} and other.variables and item not in other.variables:
                return own, other
    return None
