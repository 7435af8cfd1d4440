"""From a stand-off file's spans and relations to a document with markables and entities."""

from collections.abc import Hashable, Iterator
from itertools import chain

from sucre.corpus.document import Document, Markable, Span, markable_table
from sucre.corpus.errors import FileError
from sucre.corpus.offsets import without_offsets
from sucre.corpus.table import Table, objects
from sucre.formats.disjoint_sets import DisjointSets
from sucre.formats.source import MARKABLE_WORDS, Source
from sucre.formats.standoff.annotations import Annotations, Range, Relation, TextSpan
from sucre.formats.standoff.characters import merged, trimmed
from sucre.formats.standoff.words import Words

MARKED_RANGES = "marked ranges"
"""A column of markables that is not stored: the characters that the file marks."""


def build_document(source: Source, annotations: Annotations, format: str) -> Iterator[Document]:
    """The file's document, or none if it has no words."""
    keys, relations = source.selection.choose(annotations)
    spans = {}
    for key in keys:
        span = annotations.spans[key]
        if ranges := _filled_ranges(annotations.text, span):
            spans[key] = span._replace(ranges=ranges)
        else:
            _leave_out(source, span, "holds only white space")
    words = Words(source, annotations, [span.ranges for span in spans.values()])
    if not len(words):
        return
    markables = _markables(source, spans, _entities(list(spans), relations), words)
    source.invented_names.add(name := source.name or source.path.stem)
    document = Document(name, *words.tables(), markables, {"format": format})
    if annotations.has_running_text:
        document.features["text"] = annotations.text
        yield document
    else:
        yield without_offsets(document)


def _filled_ranges(text: str, span: TextSpan) -> tuple[Range, ...]:
    """Without the blanks at their edges. A span of no width stays, since it marks a place."""
    if len(span.ranges) == 1 and span.ranges[0][0] == span.ranges[0][1]:
        return span.ranges
    return tuple(sorted(filter(None, (trimmed(text, *each) for each in span.ranges))))


def _leave_out(source: Source, span: TextSpan, cause: str) -> None:
    cause = f"a span of {span.type[:60]} {cause}"
    source.broken.append(FileError(span.file or source.path, span.line, cause))


def _entities(keys: list[Hashable], relations: list[Relation]) -> dict[Hashable, int]:
    """A number for each span. A span that is no markable still joins those that it is linked to."""
    everything = dict.fromkeys(chain(keys, *(each.members for each in relations)))
    rows = {key: row for row, key in enumerate(everything)}
    entities = DisjointSets(len(rows))
    for relation in relations:
        for member in relation.members[1:]:
            entities.join(rows[relation.members[0]], rows[member])
    return {key: entities.find(rows[key]) for key in keys}


def _markables(
    source: Source, spans: dict[Hashable, TextSpan], entities: dict[Hashable, int], words: Words
) -> Table:
    """An entity has one markable on the same words, however often they are marked."""
    found: dict[tuple[tuple[Span, ...], int], TextSpan] = {}
    for key, span in spans.items():
        if not (parts := _parts(source, span, words)):
            _leave_out(source, span, "holds no token")
        elif parts[-1][1] - parts[0][0] >= MARKABLE_WORDS:
            _leave_out(source, span, f"passes the limit of {MARKABLE_WORDS:,} words")
        else:
            found.setdefault((parts, entities[key]), span)
    order = sorted(found, key=lambda each: (each[0][0][0], -each[0][-1][1]))
    labels: dict[int, str] = {}
    table = markable_table(
        Markable(
            parts[0][0],
            parts[-1][1],
            entity=labels.setdefault(entity, str(len(labels) + 1)),
            parts=parts if parts[1:] else None,
            attributes=found[parts, entity].attributes,
        )
        for parts, entity in order
    )
    table[MARKED_RANGES] = objects(found[each].ranges for each in order)
    return table


def _parts(source: Source, span: TextSpan, words: Words) -> tuple[Span, ...]:
    tokens = merged(filter(None, map(words.find, span.ranges)))
    start, stop = span.ranges[0][0], max(stop for _, stop in span.ranges)
    if not tokens:
        return ((words.zero_at(start),) * 2,) if start == stop else ()
    if words.begins[tokens[0][0]] < start or words.ends[tokens[-1][1]] > stop:
        source.selection.remark(
            "Spans that cut a token, and are widened to whole tokens",
            f"{span.file or source.path}:{span.line}",
        )
    return tuple((int(words.rows[first]), int(words.rows[last])) for first, last in tokens)
