"""The columns that only a stored corpus has, and so detected markables or new text lack."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sucre.corpus.columns import COLUMNS
from sucre.fdl.tree import Node, columns_read

if TYPE_CHECKING:  # it imports SciPy, which rules alone do not need
    from sucre.resolver.model import Model

DEFINE_INSTEAD = 'define it in the feature file (after `sucre store-features FILE`, include "FILE")'
"""The way out: a definition hides the column of its name, and is computed on any rows."""

SOURCE_COLUMNS = {
    ("sentence", "comments"),
    *(("word", name) for name in ("parse", "deps", "misc", "multiword", "other_columns")),
}
"""The built-in columns that only a corpus's own files fill."""


def is_users(level: str, name: str) -> bool:
    return all(column.name != name for column in COLUMNS.get(level, ()))


def gold_only_columns(trees: Iterable[Node]) -> set[tuple[str, str]]:
    """The columns read that belong to gold markables or their links.

    A detected markable never takes them from the gold one with its span: that would leak the key.
    """
    return {
        (level, name)
        for level, name in columns_read(trees)
        if level in ("markable", "link") and (is_users(level, name) or name == "attributes")
    }


def missing_in_training(model: "Model") -> set[tuple[str, str]]:
    """The gold-only columns of a model trained on detected markables, which it learned without."""
    if model.detector is None:
        return set()
    return gold_only_columns([*model.program.trees(), *model.detector.trees()])


def listed(columns: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{level}.{name}" for level, name in sorted(columns))
