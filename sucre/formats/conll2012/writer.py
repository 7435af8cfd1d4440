"""Write CoNLL-2012: in the columns a document was read from, or else the standard ones."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import TextIO

import numpy as np

from sucre.corpus.annotation import has_derived_syntax
from sucre.corpus.document import Document
from sucre.corpus.table import missing, objects
from sucre.formats.brackets import (
    Bracket,
    Mention,
    describe_markable,
    in_source_order,
    place_markables,
)
from sucre.formats.conll2012.columns import STANDARD_COLUMNS
from sucre.formats.conll2012.layout import BLANKS, END_LINE, NO_MENTION, TAGS, Layout
from sucre.formats.conll2012.morphology import KINDS, write_morphology
from sucre.formats.conll2012.named_entities import write_names
from sucre.formats.conll2012.names import PartNames, document_name, is_placeholder
from sucre.formats.conll2012.reader import is_bare_id, split_brackets
from sucre.formats.round_trip import ReportLoss, stored_layout
from sucre.formats.rows import head_numbers, known_lemmas, to_cells

_NUMBER = re.compile("[0-9]+")
_NAMED_ID = re.compile(r"[^()|\s]+( [^()|\s]+)*")


def write_conll2012(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    documents, names = iter(documents), PartNames()
    firsts = list(islice(documents, 1))
    if firsts and has_source_rows(firsts[0], "conll2012"):  # no other waits for the next
        firsts += islice(documents, 1)
    for document in chain(firsts, documents):
        name, part = names.split(document)
        if has_source_rows(document, "conll2012"):
            layout = Layout.loads(document.features["layout"])
        else:
            document, layout = _as_standard(document, name, part), Layout(STANDARD_COLUMNS)
        begin = _source_begin(document, layout, is_alone=len(firsts) == 1)
        end = layout.end if begin else END_LINE
        begin = begin or f"#begin document ({name}); part {part:03}"
        body = document_body(document, layout, report_loss, "conll2012")
        out.write(f"{begin}\n{body}{end}\n")


def scorer_warnings(document: Document) -> Iterator[str]:
    """The markables that the reference scorer misreads, since it takes a word's openings first."""
    markables = document.markables
    long = np.flatnonzero((markables["begin"] < markables["end"]) & missing(markables["parts"]))
    entities = document.entity_numbers()
    ends = {(entities[row], markables["end"][row]) for row in long}
    for row in long.tolist():
        if (entities[row], markables["begin"][row]) in ends:
            yield (
                f"{describe_markable(document, row)} begins on the last word of another markable "
                "of its entity; the reference scorer will misread the two as nested spans"
            )


def has_source_rows(document: Document, format: str) -> bool:
    """Whether the document was read from this format, and still has the rows it came with."""
    return bool(stored_layout(document, format)) and None not in document.words["other_columns"]


def with_rows(document: Document, rows: Iterable[str]) -> Document:
    """A copy of a document from another format, with these rows as the templates to fill in."""
    no_comments = objects([None] * len(document.sentences))
    return replace(
        document,
        words=document.words.with_columns(other_columns=objects(rows)),
        sentences=document.sentences.with_columns(comments=no_comments),
    )


def document_body(document: Document, layout: Layout, report_loss: ReportLoss, format: str) -> str:
    """The comments and rows between the `#begin document` and `#end document` lines."""
    rows = _rows(document, layout, report_loss, format)
    bounds = pairwise(document.sentence_bounds())
    blocks = [
        "\n".join([comment, *rows[start:stop]] if comment else rows[start:stop]) + "\n"
        for comment, (start, stop) in zip(document.sentences["comments"], bounds, strict=True)
    ]
    return "\n".join(blocks) + "\n" * layout.ends_with_blank_line


def _source_begin(document: Document, layout: Layout, is_alone: bool) -> str | None:
    """The source's `#begin document` line, if it still tells this document from the others."""
    name = document_name(layout.begin or "")
    return layout.begin if name == document.name or (is_alone and is_placeholder(name)) else None


def _as_standard(document: Document, name: str, part: int) -> Document:
    name = re.sub(r"\s|^#", "_", name) or "_"
    rows = [
        f"{name}\t{part}\t{index}\t\t-\t-\t-\t-\t-\t-\t*\t"
        for start, stop in pairwise(document.sentence_bounds())
        for index in range(stop - start)
    ]
    return with_rows(document, rows)


def _rows(document: Document, layout: Layout, report_loss: ReportLoss, format: str) -> list[str]:
    """The rows that the reader kept, filled in from the tables."""
    split = [text.rpartition("\n") for text in document.words["other_columns"]]
    table = [row.split("\t") for _, _, row in split]
    for role, index in layout.columns.items():
        old = [row[index] for row in table]
        if role == "coref":
            new = _coref(document, layout, old, report_loss)
        else:
            new = _column(document, role, old, format)
        for row, cell in zip(table, new, strict=True):
            row[index] = cell
    return [token + end + "\t".join(row) for (token, end, _), row in zip(split, table, strict=True)]


def _column(document: Document, role: str, old: list[str], format: str) -> list[str]:
    """A column's cells from the tables. `old` has those that the reader kept."""
    words = document.words
    if role == "ner":
        return write_names(words["ner"], old, starred=format != "semeval")
    if role in KINDS:
        return write_morphology(role, words["feats"], old)
    if role in ("speaker", "paragraph"):
        return _sentence_column(document, role, old)
    if role == "form":
        values = words["string"]
    elif role == "lemma":
        values = known_lemmas(document)
    elif role == "head":
        values = head_numbers(document)
    else:
        values = words[role] if role in TAGS else objects(old)
    is_syntax = role in ("head", "deprel")
    if is_syntax and has_derived_syntax(document) and has_source_rows(document, format):
        values = np.where([cell in ("_", "-") for cell in old], objects([None]), values)
    blank = "_" if format == "semeval" else "-"
    return [new or cell or blank for new, cell in zip(to_cells(values, ""), old, strict=True)]


def _sentence_column(document: Document, role: str, old: list[str]) -> list[str]:
    """The speaker or paragraph column: the source's cells, except where the value has changed."""
    sentences = document.sentences
    if role == "speaker":
        values = to_cells(sentences["speaker"], "")
    else:
        values = to_cells(document.paragraphs["name"][sentences["paragraph"]], "")
    cells = list(old)
    for value, (start, stop) in zip(values, pairwise(document.sentence_bounds()), strict=True):
        if start < stop and value != ("" if old[start] in BLANKS else old[start]):
            cells[start:stop] = [value or "-"] * (stop - start)
    return cells


def _coref(
    document: Document, layout: Layout, old: list[str], report_loss: ReportLoss
) -> list[str]:
    labels = _entity_ids(document, layout)
    mentions = [
        Mention(Bracket(document.spans(row)[0][0], label, True, False), list(document.spans(row)))
        for row, label in enumerate(labels)
    ]
    split = {row: "is discontinuous" for row, each in enumerate(mentions) if len(each.spans) > 1}
    placed = place_markables(document, mentions, split, report_loss)
    cells = [layout.blank] * len(old)
    unclosed: Counter[str] = Counter()
    kept = {word: split_brackets(cell) for word, cell in enumerate(old) if cell not in NO_MENTION}
    for word in sorted(placed.keys() | kept.keys()):
        brackets, source = placed.get(word, []), kept.get(word, [])
        inside = [chunk for chunk in source if is_bare_id(chunk) and unclosed[chunk] > 0]
        chunks = ["(" * each.opens + each.entity + ")" * each.closes for each in brackets]
        chunks = in_source_order(brackets, inside + chunks, source)
        cells[word] = ("|" if inside else layout.separator).join(chunks) or layout.blank
        for each in brackets:
            unclosed[each.entity] += each.opens - each.closes
    return cells


def _entity_ids(document: Document, layout: Layout) -> list[str]:
    """Each markable's. The reference scorer takes only numbers, so only a source's names stay."""
    labels: list[str] = document.markables["entity"].tolist()
    valid = _NAMED_ID if layout.ids_are_names else _NUMBER
    if all(label and label not in NO_MENTION and valid.fullmatch(label) for label in set(labels)):
        return labels
    return [str(number) for number in document.entity_numbers()]
