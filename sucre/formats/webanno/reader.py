"""Read WebAnno TSV 3: chain layers, span layers with relations or slots, and DKPro's tags."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise, zip_longest

from sucre.corpus.document import Document
from sucre.formats.source import Source
from sucre.formats.standoff import dkpro
from sucre.formats.standoff.annotations import Annotations, Relation, TextSpan, Token
from sucre.formats.standoff.document import build_document
from sucre.formats.standoff.files import WEBANNO
from sucre.formats.standoff.vocabulary import label_among, layer_name, link_type
from sucre.formats.webanno.rows import CHAIN, RELATION, SPAN, Layer, Row, TsvFile, unescaped

_STACKED, _SLOT = (re.compile(rf"(?:\\.|[^\\{separator}])++") for separator in "|;")
_NUMBERED = re.compile(r"(.*)\[([0-9]+)\]")
_LINK = re.compile(r"(.*)->([0-9]{1,9})-([0-9]{1,9})")
_REFERENCE = re.compile(r"([0-9]+-[0-9]+(?:\.[0-9]+)?)(?:\[([0-9]+)(?:_([0-9]+))?\])?")
_NO_NUMBER = "0"
"""An annotation needs no number if it is alone on one token."""


def read_webanno(source: Source) -> Iterator[Document]:
    file = TsvFile(source)
    file.read()
    yield from build_document(source, _Layers(file).annotations(), WEBANNO)


def _split_number(item: str) -> tuple[str, str]:
    """`PER[3]` is the value PER of the annotation number 3."""
    found = _NUMBERED.fullmatch(item)
    return (found[1], found[2]) if found else (item, _NO_NUMBER)


def _value(item: str) -> str | None:
    text = _split_number(item)[0]
    return None if text in ("*", "_", "") else unescaped(text)


def _stack(layer: Layer, row: Row) -> Iterator[tuple[str, ...]]:
    """The layer's annotations on this row, each as an item for each feature."""
    cells = row.cells[layer.columns]
    if any(cell != "_" for cell in cells):
        yield from zip_longest(*map(_STACKED.findall, cells), fillvalue="_")


class _Layers:
    def __init__(self, file: TsvFile) -> None:
        self._file, self._source = file, file.source
        self._tokens = {row.id: Token(row.range, row.line) for row in file.rows if not row.is_part}
        if len(self._tokens) < sum(not row.is_part for row in file.rows):
            row = next(r for r in file.rows if not r.is_part and self._tokens[r.id].line != r.line)
            raise self._source.error(row.line, f"a later token has the id {row.id} too")
        self._spans: dict[Hashable, TextSpan] = {}
        self._on_rows: dict[str, list[tuple[str, str, Hashable]]] = defaultdict(list)
        """The layer, number and key of each span, by the ids of its rows."""
        self._names: dict[Hashable, str] = {}

    def annotations(self) -> Annotations:
        relations: list[Relation] = []
        steps = (
            (SPAN, self._read_spans),
            (CHAIN, self._read_chains),
            (SPAN, self._read_slots),
            (RELATION, self._read_arcs),
        )
        for kind, read in steps:
            for layer in (each for each in self._file.layers if each.kind == kind):
                relations += read(layer) or ()
        return Annotations(
            self._file.text,
            self._spans,
            relations,
            list(self._tokens.values()),
            self._file.sentences,
            names=[(self._spans[key].ranges[0], value) for key, value in self._names.items()],
        )

    def _annotated(self, layer: Layer) -> Iterator[tuple[Row, tuple[str, ...]]]:
        return ((row, items) for row in self._file.rows for items in _stack(layer, row))

    def _extend(self, key: Hashable, layer: Layer, row: Row) -> None:
        """A span reaches from its first row to its last."""
        if span := self._spans.get(key):
            (start, stop), (begin, end) = span.ranges[0], row.range
            self._spans[key] = span._replace(ranges=((min(start, begin), max(stop, end)),))
        else:
            name, likelihood = layer_name(layer.name), dkpro.layer_likelihood(layer.name)
            self._spans[key] = TextSpan(name, (row.range,), likelihood, row.line)

    @staticmethod
    def _key(layer: Layer, row: Row, items: tuple[str, ...]) -> tuple[str, Hashable]:
        """A span's number, and its key among the spans."""
        number = _split_number(items[0])[1]
        return number, (layer.name, row.id if number == _NO_NUMBER else number)

    def _read_spans(self, layer: Layer) -> None:
        base = dkpro.base_type(layer.name)
        for row, items in self._annotated(layer):
            number, key = self._key(layer, row, items)
            self._on_rows[row.id].append((layer.name, number, key))
            if base not in dkpro.READ_TYPES or base == dkpro.NAMED_ENTITY:
                self._extend(key, layer, row)
            if base not in dkpro.READ_TYPES:
                continue
            values = dict(zip(layer.features, map(_value, items), strict=True))
            if base == dkpro.NAMED_ENTITY and (name := values.get("value")):
                self._names[key] = name
            elif base in dkpro.WORD_COLUMNS and (token := self._tokens.get(row.id)):
                token.columns |= {c: values.get(f) for f, c in dkpro.WORD_COLUMNS[base].items()}

    def _read_chains(self, layer: Layer) -> Iterator[Relation]:
        """`coref->2-5` is the fifth link of chain 2, with the label of its arc to the sixth."""
        labels: dict[tuple[int, int], str | None] = {}
        for row, items in self._annotated(layer):
            # Versions differ in the order of the two columns, whatever their headers say.
            if found := next(filter(None, map(_LINK.fullmatch, items)), None):
                labels[link := (int(found[2]), int(found[3]))] = _value(found[1])
                self._extend((layer.name, link), layer, row)
            else:
                cause = f"'{' '.join(items)[:40]}' is no link of a chain, such as *[1] *->1-2"
                self._source.leave_out(row.line, cause)
        chains = {layer_name(each.name) for each in self._file.layers if each.kind == CHAIN}
        for link, following in pairwise(sorted(labels)):
            if link[0] == following[0]:
                name, is_identity = link_type(layer_name(layer.name), labels[link], chains)
                yield Relation(name, ((layer.name, link), (layer.name, following)), is_identity)

    def _read_slots(self, layer: Layer) -> Iterator[Relation]:
        """A feature `ROLE_Layer:feature_LinkType` is followed by the column of its targets."""
        for column, feature in enumerate(layer.features[:-1]):
            if not feature.startswith("ROLE_"):
                continue
            feature, seen = feature.partition(":")[2].rpartition("_")[0], set()
            for row, items in self._annotated(layer):
                if (key := self._key(layer, row, items)[1]) in seen or not _value(
                    items[column + 1]
                ):
                    continue
                seen.add(key)
                roles, targets = (_SLOT.findall(each) for each in items[column : column + 2])
                for role, target in zip(roles, targets, strict=False):
                    name, is_identity = link_type(feature, _value(role))
                    if other := self._find(row, target, layer.features[column + 1]):
                        yield Relation(name, (key, other), is_identity and len(targets) == 1)

    def _read_arcs(self, layer: Layer) -> Iterator[Relation]:
        """An arc is on the row of its target. Its last column names its source: `2-1[7_3]`."""
        base = layer.features[-1].removeprefix("BT_")
        for row, items in self._annotated(layer):
            values = dict(zip(layer.features[:-1], map(_value, items), strict=False))
            found = _REFERENCE.fullmatch(items[-1])
            if dkpro.base_type(layer.name) == dkpro.DEPENDENCY:
                token, governor = self._tokens.get(row.id), found and self._tokens.get(found[1])
                if token and governor and values.get("flavor") != "enhanced":
                    token.governor, token.columns["deprel"] = governor, values.get("DependencyType")
            elif first := self._find(row, items[-1], base):
                number = found[3] if found and found[3] else _NO_NUMBER
                if second := self._find(row, f"{row.id}[{number}]", base):
                    name, is_identity = link_type(layer_name(layer.name), label_among(values))
                    yield Relation(name, (first, second), is_identity)

    def _find(self, row: Row, reference: str, layer: str) -> Hashable | None:
        """The key of the span that a cell of `row` refers to. It is most likely of `layer`."""
        found = _REFERENCE.fullmatch(reference)
        id_, number = (found[1], found[2] or _NO_NUMBER) if found else ("", _NO_NUMBER)
        spans = self._on_rows.get(id_, [])
        of_layer = [each for each in spans if each[0] == layer]
        numbered = [each for each in of_layer or spans if each[1] == number]
        if len(numbered) > 1:
            numbered = [each for each in numbered if each[2] in self._spans]
        candidates = numbered or (of_layer if number == _NO_NUMBER else [])
        if len(candidates) == 1:
            return candidates[0][2]
        cause = f"a relation refers to '{reference[:40]}', which is not one span"
        self._source.leave_out(row.line, cause)
        return None
