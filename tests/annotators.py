"""An annotator who works through `Editor`, as the browser does, but names markables by words."""

from sucre.api.workroom import Address
from sucre.correction.history import EditKind


class Annotator:
    def __init__(self, room, name, document, source="gold", corpus="dev", beside=""):
        number = next(e.id for e in room.corpus(corpus, 0, "").documents if e.name == document)
        self.editor, self.address = room.editor, Address(number, name, beside)
        self.editor.begin(self.address, source)
        self.sheet = self.editor.open(self.address)

    def text(self, mention):
        words = self.sheet.key.words["string"]
        parts = (" ".join(words[begin : end + 1]) for begin, end in mention.spans)
        return f"∅ {words[mention.head]}" if mention.is_zero else " … ".join(parts)

    def id(self, text):
        return next(n for n, each in self.sheet.mentions.items() if self.text(each) == text)

    def chains(self):
        chains = {}
        for each in self.sheet.mentions.values():
            chains.setdefault(each.entity, []).append(self.text(each))
        return [*chains.values()]

    def call(self, method, *arguments):
        self.sheet = getattr(self.editor, method)(
            self.address, self.sheet.version, *arguments
        ).after
        return self

    def edit(self, action, *arguments):
        """A string stands for the first markable with those words, but for a new name."""
        kept = 1 if action == "name" else len(arguments)
        given = [self.id(e) if isinstance(e, str) else e for e in arguments[:kept]]
        return self.call("edit", lambda edits, _: getattr(edits, action)(*given, *arguments[kept:]))

    def undo(self):
        return self.call("step", EditKind.UNDO)

    def redo(self):
        return self.call("step", EditKind.REDO)

    def finish(self, finished=True):
        return self.call("finish", finished)
