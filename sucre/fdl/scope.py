"""What a name in an expression can refer to: a built-in variable, a definition or a parameter."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sucre.fdl.errors import Source
from sucre.fdl.tree import M1, M2, MARKABLES, THE_DOCUMENT, WORD, WORDS, Node, Type, node
from sucre.fdl.typing_rules import map_items


def _variables(name: str, row: Node) -> dict[str, Node]:
    """A variable and, if it is a markable, the short forms for its words: m1b, m1e, m1h, m1a."""
    if row.type.kind != "markable":
        return {name: row}

    def part(op: str) -> Node:
        if row.type.many:
            return map_items(row, lambda item: node(op, WORD, item))
        return node(op, WORD, row)

    names = {name: row, **{name + op[0]: part(op) for op in ("begin", "end", "head")}}
    return names if row.type.many else {**names, f"{name}a": node("all", WORDS, row)}


def row_variables(row: Node) -> dict[str, Node]:
    """The variables of an atomic feature or a filter: `d`, and `w`, `m`, `s` or `p` for the row."""
    return {"d": THE_DOCUMENT, **_variables(row.type.kind[0], row)}


LINK_VARIABLES = {
    **_variables("m1", M1),
    **_variables("m2", M2),
    **_variables("e1", node("earlier_entity", MARKABLES, M1, M2)),
    **_variables("e2", node("later_entity", MARKABLES, M2)),
    "link": node("link", Type("link"), M1, M2),
    "d": THE_DOCUMENT,
}


@dataclass(frozen=True, eq=False)
class Definition:
    """A `let` or a named feature, as a parse tree. It can use only the `earlier` definitions.

    The body of a list or table is its `lexicon` node.
    """

    source: Source
    body: Any
    parameters: tuple[str, ...]
    earlier: Mapping[str, "Definition"]


@dataclass(frozen=True)
class Scope:
    """The names that are visible at one point of a source."""

    source: Source
    definitions: Mapping[str, Definition]
    """By name. The key of an atomic feature is `level.name`, and that of a function `name()`."""
    variables: Mapping[str, Node]
    arguments: Mapping[str, Node] = field(default_factory=dict)
    """The values of the parameters, inside a `let` function."""
    filter_depth: int = 0
    """The number of enclosing filters. It gives each filter's variable a name of its own."""
