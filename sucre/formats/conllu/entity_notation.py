"""CorefUD's `Entity=` values, whose fields the `global.Entity` header names."""

import re
from collections.abc import Iterable, Iterator

from sucre.corpus.document import NO_ROW, Markable, Span
from sucre.corpus.table import Array, Table, objects
from sucre.formats.brackets import (
    Bracket,
    Mention,
    ReadBracket,
    ReportBroken,
    in_source_order,
    match_brackets,
)
from sucre.formats.conllu.lines import escaped

STANDARD_HEADER = "eid-etype-head-other"

_PART = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")
_FIELD = re.compile(r"[a-z]+")
_TYPE_FIRST = re.compile(r"\([a-z]+-[0-9]+(-.*|\))?")
_ENTITY_TYPES = {
    *("person", "place", "organization", "animal", "plant", "object", "substance", "time"),
    *("number", "quantity", "abstract", "event"),
}
_MARKER = "marker"
"""The attribute that keeps an id which names no entity, such as AnCora's `NOCOREF:Gen`."""
_UNSAFE, _UNSAFE_IN_OTHER = re.compile(r"[-()|\s]"), re.compile(r"[-()|\s,]")

Values = Iterable[tuple[int, list[str]]]
"""Pairs of a word's index and the brackets of its `Entity=` value."""


class EntityNotation:
    """Reads and writes the brackets under one header, such as `eid-etype-head-other`.

    Fields other than the entity and the head are a markable's `attributes`, by name:
    `etype=person|infstat=new`.
    """

    def __init__(self, header: str, is_guessed: bool = False) -> None:
        self._bare_types = _ENTITY_TYPES if is_guessed else set()
        self.fields = header.split("-")
        self.id_field = next((name for name in self.fields if name in ("eid", "GRP")), None)
        self.id_index = self.fields.index(self.id_field) if self.id_field else 0
        self._head_index = self.fields.index("head") if "head" in self.fields else len(self.fields)
        self._attributes = [name for name in self.fields if name not in (self.id_field, "head")]
        self._labels = [(self.fields.index(name), f"{name}=") for name in self._attributes]

    def read(self, values: Values, report: ReportBroken) -> Iterator[Markable]:
        labels, head_index, last_index = self._labels, self._head_index, len(self.fields) - 1
        mentions = match_brackets(self._brackets(values, report), report)
        for (word, entity, _, _, _, text), spans in mentions:
            cells, head = text.split("-", last_index), NO_ROW
            count = len(cells)
            if count > head_index and (number := cells[head_index]):
                head = _numbered_word(spans, number)
                if head == NO_ROW:
                    report(word, f"the head '{number}' is outside its mention of entity {entity}")
                    continue
            named = [label + cells[i] for i, label in labels if i < count and cells[i]]
            # Mentions that share an id which names no entity do not corefer.
            if is_marker := entity.startswith("NOCOREF") or entity in self._bare_types:
                named.insert(0, f"{_MARKER}={entity}")
            yield Markable(
                word,
                spans[-1][1],
                head,
                None if is_marker else entity,
                tuple(spans) if len(spans) > 1 else None,
                "|".join(named) or None,
            )

    def _brackets(self, values: Values, report: ReportBroken) -> Iterator[ReadBracket]:
        index = self.id_index
        for word, chunks in values:
            for chunk in chunks:
                opens, text, closes = chunk[0] == "(", chunk.strip("()"), chunk[-1] == ")"
                cells = text.split("-", index + 1)
                entity, part = cells[index] if len(cells) > index else text, None
                if found := "]" in entity and _PART.fullmatch(entity):
                    entity, part = found[1], (int(found[2]), int(found[3]))
                if entity and (opens or closes):
                    yield word, entity, opens, closes, part, text
                else:
                    value = "".join(chunks)[:60]
                    report(word, f"Entity={value} is not brackets like (e1, e1) or (e1)")

    def fitted(self, markables: Table) -> Array:
        """The attributes of markables from anywhere, as this header can hold them."""
        named = [attributes_by_name(text) for text in markables["attributes"]]
        types: dict[str, str] = {}
        for entity, each in zip(markables["entity"], named, strict=True):
            # GUM 2.8 has `entity` for `etype`.
            if etype := each.pop("etype", None) or each.pop("entity", None):
                each["etype"] = etype
                types.setdefault(entity, etype)
        # The type belongs to the entity, so each of its mentions must state it.
        return objects(
            self._packed({"etype": types.get(entity, "") if entity else ""} | each)
            for entity, each in zip(markables["entity"], named, strict=True)
        )

    def _packed(self, named: dict[str, str]) -> str:
        """Escaped attributes, with those that have no field put in `other` as `name:value`."""
        others = [named.pop("other", "")]
        for name in [each for each in named if each not in self._attributes]:
            others.append(escaped(f"{name}:{named.pop(name)}", _UNSAFE_IN_OTHER))
        named["other"] = ",".join(filter(None, others))
        return "|".join(f"{name}={escaped(value, _UNSAFE)}" for name, value in named.items())

    def mention(
        self, entity: str, spans: tuple[Span, ...], head: int, attributes: str | None
    ) -> Mention:
        """A markable as a mention, with the text of its opening bracket. `head` may be NO_ROW."""
        named = attributes_by_name(attributes)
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


def guess_header(values: Values) -> str:
    """The header of a file that has none. Until version 2.7, GUM wrote `(person-1`."""
    openings = (chunk for _, chunks in values for chunk in chunks if chunk[0] == "(")
    return "etype-GRP-other" if any(map(_TYPE_FIRST.fullmatch, openings)) else STANDARD_HEADER


def standard_header(own: str | None, in_force: str | None) -> str:
    """The standard fields, then the others of a document's `own` header. A file keeps to one."""
    if in_force and f"{in_force}-".startswith(f"{STANDARD_HEADER}-"):
        return in_force
    others = (name for name in (own or "").split("-") if name != "entity")
    return "-".join(dict.fromkeys([*STANDARD_HEADER.split("-"), *filter(_FIELD.fullmatch, others)]))


def markers(markables: Table) -> dict[int, str]:
    """The id that each markable of no entity was read with, by its row."""
    alone = (row for row, entity in enumerate(markables["entity"]) if entity is None)
    found = {row: attributes_by_name(markables["attributes"][row]).get(_MARKER) for row in alone}
    return {row: marker for row, marker in found.items() if marker}


def attributes_by_name(attributes: str | None) -> dict[str, str]:
    return dict(each.partition("=")[::2] for each in (attributes or "").split("|") if each)


def split_value(value: str) -> list[str]:
    """The brackets of a value, each of which begins at a ( or ends with a )."""
    if value and "(" not in value[1:] and ")" not in value[:-1]:
        return [value]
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
