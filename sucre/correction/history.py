"""What an edit changed, and which edits can be undone or redone.

The history is only added to: undoing an edit is one more edit, which is the first one's inverse.
"""

import json
from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple, Self

from sucre.corpus.mentions import Mention


class EditKind(StrEnum):
    EDIT = auto()
    UNDO = auto()
    REDO = auto()
    STATUS = auto()
    """Beginning, finishing or reopening the document, none of which is undone."""


class State(NamedTuple):
    mentions: frozenset[Mention]
    checked: frozenset[str]
    """The sites at which the annotator has decided, so that they are no longer in doubt."""

    def less(self, other: Self) -> Self:
        return type(self)(self.mentions - other.mentions, self.checked - other.checked)


class Change(NamedTuple):
    removed: State
    added: State

    @classmethod
    def between(cls, before: State, after: State) -> Self:
        return cls(before.less(after), after.less(before))

    def undone(self, state: State) -> State:
        mentions, checked = state.less(self.added)
        return State(mentions | self.removed.mentions, checked | self.removed.checked)

    def first_mention(self) -> Mention | None:
        """The one to show once this change is made."""
        touched = self.added.mentions or self.removed.mentions
        return min(touched, key=Mention.text_order, default=None)

    def dumps(self) -> str:
        sides = {
            name: {"mentions": sorted(mentions, key=Mention.text_order), "checked": sorted(checked)}
            for name, (mentions, checked) in self._asdict().items()
        }
        return json.dumps(sides, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> Self:
        def state(mentions: list[list], checked: list[str]) -> State:
            parsed = (Mention(tuple(map(tuple, spans)), *rest) for spans, *rest in mentions)
            return State(frozenset(parsed), frozenset(checked))

        return cls(**{name: state(**side) for name, side in json.loads(text).items()})


class Step(NamedTuple):
    number: int
    """Of the edit to invert."""
    description: str
    """Of the annotator's own edit, however often that has been undone and redone."""


def next_steps(edits: Iterable[tuple[int, str, str, str]]) -> dict[EditKind, Step]:
    """What UNDO and REDO would each do after these edits, where there is anything to do."""
    done: list[Step] = []
    undone: list[Step] = []
    for number, _, kind, description in edits:
        if kind == EditKind.EDIT:
            done.append(Step(number, description))
            undone.clear()
        elif kind == EditKind.UNDO and done:
            undone.append(done.pop()._replace(number=number))
        elif kind == EditKind.REDO and undone:
            done.append(undone.pop()._replace(number=number))
    stacks = {EditKind.UNDO: done, EditKind.REDO: undone}
    return {kind: stack[-1] for kind, stack in stacks.items() if stack}
