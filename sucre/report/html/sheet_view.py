"""An annotator's sheet for the editor: the report's rows of text, and the chains as JSON."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sucre.analysis.errors import form_numbers
from sucre.corpus.document import Document
from sucre.corpus.mentions import Mention
from sucre.corpus.zeros import restored_zeros
from sucre.correction.differences import pair_mentions
from sucre.correction.documents import document_with
from sucre.correction.history import EditKind
from sucre.correction.sheet import Sheet
from sucre.report.html.direction import Directions
from sucre.report.html.document_view import Side
from sucre.report.html.markup import Sentences, borrowed_numbers
from sucre.report.html.templates import environment


class _Column(NamedTuple):
    """One side's markables as they look. The keys are their ids."""

    mentions: Mapping[int, Mention]
    numbers: dict[int, int]
    """Of each one's chain, or 0 for a singleton."""
    badges: dict[int, str]


def _chain_numbers(mentions: Mapping[int, Mention]) -> dict[int, int]:
    sizes = Counter(each.entity for each in mentions.values())
    return {number: e.entity * (sizes[e.entity] > 1) for number, e in mentions.items()}


def _their_numbers(
    sheet: Sheet, theirs: Mapping[int, Mention], ours: dict[int, int]
) -> dict[int, int]:
    """A chain of theirs takes the number of the one of ours that it shares most with."""
    own, pairs = _chain_numbers(theirs), pair_mentions(sheet.mentions, theirs)
    shared, highest = ((own[b], ours[a]) for a, b in pairs.items()), max(ours.values(), default=0)
    return dict(zip(own, borrowed_numbers(own.values(), shared, highest), strict=True))


class SheetView:
    """Markables are known by id, and words by their place among the stored ones."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, differences = sheet, sheet.differences
        badges = {each.ours: each.kind.value for each in differences if each.ours}
        self._columns = {
            "response": _Column(sheet.mentions, _chain_numbers(sheet.mentions), badges)
        }
        if sheet.theirs is not None:
            numbers = _their_numbers(sheet, sheet.theirs, self._columns["response"].numbers)
            badges = {e.theirs: e.kind.value for e in differences if e.theirs and not e.ours}
            self._columns["key"] = _Column(sheet.theirs, numbers, badges)

    @cached_property
    def _documents(self) -> dict[str, Document]:
        columns = self._columns.items()
        return {name: document_with(self._sheet.key, each.mentions) for name, each in columns}

    def sides(self, *titles: str) -> list[Side]:
        """The annotator's, and then the one beside it."""
        sides = []
        for (name, column), title in zip(self._columns.items(), (*titles, "", ""), strict=False):
            document = self._documents[name]
            ids = document.markables["id"].tolist()
            stored = np.flatnonzero(~restored_zeros(document.words)).tolist()
            words = dict(zip(stored, range(len(stored)), strict=True)) if name == "response" else {}
            numbers = [column.numbers[each] for each in ids]
            badges = {row: column.badges[e] for row, e in enumerate(ids) if e in column.badges}
            sentences, directions = Sentences(document, words), Directions(document)
            sides.append(Side(name, sentences, numbers, badges, directions, ids, title))
        return sides

    def rows(self, since: "SheetView | None" = None) -> dict[int, str]:
        """The HTML of each sentence, or of those that look otherwise than they did."""
        sentences: Iterable[int] = range(len(self._sheet.key.sentences))
        if since is not None:
            of_word = self._sheet.key.words["sentence"]
            changed = self._appearance() ^ since._appearance()
            edges = ((m.head, m.head) if m.is_zero else (m.begin, m.end) for m, *_ in changed)
            sentences = {n for a, b in edges for n in range(of_word[a], of_word[b] + 1)}
        row: Any = environment().get_template("text.html").module.row  # type: ignore[attr-defined]
        sides = self.sides() if sentences else []
        return {sentence: str(row(sides, sentence)) for sentence in sorted(sentences)}

    def _appearance(self) -> set[tuple[Any, ...]]:
        return {
            (mention, name, number, column.numbers[number], column.badges.get(number))
            for name, column in self._columns.items()
            for number, mention in column.mentions.items()
        }

    def data(self) -> dict[str, Any]:
        sheet, document = self._sheet, self._documents["response"]
        ids, forms = document.markables["id"].tolist(), form_numbers(document).tolist()
        form_of = dict(zip(ids, forms, strict=True))
        return {
            "version": sheet.version,
            "finished": sheet.finished,
            **{
                kind.value: sheet.steps[kind].description if kind in sheet.steps else None
                for kind in (EditKind.UNDO, EditKind.REDO)
            },
            "mentions": [
                (n, e.entity, e.spans, e.head, form_of[n]) for n, e in sheet.mentions.items()
            ],
            "names": {each.entity: each.name for each in sheet.mentions.values() if each.name},
            "differences": [
                {"kind": kind, "ours": ours, "theirs": theirs, "joins": joins}
                | (place_of(sheet.theirs[theirs]) if sheet.theirs and theirs else {})
                for kind, ours, theirs, joins, _ in sheet.differences
            ],
        }


def place_of(mention: Mention) -> dict[str, Any]:
    """All that a script needs to show a markable that is not the annotator's, and to ask for it."""
    return {"spans": mention.spans, "head": mention.head, "role": mention.role}
