"""What each operation of the typed tree does to arrays."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from sucre.corpus.table import Array, objects
from sucre.fdl.patterns import matcher
from sucre.fdl.plugins import call_function
from sucre.fdl.tree import Node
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


def _pure(function: Callable[..., Any]) -> Operation:
    return lambda rows, node, *args: function(*args)


def _comparison(compare: np.ufunc) -> Operation:
    return _pure(lambda a, b: truth(compare(a, b), is_missing(a) | is_missing(b)))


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


def _ordinal(rows: Rows, node: Node, indices: Array) -> Array:
    if node.args[0].type.kind == "document":
        return np.full(len(indices), float(rows.document.features.get("id", 1)))
    return np.where(indices < 0, np.nan, indices + 1.0)


def _between(rows: Rows, node: Node, first: Array, last: Array) -> Sequences:
    some = (first >= 0) & (last > first)
    return Sequences(rows.all_words, np.where(some, first + 1, 0), np.where(some, last, 0))


def _join(rows: Rows, node: Node, sequences: Sequences) -> Array:
    present = sequences.keep(sequences.items.values >= 0)
    strings = rows.strings.decode(present.items.values).tolist()

    def compute(starts: Array, stops: Array) -> Array:
        ranges = zip(starts.tolist(), stops.tolist(), strict=True)
        return rows.strings.encode(" ".join(strings[a:b]) if a < b else None for a, b in ranges)

    return on_distinct(compute, "text", present.starts, present.stops)


def _distinct(sequences: Sequences) -> Array:
    return np.bincount(sequences.distinct()[0], minlength=len(sequences.starts)).astype(float)


def _on_strings(function: Callable[..., Any]) -> Operation:
    """Apply a function of object arrays of strings, to each distinct combination once."""

    def operation(rows: Rows, node: Node, *codes: Array) -> Array:
        def compute(*distinct: Array) -> Array:
            results = function(*map(rows.strings.decode, distinct))
            return rows.strings.to_array(results, node.type.kind)

        return on_distinct(compute, node.type.kind, *codes)

    return operation


def _on_each_string(make: Callable[..., Callable[[str], Any]]) -> Operation:
    """For a function of one string, made from the call's constant arguments."""

    def operation(rows: Rows, node: Node, codes: Array, *_: Array) -> Any:
        constants, kind = [arg.value for arg in node.args[1:]], node.type.kind

        def compute(strings: Array) -> Array:
            return rows.strings.to_array(objects(map(make(*constants), strings)), kind)

        return rows.strings.apply((node.op, *constants), compute, codes, missing_value(kind))

    return operation


def _edit_distance(a: Array, b: Array) -> Array:
    return np.asarray(cpdist(a.tolist(), b.tolist(), scorer=Levenshtein.distance)).ravel()


def _substring(parts: Array, wholes: Array) -> Array:
    return np.fromiter(map(str.__contains__, wholes, parts), bool, len(parts))


def _python(rows: Rows, node: Any, *arguments: Array) -> Array:
    kinds = [arg.type.kind for arg in node.args]
    distinct = [np.unique(values, return_inverse=True) for values in arguments]
    tables = [rows.strings.to_python(d[0], kind) for d, kind in zip(distinct, kinds, strict=True)]
    codes = np.stack([inverse for _, inverse in distinct], axis=1)
    combinations, inverse = np.unique(codes, axis=0, return_inverse=True)
    columns = (table[column] for table, column in zip(tables, combinations.T, strict=True))
    results = objects(call_function(*node.value, *values) for values in zip(*columns, strict=True))
    return rows.strings.to_array(results, node.type.kind)[inverse.ravel()]


OPERATIONS: dict[str, Operation] = {
    "and": _pure(lambda *operands: reduce(np.minimum, operands)),
    "or": _pure(lambda *operands: reduce(np.maximum, operands)),
    "not": _pure(lambda operand: TRUE - operand),
    "equal": _comparison(np.equal),
    "less": _comparison(np.less),
    "at_most": _comparison(np.less_equal),
    "one_of": _one_of,
    "add": _pure(np.add),
    "subtract": _pure(np.subtract),
    "multiply": _pure(np.multiply),
    "divide": _pure(_divide),
    "abs": _pure(np.abs),
    "number": _pure(truth_as_number),
    "same": _pure(lambda values: values),
    "if": _if,
    "missing": _pure(lambda values: truth(is_missing(values))),
    "coalesce": _pure(lambda a, b: np.where(is_missing(a), b, a)),
    **dict.fromkeys(
        ("column", "begin", "end", "head", "governor", "sentence", "paragraph"), _column
    ),
    "next": lambda rows, node, indices: rows.neighbours(node.type.kind, indices, +1),
    "previous": lambda rows, node, indices: rows.neighbours(node.type.kind, indices, -1),
    "ordinal": _ordinal,
    "link": lambda rows, node, first, second: rows.links(first, second),
    "all": lambda rows, node, indices: rows.words_of(node.args[0].type.kind)[indices],
    "dependents": lambda rows, node, indices: rows.dependents[indices],
    "between": _between,
    "count": _pure(lambda sequences: sequences.lengths().astype(float)),
    "distinct": _pure(_distinct),
    "first": lambda rows, node, items: items.pick(items.starts, node.type.kind),
    "last": lambda rows, node, items: items.pick(items.stops - 1, node.type.kind),
    "member": _pure(lambda item, sequences: truth(sequences.holds(item), is_missing(item))),
    "overlap": _pure(Sequences.overlap),
    "join": _join,
    "lower": _on_each_string(lambda: str.lower),
    "length": _on_each_string(lambda: len),
    "prefix": _on_each_string(lambda count: lambda string: string[: int(count)]),
    "suffix": _on_each_string(lambda count: lambda string: string[-int(count) :]),
    "matches": _on_each_string(matcher),
    "concatenate": _on_strings(np.add),
    "substring": _on_strings(_substring),
    "edit_distance": _on_strings(_edit_distance),
    "path": lambda rows, node, first, second: rows.trees.paths(first, second, rows.strings),
    "path_length": lambda rows, node, first, second: rows.trees.path_lengths(first, second),
    "python": _python,
}
