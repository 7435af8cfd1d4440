"""Read CorefUD CoNLL-U."""

import re
from collections.abc import Iterator
from itertools import chain, compress

import numpy as np

from sucre.corpus.document import Document, markable_table
from sucre.corpus.table import Array, Table, objects
from sucre.formats.comments import comment_key, comment_values
from sucre.formats.entity_notation import STANDARD_HEADER, EntityNotation, has_several_brackets
from sucre.formats.limits import SENTENCE_WORDS
from sucre.formats.multiword import attach_multiwords
from sucre.formats.rows import Rows, check_sentences, given, positions, read_governors
from sucre.formats.source import Source

WIDTH = 10

_NUMERALS = objects(map(str, range(SENTENCE_WORDS + 1)))
_HEADER = "global.Entity"
_LOOSE_SEPARATORS = (re.compile(r"\t+| {2,}"), re.compile(r"[ \t]+"))


def recognise_conllu(lines: list[str]) -> bool:
    row = next((line for line in lines if not line.startswith("#")), "")
    return len(row.split("\t" if "\t" in row else None)) == WIDTH and row[0].isdigit()


def read_conllu(source: Source) -> Iterator[Document]:
    header = None
    for number, rows in enumerate(_document_rows(source), 1):
        notes = [comment_values(lines) for lines in rows.comments]
        header = next((each[_HEADER] for each in notes if _HEADER in each), header)
        name = notes[0].get("newdoc id") or source.document_name(number)
        words, lines = _words(rows)
        markables = _take_markables(source, words, lines, header)
        paragraphs, sentences = _paragraphs_and_sentences(rows, notes)
        features = {"format": "conllu", "layout": header, "genre": notes[0].get("meta::genre")}
        yield Document(name, paragraphs, sentences, words, markables, features)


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
                if rows.texts and any(map(_begins_document, comments)):
                    yield rows
                    rows = Rows(source)
                rows.begin_sentence(comments)
                comments, inside = [], True
            rows.texts.append(line)
            rows.lines.append(number)
    if any(comment_key(line) in ("sent_id", "text") or _begins_document(line) for line in comments):
        raise source.error(number, "the file ends before the words of its last sentence")
    if rows.texts:
        yield rows


def _begins_document(comment: str) -> bool:
    return "newdoc" in comment and comment_key(comment) in ("newdoc", "newdoc id")


def _mend_rows(rows: Rows) -> None:
    """Leave every row with ten cells between tabs, with no space around them."""
    texts = rows.texts
    suspects = [
        row for row, text in enumerate(texts) if text.count("\t") != WIDTH - 1 or " " in text
    ]
    for row in suspects:
        cells = texts[row].split("\t")
        readings = (separator.split(texts[row]) for separator in _LOOSE_SEPARATORS)
        mended = next((each for each in chain([cells], readings) if len(each) == WIDTH), None)
        # A short row with tabs and a space inside one cell has lost a column, not a tab.
        if mended is None or (len(cells) == WIDTH - 1 and not _is_head(mended[6])):
            found = len(cells) if len(cells) > 1 else len(texts[row].split())
            raise rows.source.error(
                rows.lines[row], f"{found} columns, where CoNLL-U has {WIDTH} with tabs between"
            )
        texts[row] = "\t".join(cell.strip(" ") for cell in mended)


def _is_head(cell: str) -> bool:
    return cell == "_" or cell.isdecimal()


def _words(rows: Rows) -> tuple[Table, list[int]]:
    """The words, and the line of each."""
    _mend_rows(rows)
    overt = ["-" not in text[: text.index("\t")] for text in rows.texts]
    lines, sentences = list(compress(rows.lines, overt)), rows.sentences()[overt]
    for sentence in np.setdiff1d(np.arange(len(rows.starts)), sentences)[:1]:
        raise rows.source.error(rows.lines[rows.starts[sentence]], "a sentence with no word's id")
    check_sentences(rows.source, lines, sentences)
    cells = "\t".join(compress(rows.texts, overt)).split("\t")
    ids, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc = (
        cells[column::WIDTH] for column in range(WIDTH)
    )
    if "" in forms:
        raise rows.source.error(lines[forms.index("")], "the word's form is empty")
    empty = np.array(["." in each for each in ids])
    numbers = positions(sentences, empty)
    _check_ids(rows.source, lines, ids, word_ids(sentences, empty))
    lemma = given(lemmas, ("_", ""))
    columns = {"upos": upos, "xpos": xpos, "feats": feats, "deprel": deprels, "deps": deps}
    words = Table(
        len(ids),
        {
            "sentence": sentences,
            "string": objects(forms),
            "position": numbers,
            "empty": empty,
            "space_after": np.array(
                ["SpaceAfter=No" not in each or not _glued(each) for each in misc]
            ),
            "governor": read_governors(rows.source, lines, heads, sentences, empty),
            "lemma": lemma,
            "has_lemma": lemma.astype(bool),
            "misc": given(misc),
            **{name: given(values, ("_", "")) for name, values in columns.items()},
        },
    )
    ranges = np.flatnonzero(np.logical_not(overt)).tolist()
    tokens = [(rows.lines[row], row - index, rows.texts[row]) for index, row in enumerate(ranges)]
    attach_multiwords(rows.source, words, tokens)
    return words, lines


def _glued(misc: str) -> bool:
    return "SpaceAfter=No" in misc.split("|")


def word_ids(sentences: Array, empty: Array) -> list[str]:
    """The first column: 1, 2, and 2.1, 2.2 for empty nodes after the second word."""
    ids: list[str] = _NUMERALS[positions(sentences, empty)].tolist()
    count = 0
    for row in np.flatnonzero(empty).tolist():
        follows = row and empty[row - 1] and sentences[row - 1] == sentences[row]
        count = count + 1 if follows else 1
        ids[row] += f".{count}"
    return ids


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
    for word, text in enumerate(misc.tolist()):
        if text and "Entity=" in text:
            others = []
            for item in text.split("|"):
                if item.startswith("Entity="):
                    values.append((word, item[7:]))
                else:
                    others.append(item)
            misc[word] = "|".join(others) or None
    words["other_columns"] = orders = words["other_columns"]
    for word, value in values:
        if has_several_brackets(value):
            orders[word] = value
    if values and not notation.id_field:
        raise source.error(lines[0], f"the header '{_HEADER} = {header}' has no field eid or GRP")
    for word, row in enumerate(words["multiword"].tolist()):
        if row and re.search(r"[\t|]Entity=", row):
            source.leave_out(lines[word] - 1, "Entity= is on a multiword token; move it to a word")
            words["multiword"][word] = _without_entity(row)
    return markable_table(
        notation.read(values, lambda word, cause: source.leave_out(lines[word], cause))
    )


def _without_entity(row: str) -> str:
    start, _, misc = row.rpartition("\t")
    others = [item for item in misc.split("|") if not item.startswith("Entity=")]
    return f"{start}\t{'|'.join(others) or '_'}"


def _paragraphs_and_sentences(rows: Rows, notes: list[dict[str, str]]) -> tuple[Table, Table]:
    begins = np.array(["newpar" in each or "newpar id" in each for each in notes])
    begins[0] = True
    names = objects(each.get("newpar id") or None for each in compress(notes, begins))
    columns = {"name": "sent_id", "speaker": "speaker", "addressee": "addressee"}
    sentences = {
        "paragraph": np.cumsum(begins) - 1,
        "comments": objects("\n".join(lines) or None for lines in rows.comments),
        **{name: objects(each.get(key) or None for each in notes) for name, key in columns.items()},
    }
    return Table(len(names), {"name": names}), Table(len(notes), sentences)
