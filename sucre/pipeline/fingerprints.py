"""Digests that change whenever a feature's values could: its expression, and all that it reads."""

import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from sucre.corpus.table import Array, Table
from sucre.fdl import vectorized
from sucre.fdl.tree import THE_DOCUMENT, Node, columns_read, walk

_STRUCTURE = {
    "word": ("sentence", "governor"),
    "sentence": ("paragraph",),
    "markable": ("begin", "end", "head", "parts"),
    "link": ("first", "second"),
}


def _digest(parts: Iterable[bytes]) -> str:
    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()[:32]


def _content(values: Array) -> bytes:
    if values.dtype == object:
        return ascii(values.tolist()).encode()
    return values.dtype.str.encode() + values.tobytes()


@cache
def _back_end() -> bytes:
    """Another release may compute the same expression differently."""
    files = sorted(Path(vectorized.__file__).parents[1].rglob("*.py"))
    return _digest(file.read_bytes() for file in files).encode()


@cache
def _expression(tree: Node) -> str:
    value: Any = tree.value
    if tree.op == "python":  # a user's function stands for the file that defines it
        name, function = value
        file = getattr(sys.modules.get(function.call.__module__), "__file__", None)
        value = name, function.arguments, file and Path(file).read_bytes()
    own = ascii((tree.op, tree.type.kind, tree.type.many, value))
    return _digest(part.encode() for part in (own, *map(_expression, tree.args)))


@cache
def _columns(tree: Node) -> list[tuple[str, str]]:
    columns = columns_read([tree])
    for node in walk([tree]):
        if node.op == "path":
            columns.add(("word", "deprel"))
        elif node.op == "ordinal" and node.args[0].type == THE_DOCUMENT.type:
            columns.add(("document", "id"))
    return sorted(columns)


class Fingerprints:
    """Of one document, given as its tables by level."""

    def __init__(self, tables: dict[str, Table]) -> None:
        self._tables = tables
        self._columns: dict[tuple[str, str], bytes] = {}
        pointers = (tables[level][name] for level, names in _STRUCTURE.items() for name in names)
        self.structure = _digest([_back_end(), *map(_content, pointers)])
        """Of how its rows point at each other, which any feature may follow."""

    def feature(self, tree: Node) -> str:
        return _digest([_expression(tree).encode(), *map(self._column, _columns(tree))])

    def _column(self, column: tuple[str, str]) -> bytes:
        if column not in self._columns:
            level, name = column
            self._columns[column] = sha256(_content(self._tables[level][name])).digest()
        return self._columns[column]
