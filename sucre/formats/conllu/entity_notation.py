"""CorefUD's `Entity=` values, whose fields the `global.Entity` header names."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat

from sucre.corpus.document import NO_ROW, Markable, Span
from sucre.formats.brackets import Bracket, Mention, ReportBroken, in_source_order, match_brackets

STANDARD_HEADER = "eid-etype-head-other"

_PART = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")

Values = Iterable[tuple[int, list[str]]]
"""Pairs of a word's index and the brackets of its `Entity=` value."""


class EntityNotation:
    """Reads and writes the brackets under one header, such as `eid-etype-head-other`.

    Fields other than the entity and the head are a markable's `attributes`, by name:
    `etype=person|infstat=new`.
    """

    def __init__(self, header: str) -> None:
        self.fields = header.split("-")
        self.id_field = next((name for name in self.fields if name in ("eid", "GRP")), None)
        self.id_index = self.fields.index(self.id_field) if self.id_field else 0
        self._head_index = self.fields.index("head") if "head" in self.fields else len(self.fields)
        self._labels = [
            (index, f"{name}=")
            for index, name in enumerate(self.fields)
            if name not in (self.id_field, "head")
        ]

    def read(self, values: Values, report: ReportBroken) -> Iterator[Markable]:
        mentions = match_brackets(self._brackets(values, report), report)
        return filter(None, map(self._markable, mentions, repeat(report)))

    def _brackets(self, values: Values, report: ReportBroken) -> Iterator[Bracket]:
        index = self.id_index
        for word, chunks in values:
            for chunk in chunks:
                opens, text, closes = chunk[0] == "(", chunk.strip("()"), chunk[-1] == ")"
                cells = text.split("-", index + 1)
                entity, part = cells[index] if len(cells) > index else text, None
                if found := "]" in entity and _PART.fullmatch(entity):
                    entity, part = found[1], (int(found[2]), int(found[3]))
                if entity and (opens or closes):
                    yield Bracket(word, entity, opens, closes, part, text)
                else:
                    value = "".join(chunks)[:60]
                    report(word, f"Entity={value} is not brackets like (e1, e1) or (e1)")

    def _markable(self, mention: Mention, report: ReportBroken) -> Markable | None:
        opening, spans = mention.opening, mention.spans
        cells = opening.text.split("-", len(self.fields) - 1)
        head = NO_ROW
        if len(cells) > self._head_index and (number := cells[self._head_index]):
            head = _numbered_word(spans, number)
            if head == NO_ROW:
                cause = f"the head '{number}' is outside its mention of entity {opening.entity}"
                report(opening.word, cause)
                return None
        count = len(cells)
        named = [label + cells[i] for i, label in self._labels if i < count and cells[i]]
        attributes = "|".join(named)
        parts = tuple(spans) if len(spans) > 1 else None
        return Markable(spans[0][0], spans[-1][1], head, opening.entity, parts, attributes or None)

    def mention(
        self, entity: str, spans: tuple[Span, ...], head: int, attributes: str | None
    ) -> Mention:
        """A markable as a mention, with the text of its opening bracket. `head` may be NO_ROW."""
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
    """The brackets of a value, each of which begins at a ( or ends with a )."""
    return [*filter(None, value.replace("(", "\t(").replace(")", ")\t").split("\t"))]


def _numbered_word(spans: list[Span], number: str) -> int:
    """The word with this number, counting from 1 through the spans."""
    if number.isdecimal() and len(number) < 9:
        before = int(number) - 1
        for begin, end in spans:
            if 0 <= before <= end - begin:
                return begin + before
            before -= end - begin + 1
    return NO_ROW
