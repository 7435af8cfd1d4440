"""Read CoNLL-2012, and files like it whose columns the user names."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

import numpy as np

from sucre.corpus.document import NO_ROW, Document, Markable, markable_table
from sucre.corpus.table import Array, Table, objects
from sucre.formats.brackets import ReadBracket, ReportBroken, match_brackets
from sucre.formats.conll2012.cells import Part, split_parts, split_rows
from sucre.formats.conll2012.columns import (
    find_columns,
    is_numbered_coref,
    named_columns,
    warn_of_unread_coref,
)
from sucre.formats.conll2012.layout import BEGIN, BLANKS, NO_MENTION, TAGS, Layout
from sucre.formats.conll2012.morphology import KINDS, merge_features, read_morphology
from sucre.formats.conll2012.named_entities import read_names
from sucre.formats.conll2012.names import document_name, is_placeholder
from sucre.formats.multiword import attach_multiwords
from sucre.formats.rows import check_sentences, check_trees, from_cells, plain_words, read_governors
from sucre.formats.source import Source

_BRACKET = re.compile(r"(\(?)([^()|]*)(\)?)")

Cells = dict[str, list[str]]
"""Each known column, by name."""


def recognise_conll2012(lines: list[str]) -> bool:
    def lasts() -> Iterator[str]:
        return (line.rsplit(None, 1)[-1] for line in lines if line[0] != "#")

    ends_in_brackets = all(map(is_numbered_coref, lasts())) and "(" in "".join(lasts())
    return ends_in_brackets or any(map(BEGIN.match, lines))


def read_conll2012(source: Source) -> Iterator[Document]:
    named = named_columns(source.columns) if source.columns else None
    width = source.columns.count(",") + 1 if source.columns else None
    for number, part in enumerate(split_parts(source), 1):
        table = split_rows(part.rows, width)
        columns = named or find_columns(part.rows, table)
        document = read_part(part, number, table, columns)
        if not named or not len(document.markables):
            warn_of_unread_coref(source, table, columns)
        yield document


def read_part(part: Part, number: int, table: list[list[str]], columns: dict[str, int]) -> Document:
    """The file's nth document, from its rows' cells and the index of each known column."""
    rows, source = part.rows, part.rows.source
    name = document_name(part.begin or "")
    name = source.document_name(number) if is_placeholder(name) else name
    is_word = ["id" not in columns or "-" not in row[columns["id"]] for row in table]
    lines, word_rows = list(compress(rows.lines, is_word)), list(compress(table, is_word))
    sentence_of = rows.sentences()[is_word]
    check_sentences(source, lines, sentence_of)
    cells = {role: [row[index] for row in word_rows] for role, index in columns.items()}
    cells.setdefault("form", ["_"] * len(lines))
    words = _words(source, lines, sentence_of, cells)
    words["other_columns"] = objects(_other_columns(row, columns) for row in word_rows)
    ranges = np.flatnonzero(np.logical_not(is_word)).tolist()
    tokens = [(rows.lines[row], row - index, table[row]) for index, row in enumerate(ranges)]
    _attach_tokens(source, words, tokens, columns)
    rows.check_no_empty_sentence(sentence_of)

    def report(word: int, cause: str) -> None:
        source.leave_out(lines[word], cause)

    if "ner" in cells:
        words["ner"] = read_names(cells["ner"], report)
    mentions = match_brackets(_brackets(cells.get("coref", []), report), report)
    markables = markable_table(
        Markable(*spans[0], NO_ROW, entity) for (_, entity, *_), spans in mentions
    )
    paragraphs, sentences = _paragraphs_and_sentences(part, sentence_of, cells)
    layout = _layout(part, columns, cells, markables).dumps()
    features = {"format": "conll2012", "layout": layout, "genre": None}
    return Document(name, paragraphs, sentences, words, markables, features)


def _words(source: Source, lines: list[int], sentences: Array, cells: Cells) -> Table:
    if "" in cells["form"]:
        raise source.error(lines[cells["form"].index("")], "the word's form is empty")
    tags = {role: from_cells(cells[role], BLANKS) for role in TAGS if role in cells}
    words = plain_words(cells["form"], sentences).with_columns(**tags)
    words["has_lemma"] = words["lemma"].astype(bool)
    check_trees(source, lines, words)
    if "id" in cells:
        _check_ids(source, lines, cells, words["position"])
    heads = cells.get("head", ["_"] * len(lines))
    words["governor"] = read_governors(source, lines, heads, words)
    if morphology := [read_morphology(kind, cells[kind]) for kind in KINDS if kind in cells]:
        words["feats"] = merge_features([words["feats"], *morphology])
    return words


def _check_ids(source: Source, lines: list[int], cells: Cells, numbers: Array) -> None:
    # Heads count from 1 and keep 0 for the root, so only a file without them may count from 0.
    from_zero = "head" not in cells and cells["id"][:1] == ["0"]
    expected_ids = (numbers - from_zero).tolist()
    for line, cell, expected in zip(lines, cells["id"], expected_ids, strict=True):
        if cell != str(expected):
            raise source.error(line, f"the id is '{cell[:20]}' where {expected} is due")


def _other_columns(row: list[str], columns: dict[str, int]) -> str:
    """The row for export, with the cells blanked that the tables can fill in again."""
    kept = list(row)
    for role, index in columns.items():
        cell = row[index]
        stored = role == "form" or (role in TAGS and cell not in BLANKS)
        if stored or (role == "coref" and not _says_more_than_spans(cell)):
            kept[index] = ""
    return "\t".join(kept)


@lru_cache(maxsize=1 << 12)
def _says_more_than_spans(cell: str) -> bool:
    """The tables hold neither the order of a cell's brackets, nor its ids that have none."""
    return cell not in NO_MENTION and (is_bare_id(cell) or _has_several_brackets(cell))


def is_bare_id(chunk: str) -> bool:
    """Some corpora repeat a mention's id, with no bracket, on each word inside the mention."""
    return "(" not in chunk and ")" not in chunk


def _has_several_brackets(cell: str) -> bool:
    return len(cell) > 2 and len(split_brackets(cell)) > 1


def split_brackets(cell: str) -> list[str]:
    return ["".join(chunk) for chunk in _BRACKET.findall(cell) if any(chunk)]


def _attach_tokens(
    source: Source, words: Table, tokens: list[tuple[int, int, list[str]]], columns: dict[str, int]
) -> None:
    """Attach the multiword tokens, and keep each one's row for export with its first word's."""
    as_conllu = [
        (line, word, "\t".join([row[columns["id"]], row[columns["form"]], *"_" * 8]))
        for line, word, row in tokens
    ]
    attach_multiwords(source, words, as_conllu)
    for line, word, row in tokens:
        if "coref" in columns and row[columns["coref"]] not in NO_MENTION:
            source.leave_out(line, "a bracket is on a multiword token; move it to a word")
            row[columns["coref"]] = "_"
        words["other_columns"][word] = "\t".join(row) + "\n" + words["other_columns"][word]


def _brackets(cells: list[str], report: ReportBroken) -> Iterator[ReadBracket]:
    unclosed: Counter[str] = Counter()
    for word, cell in enumerate(cells):
        if cell in NO_MENTION:
            continue
        for opens, label, closes in filter(any, _BRACKET.findall(cell)):
            entity = label.strip()
            if entity not in NO_MENTION and (opens or closes):
                unclosed[entity] += len(opens) - len(closes)
                yield word, entity, opens == "(", closes == ")", None, ""
            elif unclosed[entity] < 1:
                report(
                    word, f"the coreference cell '{cell[:60]}' is not brackets like (1, 1) or (1)"
                )


def _paragraphs_and_sentences(part: Part, sentence_of: Array, cells: Cells) -> tuple[Table, Table]:
    count = len(part.rows.starts)
    firsts = np.searchsorted(sentence_of, np.arange(count))
    speakers, labels = (
        from_cells([cells[role][word] if role in cells else "" for word in firsts], BLANKS)
        for role in ("speaker", "paragraph")
    )
    begins = np.append(True, labels[1:] != labels[:-1])
    sentences = {
        "paragraph": np.cumsum(begins) - 1,
        "speaker": speakers,
        "comments": objects("\n".join(lines) or None for lines in part.rows.comments),
    }
    return Table(int(begins.sum()), {"name": labels[begins]}), Table(count, sentences)


def _layout(part: Part, columns: dict[str, int], cells: Cells, markables: Table) -> Layout:
    counts = Counter(cells.get("coref", []))
    blank = max(("-", *NO_MENTION), key=counts.__getitem__)
    joined = any(_has_several_brackets(cell) and "|" not in cell for cell in counts)
    separator, named = "" if joined else "|", not all(map(str.isdecimal, markables["entity"]))
    return Layout(columns, part.begin, blank, separator, part.ends_with_blank_line, part.end, named)
