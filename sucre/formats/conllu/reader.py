"""Read CorefUD CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import compress

import numpy as np

from sucre.corpus.document import Document, markable_table
from sucre.corpus.table import Array, Table, missing, objects
from sucre.formats.conllu.entity_notation import STANDARD_HEADER, EntityNotation, split_value
from sucre.formats.conllu.lines import (
    OPTIONAL,
    WIDTH,
    comment_key,
    split_rows,
    without_items,
    word_ids,
)
from sucre.formats.multiword import attach_multiwords
from sucre.formats.rows import Rows, check_sentences, positions, read_governors
from sucre.formats.source import SENTENCE_ROWS, Source

_HEADER = "global.Entity"
_KEYS = "newdoc id|global\\.Entity|meta::genre|newpar|newpar id|sent_id|speaker|addressee"
_COLUMN_COMMENT = re.compile(rf"\n#[ \t]*({_KEYS})[ \t]*(?:=[ \t]*(.*)|$)", re.MULTILINE)
_NO_SPACE = "SpaceAfter=No"
_ENTITY_ITEM = re.compile(r"[\t|]Entity=")


def recognise_conllu(lines: list[str]) -> bool:
    row = next((line for line in lines if not line.startswith("#")), "")
    return len(row.split("\t" if "\t" in row else None)) == WIDTH and row[0].isdigit()


def read_conllu(source: Source) -> Iterator[Document]:
    header = None
    for number, rows in enumerate(_document_rows(source), 1):
        comments = objects("\n".join(lines) or None for lines in rows.comments)
        fields = [_column_comments(text or "") for text in comments]
        header = next((each[_HEADER] for each in fields if _HEADER in each), header)
        name = fields[0].get("newdoc id") or source.document_name(number)
        words, lines = _words(rows)
        markables = _extract_markables(source, words, lines, header)
        paragraphs, sentences = _paragraphs_and_sentences(comments, fields)
        features = {"format": "conllu", "layout": header, "genre": fields[0].get("meta::genre")}
        yield Document(name, paragraphs, sentences, words, markables, features)


def _column_comments(comments: str) -> dict[str, str]:
    """The values of those comments that fill a column."""
    return dict(_COLUMN_COMMENT.findall("\n" + comments))


def _document_rows(source: Source) -> Iterator[Rows]:
    rows, inside = Rows(source), False
    comments: list[str] = []
    for number, line in source.lines():
        line = line.strip()
        if not line:
            inside = False
        elif line[0] == "#":
            inside = False
            comments.append(line)
        else:
            if not inside:
                if rows.texts and _begins_document(comments):
                    yield rows
                    rows = Rows(source)
                rows.begin_sentence(comments)
                comments, inside, first = [], True, number
            elif number - first > SENTENCE_ROWS:
                raise rows.sentence_too_long()
            rows.texts.append(line)
            rows.lines.append(number)
    if _begins_document(comments) or any(comment_key(c) in ("sent_id", "text") for c in comments):
        raise source.error(number, "the file ends before the words of its last sentence")
    if rows.texts:
        yield rows


def _begins_document(comments: list[str]) -> bool:
    keys = [comment_key(line) for line in comments if "newdoc" in line]
    return "newdoc" in keys or "newdoc id" in keys


def _words(rows: Rows) -> tuple[Table, list[int]]:
    """The words, and the line of each."""
    texts, cells = split_rows(rows)
    is_word, empty = _kinds_of_row(texts, cells[:, 0])
    lines = list(compress(rows.lines, is_word.tolist()))
    sentences, empty = rows.sentences()[is_word], empty[is_word]
    rows.check_no_empty_sentence(sentences)
    check_sentences(rows.source, lines, sentences)
    columns, optional = cells[is_word].T, np.where(texts == "_", objects([None]), texts)
    ids, forms, heads = (texts[columns[index]] for index in (0, 1, 6))
    if not all(forms):
        raise rows.source.error(lines[forms.tolist().index("")], "the word's form is empty")
    _check_ids(rows.source, lines, ids.tolist(), word_ids(sentences, empty))
    words = Table(len(ids), {name: optional[columns[index]] for name, index in OPTIONAL.items()})
    words["space_after"] = _spaces_after(texts[columns[OPTIONAL["misc"]]].tolist())
    words["has_lemma"] = ~missing(words["lemma"])
    words["sentence"], words["string"], words["empty"] = sentences, forms, empty
    words["position"] = positions(sentences, empty)
    words["governor"] = read_governors(rows.source, lines, heads.tolist(), words)
    tokens = [
        (rows.lines[row], row - index, "\t".join(texts[cells[row]]))
        for index, row in enumerate(np.flatnonzero(~is_word).tolist())
    ]
    attach_multiwords(rows.source, words, tokens)
    return words, lines


def _kinds_of_row(texts: Array, labels: Array) -> tuple[Array, Array]:
    """By their first cells, which rows are not multiword tokens, and which are empty nodes."""
    used = np.flatnonzero(np.bincount(labels))
    is_word, empty = np.zeros((2, len(texts)), dtype=bool)
    is_word[used] = ["-" not in label for label in texts[used]]
    empty[used] = ["." in label for label in texts[used]]
    return is_word[labels], empty[labels]


def _spaces_after(misc: list[str]) -> Array:
    spaces = [_NO_SPACE not in text or _NO_SPACE not in text.split("|") for text in misc]
    return np.fromiter(spaces, bool, len(spaces))


def _check_ids(source: Source, lines: list[int], ids: list[str], expected: list[str]) -> None:
    if ids != expected:
        row = next(row for row, each in enumerate(ids) if each != expected[row])
        raise source.error(
            lines[row],
            f"the id is '{ids[row][:20]}' where {expected[row]} is due; "
            "number each sentence's words from 1, with one blank line after the last",
        )


def _extract_markables(source: Source, words: Table, lines: list[int], header: str | None) -> Table:
    """Parse the `Entity=` values into markables, and remove them from `misc`.

    A value with several brackets goes to `other_columns`, so that export can keep their order.
    """
    notation = EntityNotation(header or STANDARD_HEADER)
    misc = words["misc"]
    values = []
    words["other_columns"] = orders = words["other_columns"]
    for word, text in enumerate(misc.tolist()):
        if text and "Entity=" in text:
            others = []
            for item in text.split("|"):
                if item.startswith("Entity="):
                    values.append((word, chunks := split_value(item[7:])))
                    if len(chunks) > 1:
                        orders[word] = item[7:]
                else:
                    others.append(item)
            misc[word] = "|".join(others) or None
    if values and not notation.id_field:
        raise source.error(lines[0], f"the header '{_HEADER} = {header}' has no field eid or GRP")
    for word in np.flatnonzero(~missing(words["multiword"])).tolist():
        if _ENTITY_ITEM.search(row := words["multiword"][word]):
            source.leave_out(lines[word] - 1, "Entity= is on a multiword token; move it to a word")
            start, _, cell = row.rpartition("\t")
            words["multiword"][word] = f"{start}\t{without_items(cell, 'Entity=') or '_'}"
    return markable_table(
        notation.read(values, lambda word, cause: source.leave_out(lines[word], cause))
    )


def _paragraphs_and_sentences(comments: Array, fields: list[dict[str, str]]) -> tuple[Table, Table]:
    begins = np.array(["newpar" in each or "newpar id" in each for each in fields])
    begins[0] = True
    names = objects(each.get("newpar id") or None for each in compress(fields, begins))
    columns = {"name": "sent_id", "speaker": "speaker", "addressee": "addressee"}
    sentences = {
        "paragraph": np.cumsum(begins) - 1,
        "comments": comments,
        **{
            name: objects(each.get(key) or None for each in fields) for name, key in columns.items()
        },
    }
    return Table(len(names), {"name": names}), Table(len(fields), sentences)
