"""The NumPy implementation of each operation of the typed tree, on arrays as in `values.py`."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from sucre.corpus.table import Array, objects
from sucre.fdl.morphology import feature_value, has_value
from sucre.fdl.patterns import matcher
from sucre.fdl.plugins import call_function
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.aggregates import extremes, sums
from sucre.fdl.vectorized.rows import Rows
from sucre.fdl.vectorized.sequences import Sequences
from sucre.fdl.vectorized.values import (
    NONE,
    TRUE,
    UNKNOWN,
    is_missing,
    missing_value,
    on_distinct,
    truth,
    truth_as_number,
)

Operation = Callable[..., Any]
"""Takes the document's rows, the node, and the values of the node's arguments."""


def _simple(function: Callable[..., Any]) -> Operation:
    """An operation that needs only the values of its arguments."""
    return lambda rows, node, *args: function(*args)


def _comparison(compare: np.ufunc) -> Operation:
    return _simple(lambda a, b: truth(compare(a, b), is_missing(a) | is_missing(b)))


def _divide(a: Array, b: Array) -> Array:
    return np.asarray(a / np.where(b == 0, np.nan, b))


def _if(rows: Rows, node: Node, condition: Array, then: Array, otherwise: Any = None) -> Array:
    otherwise = missing_value(node.type.kind) if otherwise is None else otherwise
    return np.where(condition == TRUE, then, otherwise)


def _one_of(rows: Rows, node: Any, values: Array) -> Array:
    if not node.args[0].type.is_string:
        choices = rows.strings.to_array(objects(node.value), node.args[0].type.kind)
        return truth(np.isin(values, choices), is_missing(values))
    codes = list(map(rows.strings.code, node.value))
    answers = np.zeros(len(rows.strings) + 1, dtype=np.int8)
    answers[codes], answers[NONE] = TRUE, UNKNOWN
    return np.asarray(answers[values])


def _column(rows: Rows, node: Node, indices: Array) -> Array:
    name = str(node.value or node.op)
    return rows.column(node.args[0].type.kind, name, node.type.kind)[indices]


def _between(rows: Rows, node: Node, first: Array, last: Array) -> Sequences:
    valid = (first >= 0) & (last > first)
    items = rows.all_words if node.type.kind == "word" else rows.all_markables
    return Sequences(items, np.where(valid, first + 1, 0), np.where(valid, last, 0))


def _join(rows: Rows, node: Node, sequences: Sequences) -> Array:
    present = sequences.keep(sequences.items.values >= 0)
    strings = rows.strings.decode(present.items.values).tolist()

    def compute(starts: Array, stops: Array) -> Array:
        ranges = zip(starts.tolist(), stops.tolist(), strict=True)
        return rows.strings.encode(" ".join(strings[a:b]) if a < b else None for a, b in ranges)

    return on_distinct(compute, "text", present.starts, present.stops)


def _on_strings(function: Callable[..., Any]) -> Operation:
    """An operation on arrays of strings, computed once for each distinct tuple of arguments."""

    def operation(rows: Rows, node: Node, *codes: Array) -> Array:
        def compute(*distinct: Array) -> Array:
            results = function(*map(rows.strings.decode, distinct))
            return rows.strings.to_array(results, node.type.kind)

        return on_distinct(compute, node.type.kind, *codes)

    return operation


def _on_each_string(make: Callable[..., Callable[[str], Any]]) -> Operation:
    """An operation on one string, memoised for the document.

    `make` takes the node's value, or else its other arguments, and returns the function.
    """

    def operation(rows: Rows, node: Node, codes: Array, *_: Array) -> Any:
        constants = [node.value] if node.value else [arg.value for arg in node.args[1:]]
        kind = node.type.kind

        def compute(strings: Array) -> Array:
            return rows.strings.to_array(objects(map(make(*constants), strings)), kind)

        return rows.strings.apply((node.op, *constants), compute, codes, missing_value(kind))

    return operation


def _edit_distance(a: Array, b: Array) -> Array:
    return np.asarray(cpdist(a.tolist(), b.tolist(), scorer=Levenshtein.distance)).ravel()


def _substring(parts: Array, wholes: Array) -> Array:
    return np.fromiter(map(str.__contains__, wholes, parts), bool, len(parts))


def _has_value(rows: Rows, node: Node, value: Array, feature: Any) -> Any:
    if node.args[1].type.many:
        feature = _join(rows, node, feature)
        feature = np.where(feature < 0, rows.strings.code(""), feature)
    return _on_strings(np.frompyfunc(has_value, 2, 1))(rows, node, value, feature)


def _call_plugin(rows: Rows, node: Any, *arguments: Array) -> Array:
    """Call a plug-in function once for each distinct tuple of arguments."""
    kinds = [arg.type.kind for arg in node.args]
    distinct = [np.unique(values, return_inverse=True) for values in arguments]
    tables = [rows.strings.to_python(d[0], kind) for d, kind in zip(distinct, kinds, strict=True)]
    codes = np.stack([inverse for _, inverse in distinct], axis=1)
    combinations, inverse = np.unique(codes, axis=0, return_inverse=True)
    columns = (table[column] for table, column in zip(tables, combinations.T, strict=True))
    results = objects(call_function(*node.value, *values) for values in zip(*columns, strict=True))
    return rows.strings.to_array(results, node.type.kind)[inverse.ravel()]


OPERATIONS: dict[str, Operation] = {
    "and": _simple(lambda *operands: reduce(np.minimum, operands)),
    "or": _simple(lambda *operands: reduce(np.maximum, operands)),
    "not": _simple(lambda operand: TRUE - operand),
    "equal": _comparison(np.equal),
    "less": _comparison(np.less),
    "at_most": _comparison(np.less_equal),
    "one_of": _one_of,
    "add": _simple(np.add),
    "subtract": _simple(np.subtract),
    "multiply": _simple(np.multiply),
    "divide": _simple(_divide),
    "abs": _simple(np.abs),
    "number": _simple(truth_as_number),
    "same": _simple(lambda values: values),
    "if": _if,
    "missing": _simple(lambda values: truth(is_missing(values))),
    "coalesce": _simple(lambda a, b: np.where(is_missing(a), b, a)),
    **dict.fromkeys(
        ("column", "begin", "end", "head", "governor", "sentence", "paragraph"), _column
    ),
    "next": lambda rows, node, indices: rows.neighbours(node.type.kind, +1)[indices],
    "previous": lambda rows, node, indices: rows.neighbours(node.type.kind, -1)[indices],
    "ordinal": lambda rows, node, indices: rows.ordinals(node.args[0].type.kind)[indices],
    "link": lambda rows, node, first, second: rows.links(first, second),
    "all": lambda rows, node, indices: rows.words_of(node.args[0].type.kind)[indices],
    "dependents": lambda rows, node, indices: rows.dependents[indices],
    "ancestors": lambda rows, node, indices: rows.ancestry.ancestors[indices],
    "subtree": lambda rows, node, indices: rows.ancestry.subtrees[indices],
    "markable": lambda rows, node, indices: rows.headed[indices],
    "markables": lambda rows, node, indices: rows.markables_of(node.args[0].type.kind)[indices],
    "between": _between,
    "markables_between": _between,
    "sum": _simple(sums),
    "min": _simple(partial(extremes, np.fmin)),
    "max": _simple(partial(extremes, np.fmax)),
    "count": _simple(lambda sequences: sequences.lengths().astype(float)),
    "distinct": _simple(lambda sequences: sequences.overlap(sequences)),
    "first": lambda rows, node, items: items.pick(items.starts, node.type.kind),
    "last": lambda rows, node, items: items.pick(items.stops - 1, node.type.kind),
    "member": _simple(lambda item, sequences: truth(sequences.contains(item), is_missing(item))),
    "overlap": _simple(Sequences.overlap),
    "join": _join,
    "lower": _on_each_string(lambda: str.lower),
    "length": _on_each_string(lambda: len),
    "prefix": _on_each_string(lambda count: lambda string: string[: int(count)]),
    "suffix": _on_each_string(lambda count: lambda string: string[-int(count) :]),
    "matches": _on_each_string(matcher),
    "morphology": _on_each_string(lambda name: partial(feature_value, name=name)),
    "has_value": _has_value,
    "is_key": _on_each_string(lambda lexicon: lexicon.entries.__contains__),
    "look_up": _on_each_string(lambda lexicon: lexicon.entries.get),
    "concatenate": _on_strings(np.add),
    "substring": _on_strings(_substring),
    "edit_distance": _on_strings(_edit_distance),
    "path": lambda rows, node, first, second: rows.trees.paths(first, second, rows.strings),
    "path_length": lambda rows, node, first, second: rows.trees.path_lengths(first, second),
    "python": _call_plugin,
}
