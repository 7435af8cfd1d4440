"""Batches: documents laid end to end, so that one NumPy call does the work for all of them.

A call costs about as much for ten rows as for a thousand, and a document takes thousands of calls.
A batch is a `Document` whose rows never refer from one member to another.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, missing

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_WORDS = 8_000
"""More gains little, and the arrays would outgrow the processor's cache."""

_REFERENCES = {
    "paragraphs": {},
    "sentences": {"paragraph": "paragraphs"},
    "words": {"sentence": "sentences", "governor": "words"},
    "markables": dict.fromkeys(("begin", "end", "head"), "words"),
    "links": dict.fromkeys(("first", "second"), "markables"),
}
"""For each table, the columns that hold rows of a table."""


@dataclass
class Batch(Document):
    """Its name and features are its first member's. Only its markables may be replaced."""

    members: Sequence[Document] = ()


def members(document: Document) -> Sequence[Document]:
    """A plain document is a batch of one."""
    return document.members if isinstance(document, Batch) else [document]


def bounds(document: Document, level: str) -> Array:
    """Member i has the rows of this level from bounds[i] up to bounds[i + 1]."""
    if level == "document":
        return np.arange(len(members(document)) + 1)
    if level != "markable":
        return _bounds(members(document), f"{level}s")
    if not isinstance(document, Batch):
        return np.array([0, len(document.markables)])
    return np.searchsorted(document.markables["head"], bounds(document, "word"))


def owners_of(document: Document, level: str) -> Array:
    """The member that each row of a level belongs to."""
    sizes = np.diff(bounds(document, level))
    return np.repeat(np.arange(len(sizes)), sizes)


def shifted(rows: Array, shifts: Array | int) -> Array:
    """NO_ROW stays as it is."""
    return np.where(rows == NO_ROW, NO_ROW, rows + shifts)


def first_rows(document: Document, level: str) -> Array:
    """For each row of a level, the first row of its member."""
    edges = bounds(document, level)
    return np.repeat(edges[:-1], np.diff(edges))


def _bounds(documents: Sequence[Document], table: str) -> Array:
    return np.cumsum([0, *(len(getattr(each, table)) for each in documents)])


def block_starts(costs: Array, owners: Array, limit: int) -> Array:
    """The rows at which to begin blocks of about `limit`, given each row's cost and member.

    A member is divided just as it would be alone, so the blocks cannot change its result.
    """
    totals = np.cumsum(costs) - costs
    before = totals[np.searchsorted(owners, owners)]
    changes = np.diff(before // limit, prepend=-1), np.diff((totals - before) // limit, prepend=-1)
    return np.flatnonzero(np.logical_or(*changes))


def join(documents: Sequence[Document]) -> Document:
    """A batch of documents that are alike, as `in_batches` groups them."""
    if len(documents) == 1:
        return documents[0]
    edges = {name: _bounds(documents, name) for name in _REFERENCES}
    tables: dict[str, Any] = {}
    for name, references in _REFERENCES.items():
        parts = [part for each in documents if len(part := getattr(each, name))]
        tables[name] = table = _concatenated(parts or [getattr(documents[0], name)])
        for column in references.keys() & table.columns.keys():
            shifts = np.repeat(edges[references[column]][:-1], np.diff(edges[name]))
            table[column] = shifted(table[column], shifts)
    _shift_parts(tables["markables"], np.repeat(edges["words"][:-1], np.diff(edges["markables"])))
    return Batch(documents[0].name, features=documents[0].features, members=documents, **tables)


def _concatenated(tables: Sequence[Table]) -> Table:
    names = {name: None for table in tables for name in table.columns}
    columns = {name: np.concatenate([table[name] for table in tables]) for name in names}
    return Table(sum(map(len, tables)), columns)


def _shift_parts(markables: Table, shifts: Array) -> None:
    if len(gapped := np.flatnonzero(~missing(markables["parts"]))):
        markables["parts"] = parts = markables["parts"].copy()
        for row, shift in zip(gapped.tolist(), shifts[gapped].tolist(), strict=True):
            parts[row] = tuple((begin + shift, end + shift) for begin, end in parts[row])


def split(document: Document) -> list[Document]:
    """The members, each with its share of the batch's markables."""
    if not isinstance(document, Batch):
        return [document]
    edges, markables = bounds(document, "markable"), document.markables
    shifts = np.repeat(bounds(document, "word")[:-1], np.diff(edges))
    own = markables.with_columns(**{c: markables[c] - shifts for c in _REFERENCES["markables"]})
    _shift_parts(own, -shifts)
    return [
        replace(
            member,
            markables=own.between(start, stop),
            links=member.links if len(document.links) else document.links,
        )
        for member, (start, stop) in zip(document.members, pairwise(edges.tolist()), strict=True)
    ]


def _likeness(document: Document) -> Hashable:
    """A column of objects that a table lacks reads as missing, but other kinds must agree."""
    kinds = (
        (table, name, values.dtype, values.shape[1:])
        for table in _REFERENCES
        for name, values in getattr(document, table).columns.items()
        if values.dtype != object
    )
    return *map(document.features.get, ("language", "annotation")), frozenset(kinds)


def in_batches(
    work: Callable[[Document], Sequence[Result]], documents: Sequence[Document]
) -> list[Result]:
    """Each document's result, in order. `work` takes a batch, and gives one for each member."""
    alike: dict[Hashable, list[int]] = {}
    for number, document in enumerate(documents):
        alike.setdefault(_likeness(document) if len(document.words) else number, []).append(number)
    results: dict[int, Result] = {}
    for numbers in alike.values():
        results.update(zip(numbers, work(join([documents[n] for n in numbers])), strict=True))
    return [results[number] for number in range(len(documents))]


def chunks(
    items: Iterable[Item],
    size: Callable[[Item], int],
    limit: int,
    is_ready: Callable[[], bool] = lambda: True,
) -> Iterator[list[Item]]:
    """Runs of items, each ending when their sizes reach the limit, or the next is not ready."""
    run, total = [], 0
    try:
        for item in items:
            run.append(item)
            total += size(item)
            if total >= limit or not is_ready():
                yield run
                run, total = [], 0
    except Exception:  # those before a failure still get their results
        if run:
            yield run
        raise
    if run:
        yield run
