"""An edit as the page sends it: a JSON object with its `action`, `version` and arguments."""

from collections.abc import Callable
from typing import Any, TypeVar

from sucre.api.workroom import Address, Editor, Outcome
from sucre.corpus.document import NO_ROW, Span
from sucre.corpus.errors import SucreError
from sucre.corpus.mentions import Mention
from sucre.correction.edits import Edited, Edits
from sucre.correction.history import EditKind
from sucre.correction.sheet import Sheet

Value = TypeVar("Value")


class _Fields:
    def __init__(self, body: object) -> None:
        if not isinstance(body, dict):
            raise SucreError("an edit is a JSON object")
        self._body: dict[str, Any] = body

    def get(self, name: str, kind: type[Value]) -> Value:
        if type(value := self._body.get(name)) is not kind:
            raise SucreError(f"the edit needs '{name}', of the type {kind.__name__}")
        return value

    def optional(self, name: str) -> int | None:
        return None if self._body.get(name) is None else self.get(name, int)

    def spans(self) -> list[Span]:
        spans = self.get("spans", list)
        if not spans or any(type(e) is not list or [*map(type, e)] != [int, int] for e in spans):
            raise SucreError("the edit's 'spans' are pairs of a first and a last word")
        return [(begin, end) for begin, end in spans]

    def mention(self) -> Mention:
        """Of a markable that the annotator does not have."""
        head = self.optional("head")
        return Mention(tuple(self.spans()), NO_ROW if head is None else head, 0)


def _add(edits: Edits, fields: _Fields) -> Edited:
    if (new := fields.mention()).is_zero:
        return edits.add_zero(new.head, new.begin, fields.get("role", str))
    return edits.add(new.spans, fields.optional("to"))


def _settle(edits: Edits, sheet: Sheet, fields: _Fields) -> Edited:
    named = fields.get("kind", str), fields.optional("ours"), fields.optional("theirs")
    difference = next((each for each in sheet.differences if each[:3] == named), None)
    if difference is None:
        raise SucreError("the other side has changed here; reload the page")
    return edits.settle(difference, sheet.theirs or {})


def perform(editor: Editor, address: Address, body: object) -> Outcome:
    fields = _Fields(body)
    action, version = fields.get("action", str), fields.get("version", int)

    def markable() -> int:
        return fields.get("markable", int)

    edits: dict[str, Callable[[Edits, Sheet], Edited]] = {
        "add": lambda edits, _: _add(edits, fields),
        "resize": lambda edits, _: edits.resize(markable(), fields.spans()),
        "delete": lambda edits, _: edits.delete(markable()),
        "move": lambda edits, _: edits.move(markable(), fields.get("to", int)),
        "merge": lambda edits, _: edits.merge(markable(), fields.get("to", int)),
        "split": lambda edits, _: edits.split(markable(), fields.get("onward", bool)),
        "name": lambda edits, _: edits.name(markable(), fields.get("name", str)),
        "confirm": lambda edits, _: edits.confirm(markable()),
        "dismiss": lambda edits, _: edits.dismiss(fields.mention()),
        "settle": lambda edits, sheet: _settle(edits, sheet, fields),
    }
    match action:
        case "undo" | "redo":
            return editor.step(address, version, EditKind(action))
        case "revert":
            return editor.revert(address, version, fields.get("number", int))
        case "restart":
            return editor.restart(address, version, fields.get("source", str))
        case "finish":
            return editor.finish(address, version, fields.get("finished", bool))
    if action not in edits:
        raise SucreError(f"there is no edit '{action[:40]}'")
    return editor.edit(address, version, edits[action])
