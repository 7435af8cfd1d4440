"""The typed expression tree: the checker's output, and the input of both back ends."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from sucre.corpus.columns import Column

LEVELS = ("word", "markable", "sentence", "paragraph", "document")
MAX_NUMBER = 1e15
MAX_PATH_STEPS = 30
"""A dependency path with more steps than this is a missing value."""
MAX_ANCESTORS = 100
"""A word's ancestors end here, so that all of them take memory in proportion to the document."""

_SAME_VALUES = {"same": 0, "first": 0, "last": 0, "filter": 0, "map": 1}
"""The operations that pass on values of one argument, with its position."""


class Type(NamedTuple):
    kind: str
    """boolean, number, category, text, link, or one of LEVELS."""
    many: bool = False
    """Whether it is a sequence of that kind."""
    category: Column | None = None
    """The column that a category was read from. Constants are checked against its values."""

    @property
    def item(self) -> "Type":
        return self._replace(many=False)

    @property
    def is_string(self) -> bool:
        return not self.many and self.kind in ("text", "category")

    @property
    def is_value(self) -> bool:
        """Whether it is a single boolean, number or string, and not a row or a sequence."""
        return self.is_string or self in (BOOLEAN, NUMBER)

    def __str__(self) -> str:
        return f"a sequence of {self.kind} items" if self.many else f"a {self.kind}"


BOOLEAN, NUMBER, TEXT, CATEGORY = map(Type, ("boolean", "number", "text", "category"))
WORD, MARKABLE, SENTENCE, PARAGRAPH, DOCUMENT = map(Type, LEVELS)
WORDS, MARKABLES = Type("word", many=True), Type("markable", many=True)


@dataclass(frozen=True, eq=False)
class Node:
    """An expression. Nodes are interned (hash-consed), so make them only with `node`.

    Equal expressions are then one object, which lets a back end compute each once.
    """

    op: str
    """The operation, by which each back end looks up its implementation."""
    type: Type
    args: tuple["Node", ...]
    value: Hashable
    """A constant, or the name of a column or variable; `filter` and `map` bind that variable.

    For `per_word` it is a tree in `each("word")`, which is computed once for all words.
    """
    variables: frozenset["Node"]
    """The free variables."""
    uses_entities: bool
    """Whether it reads `e1`, `e2` or `corefer`, and so changes as entities are built."""
    depth: int
    size: int

    def __reduce__(self) -> tuple[object, ...]:
        return _intern, (self.op, self.type, self.args, self.value)

    @cached_property
    def bound(self) -> "Node":
        """The variable that stands for each item, in a `filter` or `map`."""
        return variable(str(self.value), self.args[0].type.item)


@cache
def _intern(op: str, type: Type, args: tuple[Node, ...], value: Hashable) -> Node:
    free = [arg.variables for arg in args]
    if op in ("filter", "map"):
        free[1] -= {variable(str(value), args[0].type.item)}
    made = Node(
        op,
        type,
        args,
        value,
        variables=frozenset().union(*free),
        uses_entities=op in ("earlier_entity", "later_entity", "corefer")
        or any(a.uses_entities for a in args),
        depth=1 + max((arg.depth for arg in args), default=0),
        size=1 + sum(arg.size for arg in args),
    )
    if op == "variable":
        object.__setattr__(made, "variables", frozenset({made}))
    return made


def node(op: str, type: Type, *args: Node, value: Hashable = None) -> Node:
    return _intern(op, type, args, value)


def variable(name: str, type: Type) -> Node:
    return node("variable", type, value=name)


def constant(value: bool | float | str) -> Node:
    if isinstance(value, bool):
        return node("constant", BOOLEAN, value=value)
    return node("constant", CATEGORY if isinstance(value, str) else NUMBER, value=value)


M1, M2 = variable("m1", MARKABLE), variable("m2", MARKABLE)
THE_DOCUMENT = node("document", DOCUMENT)


def each(level: str) -> Node:
    """The variable that ranges over all rows of a level: the `w` or `m` of an atomic feature."""
    return THE_DOCUMENT if level == "document" else variable(f"each_{level}", Type(level))


@cache
def substitute(tree: Node, old: Node, new: Node) -> Node:
    """The tree with the free occurrences of the variable `old` replaced by `new`."""
    if old not in tree.variables:
        return tree
    if tree is old:
        return new
    args = [substitute(arg, old, new) for arg in tree.args]
    if tree.op in ("filter", "map") and tree.bound is old:
        args[1] = tree.args[1]
    return node(tree.op, tree.type, *args, value=tree.value)


def origin(tree: Node) -> Node:
    """The expression that makes the values which this one, or its items, only pass on."""
    while tree.op in _SAME_VALUES:
        tree = tree.args[_SAME_VALUES[tree.op]]
    return tree


def walk(trees: Iterable[Node]) -> Iterator[Node]:
    """Every distinct node, once."""
    pending, seen = list(trees), set()
    while pending:
        if (current := pending.pop()) not in seen:
            seen.add(current)
            pending.extend(current.args)
            if isinstance(current.value, Node):
                pending.append(current.value)
            yield current


def columns_read(trees: Iterable[Node]) -> set[tuple[str, str]]:
    """The (level, column) pairs that the expressions read."""
    return {(n.args[0].type.kind, str(n.value)) for n in walk(trees) if n.op == "column"}
