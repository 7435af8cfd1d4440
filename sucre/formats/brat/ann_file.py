"""The lines of an .ann file: its spans, and the relations, sets and normalisations among them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sucre.formats.source import SPAN_CHARACTERS, Source
from sucre.formats.standoff.annotations import Range, Relation
from sucre.formats.standoff.vocabulary import means_identity

_ID = re.compile(r"([TREAMN#][A-Za-z]*\d\S*|\*|#)\s+(.*)", re.DOTALL)
_OFFSETS = r"\d{1,10} +\d{1,10}"
_TEXT_BOUND = re.compile(rf"\S+\s+({_OFFSETS}(?: *; *{_OFFSETS})*+)(?:\s+(.*))?", re.DOTALL)
_EXAMPLES = {
    "T": "T1<tab>Person 0 3<tab>Ada",
    "R": "R1<tab>Coreference Arg1:T2 Arg2:T1",
    "*": "*<tab>Coreference T1 T2 T3",
    "E": "E1<tab>Meeting:T3 Agent:T1",
    "N": "N1<tab>Reference T1 Wikidata:Q7259<tab>Ada Lovelace",
}
_UNREAD = {"A": "attributes", "M": "attributes", "#": "notes"}
_REUSED_ID = (
    "Spans that reuse an id, where the file is read as several that were joined, and a relation "
    "means the span of its own part"
)


@dataclass
class TextBound:
    id: str
    type: str
    offsets: tuple[Range, ...]
    quote: str

    def is_cut_short(self) -> bool:
        """Some programs copy a span's line breaks into its quote, which then goes on below."""
        return len(self.quote) < sum(stop - start for start, stop in self.offsets) - 1


class AnnFile:
    """A span is known by its line, since ids may repeat.

    Long texts are annotated in parts, whose files are then joined. A part begins where the id of a
    span or an event is used again.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text_bounds: dict[int, TextBound] = {}
        self._events: dict[int, str] = {}
        """The id of each one's trigger."""
        self._links: list[tuple[int, str, list[str]]] = []
        """The line, type and members of each relation and set."""
        self._normalised: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        """For each entry of a database, the lines and ids that refer to it."""
        self._lines: dict[str, list[int]] = defaultdict(list)
        self._parts = [0]
        """The first line of each."""
        self._first_lines: dict[tuple[str, tuple[Range, ...]], int] = {}
        self._repeats: dict[int, int] = {}
        """For a span that an earlier part has too, its line there."""

    def read(self) -> None:
        last = None
        for number, line in self.source.lines():
            if not (line := line.strip()):
                continue
            if found := _ID.fullmatch(line):
                self._add(number, found[1], found[2])
                last = self.text_bounds.get(number)
            elif last and last.is_cut_short():
                last.quote += f"\n{line}"
            elif line[0] != "#":
                cause = f"'{line[:40]}' is no annotation of brat's, such as {_EXAMPLES['T']}"
                self.source.leave_out(number, cause)

    def triggers(self) -> set[int | None]:
        """The spans that stand for events."""
        return {self._find(id_, line) for line, id_ in self._events.items()}

    def relations(self) -> Iterator[Relation]:
        for line, type_, ids in self._links:
            members = [self._span_of(each, line) for each in ids]
            if None in members:
                cause = f"links '{ids[members.index(None)][:40]}', but no line has that id"
                self.source.leave_out(line, f"{type_[:40]} {cause}")
            if known := tuple(filter(None, members)):
                yield Relation(type_, known, means_identity(type_))
        for (type_, _), references in self._normalised.items():
            if known := tuple(filter(None, (self._span_of(id_, n) for n, id_ in references))):
                yield Relation(type_, known, False)

    def is_repeat(self, line: int) -> bool:
        return line in self._repeats

    def _add(self, line: int, id_: str, rest: str) -> None:
        kind, (type_, *arguments) = id_[0], rest.split()
        if kind in "TE" and (earlier := self._lines[id_]) and earlier[-1] >= self._parts[-1]:
            self._parts.append(line)
        self._lines[id_].append(line)
        if kind in _UNREAD:
            self.source.selection.pass_over(_UNREAD[kind])
        elif kind == "T" and (found := _TEXT_BOUND.fullmatch(rest)):
            offsets = tuple((int(a), int(b)) for a, b in map(str.split, found[1].split(";")))
            self._add_span(line, TextBound(id_, type_, offsets, found[2] or ""))
        elif kind == "R" and len(ends := [each for each in arguments if ":" in each]) == 2:
            self._links.append((line, type_, [each.rpartition(":")[2] for each in ends]))
        elif kind == "*" and arguments:
            self._links.append((line, type_, arguments))
        elif kind == "E" and ":" in type_:
            self._events[line] = type_.rpartition(":")[2]
            self.source.selection.pass_over("events")
        elif kind == "N" and len(arguments) > 1:
            self._normalised[type_, arguments[1]].append((line, arguments[0].rpartition(":")[2]))
        else:
            self.source.leave_out(line, f"cannot read {id_[:40]}; write it like {_EXAMPLES[kind]}")

    def _add_span(self, line: int, span: TextBound) -> None:
        if sum(stop - start for start, stop in span.offsets) > SPAN_CHARACTERS:
            cause = f"passes the limit of {SPAN_CHARACTERS:,} characters"
            self.source.leave_out(line, f"{span.id[:40]} {cause}")
            return
        self.text_bounds[line] = span
        first = self._first_lines.setdefault((span.type, span.offsets), line)
        if first < self._parts[-1]:
            self._repeats[line] = first
        elif len(self._lines[span.id]) > 1:
            self.source.selection.remark(_REUSED_ID, f"{self.source.path}:{line}")

    def _find(self, id_: str, line: int) -> int | None:
        """The line with this id in the same part; or else the last before, or the first after."""
        if not (lines := self._lines.get(id_)):
            return None
        part = bisect_left(self._parts, line + 1)
        place = bisect_left(lines, self._parts[part]) if part < len(self._parts) else len(lines)
        found = lines[max(0, place - 1)]
        return self._repeats.get(found, found)

    def _span_of(self, id_: str, line: int) -> int | None:
        found = self._find(id_, line)
        return self._find(self._events[found], found) if found in self._events else found
