"""`Draft`: a document of an annotator's run, opened in one transaction to read or to change."""

from collections.abc import Mapping
from functools import partial

from sucre.corpus.document import Document
from sucre.corpus.mentions import Mention
from sucre.correction.documents import markable_rows
from sucre.correction.history import Change, EditKind, State, next_steps
from sucre.correction.sheet import Sheet
from sucre.db import annotations
from sucre.db.annotations import Annotation, Edit, Place
from sucre.db.corpora import StoredCorpus
from sucre.db.runs import Run


class Draft:
    def __init__(self, corpus: StoredCorpus, run: Run, key: Document) -> None:
        self._connection, self._run, self._key, self._place = (
            corpus.connection,
            run,
            key,
            Place.of(key),
        )
        owner = self._connection, run, self._place.document_id
        stored = annotations.fetch_annotation(*owner)
        self.is_begun = stored is not None
        self.annotation = stored or Annotation(False, None, frozenset(), 0)
        self.mentions = annotations.fetch_mentions(self._connection, self._place, run)
        self._edits = annotations.fetch_edits(*owner)

    def sheet(self, theirs: Mapping[int, Mention] | None = None) -> Sheet:
        finished, _, checked, version = self.annotation
        steps = next_steps(self._edits)
        return Sheet(self._key, self.mentions, checked, finished, version, steps, theirs)

    def without_edits(self, first: int, last: int) -> State:
        """What is left if those with these numbers, and the ones between, are undone."""
        state, owner = self.sheet().state, (self._connection, self._run, self._place.document_id)
        for change in annotations.fetch_changes(*owner, first, last):
            state = Change.loads(change).undone(state)
        return state

    def change(self, state: State, description: str, kind: EditKind = EditKind.EDIT) -> Change:
        """Store the new state, and how it came about. The first cannot be undone."""
        change = Change.between(self.sheet().state, state)
        if change.added.mentions or change.removed.mentions:
            describe = partial(markable_rows, self._key)
            self.mentions = annotations.replace_mentions(
                self._connection, self._run, self._place, self.mentions, state.mentions, describe
            )
        self.annotation = self.annotation._replace(checked=state.checked)
        if self.is_begun:
            self._record(kind, description, change.dumps())
        else:
            self._record(EditKind.STATUS, description, None)
        return change

    def finish(self, finished: bool) -> None:
        self.annotation = self.annotation._replace(finished=finished)
        self._record(EditKind.STATUS, "Finished" if finished else "Reopened", None)

    def _record(self, kind: EditKind, description: str, change: str | None) -> None:
        owner = self._connection, self._run, self._place.document_id
        edit = Edit(self.annotation.version + 1, annotations.now(), kind.value, description)
        self.annotation, self.is_begun = self.annotation._replace(version=edit.number), True
        annotations.store_annotation(*owner, self.annotation)
        annotations.store_edit(*owner, edit, change)
        self._edits.append(edit)
