"""Read the three bare tables: words, markables and links."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from sucre.corpus.document import NO_ROW, Document, Markable, markable_table
from sucre.corpus.table import Table, integers
from sucre.formats.source import MARKABLE_WORDS, Source
from sucre.formats.tables.features import read_features
from sucre.formats.tables.links import Link, entity_labels, read_links
from sucre.formats.tables.sheet import KEYS, TextSheet, read_table
from sucre.formats.tables.words import Ids, document_rows, read_words

Placed = dict[int, tuple[str, Markable]]
"""The sound markables by row, each with its document."""


def read_tables(sources: Mapping[str, Source]) -> Iterator[Document]:
    """`sources` has the word table, and may have the other two."""
    sheets = {level: TextSheet(sources["word"], [], {}) for level in KEYS}
    sheets |= {level: read_table(sources[level], level) for level in KEYS if level in sources}
    features = {level: read_features(sheet, level) for level, sheet in sheets.items()}
    rows = document_rows(sheets["word"])
    placed = _markables(sheets["markable"], sheets["word"], rows)
    links = _link(sheets["markable"], sheets["link"], placed)
    markables_of, links_of = defaultdict(list), defaultdict(list)
    for row in sorted(placed, key=lambda row: (placed[row][1].begin, -placed[row][1].end)):
        markables_of[placed[row][0]].append(row)
    for link in links:
        if link.first in placed and link.second in placed:
            links_of[placed[link.first][0]].append(link)
    folder = sources["word"].path.absolute().parent.name or "document"
    for name, word_rows in rows.items():
        document = read_words(sheets["word"], features["word"].table, name or folder, word_rows)
        own = markables_of[name]
        document.markables = _with_features(
            markable_table(placed[row][1] for row in own),
            features["markable"].table.take(integers(own)),
        )
        _attach_links(document, own, links_of[name], sheets["link"], features["link"].table)
        document.features["user_columns"] = {
            level: each.user_columns for level, each in features.items()
        }
        yield document


def _markables(sheet: TextSheet, words: TextSheet, rows: dict[str, list[int]]) -> Placed:
    ids = Ids(words, words.cells("document_id"))
    places = {row: (name, word) for name, each in rows.items() for word, row in enumerate(each)}
    scopes = sheet.cells("document_id") if "" not in rows else [""] * len(sheet.lines)
    names = ("begin_word_id", "end_word_id", "head_word_id", "parts")
    placed: Placed = {}
    for row, (begin, end, head, parts) in enumerate(zip(*map(sheet.cells, names), strict=True)):
        has_head = head in ids.rows or head not in ("", "_", "-")
        keys = [begin, end, head if has_head else begin, *parts.replace(";", " ").split()]
        try:
            found = [places[ids.find(key, scopes[row])] for key in keys]
        except LookupError as error:
            sheet.leave_out(row, f"the word {error}")
            continue
        first, last, head_word, *bounds = (word for _, word in found)
        if len({name for name, _ in found}) > 1:
            sheet.leave_out(row, "the markable's words are in two documents")
        elif cause := _fault(first, last, head_word, bounds or [first, last]):
            sheet.leave_out(row, cause)
        else:
            spans = tuple(zip(bounds[::2], bounds[1::2], strict=True)) if bounds[2:] else None
            markable = Markable(first, last, head_word if has_head else NO_ROW, None, spans)
            placed[row] = found[0][0], markable
    return placed


def _fault(first: int, last: int, head: int, bounds: list[int]) -> str | None:
    if first > last:
        return "the markable ends before it begins"
    if last - first >= MARKABLE_WORDS:
        return f"the markable passes the limit of {MARKABLE_WORDS:,} words"
    ordered = all(a + index % 2 <= b for index, (a, b) in enumerate(pairwise(bounds)))
    if len(bounds) % 2 or not ordered or (bounds[0], bounds[-1]) != (first, last):
        return "parts must have the first and last word of each part, in order: 3 4; 7 9"
    if not any(a <= head <= b for a, b in zip(bounds[::2], bounds[1::2], strict=True)):
        return "the head word is outside its markable"
    return None


def _link(markables: TextSheet, sheet: TextSheet, placed: Placed) -> list[Link]:
    """Give each markable its entity. A chain holds together through one that was left out."""
    documents = [placed[row][0] if row in placed else None for row in range(len(markables.lines))]
    scopes = [
        name or given for name, given in zip(documents, markables.cells("document_id"), strict=True)
    ]
    labels = ["" if cell in ("_", "-") else cell for cell in markables.cells("entity")]
    links = list(read_links(sheet, Ids(markables, scopes), documents, labels))
    entities = entity_labels(sheet, links, list(zip(documents, labels, strict=True)))
    for row, (name, markable) in placed.items():
        placed[row] = name, markable._replace(entity=entities[row])
    return links


def _with_features(markables: Table, features: Table) -> Table:
    head_given = markables["head_given"] & (features["head_given"] != 0)
    return Table(len(markables), markables.columns | features.columns | {"head_given": head_given})


def _attach_links(
    document: Document, rows: list[int], links: list[Link], sheet: TextSheet, features: Table
) -> None:
    """The user's link features go to `links`, and the links themselves are kept for export."""
    index = {row: markable for markable, row in enumerate(rows)}
    pairs = [sorted((index[link.first], index[link.second])) for link in links]
    if features.columns:
        first, second = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        values = features.take(integers(link.row for link in links))
        document.links = values.with_columns(first=first, second=second)
    begins, ends = (document.markables[each].tolist() for each in ("begin", "end"))
    confidences = sheet.columns.get("confidence")
    kept = [
        (begins[a], ends[a], begins[b], ends[b], confidences[link.row] if confidences else "")
        for (a, b), link in zip(pairs, links, strict=True)
    ]
    document.features["layout"] = json.dumps(kept, separators=(",", ":"))
