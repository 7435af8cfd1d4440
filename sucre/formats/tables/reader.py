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
from sucre.formats.tables.sheet import KEYS, OUTER_COLUMNS, TextSheet, read_table
from sucre.formats.tables.words import IdIndex, add_outer_features, document_rows, read_words

MarkableRows = dict[int, tuple[str, Markable]]
"""The valid markables by row, each with its document's name."""


def read_tables(sources: Mapping[str, Source]) -> Iterator[Document]:
    """`sources` has the word table, and may have the other two."""
    sheets = {level: TextSheet(sources["word"], [], {}) for level in KEYS}
    sheets |= {level: read_table(sources[level], level) for level in KEYS if level in sources}
    sheets |= {level: sheets["word"].of_level(level) for level in OUTER_COLUMNS}
    _drop_detection(sheets["markable"])
    features = {level: read_features(sheet, level) for level, sheet in sheets.items()}
    rows = document_rows(sheets["word"])
    valid = _markables(sheets["markable"], sheets["word"], rows)
    links = _assign_entities(sheets["markable"], sheets["link"], valid)
    markables_of, links_of = defaultdict(list), defaultdict(list)
    for row in sorted(valid, key=lambda row: (valid[row][1].begin, -valid[row][1].end)):
        markables_of[valid[row][0]].append(row)
    for link in links:
        if link.first in valid and link.second in valid:
            links_of[valid[link.first][0]].append(link)
    folder = sources["word"].path.absolute().parent.name or "document"
    for name, word_rows in rows.items():
        document = read_words(sheets["word"], features["word"].table, name or folder, word_rows)
        add_outer_features(document, features, word_rows)
        own = markables_of[name]
        document.markables = _with_features(
            markable_table(valid[row][1] for row in own),
            features["markable"].table.take(integers(own)),
        )
        _attach_links(document, own, links_of[name], sheets["link"], features["link"].table)
        document.features["user_columns"] = {
            level: each.user_columns for level, each in features.items()
        }
        yield document


def _drop_detection(sheet: TextSheet) -> None:
    """Every markable that is loaded is gold, even if the table is a run's."""
    path, warn = sheet.source.path, sheet.source.warn
    if any(sheet.columns.pop("confidence", ())) and not sheet.source.response:
        cause = "confidence is a detector's, so it is not read for gold markables"
        warn(f"{path}: {cause}; to keep it, rename the column")
    if len(set(sheet.cells("run_id"))) > 1:
        warn(f"{path}: the markables have several values of run_id, but are all read as one set")


def _markables(sheet: TextSheet, words: TextSheet, rows: dict[str, list[int]]) -> MarkableRows:
    ids = IdIndex(words, words.cells("document_id"))
    places = {row: (name, word) for name, each in rows.items() for word, row in enumerate(each)}
    scopes = sheet.cells("document_id") if "" not in rows else [""] * len(sheet.lines)
    names = ("begin_word_id", "end_word_id", "head_word_id", "parts")
    valid: MarkableRows = {}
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
        elif cause := _span_problem(first, last, head_word, bounds or [first, last]):
            sheet.leave_out(row, cause)
        else:
            spans = tuple(zip(bounds[::2], bounds[1::2], strict=True)) if bounds[2:] else None
            markable = Markable(first, last, head_word if has_head else NO_ROW, None, spans)
            valid[row] = found[0][0], markable
    return valid


def _span_problem(first: int, last: int, head: int, bounds: list[int]) -> str | None:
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


def _assign_entities(markables: TextSheet, sheet: TextSheet, valid: MarkableRows) -> list[Link]:
    """Set the entities, and return the links. A broken markable still joins those linked to it."""
    documents = [valid[row][0] if row in valid else None for row in range(len(markables.lines))]
    scopes = [
        name or given for name, given in zip(documents, markables.cells("document_id"), strict=True)
    ]
    labels = ["" if cell in ("_", "-") else cell for cell in markables.cells("entity")]
    if len(labels) > 1 and not any(labels) and not sheet.lines:
        markables.source.warn_once(
            "with no column named entity and no links, every markable is an entity of its own"
        )
    links = list(read_links(sheet, IdIndex(markables, scopes), documents, labels))
    entities = entity_labels(sheet, links, list(zip(documents, labels, strict=True)))
    for row, (name, markable) in valid.items():
        valid[row] = name, markable._replace(entity=entities[row])
    return links


def _with_features(markables: Table, features: Table) -> Table:
    head_given = markables["head_given"] & (features["head_given"] != 0)
    return Table(len(markables), markables.columns | features.columns | {"head_given": head_given})


def _attach_links(
    document: Document, rows: list[int], links: list[Link], sheet: TextSheet, features: Table
) -> None:
    """Store the user's link features in `links`, and the links themselves in the layout."""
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
