"""The NumPy back end: evaluates typed trees over a document, or a batch of them.

An expression of one markable or word is computed once for all of them, then gathered by link.
"""

from copy import copy
from functools import cache, cached_property
from typing import Any
from weakref import proxy

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, objects
from sucre.fdl.tree import LEVELS, M1, M2, THE_DOCUMENT, Node, each, substitute, walk
from sucre.fdl.tree import node as make_node
from sucre.fdl.vectorized.operations import OPERATIONS
from sucre.fdl.vectorized.rows import Rows
from sucre.fdl.vectorized.sequences import ITEMS_AT_ONCE, Items, Sequences, concatenated
from sucre.fdl.vectorized.values import TRUE, missing_value, padded, truth, truth_as_number


class Chains:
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


class Entities:
    """The clustering so far, as a label for each markable. Labels are below the markable count.

    `e1` and `corefer` read `labels`. `e2` reads `later_labels`; by default, the anaphor alone.
    """

    def __init__(self, labels: Array, later_labels: Array | None = None) -> None:
        self.labels = labels
        self._later_labels = np.arange(len(labels)) if later_labels is None else later_labels

    @cached_property
    def earlier(self) -> Chains:
        return Chains(self.labels)

    @cached_property
    def later(self) -> Chains:
        return Chains(self._later_labels)


class Evaluator:
    """Makes the frames of a document or batch. They share what is computed for each row."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.rows = Rows(document)
        self.strings = self.rows.strings
        self.singletons = Entities(np.arange(len(document.markables)))
        self._levels: dict[str, Frame] = {}

    def links(self, first: Array, second: Array, entities: Entities | None = None) -> "Frame":
        variables = {M1: first, M2: second, THE_DOCUMENT: self.rows.owners("markable")[second]}
        return Frame(self, len(first), variables, entities or self.singletons)

    def atomic(self, level: str) -> "Frame":
        """Every row of a level, for its atomic features."""
        indices = np.arange(len(self.rows.tables[level]))
        variables = {each(level): indices, THE_DOCUMENT: self.rows.owners(level)}
        return Frame(self, len(indices), variables, self.singletons)

    def for_all_rows(self, level: str, node: Node, entities: Entities) -> Any:
        """The node's value on every row of a level, and last on the missing row."""
        if level not in self._levels:
            rows = padded(np.arange(len(self.rows.tables[level])), level)
            variables = {each(level): rows, THE_DOCUMENT: np.append(self.rows.owners(level), 0)}
            # With no cycle, a batch's arrays are freed as soon as it is done.
            self._levels[level] = Frame(proxy(self), len(rows), variables, entities, whole=True)
        if node.uses_entities:
            self._levels[level] = self._levels[level].given(entities)
        return self._levels[level].value(node, may_split=True)


class _TooManyItemsError(Exception):
    """A filter would copy too many items. The expression that uses it is then done in parts."""

    def __init__(self, parts: int) -> None:
        self.parts = parts


class Frame:
    """Rows that give each variable a value. Sub-expressions are computed once a frame.

    In a batch the document differs from row to row, so it is among the variables.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        size: int,
        variables: dict[Node, Array],
        entities: Entities,
        whole: bool = False,
    ) -> None:
        self.evaluator, self.size, self.variables = evaluator, size, variables
        self._entities, self._whole = entities, whole
        self._values: dict[Node, Any] = dict(variables)
        self._entity_values: dict[Node, Any] = {}

    def given(self, entities: Entities) -> "Frame":
        """The same rows under other entities. Values that do not read entities stay shared."""
        if entities is self._entities:
            return self
        frame = copy(self)
        frame._entities, frame._entity_values = entities, {}
        return frame

    def __getitem__(self, node: Node) -> Any:
        """The node's values, as `values.py` lays them out."""
        # Sequences are split by the expression that reduces them, so that they are never all held.
        return self.value(node, may_split=not node.type.many)

    def value(self, node: Node, may_split: bool) -> Any:
        """With `may_split`, some rows at a time if their sequences are too long for memory."""
        known = self._entity_values if node.uses_entities else self._values
        if node not in known:
            try:
                known[node] = self._compute(node)
            except _TooManyItemsError as error:
                if not may_split:
                    raise
                parts = np.array_split(np.arange(self.size), min(error.parts, self.size))
                values = [self._take(rows).value(node, may_split) for rows in parts]
                known[node] = concatenated(values) if node.type.many else np.concatenate(values)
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
        evaluator, entities = self.evaluator, self._entities
        if not self._whole and (alone := _of_one_row(node)):
            variable, general = alone
            level, rows = variable.type.kind, self.variables[variable]
            if not _reads_document(node) or evaluator.rows.documents_of(level, rows) is not None:
                return evaluator.for_all_rows(level, general, entities)[rows]
        match node.op:
            case "constant" if node.type.is_string:
                return np.full(self.size, evaluator.strings.code(str(node.value)))
            case "constant":
                value = evaluator.strings.to_array(objects([node.value]), node.type.kind)
                return np.full(self.size, value[0])
            case "earlier_entity":
                return entities.earlier.stretch(self[node.args[0]], 0, self[node.args[1]])
            case "later_entity":
                anaphors, count = self[node.args[0]], len(evaluator.document.markables)
                return entities.later.stretch(anaphors, np.maximum(anaphors, 0), count)
            case "corefer":
                labels = np.append(entities.labels, -1)  # for a word that heads no markable
                ours, theirs = (labels[evaluator.rows.headed[self[arg]]] for arg in node.args)
                return truth(ours == theirs, (ours < 0) | (theirs < 0))
            case "per_word" if isinstance(node.value, Node):
                words = self[node.args[0]]
                values = evaluator.for_all_rows("word", node.value, entities)[words]
                return np.where(words < 0, missing_value(node.type.kind), values)
            case "if" if _is_costly(node.args[1]):
                return self._only_where_needed(node)
            case "filter" if (staged := _in_stages(node)) is not node:
                return self[staged]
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
            values[rows] = self._take(rows)[then]
        return values

    def _take(self, rows: Array) -> "Frame":
        variables = {variable: each[rows] for variable, each in self.variables.items()}
        return Frame(self.evaluator, len(rows), variables, self._entities, self._whole)

    def _over_items(self, node: Node) -> Sequences:
        sequences, body = self[node.args[0]], node.args[1]
        if node.op == "filter" and (sides := _lookup_sides(body, node.bound)):
            if sequences.lengths().sum() < len(sequences.items.values):  # fewer keys to sort
                sequences, _ = sequences.unshared()
            if frame := self._of_items(sequences, node.bound, sides[0]):
                return sequences.where_equal(frame[sides[0]], self[sides[1]])
        if not (frame := self._of_items(sequences, node.bound, body)):
            if self.size > 1 and (parts := sequences.lengths().sum() // ITEMS_AT_ONCE):
                raise _TooManyItemsError(int(parts) + 1)
            sequences, rows = sequences.unshared()
            outer = body.variables - {node.bound}
            if _reads_document(body):
                outer |= {THE_DOCUMENT}
            variables = {variable: self.variables[variable][rows] for variable in outer}
            variables[node.bound] = sequences.items.values
            frame = Frame(self.evaluator, len(rows), variables, self._entities)
        if node.op == "filter":
            return sequences.keep(frame.holds(body))
        return Sequences(Items(frame[body]), sequences.starts, sequences.stops)

    def _of_items(self, sequences: Sequences, item: Node, body: Node) -> "Frame | None":
        """A row for each item, if the body's value is the same in every sequence that shares it."""
        if not body.variables <= {item}:
            return None
        variables = {item: (items := sequences.items.values)}
        if _reads_document(body):
            if (documents := self.evaluator.rows.documents_of(item.type.kind, items)) is None:
                return None
            variables[THE_DOCUMENT] = documents
        return Frame(self.evaluator, len(items), variables, self._entities)


@cache
def _reads_document(tree: Node) -> bool:
    return tree is THE_DOCUMENT or any(map(_reads_document, tree.args))


@cache
def _of_one_row(tree: Node) -> tuple[Node, Node] | None:
    """If the tree reads only one word or markable: that variable, and the tree for any row."""
    if len(tree.variables) != 1:
        return None
    (variable,) = tree.variables
    level = variable.type.kind
    return (variable, substitute(tree, variable, each(level))) if level in LEVELS[:-1] else None


@cache
def _is_costly(tree: Node) -> bool:
    """Whether it scans a sequence or a text for each row, so that rows are worth skipping."""
    parts = (part for part in walk([tree]) if part.variables == tree.variables)
    scans = "join", "overlap", "substring", "markables_between", "per_word"
    return tree.type.is_value and any(part.op in scans for part in parts)


@cache
def _in_stages(tree: Node) -> Node:
    """A filter `a && b` on the markables between two others, as a filter for each condition.

    Those on the item alone and the index look-ups come first, so a far link need not scan them all.
    """
    sequence, condition = tree.args
    if sequence.op != "markables_between" or condition.op != "and":
        return tree

    def cost(part: Node) -> int:
        return 0 if part.variables <= {tree.bound} else 1 if _lookup_sides(part, tree.bound) else 2

    for part in sorted(condition.args, key=cost):
        sequence = make_node("filter", tree.type, sequence, part, value=tree.value)
    return sequence


def _lookup_sides(condition: Node, item: Node) -> tuple[Node, Node] | None:
    """For `w.lemma == m2h.lemma`: the item's side and the other. An index can answer that."""
    if condition.op == "equal":
        for own, other in (condition.args, condition.args[::-1]):
            if own.variables == {item} and other.variables and item not in other.variables:
                return own, other
    return None
