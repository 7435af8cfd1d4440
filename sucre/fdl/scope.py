"""What a name in an expression can refer to: a built-in variable, a definition or a parameter."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sucre.fdl.errors import Source
from sucre.fdl.tree import M1, M2, MARKABLES, THE_DOCUMENT, WORD, WORDS, Node, Type, node
from sucre.fdl.typing_rules import project


def names_for(name: str, row: Node) -> dict[str, Node]:
    """A variable, and for markables its short forms: m1, m1b, m1e, m1h, m1a."""
    if row.type.kind != "markable":
        return {name: row}

    def part(op: str) -> Node:
        if row.type.many:
            return project(row, lambda item: node(op, WORD, item))
        return node(op, WORD, row)

    names = {name: row, **{name + op[0]: part(op) for op in ("begin", "end", "head")}}
    return names if row.type.many else {**names, f"{name}a": node("all", WORDS, row)}


def subject_names(row: Node) -> dict[str, Node]:
    """The names in an atomic feature or a filter: w, m, s, p or d."""
    return {"d": THE_DOCUMENT, **names_for(row.type.kind[0], row)}


LINK_NAMES = {
    **names_for("m1", M1),
    **names_for("m2", M2),
    **names_for("e1", node("earlier_entity", MARKABLES, M1, M2)),
    **names_for("e2", node("later_entity", MARKABLES, M2)),
    "link": node("link", Type("link"), M1, M2),
    "d": THE_DOCUMENT,
}


@dataclass(frozen=True, eq=False)
class Definition:
    """A `let` or a named feature. It sees only what was defined before it."""

    source: Source
    body: Any
    parameters: tuple[str, ...]
    earlier: Mapping[str, "Definition"]


@dataclass(frozen=True)
class Scope:
    source: Source
    definitions: Mapping[str, Definition]
    """An atomic feature is filed as `level.name`, and a function as `name()`."""
    variables: Mapping[str, Node]
    arguments: Mapping[str, Node] = field(default_factory=dict)
    filters: int = 0
    """How many filters enclose this one, which keeps their variables apart."""
