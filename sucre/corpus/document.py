"""The columnar `Document`, which every stage reads and writes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sucre.corpus.supervision import Supervision
from sucre.corpus.table import Array, Table, integers, objects

NO_ROW = -1

ZERO = "∅"
"""The form of a dropped pronoun that has none in its corpus, or that was restored."""

Span: TypeAlias = tuple[int, int]
"""The indices of a first and a last word, both included."""


def kept_rows(kept: Array) -> Array:
    """Each row's index among those in this mask, or NO_ROW. Indexing it by NO_ROW gives NO_ROW."""
    return np.append(np.where(kept, np.cumsum(kept) - 1, NO_ROW), NO_ROW)


class Markable(NamedTuple):
    """One row of a markable table, for code that finds markables one at a time."""

    begin: int
    end: int
    head: int = NO_ROW
    entity: str | None = None
    parts: tuple[Span, ...] | None = None
    """The spans of a discontinuous markable."""
    attributes: str | None = None
    """The source file's other mention attributes, kept for export."""


def markable_table(markables: Iterable[Markable]) -> Table:
    """The markables in text order: by first word, and the longer first."""
    rows = sorted(markables, key=lambda markable: (markable.begin, -markable.end))
    columns = list(zip(*rows, strict=True)) or [()] * len(Markable._fields)
    table = Table(len(rows))
    for name, values in zip(Markable._fields, columns, strict=True):
        table[name] = integers(values) if name in ("begin", "end", "head") else objects(values)
    table["head_given"] = table["head"] != NO_ROW
    return table


@dataclass
class Document:
    """A table for each level. Rows refer to each other by index, from 0, with NO_ROW for none.

    A word has its `sentence` and `governor`, a sentence its `paragraph`, and a markable its
    `begin`, `end` and `head` words. Every other column, and every key of `features`, is named as
    in the database (see `sucre.corpus.columns`). A stored document's tables also have `id`.
    `markables` is one set in text order: the gold ones, a detector's, or a run's.
    """

    name: str
    paragraphs: Table
    sentences: Table
    words: Table
    markables: Table
    features: dict[str, Any] = field(default_factory=dict)
    links: Table = field(default_factory=lambda: Table(0))
    """The user's link features. The columns `first` and `second` are indices of markables."""
    supervision: Supervision = field(default_factory=Supervision)
    quotations: Table | None = None
    """Who says what, in a response whose speakers were settled; see `sucre.corpus.quotations`."""

    def with_markables(self, markables: Table) -> "Document":
        return replace(self, markables=markables, links=Table(0), quotations=None)

    def sentence_bounds(self) -> Array:
        """Sentence i holds the words from bounds[i] up to bounds[i + 1]."""
        return np.searchsorted(self.words["sentence"], np.arange(len(self.sentences) + 1))

    def spans(self, markable: int) -> tuple[Span, ...]:
        table = self.markables
        parts = table["parts"][markable] if "parts" in table else None
        return parts or ((int(table["begin"][markable]), int(table["end"][markable])),)

    def word_indices(self, markable: int) -> list[int]:
        return [word for begin, end in self.spans(markable) for word in range(begin, end + 1)]

    def text(self, markable: int) -> str:
        words = self.word_indices(markable)
        return self.zero_text(markable) or " ".join(self.words["string"][words])

    def zero_text(self, markable: int) -> str | None:
        """A zero with no form of its own is shown with its verb: "∅ (dijo)"."""
        words, word = self.words, self.markables["begin"][markable]
        if word != self.markables["end"][markable] or words["string"][word] not in ("_", ZERO):
            return None
        if "empty" not in words or words["empty"][word] != 1:
            return None
        verb = words["governor"][word] if "governor" in words else NO_ROW
        return ZERO if verb == NO_ROW else f"{ZERO} ({words['string'][verb]})"

    def entity_numbers(self) -> Array:
        """Each markable's entity, numbered from 0 in order of appearance.

        A markable with no entity is a singleton.
        """
        numbers: dict[object, int] = {}
        return integers(
            numbers.setdefault((row,) if entity is None else entity, len(numbers))
            for row, entity in enumerate(self.markables["entity"])
        )

    def chains(self) -> list[list[int]]:
        """The markables of each entity, the entities in order of appearance."""
        chains: dict[int, list[int]] = {}
        for row, entity in enumerate(self.entity_numbers().tolist()):
            chains.setdefault(entity, []).append(row)
        return list(chains.values())

    def pronouns(self) -> Array:
        """A mask of the markables that are headed by a pronoun."""
        return np.asarray(self.words["pos"][self.markables["head"]] == "PRON", dtype=bool)
