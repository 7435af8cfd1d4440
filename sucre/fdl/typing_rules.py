"""Typing rules for the operators and primitive functions.

A rule takes typed operands and returns the operation's node, or raises `TypeMismatchError`. The
`as_…` rules are the implicit conversions.
"""

from collections.abc import Callable, Sequence
from typing import Any

from sucre.fdl.hints import value_hint
from sucre.fdl.lexicons import Lexicon
from sucre.fdl.patterns import pattern_problem
from sucre.fdl.tree import (
    BOOLEAN,
    CATEGORY,
    MARKABLE,
    MARKABLES,
    NUMBER,
    TEXT,
    WORD,
    WORDS,
    Node,
    Type,
    constant,
    node,
    origin,
    variable,
)

_ARITHMETIC = {"+": "add", "-": "subtract", "−": "subtract", "*": "multiply", "/": "divide"}


class TypeMismatchError(Exception):
    """A type error. The checker underlines the operand `culprit`, or else the whole expression."""

    def __init__(self, cause: str, hint: str = "", culprit: Node | None = None) -> None:
        self.cause, self.hint, self.culprit = cause, hint, culprit

    def blames(self, operand: Node) -> bool:
        return operand is self.culprit or (operand.op == "list" and self.culprit in operand.args)


def _mismatch(given: Node, wanted: str, hint: str) -> TypeMismatchError:
    return TypeMismatchError(f"expected {wanted}, but this is {given.type}", hint, given)


def map_items(sequence: Node, build: Callable[[Node], Node]) -> Node:
    """The `map` node that applies the rule `build` to each item of a sequence."""
    item = variable("item", sequence.type.item)
    body = build(item)
    if body.type.many:
        raise TypeMismatchError(
            "a sequence cannot hold sequences", "pick one with first() or last()"
        )
    return node("map", body.type._replace(many=True), sequence, body, value="item")


def as_boolean(given: Node) -> Node:
    if given.type != BOOLEAN:
        hint = "any(…) tests for items" if given.type.many else "compare it, as in x > 0 or x == y"
        raise _mismatch(given, "true or false", hint)
    return given


def as_number(given: Node) -> Node:
    if given.type == BOOLEAN:
        return node("number", NUMBER, given)
    if given.type != NUMBER:
        raise _mismatch(given, "a number", "count(…) counts items, and length(…) characters")
    return given


def as_word(given: Node) -> Node:
    """A markable converts to its head word."""
    if given.type == MARKABLE:
        return node("head", WORD, given)
    if given.type != WORD:
        raise _mismatch(given, "a word", "m1h, m1b and m1e are words")
    return given


def _as_markable(given: Node) -> Node:
    if given.type != MARKABLE:
        raise _mismatch(given, "a markable", "m1 is one, and w.markable the one that a word heads")
    return given


def as_sequence(given: Node) -> Node:
    """A markable converts to the sequence of its words."""
    if given.type == MARKABLE:
        return node("all", WORDS, given)
    if given.op == "lexicon":
        raise _mismatch(given, "a sequence", "filter by it, as in m1a[w.lemma in NAME]")
    if not given.type.many:
        raise _mismatch(given, "a sequence", "m1a is all the words of m1")
    return given


def as_values(given: Node) -> Node:
    """As `as_sequence`, but with words converted to their strings."""
    sequence = as_sequence(given)
    return map_items(sequence, as_text) if sequence.type == WORDS else sequence


def _as_numbers(given: Node) -> Node:
    if not given.type.many or given.type.kind not in ("number", "boolean"):
        hint = "give each item a number, as in m1.markables.words or m1a.(length(w))"
        raise _mismatch(given, "a sequence of numbers", hint)
    return given if given.type.kind == "number" else map_items(given, as_number)


def as_text(given: Node) -> Node:
    """A word converts to its string, a boolean to yes or no, and a sequence to its joined text."""
    if given.type.is_string:
        return given
    if given.type == WORD:
        return node("column", TEXT, given, value="string")
    if given.type == BOOLEAN:
        no = node("if", CATEGORY, node("not", BOOLEAN, given), constant("no"))
        return node("if", CATEGORY, given, constant("yes"), no)
    if (given.type == MARKABLE or given.type.many) and as_values(given).type.item.is_string:
        return node("join", TEXT, as_values(given))
    raise _mismatch(given, "text", "use a word, a word sequence or a feature such as m1h.lemma")


def as_single(given: Node) -> Node:
    """Anything but a sequence, a list or the link."""
    if given.type.many:
        raise _mismatch(given, "one value", "use text(…), count(…), first(…) or `in`")
    if given.op == "lexicon":
        raise _mismatch(given, "a value", "write x in NAME for a list, and NAME(x) for a table")
    if given.type.kind in ("list", "link"):
        raise _mismatch(given, "a value", "write x in [a, b] for a list, and link.NAME for a link")
    return given


def _as_count(given: Node) -> Node:
    if given.op != "constant" or given.value not in range(1, 1000) or given.type != NUMBER:
        raise TypeMismatchError("expected a whole number from 1 to 999", "for example, 3", given)
    return given


def _as_pattern(given: Node) -> Node:
    if given.op != "constant" or not isinstance(given.value, str):
        raise TypeMismatchError("a pattern must be a quotation", 'for example, "^[A-Z]"', given)
    if problem := pattern_problem(given.value):
        hint = r"patterns may use . [] () | * + ? {n,m} ^ $ \d \w \s \b and a leading (?i)"
        raise TypeMismatchError(problem, hint, given)
    return given


def _check_comparable(left: Type, right: Node) -> None:
    """Require one kind on both sides, and that a constant is a value of a closed category."""
    if not (left.is_string and right.type.item.is_string):
        if left.kind != right.type.kind:
            hint = "both sides must be of one kind"
            raise TypeMismatchError(f"cannot compare {left} with {right.type.item}", hint)
        return
    ours = left.category
    if ours and ours.values and right.op == "constant" and right.value not in ours.values:
        hint = value_hint(ours.name, str(right.value), ours.values)
        raise TypeMismatchError(f"'{ours.name}' has no value '{right.value}'", hint, right)


def _comparable(left: Node, right: Node) -> tuple[Node, Node]:
    """Convert the operands of `==`. A sequence, or a word beside text, is compared as text."""
    types = left.type, right.type
    if any(type.many or type.is_string for type in types):
        left, right = (as_text(n) if n.type.many or n.type == WORD else n for n in (left, right))
    elif set(types) == {BOOLEAN, NUMBER}:
        left, right = as_number(left), as_number(right)
    _check_comparable(as_single(left).type, right)
    _check_comparable(as_single(right).type, left)
    return left, right


def binary(operator: str, left: Node, right: Node) -> Node:
    if operator in ("==", "!="):
        equal = node("equal", BOOLEAN, *_comparable(left, right))
        return equal if operator == "==" else node("not", BOOLEAN, equal)
    if operator == "+" and (left.type.is_string or right.type.is_string):
        return node("concatenate", TEXT, as_text(left), as_text(right))
    if operator in _ARITHMETIC:
        return node(_ARITHMETIC[operator], NUMBER, as_number(left), as_number(right))
    smaller, larger = (left, right) if operator[0] == "<" else (right, left)
    op = "at_most" if operator.endswith("=") else "less"
    return node(op, BOOLEAN, as_number(smaller), as_number(larger))


def member(item: Node, collection: Node) -> Node:
    """`item in collection`, for a list of constants, a word list, a table's keys or a sequence."""
    if collection.op == "lexicon":
        return node("is_key", BOOLEAN, as_text(as_single(item)), value=collection.value)
    if collection.op == "list":
        for choice in collection.args:
            item, _ = _comparable(as_single(item), choice)
        values: list[Any] = [choice.value for choice in collection.args]
        choices = tuple(map(float, values) if item.type == NUMBER else values)
        return node("one_of", BOOLEAN, item, value=choices)
    if origin(collection).op == "morphology":  # which may have several values: Int,Rel
        return node("has_value", BOOLEAN, as_text(as_single(item)), collection)
    sequence = as_values(collection) if item.type.is_string else as_sequence(collection)
    if item.type == WORD and sequence.type.item.is_string:
        item = as_text(item)
    _check_comparable(as_single(item).type, sequence)
    _check_comparable(sequence.type.item, item)
    return node("member", BOOLEAN, item, sequence)


def look_up(lexicon: Lexicon, key: Node) -> Node:
    """`table(key)`, or whether a list holds the key. Of a sequence, that of each item."""
    if key.type.many:
        return map_items(key, lambda item: look_up(lexicon, item))
    op = "is_key" if lexicon.kind == "boolean" else "look_up"
    return node(op, Type(lexicon.kind), as_text(key), value=lexicon)


def is_feats(given: Node) -> bool:
    """Whether it is a word's `feats`, or a sequence of them."""
    return given.type.kind == "text" and (origin(given).op, origin(given).value) == (
        "column",
        "feats",
    )


def morphology(feats: Node, name: str) -> Node:
    """`feats.NAME`: one morphological feature."""
    if feats.type.many:
        return map_items(feats, lambda item: morphology(item, name))
    return node("morphology", CATEGORY, feats, value=name)


def constant_list(*items: Node) -> Node:
    for item in items:
        if item.op != "constant" or item.type.kind != items[0].type.kind:
            hint = 'for example, ["a", "the"] or [pos.N, pos.PRON]'
            raise TypeMismatchError("a list holds constants of one kind", hint, item)
    return node("list", Type("list"), *items)


def _common_type(values: Sequence[Node]) -> Type:
    types = {as_single(value).type for value in values}
    if len(types) == 1:
        return values[0].type
    if not all(type.is_string for type in types):
        kinds = " and ".join(sorted(map(str, types)))
        raise TypeMismatchError(f"the alternatives are {kinds}", "make them of one kind")
    return TEXT if TEXT in types else CATEGORY


def conditional(condition: Node, *branches: Node) -> Node:
    return node("if", _common_type(branches), as_boolean(condition), *branches)


def _lower(given: Node) -> Node:
    if given.type.many:
        return map_items(as_values(given), _lower)
    return node("lower", TEXT, as_text(given))


def _seqmatch(left: Node, right: Node) -> Node:
    left, right = as_values(left), as_values(right)
    _check_comparable(left.type.item, right)
    return node("overlap", NUMBER, left, right)


def _distinct(given: Node) -> Node:
    return node("distinct", NUMBER, as_values(given))


def _present(given: Node) -> Node:
    """For each number of a sequence, whether it is not missing."""
    return map_items(
        _as_numbers(given), lambda item: node("not", BOOLEAN, node("missing", BOOLEAN, item))
    )


def _first_or_last(op: str) -> Callable[[Node], Node]:
    return lambda given: node(op, as_sequence(given).type.item, as_sequence(given))


def _signature(
    op: str, result: Type, *coercions: Callable[[Node], Node]
) -> tuple[int, Callable[..., Node]]:
    """A FUNCTIONS entry for a fixed result type, given the conversion of each argument."""

    def rule(*args: Node) -> Node:
        return node(op, result, *(coerce(a) for coerce, a in zip(coercions, args, strict=True)))

    return len(coercions), rule


FUNCTIONS: dict[str, tuple[int, Callable[..., Node]]] = {
    "abs": _signature("abs", NUMBER, as_number),
    "between": _signature("between", WORDS, as_word, as_word),
    "category": _signature("same", CATEGORY, as_text),
    "coalesce": (2, lambda *args: node("coalesce", _common_type(args), *args)),
    "corefer": _signature("corefer", BOOLEAN, as_word, as_word),
    "count": _signature("count", NUMBER, as_sequence),
    "distinct": (1, _distinct),
    "edit_distance": _signature("edit_distance", NUMBER, as_text, as_text),
    "first": (1, _first_or_last("first")),
    "last": (1, _first_or_last("last")),
    "length": _signature("length", NUMBER, as_text),
    "lower": (1, _lower),
    "markables_between": _signature("markables_between", MARKABLES, _as_markable, _as_markable),
    "matches": _signature("matches", BOOLEAN, as_text, _as_pattern),
    "missing": _signature("missing", BOOLEAN, as_single),
    "path": _signature("path", CATEGORY, as_word, as_word),
    "path_length": _signature("path_length", NUMBER, as_word, as_word),
    "prefix": _signature("prefix", TEXT, as_text, _as_count),
    "seqmatch": (2, _seqmatch),
    "substring": _signature("substring", BOOLEAN, as_text, as_text),
    "suffix": _signature("suffix", TEXT, as_text, _as_count),
    "sum": _signature("sum", NUMBER, _as_numbers),
    "text": _signature("same", TEXT, as_text),
}
"""The arity and typing rule of each primitive function. prelude.fdl defines the other built-ins."""

EXTREMES = {name: _signature(name, NUMBER, _as_numbers) for name in ("min", "max")}
"""For one argument. prelude.fdl defines them for two."""

PRELUDE_FUNCTIONS: dict[str, tuple[int, Callable[..., Node]]] = {
    "_word": (1, as_word),
    "_present": (1, _present),
}
"""The primitives that only prelude.fdl may call."""

COERCIONS = {"boolean": as_boolean, "number": as_number, "text": as_text}
"""For the declared argument types of plug-in functions."""
