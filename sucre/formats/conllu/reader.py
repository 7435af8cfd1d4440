"""Read CorefUD CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import compress

import numpy as np

from sucre.corpus.document import Document, markable_table
from sucre.corpus.table import Array, Table, missing, objects
from sucre.formats.conllu.entity_notation import STANDARD_HEADER, EntityNotation, split_value
from sucre.formats.conllu.lines import OPTIONAL, WIDTH, comment_key, cut, without_items, word_ids
from sucre.formats.multiword import attach_multiwords
from sucre.formats.rows import Rows, check_sentences, positions, read_governors
from sucre.formats.source import SENTENCE_ROWS, Source

_HEADER = "global.Entity"
_KEYS = "newdoc id|global\\.Entity|meta::genre|newpar|newpar id|sent_id|speaker|addressee"
_NOTE = re.compile(rf"\n#[ \t]*({_KEYS})[ \t]*(?:=[ \t]*(.*)|$)", re.MULTILINE)
_GLUED = "SpaceAfter=No"
_ENTITY_ITEM = re.compile(r"[\t|]Entity=")


def recognise_conllu(lines: list[str]) -> bool:
    row = next((line for line in lines if not line.startswith("#")), "")
    return len(row.split("\t" if "\t" in row else None)) == WIDTH and row[0].isdigit()


def read_conllu(source: Source) -> Iterator[Document]:
    header = None
    for number, rows in enumerate(_document_rows(source), 1):
        comments = objects("\n".join(lines) or None for lines in rows.comments)
        notes = [_notes(text or "") for text in comments]
        header = next((each[_HEADER] for each in notes if _HEADER in each), header)
        name = notes[0].get("newdoc id") or source.document_name(number)
        words, lines = _words(rows)
        markables = _take_markables(source, words, lines, header)
        paragraphs, sentences = _paragraphs_and_sentences(comments, notes)
        features = {"format": "conllu", "layout": header, "genre": notes[0].get("meta::genre")}
        yield Document(name, paragraphs, sentences, words, markables, features)


def _notes(comments: str) -> dict[str, str]:
    """The values of those comments that fill a column."""
    return dict(_NOTE.findall("\n" + comments))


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
                raise rows.endless_sentence()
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
    texts, cells = cut(rows)
    overt, empty = _kinds_of_row(texts, cells[:, 0])
    lines = list(compress(rows.lines, overt.tolist()))
    sentences, empty = rows.sentences()[overt], empty[overt]
    rows.check_filled(sentences)
    check_sentences(rows.source, lines, sentences)
    columns, optional = cells[overt].T, np.where(texts == "_", objects([None]), texts)
    ids, forms, heads = (texts[columns[index]] for index in (0, 1, 6))
    if not all(forms):
        raise rows.source.error(lines[forms.tolist().index("")], "the word's form is empty")
    _check_ids(rows.source, lines, ids.tolist(), word_ids(sentences, empty))
    words = Table(len(ids), {name: optional[columns[index]] for name, index in OPTIONAL.items()})
    words["space_after"] = _spaces_after(texts[columns[OPTIONAL["misc"]]].tolist())
    words["has_lemma"] = ~missing(words["lemma"])
    words["sentence"], words["string"], words["empty"] = sentences, forms, empty
    words["position"] = positions(sentences, empty)
    words["governor"] = read_governors(rows.source, lines, heads.tolist(), sentences, empty)
    tokens = [
        (rows.lines[row], row - index, "\t".join(texts[cells[row]]))
        for index, row in enumerate(np.flatnonzero(~overt).tolist())
    ]
    attach_multiwords(rows.source, words, tokens)
    return words, lines


def _kinds_of_row(texts: Array, labels: Array) -> tuple[Array, Array]:
    """By their first cells, which rows are not multiword tokens, and which are empty nodes."""
    used = np.flatnonzero(np.bincount(labels))
    overt, empty = np.zeros((2, len(texts)), dtype=bool)
    overt[used] = ["-" not in label for label in texts[used]]
    empty[used] = ["." in label for label in texts[used]]
    return overt[labels], empty[labels]


def _spaces_after(misc: list[str]) -> Array:
    spaces = [_GLUED not in text or _GLUED not in text.split("|") for text in misc]
    return np.fromiter(spaces, bool, len(spaces))


def _check_ids(source: Source, lines: list[int], ids: list[str], expected: list[str]) -> None:
    if ids != expected:
        row = next(row for row, each in enumerate(ids) if each != expected[row])
        raise source.error(
            lines[row],
            f"the id is '{ids[row][:20]}' where {expected[row]} is due; "
            "number each sentence's words from 1, with one blank line after the last",
        )


def _take_markables(source: Source, words: Table, lines: list[int], header: str | None) -> Table:
    """Move the `Entity=` values out of `misc`, keeping aside those whose order may vary."""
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


def _paragraphs_and_sentences(comments: Array, notes: list[dict[str, str]]) -> tuple[Table, Table]:
    begins = np.array(["newpar" in each or "newpar id" in each for each in notes])
    begins[0] = True
    names = objects(each.get("newpar id") or None for each in compress(notes, begins))
    columns = {"name": "sent_id", "speaker": "speaker", "addressee": "addressee"}
    sentences = {
        "paragraph": np.cumsum(begins) - 1,
        "comments": comments,
        **{name: objects(each.get(key) or None for each in notes) for name, key in columns.items()},
    }
    return Table(len(names), {"name": names}), Table(len(notes), sentences)
