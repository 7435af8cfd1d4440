"""JSON Lines as neural systems such as e2e-coref use it: a document on each line."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, pairwise
from typing import Any, TextIO

import numpy as np

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.errors import FileError
from sucre.corpus.table import Table, objects
from sucre.formats.brackets import describe_markable
from sucre.formats.conll2012.layout import BLANKS
from sucre.formats.round_trip import ReportLoss, StoredLayout, stored_layout
from sucre.formats.rows import check_sentences, plain_words
from sucre.formats.source import DOCUMENT_CHARACTERS, MARKABLE_WORDS, Source

_STANDARD_KEYS = ("doc_key", "sentences", "clusters", "speakers")
_PLACE = "place="
"""The attribute that holds a markable's index in a cluster that was not in text order."""

Record = dict[str, Any]
MakeError = Callable[[str], FileError]

_dumps = partial(json.dumps, ensure_ascii=False)


@dataclass(frozen=True)
class JsonLayout(StoredLayout):
    FORMAT = "jsonlines"

    keys: dict[str, str | None] = field(default_factory=lambda: dict.fromkeys(_STANDARD_KEYS))
    """In the source's order, each with its JSON text, or None if the tables hold its value."""
    clusters: str = "clusters"
    """The key that the entities were read from."""
    speakers: str = "nested"
    """`nested` for a list for each sentence, or else one flat list by `word` or by `sentence`."""

    def without_entities(self) -> "JsonLayout":
        """The layout for a response: without the keys that hold another system's entities."""
        stale = ("predicted_clusters", "chains")
        keys = {key: text for key, text in self.keys.items() if key not in stale}
        return JsonLayout(keys | {"clusters": None}, "clusters", self.speakers)


def _speaker_name(value: object) -> str | None:
    return None if value is None or value in BLANKS else str(value)


def recognise_jsonlines(lines: list[str]) -> bool:
    return lines[0].startswith("{") and any(f'"{key}"' in lines[0] for key in _STANDARD_KEYS)


def read_jsonlines(source: Source) -> Iterator[Document]:
    filled = (each for each in source.lines(DOCUMENT_CHARACTERS) if each[1].strip())
    warned = False
    for number, (line, text) in enumerate(filled, 1):
        record, texts = _record(text, partial(source.error, line))
        predicted = "predicted_clusters" in record and (source.response or "clusters" not in record)
        if predicted and not warned:
            source.warn(f"{source.path}: the entities are those of predicted_clusters")
            warned = True
        key = "predicted_clusters" if predicted else "clusters"
        record.setdefault("doc_key", source.document_name(number))
        yield _document(source, line, record, texts, key)


def _record(text: str, make_error: MakeError) -> tuple[Record, dict[str, str]]:
    """The line's object, and the JSON text of each of its values."""
    try:
        record = json.loads(text)
        if not isinstance(record, dict):
            raise make_error("not a JSON object; write each document as {...} on a line of its own")
        texts = {key: _dumps(value) for key, value in record.items()}
        "".join([*texts, *texts.values()]).encode()
    except json.JSONDecodeError as error:
        cause = f"not JSON at character {error.colno} ({error.msg})"
        raise make_error(f"{cause}; write each document as {{...}} on a line of its own") from None
    except UnicodeEncodeError:
        raise make_error("a \\u escape is half of a surrogate pair; remove it") from None
    except (RecursionError, ValueError):
        raise make_error("the JSON is nested too deeply, or a number in it is too long") from None
    return record, texts


def _document(
    source: Source, line: int, record: Record, texts: dict[str, str], key: str
) -> Document:
    make_error = partial(source.error, line)
    name = record["doc_key"]
    if type(name) not in (str, int) or not str(name).strip():
        raise make_error("doc_key must be the document's name")
    sentences = _sentences(record, make_error)
    sizes = list(map(len, sentences))
    shape, speakers = _read_speakers(record.get("speakers"), sizes, make_error)
    words = _words(sentences, speakers)
    if "\0" in "".join([str(name), *words["string"], *map(str, set(speakers))]):
        raise make_error("a NUL character in a word, a speaker or doc_key; remove it")
    check_sentences(source, [line] * len(words), words["sentence"], "Give a list for each sentence")
    starts = np.flatnonzero(words["position"] == 1)
    columns = {
        "paragraph": np.zeros(len(starts), dtype=np.int64),
        "speaker": objects(_speaker_name(speakers[start]) for start in starts),
    }
    clusters = record.get(key) or []
    if not _is_list_of(clusters, list):
        raise make_error(f"{key} must be a list of clusters, like [[[0, 1], [5, 5]]]")
    markables = markable_table(_markables(clusters, len(words), partial(source.leave_out, line)))
    keys = {each: None if each in (*_STANDARD_KEYS, key) else text for each, text in texts.items()}
    if key != "clusters" and "clusters" in texts:
        keys["clusters"] = texts["clusters"]
    features = {"format": "jsonlines", "layout": JsonLayout(keys, key, shape).dumps()}
    return Document(str(name), Table(1), Table(len(starts), columns), words, markables, features)


def _is_list_of(value: Any, *types: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= set(types)


def _sentences(record: Record, make_error: MakeError) -> list[list[str]]:
    sentences = record.get("sentences", "")
    if not _is_list_of(sentences, list):
        raise make_error('a document needs "sentences": lists of words, like [["It", "rains"]]')
    for number, sentence in enumerate(sentences, 1):
        if not _is_list_of(sentence, str) or "" in sentence:
            raise make_error(f"sentence {number} has a word that is empty or not a string")
    if not any(sentences):
        raise make_error("the document has no words; remove this line")
    return list(sentences)


def _read_speakers(given: Any, sizes: list[int], make_error: MakeError) -> tuple[str, list[Any]]:
    """The shape of the `speakers` value, as `JsonLayout` names it, and each word's speaker."""
    scalars = (str, int, type(None))
    if not given:
        return "nested", ["-"] * sum(sizes)
    if _is_list_of(given, list) and list(map(len, given)) == sizes:
        if _is_list_of(flat := list(chain.from_iterable(given)), *scalars):
            return "nested", flat
    elif _is_list_of(given, *scalars) and len(given) == len(sizes):
        return "sentence", np.repeat(objects(given), sizes).tolist()
    elif _is_list_of(given, *scalars) and len(given) == sum(sizes):
        return "word", given
    raise make_error(
        f"speakers must be shaped like sentences, or be a name for each of the {sum(sizes):,} "
        f"words or of the {len(sizes):,} sentences"
    )


def _words(sentences: list[list[str]], speakers: list[Any]) -> Table:
    sizes = [len(sentence) for sentence in sentences if sentence]
    words = plain_words(chain.from_iterable(sentences), np.repeat(np.arange(len(sizes)), sizes))
    return words.with_columns(other_columns=objects(map(cache(_dumps), speakers)))


def _markables(
    clusters: list[list[Any]], size: int, leave_out: Callable[[str], None]
) -> Iterator[Markable]:
    for entity, cluster in enumerate(clusters):
        spans = []
        for span in cluster:
            if cause := _span_problem(span, size):
                leave_out(f"the mention {_dumps(span)[:40]} of cluster {entity} {cause}")
            else:
                spans.append(span)
        in_order = spans == sorted(spans, key=lambda span: (span[0], -span[1]))
        for place, (begin, end) in enumerate(spans):
            attributes = None if in_order else f"{_PLACE}{place}"
            yield Markable(begin, end, entity=str(entity), attributes=attributes)


def _span_problem(span: Any, size: int) -> str | None:
    if not _is_list_of(span, int) or len(span) != 2:
        return "is not [first word, last word]"
    if min(span) < 0 or max(span) >= size:
        return f"is outside the document, whose words count from 0 to {size - 1}"
    if span[0] > span[1]:
        return "ends before it begins"
    if span[1] - span[0] >= MARKABLE_WORDS:
        return f"passes the limit of {MARKABLE_WORDS:,} words"
    return None


def write_jsonlines(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    for document in documents:
        stored = stored_layout(document, "jsonlines")
        layout = JsonLayout.loads(stored) if stored else JsonLayout()
        values = _values(document, layout, bool(stored), report_loss)
        texts = layout.keys | {key: _dumps(value) for key, value in values.items()}
        out.write("{" + ", ".join(f"{_dumps(key)}: {text}" for key, text in texts.items()) + "}\n")


def _values(
    document: Document, layout: JsonLayout, native: bool, report_loss: ReportLoss
) -> dict[str, Any]:
    """The keys whose values come from the tables. `native`: it was read from JSON Lines."""
    strings, markables = document.words["string"].tolist(), document.markables
    bounds = pairwise(document.sentence_bounds().tolist())
    values: dict[str, Any] = {
        "doc_key": document.name,
        "sentences": [strings[start:stop] for start, stop in bounds],
    }
    chains = _chains(document, native, report_loss)
    if chains or layout.clusters in layout.keys:
        spans = list(zip(markables["begin"].tolist(), markables["end"].tolist(), strict=True))
        values[layout.clusters] = [[spans[row] for row in rows] for rows in chains]
    if "speakers" in layout.keys or any(document.sentences["speaker"]):
        values["speakers"] = _written_speakers(document, layout.speakers, native)
    if "begin_char" in document.words and document.features.get("text") is not None:
        values["text"] = document.features["text"]
        values["chains"] = [[_character_span(document, row) for row in rows] for rows in chains]
    return values


def _chains(document: Document, native: bool, report_loss: ReportLoss) -> list[list[int]]:
    """Each entity's markables, in the order of the source where it had one."""
    markables = document.markables
    split = {row for row, parts in enumerate(markables["parts"]) if parts}
    for row in sorted(split):
        report_loss(f"{describe_markable(document, row)} is discontinuous")
    kept = ([row for row in rows if row not in split] for rows in document.chains())
    chains = list(filter(None, kept))
    if native:
        entities, places = markables["entity"], markables["attributes"]
        chains.sort(key=lambda rows: _numeric_order(str(entities[rows[0]])))
        for rows in chains:
            rows.sort(key=lambda row: _numeric_order(str(places[row]).removeprefix(_PLACE)))
    return chains


def _numeric_order(label: str) -> float:
    return float(label) if label.isdecimal() else float("inf")


def _written_speakers(document: Document, shape: str, native: bool) -> list[Any]:
    """The source's values, except in a sentence whose speaker has been changed."""
    kept, loads = document.words["other_columns"], cache(json.loads)
    nested = []
    bounds = pairwise(document.sentence_bounds().tolist())
    for speaker, (start, stop) in zip(document.sentences["speaker"], bounds, strict=True):
        old = [loads(text or "null") for text in kept[start:stop]] if native else []
        unchanged = old and _speaker_name(old[0]) == speaker
        nested.append(old if unchanged else [speaker or "-"] * (stop - start))
    if shape == "sentence":
        return [each[0] if each else "-" for each in nested]
    return list(chain.from_iterable(nested)) if shape == "word" else nested


def _character_span(document: Document, markable: int) -> dict[str, Any]:
    start = int(document.words["begin_char"][document.markables["begin"][markable]])
    end = int(document.words["end_char"][document.markables["end"][markable]])
    return {"start": start, "end": end, "text": document.features["text"][start:end]}
