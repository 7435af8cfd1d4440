"""What follows a dot: columns, slots, neighbours and numbers."""

from collections.abc import Mapping, Sequence

from sucre.corpus.columns import COLUMNS, WORD_SLOTS, Column
from sucre.fdl.tree import (
    LEVELS,
    NUMBER,
    PARAGRAPH,
    SENTENCE,
    THE_DOCUMENT,
    WORD,
    WORDS,
    Node,
    Type,
    node,
)

_STEPS: dict[str, dict[str, Type]] = {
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
_NUMBERS = {
    "wrdnum": "word",
    "mrknum": "markable",
    "stcnum": "sentence",
    "parnum": "paragraph",
    "docnum": "document",
}
_OUTWARDS = ("markable", "word", "sentence", "paragraph", "document")
_STEP_OUT = {"markable": "head", "word": "sentence", "sentence": "paragraph"}


def column_type(column: Column) -> Type:
    return Type(column.kind, category=column if column.kind == "category" else None)


def _enclosing(row: Node, level: str) -> Node:
    """The sentence, paragraph or document of a row. A markable is where its head is."""
    if level == "document":
        return THE_DOCUMENT
    while (kind := row.type.kind) != level:
        row = node(_STEP_OUT[kind], _STEPS[kind][_STEP_OUT[kind]], row)
    return row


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
        reach = self._reach(level)
        numbers = [name for name, counted in _NUMBERS.items() if counted in reach]
        outer = [name for name in reach[1:] if name != "word" and name not in _STEPS[level]]
        return [*self.columns[level], *_STEPS.get(level, ()), *outer, *numbers]

    def read(self, row: Node, name: str) -> Node | None:
        level = row.type.kind
        if column := self.columns[level].get(name):
            return node("column", column_type(column), row, value=column.name)
        if name not in self.names(level):
            return None
        if name in _STEPS[level]:
            return node(name, _STEPS[level][name], row)
        if name in _NUMBERS:
            return node("ordinal", NUMBER, _enclosing(row, _NUMBERS[name]))
        return _enclosing(row, name)

    def categories(self, name: str) -> list[Column]:
        """The category columns that `name.value` may speak of."""
        found = (columns.get(name) for columns in self.columns.values())
        return [column for column in found if column and column.kind == "category"]

    @staticmethod
    def _reach(level: str) -> tuple[str, ...]:
        return _OUTWARDS[_OUTWARDS.index(level) :] if level in _OUTWARDS else ()
