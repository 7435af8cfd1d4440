"""Whom a quotation's markables and labels refer to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.quotations import Speech
from sucre.corpus.table import Array
from sucre.corpus.turns import label_key, labelled_turns
from sucre.formats.characters.people import People


@dataclass(eq=False)
class Referent:
    """An entity, or a labelled speaker whom no markable mentions."""

    rows: list[int]
    label: str | None = None


class Referents:
    """Pairs labels with entities one to one, so speakers stay apart even if a chain joins them."""

    def __init__(self, document: Document, people: People, speeches: list[Speech]) -> None:
        self._document, self._people = document, people
        self.all = [Referent(rows) for rows in document.chains()]
        self._of_markable = [self.all[number] for number in document.entity_numbers().tolist()]
        labels = {
            label_key(s.speaker_label): s.speaker_label for s in speeches[::-1] if s.speaker_label
        }
        for label in filter(None, (each.addressee_label for each in speeches)):
            if "," not in label:  # which lists several people
                labels.setdefault(label_key(label), label)
        self._of_label: dict[str, Referent] = {}
        if not labels:
            return
        votes = Counter(
            (label_key(label), self._of_markable[row]) for label, row in self._signs(speeches)
        )
        namesakes = (
            (label_key(name), each)
            for each in sorted(self.all, key=lambda each: -len(each.rows))
            for name in people.names(each.rows)
        )
        for key, referent in [*(pair for pair, _ in votes.most_common()), *namesakes]:
            if key in labels and key not in self._of_label and not referent.label:
                referent.label, self._of_label[key] = labels[key], referent
        for key in sorted(labels.keys() - self._of_label.keys()):
            self._of_label[key] = Referent([], labels[key])
            self.all.append(self._of_label[key])

    def find(self, markable: int, label: str | None) -> Referent | None:
        if label:
            return self._of_label.get(label_key(label))
        return None if markable == NO_ROW else self._of_markable[markable]

    def narrators(self, speeches: list[Speech]) -> set[Referent]:
        """The entities that say "I" outside all quotations."""
        quoted = self._quoted_words()
        for speech in speeches:
            quoted[speech.begin : speech.end + 1] = True
        narrated = np.flatnonzero(~quoted[self._document.markables["head"]]).tolist()
        return {self._of_markable[row] for row in narrated if self._people.says_i(row)}

    def _quoted_words(self) -> Array:
        return np.asarray(self._document.words["quotation"].astype(float) > 0)

    def _signs(self, speeches: list[Speech]) -> Iterator[tuple[str, int]]:
        """Labels, each with a markable that stands for its bearer."""
        if self._document.quotations is not None:
            for each in speeches:
                pairs = (each.speaker_label, each.speaker), (each.addressee_label, each.addressee)
                yield from ((label, row) for label, row in pairs if label and row != NO_ROW)
            return
        heads, quoted = self._document.markables["head"], self._quoted_words()
        order = np.argsort(heads, kind="stable")
        ordered = heads[order]
        for turn in labelled_turns(self._document):
            start, stop = np.searchsorted(ordered, [turn.label.start, turn.label.stop])
            yield from ((turn.speaker, row) for row in order[start:stop].tolist())
            start, stop = np.searchsorted(ordered, [turn.words.start, turn.words.stop])
            for row in order[start:stop].tolist():
                person = self._people.persons[row]
                party = turn.speaker if person == 1 else turn.addressee if person == 2 else None
                if party and not quoted[heads[row]]:
                    yield party, row
