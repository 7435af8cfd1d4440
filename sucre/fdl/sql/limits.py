"""What the SQL back end refuses."""

from functools import cache

from sucre.corpus.errors import SucreError
from sucre.fdl.tree import NUMBER, Node

_MAX_NESTING = 110
_MAX_TERMS = 20_000
_REPEAT_ARGUMENTS = ("member", "dependents", "path", "path_length")
_FLAT = ("and", "or", "not", "equal", "if", "same", "concatenate", "filter")


@cache
def _extent(node: Node) -> tuple[int, int]:
    """Roughly how deep and how long its SQL is. Python's stack must hold the depth."""
    extents = [_extent(arg) for arg in node.args]
    on_numbers = node.op != "abs" and all(arg.type == NUMBER for arg in node.args)
    nesting = 1 if node.op in _FLAT or on_numbers else 4
    terms = sum(terms for _, terms in extents) * (2 if node.op in _REPEAT_ARGUMENTS else 1)
    return nesting + max((depth for depth, _ in extents), default=0), terms + 1


def check_translatable(tree: Node, what: str) -> None:
    if tree.uses_entities:
        raise SucreError(f"{what} uses e1 or e2, which SQL cannot compute; use --engine numpy")
    nesting, terms = _extent(tree)
    if nesting > _MAX_NESTING or terms > _MAX_TERMS:
        raise SucreError(f"{what} is nested too deeply for SQL; split it, or use --engine numpy")
