"""The word table, split into documents, paragraphs and sentences."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, Table, group_starts, objects
from sucre.formats.conllu.lines import WIDTH
from sucre.formats.multiword import attach_multiwords
from sucre.formats.rows import check_sentences, check_trees, from_cells, positions, read_governors
from sucre.formats.tables.features import Features
from sucre.formats.tables.sheet import TextSheet

_INTEGER = re.compile(r"[0-9]{1,18}")


class IdIndex:
    """A table's rows by id. Ids may repeat between documents, if every use names the document."""

    def __init__(self, sheet: TextSheet, documents: Sequence[str]) -> None:
        self.rows: dict[str, dict[str, int]] = {}
        for row, (key, document) in enumerate(zip(sheet.cells("id"), documents, strict=True)):
            if not key:
                raise sheet.error(row, "the id is empty")
            earlier = self.rows.setdefault(key, {}).setdefault(document, row)
            if earlier != row:
                cause = f"the id '{key[:40]}' is also on line {sheet.lines[earlier]}"
                raise sheet.error(row, f"{cause}; give each row its own")

    def find(self, key: str, document: str) -> int:
        """The row with this id. `document` may be empty. Raises LookupError with the cause."""
        rows = self.rows.get(key, {})
        if document in rows:
            return rows[document]
        if len(rows) == 1 and not document:
            return next(iter(rows.values()))
        if rows and not document:
            raise LookupError(f"'{key[:40]}' is in several documents; add a document_id column")
        place = f"document '{document[:40]}'" if rows else "its table"
        raise LookupError(f"'{key[:40]}' is not an id in {place}")


def document_rows(sheet: TextSheet) -> dict[str, list[int]]:
    """Each document's rows in text order: by id if the ids are numbers, else as they come."""
    ids, names = sheet.cells("id"), sheet.cells("document_id")
    for name in ("string", "document_id", "paragraph_id", "sentence_id"):
        if "" in (cells := sheet.columns.get(name, [])) and (name == "string" or any(cells)):
            raise sheet.error(cells.index(""), f"the word's {name} is empty")
    documents: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        documents.setdefault(name, []).append(row)
    if not all(map(_INTEGER.fullmatch, ids)):
        return documents
    numbers = list(map(int, ids))
    ordered = {name: sorted(rows, key=numbers.__getitem__) for name, rows in documents.items()}
    if ordered != documents:
        sheet.source.warn(
            f"{sheet.source.path}: the rows are out of order; the ids order the words"
        )
    return ordered


def read_words(sheet: TextSheet, features: Table, name: str, rows: list[int]) -> Document:
    """The document of these rows, with no markables yet."""

    def column(name: str) -> Array:
        cells = sheet.columns.get(name)
        return from_cells([cells[row] for row in rows] if cells else [""] * len(rows), ("",))

    lines = [sheet.lines[row] for row in rows]
    new_paragraph = _changes(column("paragraph_id"))
    begins = new_paragraph | _changes(column("sentence_id"))
    words = features.take(np.array(rows))
    words["sentence"], words["string"] = np.cumsum(begins) - 1, column("string")
    check_sentences(sheet.source, lines, words["sentence"], "Tell them apart by sentence_id")
    check_trees(sheet.source, lines, words)
    _fill_flags(words)
    words["position"] = positions(words["sentence"], words["empty"])
    heads = _heads(sheet, rows, words, column("id"), column("governor_id"))
    words["governor"] = read_governors(sheet.source, lines, heads, words)
    tokens = [(lines[word], word, row) for word, row in enumerate(column("multiword")) if row]
    for line, _, row in tokens:
        if row.count("\t") != WIDTH - 1 or "\n" in row:
            raise sheet.source.error(line, "multiword must be the token's row of CoNLL-U")
    attach_multiwords(sheet.source, words, tokens)
    sentences = Table(
        int(begins.sum()), {each: column(each)[begins] for each in ("speaker", "addressee")}
    )
    sentences["paragraph"] = (np.cumsum(new_paragraph) - 1)[begins]
    about = {"format": "tables", "genre": column("genre")[0]}
    return Document(name, Table(int(new_paragraph.sum())), sentences, words, Table(0), about)


def add_outer_features(
    document: Document, features: Mapping[str, Features], rows: list[int]
) -> None:
    """A sentence, a paragraph and the document each take their first word's values."""
    sentence_rows = np.array(rows)[document.sentence_bounds()[:-1]]
    paragraph_rows = sentence_rows[group_starts(document.sentences["paragraph"])]
    document.sentences.columns |= features["sentence"].table.take(sentence_rows).columns
    document.paragraphs.columns |= features["paragraph"].table.take(paragraph_rows).columns
    values = features["document"].table.take(sentence_rows[:1])
    document.features["annotation"] = values.columns.pop("annotation", [None])[0]
    document.features["user_values"] = values


def _changes(labels: Array) -> Array:
    return np.append(True, labels[1:] != labels[:-1])


def _fill_flags(words: Table) -> None:
    words["empty"] = words["empty"] == 1
    words["space_after"] = words["space_after"] != 0
    words["has_lemma"] = words["lemma"].astype(bool) & (words["has_lemma"] != 0)


def _heads(
    sheet: TextSheet, rows: list[int], words: Table, ids: Array, governors: Array
) -> list[str]:
    """Each governor's number in its sentence."""
    sentences, numbers = words["sentence"].tolist(), objects(map(str, words["position"].tolist()))
    found = {
        (sentences[word], ids[word]): numbers[word] for word in np.flatnonzero(~words["empty"])
    }
    heads = []
    for row, sentence, key in zip(rows, sentences, governors, strict=True):
        head = found.get((sentence, key))
        if not head and key not in (None, "0", "_", "-"):
            cause = f"the governor '{key[:40]}' is not the id of a word in this sentence"
            raise sheet.error(row, f"{cause}; leave it empty for the root")
        heads.append(head or "0")
    return heads
