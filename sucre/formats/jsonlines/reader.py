"""Read JSON Lines: a document from each object, in any of the dialects."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from sucre.corpus.document import Document, Markable, Span, markable_table
from sucre.corpus.table import Array, Table, group_starts, objects
from sucre.formats.jsonlines.dialects import read_text
from sucre.formats.jsonlines.layout import (
    GOLD_KEYS,
    PLACE,
    PREDICTED_KEYS,
    RESTATING_KEYS,
    STANDARD_KEYS,
    JsonLayout,
    dumps,
    holds_entities,
    is_list_of,
    speaker_name,
    whole_numbers,
)
from sucre.formats.jsonlines.offsets import read_offsets
from sucre.formats.jsonlines.records import Record, read_records
from sucre.formats.jsonlines.segmentation import guess_sentences
from sucre.formats.jsonlines.text import BrokenMentionError, Text
from sucre.formats.rows import check_sentences, plain_words, read_governors
from sucre.formats.source import MARKABLE_WORDS, Source

_LIST_KEYS = ("sentences", "speakers", "tokens", "cased_words", *GOLD_KEYS, *PREDICTED_KEYS)
_KNOWN_KEY = re.compile(rf'"doc_key"|"({"|".join(_LIST_KEYS)})"\s*:\s*\[')


def recognise_jsonlines(lines: list[str]) -> bool:
    return lines[0].startswith(("{", "[")) and any(map(_KNOWN_KEY.search, lines))


def read_jsonlines(source: Source) -> Iterator[Document]:
    for number, record in enumerate(read_records(source), 1):
        text = read_text(record)
        name = record.values.get("doc_key", text.name)
        name = source.document_name(number) if name is None else name
        if type(name) not in (str, int) or not str(name).strip():
            raise record.error("doc_key must be the document's name")
        yield _document(record, text, str(name))


def _document(record: Record, text: Text, name: str) -> Document:
    if not text.strings:
        raise record.error("the document has no words; remove it")
    speakers = text.speakers or ["-"] * len(text.strings)
    tags = chain.from_iterable(set(column.tolist()) for column in text.columns.values())
    if "\0" in "".join([name, *text.strings, *map(str, {*speakers, *tags})]):
        raise record.error("a NUL character in a word, a speaker or doc_key; remove it")
    key = _entities_key(record)
    clusters = _clusters(record, text, key)
    words = _words(record, text, chain.from_iterable(clusters))
    words["other_columns"] = objects(map(cache(dumps), speakers))
    starts = group_starts(words["sentence"])
    paragraphs = _numbered([text.paragraphs[row] if text.paragraphs else 0 for row in starts])
    columns = {
        "paragraph": paragraphs,
        "speaker": objects(speaker_name(speakers[start]) for start in starts),
    }
    document = Document(
        name,
        Table(int(paragraphs[-1]) + 1),
        Table(len(starts), columns),
        words,
        markable_table(_markables(clusters)),
        {"format": "jsonlines"},
    )
    layout = _layout(record, text, key)
    for each in layout.keys.keys() & read_offsets(record.values, document):
        layout.keys[each] = None
    document.features["layout"] = layout.dumps()
    return document


def _entities_key(record: Record) -> str:
    """The key to read the entities from. Any unknown key that holds others gets a warning."""
    source, known = record.source, (*GOLD_KEYS, *PREDICTED_KEYS)
    preferred = (*PREDICTED_KEYS, *GOLD_KEYS) if source.response else known
    key = next((each for each in preferred if each in record.values), "clusters")
    if key in PREDICTED_KEYS:
        source.warn_once(f"the entities are those of {key}")
    expected = (*known, *RESTATING_KEYS) if key in record.values else ()
    for other, value in record.values.items():
        if other not in expected and holds_entities(other, value):
            cause = f"'{other[:60]}' seems to hold entities, but is not read"
            source.warn_once(f"{cause}; give them as {key}, like [[[0, 1], [5, 5]]]")
    return key


def _clusters(record: Record, text: Text, key: str) -> list[list[Span]]:
    given = record.values.get(key) or []
    if not is_list_of(given, list):
        raise record.error(f"{key} must be a list of clusters, like [[[0, 1], [5, 5]]]")
    clusters: list[list[Span]] = [[] for _ in given]
    for entity, cluster in enumerate(given):
        for mention in cluster:
            try:
                first, last = text.span(whole_numbers(mention))
                if last - first >= MARKABLE_WORDS:
                    raise BrokenMentionError(f"passes the limit of {MARKABLE_WORDS:,} words")
                clusters[entity].append((first, last))
            except BrokenMentionError as error:
                cause = f"the mention {dumps(mention)[:40]} of cluster {entity} {error}"
                record.source.leave_out(record.line, cause)
    return clusters


def _markables(clusters: list[list[Span]]) -> Iterator[Markable]:
    for entity, spans in enumerate(clusters):
        in_order = spans == sorted(spans, key=lambda span: (span[0], -span[1]))
        for place, (begin, end) in enumerate(spans):
            attributes = None if in_order else f"{PLACE}{place}"
            yield Markable(begin, end, entity=str(entity), attributes=attributes)


def _numbered(labels: Sequence[Any] | Array) -> Array:
    """Numbers from 0 that go up wherever the label changes."""
    values = labels if isinstance(labels, np.ndarray) else objects(labels)
    return np.cumsum(np.append(False, values[1:] != values[:-1]))


def _words(record: Record, text: Text, mentions: Iterator[Span]) -> Table:
    source, lines = record.source, [record.line] * len(text.strings)
    if text.sentences is None:
        source.warn_once("it marks no sentences, so they are told from the punctuation")
    labels = guess_sentences(text.strings, mentions) if text.sentences is None else text.sentences
    words = plain_words(text.strings, _numbered(labels)).with_columns(**text.columns)
    check_sentences(source, lines, words["sentence"], 'Give a list for each in "sentences"')
    if text.heads:
        firsts = np.searchsorted(words["sentence"], words["sentence"]).tolist()
        heads = [
            "0" if head is None else str(head - first + 1 if head >= first else -1)
            for head, first in zip(text.heads, firsts, strict=True)
        ]
        words["governor"] = read_governors(source, lines, heads, words)
    return words


def _layout(record: Record, text: Text, key: str) -> JsonLayout:
    """Another dialect is exported as e2e-coref's, without the keys whose numbers would be wrong."""
    if text.replaced_keys is None:
        in_tables = ("doc_key", "sentences", "speakers", key)
        keys = {each: None if each in in_tables else old for each, old in record.texts.items()}
        return JsonLayout(keys, key, text.speaker_shape)
    keys = dict.fromkeys(STANDARD_KEYS)
    for other, value in record.values.items():
        if other in PREDICTED_KEYS and key in GOLD_KEYS:
            with suppress(BrokenMentionError, TypeError):
                keys["predicted_clusters"] = dumps([list(map(text.span, each)) for each in value])
        elif other not in (*keys, *text.replaced_keys) and not holds_entities(other, value):
            keys[other] = record.texts[other]
    return JsonLayout(keys)
