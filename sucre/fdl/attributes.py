"""Attribute look-up for `x.name`: columns, word slots (`f0`), related rows and ordinals."""

from collections.abc import Mapping, Sequence

from sucre.corpus.columns import COLUMNS, WORD_SLOTS, Column
from sucre.fdl.tree import (
    LEVELS,
    MARKABLE,
    MARKABLES,
    NUMBER,
    PARAGRAPH,
    SENTENCE,
    THE_DOCUMENT,
    WORD,
    WORDS,
    Node,
    Type,
    each,
    node,
)

_RELATIONS: dict[str, dict[str, Type]] = {
    "word": {
        **dict.fromkeys(("next", "previous", "governor"), WORD),
        "dependents": WORDS,
        "sentence": SENTENCE,
    },
    "markable": {**dict.fromkeys(("begin", "end", "head"), WORD), "all": WORDS},
    "sentence": {"next": SENTENCE, "previous": SENTENCE, "paragraph": PARAGRAPH, "all": WORDS},
    "paragraph": {"next": PARAGRAPH, "previous": PARAGRAPH, "all": WORDS},
    "document": {"all": WORDS},
}
"""By level, the attributes that lead to other rows, with their types."""

_UNRESERVED: dict[str, dict[str, Type]] = {
    "word": {"ancestors": WORDS, "subtree": WORDS, "markable": MARKABLE},
    "markable": {"next": MARKABLE, "previous": MARKABLE, "markables": MARKABLES},
    **{level: {"markables": MARKABLES} for level in ("sentence", "paragraph", "document")},
}
"""More such attributes, whose names a user's column may have."""

_ORDINALS = {
    "wrdnum": "word",
    "mrknum": "markable",
    "stcnum": "sentence",
    "parnum": "paragraph",
    "docnum": "document",
}
"""The attributes that number rows, with the level that each numbers."""

_NESTING = ("markable", "word", "sentence", "paragraph", "document")
"""From the innermost level out. A markable counts as lying inside its head word."""

_PARENT = {"markable": "head", "word": "sentence", "sentence": "paragraph"}


def _enclosing(row: Node, level: str) -> Node:
    """The row of `level` that contains this one. A markable is located by its head word."""
    if level == "document":
        return THE_DOCUMENT
    while (kind := row.type.kind) != level:
        row = node(_PARENT[kind], _RELATIONS[kind][_PARENT[kind]], row)
    return row


def unreserved_names(level: str) -> list[str]:
    return list(_UNRESERVED.get(level, ()))


def read_unreserved(row: Node, name: str) -> Node | None:
    """As `Attributes.read`, for the attributes that a user's column hides."""
    type = _UNRESERVED.get(row.type.kind, {}).get(name)
    return node(name, type, row) if type else None


class Attributes:
    """The attributes of each level, given the columns that the user has added."""

    def __init__(self, user_columns: Mapping[str, Sequence[Column]]) -> None:
        self.columns = {
            level: {c.name: c for c in (*COLUMNS.get(level, ()), *user_columns.get(level, ()))}
            for level in (*LEVELS, "link")
        }
        slots = (*WORD_SLOTS, *user_columns.get("word", ()))
        self.columns["word"] = self.columns["word"] | {
            f"f{slot}": column
            for slot, column in enumerate(slots)
            if f"f{slot}" not in self.columns["word"]
        }

    def names(self, level: str) -> list[str]:
        """Those of the columns, and the reserved ones."""
        levels = _NESTING[_NESTING.index(level) :] if level in _NESTING else ()
        ordinals = [name for name, counted in _ORDINALS.items() if counted in levels]
        outer = [name for name in levels[1:] if name != "word" and name not in _RELATIONS[level]]
        return [*self.columns[level], *_RELATIONS.get(level, ()), *outer, *ordinals]

    def read(self, row: Node, name: str) -> Node | None:
        """The tree for `row.name`, or None if the row's level has no such attribute."""
        level = row.type.kind
        if column := self.columns[level].get(name):
            category = column if column.kind == "category" else None
            return node("column", Type(column.kind, category=category), row, value=column.name)
        if name not in self.names(level):
            return None
        if name in _RELATIONS[level]:
            return node(name, _RELATIONS[level][name], row)
        if name in _ORDINALS:
            return node("ordinal", NUMBER, _enclosing(row, _ORDINALS[name]))
        return _enclosing(row, name)

    def categories(self, name: str) -> list[Node]:
        """The category columns of this name at any level, against which `pos.N` is checked."""
        found = (self.read(each(level), name) for level in self.columns)
        return [column for column in found if column and column.type.category]
