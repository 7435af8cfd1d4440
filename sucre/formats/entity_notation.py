"""CorefUD's `Entity=` values, whose fields the `global.Entity` header names."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat

from sucre.corpus.document import NO_ROW, Markable, Span
from sucre.formats.brackets import Bracket, Complain, Mention, in_source_order, pair

STANDARD_HEADER = "eid-etype-head-other"

_CHUNK = re.compile(r"(\(?)([^()]*)(\)?)")
_PART = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")


class EntityNotation:
    """A markable's `attributes` are its other fields by name: `etype=person|infstat=new`."""

    def __init__(self, header: str) -> None:
        self.fields = header.split("-")
        self.id_field = next((name for name in self.fields if name in ("eid", "GRP")), None)
        self.id_index = self.fields.index(self.id_field) if self.id_field else 0
        self._head_index = self.fields.index("head") if "head" in self.fields else len(self.fields)
        self._labels = [
            "" if name in (self.id_field, "head") else f"{name}=" for name in self.fields
        ]

    def read(self, values: Iterable[tuple[int, str]], complain: Complain) -> Iterator[Markable]:
        """The markables in the `Entity=` values of these words."""
        mentions = pair(self._brackets(values, complain), complain)
        return filter(None, map(self._markable, mentions, repeat(complain)))

    def _brackets(self, values: Iterable[tuple[int, str]], complain: Complain) -> Iterator[Bracket]:
        index = self.id_index
        for word, value in values:
            for opens, text, closes in _CHUNK.findall(value)[:-1]:
                cells = text.split("-", index + 1)
                entity, part = cells[index] if len(cells) > index else text, None
                if found := "]" in entity and _PART.fullmatch(entity):
                    entity, part = found[1], (int(found[2]), int(found[3]))
                if entity and (opens or closes):
                    yield Bracket(word, entity, opens == "(", closes == ")", part, text)
                else:
                    complain(word, f"Entity={value[:60]} is not brackets like (e1, e1) or (e1)")

    def _markable(self, mention: Mention, complain: Complain) -> Markable | None:
        opening, spans = mention.opening, mention.spans
        cells = opening.text.split("-", len(self.fields) - 1)
        head = NO_ROW
        if len(cells) > self._head_index and (number := cells[self._head_index]):
            head = _numbered_word(spans, number)
            if head == NO_ROW:
                cause = f"the head '{number}' is outside its mention of entity {opening.entity}"
                complain(opening.word, cause)
                return None
        attributes = "|".join(
            [
                label + cell
                for label, cell in zip(self._labels, cells, strict=False)
                if label and cell
            ]
        )
        parts = tuple(spans) if len(spans) > 1 else None
        return Markable(spans[0][0], spans[-1][1], head, opening.entity, parts, attributes or None)

    def mention(
        self, entity: str, spans: tuple[Span, ...], head: int, attributes: str | None
    ) -> Mention:
        """A markable ready to be placed. `head` may be NO_ROW."""
        named = dict(each.partition("=")[::2] for each in (attributes or "").split("|"))
        if any(begin <= head <= end for begin, end in spans):
            before = sum(min(end + 1, head) - begin for begin, end in spans if begin <= head)
            named["head"] = str(before + 1)
        text = "-".join(named.get(name, "") for name in self.fields)
        return Mention(Bracket(spans[0][0], entity, True, False, None, text), list(spans))

    def write(self, brackets: list[Bracket], source: str | None) -> str:
        """One word's value. `source` is the value it was read with, if that was kept."""
        chunks = [self._chunk(bracket) for bracket in brackets]
        if source:
            chunks = in_source_order(brackets, chunks, split_value(source))
        return "".join(chunks)

    def _chunk(self, bracket: Bracket) -> str:
        label = bracket.entity + ("[{}/{}]".format(*bracket.part) if bracket.part else "")
        if not bracket.opens:
            return f"{label})"
        cells = bracket.text.split("-", len(self.fields) - 1)
        cells[self.id_index] = label
        while not cells[-1]:
            cells.pop()
        return "(" + "-".join(cells) + (")" if bracket.closes else "")


def split_value(value: str) -> list[str]:
    return ["".join(chunk) for chunk in _CHUNK.findall(value)[:-1]]


def has_several_brackets(value: str) -> bool:
    return "(" in value[1:] or ")" in value[:-1]


def _numbered_word(spans: list[Span], number: str) -> int:
    """The word with this number, counting from 1 through the spans."""
    if number.isdecimal() and len(number) < 9:
        before = int(number) - 1
        for begin, end in spans:
            if 0 <= before <= end - begin:
                return begin + before
            before -= end - begin + 1
    return NO_ROW
