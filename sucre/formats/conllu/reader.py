"""Read CorefUD CoNLL-U and its dialects."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from sucre.corpus.document import Document, markable_table
from sucre.corpus.table import Array, Table, missing, objects
from sucre.formats.conllu.clusters import has_clusters, read_clusters
from sucre.formats.conllu.entity_notation import EntityNotation, guess_header, split_value
from sucre.formats.conllu.extensions import read_extensions
from sucre.formats.conllu.layout import Layout
from sucre.formats.conllu.lines import (
    COLUMN_NAMES,
    COLUMNS_KEY,
    HEADER_KEY,
    OPTIONAL,
    WIDTH,
    comment_key,
    split_rows,
    without_items,
    word_ids,
)
from sucre.formats.conllu.plus import as_ten_columns, filled_columns, kept_column
from sucre.formats.conllu.token_ranges import read_token_ranges
from sucre.formats.conllu.universal_anaphora import read_identity
from sucre.formats.multiword import attach_multiwords
from sucre.formats.rows import Rows, check_sentences, positions, read_governors
from sucre.formats.source import SENTENCE_ROWS, Source

_KEYS = r"newdoc id|global\.\w+|meta::genre|newpar|newpar id|sent_id|speaker|addressee"
_COLUMN_COMMENT = re.compile(rf"\n#[ \t]*({_KEYS})[ \t]*(?:=[ \t]*(.*)|$)", re.MULTILINE)
_NO_SPACE = "SpaceAfter=No"
_ENTITY_ITEM = re.compile(r"[\t|]Entity=")


def recognise_conllu(lines: list[str]) -> bool:
    if any(line.startswith("#") and comment_key(line) == COLUMNS_KEY for line in lines):
        return True
    row = next((line for line in lines if not line.startswith("#")), "")
    return len(row.split("\t" if "\t" in row else None)) == WIDTH and row[0].isdigit()


def read_conllu(source: Source) -> Iterator[Document]:
    header, columns, warnings = None, None, Counter[str]()
    for number, rows in enumerate(_document_rows(source), 1):
        comments = objects("\n".join(lines) or None for lines in rows.comments)
        fields = [_column_comments(text or "") for text in comments]
        header = next((each[HEADER_KEY] for each in fields if HEADER_KEY in each), header)
        columns = fields[0].get(COLUMNS_KEY, columns)
        is_plus = columns and Layout(columns=columns).column_names != COLUMN_NAMES
        layout = Layout(header, columns if is_plus else None)
        words, markables, layout = _words_and_markables(rows, layout, warnings)
        name = fields[0].get("newdoc id") or source.document_name(number)
        paragraphs, sentences = _paragraphs_and_sentences(comments, fields)
        genre = fields[0].get("meta::genre")
        features = {"format": "conllu", "layout": layout.stored(), "genre": genre}
        document = Document(name, paragraphs, sentences, words, markables, features)
        read_extensions(document)
        read_token_ranges(words)
        yield document
    for warning, count in (+warnings).items():
        source.warn(f"{source.path}: {warning.replace('COUNT', f'{count:,}', 1)}")


def _words_and_markables(
    rows: Rows, layout: Layout, warnings: Counter[str]
) -> tuple[Table, Table, Layout]:
    """Read the rows in whichever dialect they are. `warnings` counts what the user should know."""
    source, names, kept = rows.source, layout.column_names, None
    if names:
        rows, kept = as_ten_columns(rows, names)
        if filled := filled_columns(kept, names):
            warnings[f"the columns {', '.join(filled)} are not read, only kept for export"] += 1
    words, lines = _words(rows)

    def report(word: int, cause: str) -> None:
        source.leave_out(lines[word], cause)

    values = _take_entity_values(source, words, lines)
    if kept is not None:
        words["other_columns"] = kept
    if layout.has_identity and not values:
        cells = kept_column(words["other_columns"], names, "IDENTITY")
        markables, pseudo = read_identity(cells, np.flatnonzero(~words["empty"]).tolist(), report)
        warnings["left out the markables that do not refer (EntityID=...-Pseudo): COUNT"] += pseudo
    elif not values and has_clusters(words["misc"]):
        markables, layout = list(read_clusters(words, report)), replace(layout, clusters=True)
    else:
        notation = EntityNotation(layout.header or guess_header(values), not layout.header)
        if values and not notation.id_field:
            cause = f"the header '{HEADER_KEY} = {layout.header}' has no field eid or GRP"
            raise source.error(lines[0], cause)
        markables = list(notation.read(values, report))
        alone = sum(markable.entity is None for markable in markables)
        warnings["read as singletons the mentions whose id is NOCOREF or a bare type: COUNT"] += (
            alone
        )
    return words, markable_table(markables), layout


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
    is_word = _by_distinct(lambda label: "-" not in label, texts, cells[:, 0])
    empty = _by_distinct(lambda label: "." in label, texts, cells[:, 0])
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
    words["space_after"] = _by_distinct(_has_space_after, texts, columns[OPTIONAL["misc"]])
    words["has_lemma"] = ~missing(words["lemma"])
    words["sentence"], words["string"], words["empty"] = sentences, forms, empty
    words["position"] = positions(sentences, empty)
    words["governor"] = read_governors(rows.source, lines, heads.tolist(), words)
    others = zip(np.flatnonzero(~is_word).tolist(), texts[cells[~is_word]].tolist(), strict=True)
    tokens = [
        (rows.lines[row], row - index, "\t".join(token))
        for index, (row, token) in enumerate(others)
    ]
    attach_multiwords(rows.source, words, tokens)
    return words, lines


def _by_distinct(test: Callable[[str], bool], texts: Array, column: Array) -> Array:
    """Which cells pass the test. `column` has indices into `texts`, and each is tested once."""
    passed = np.zeros(len(texts), dtype=bool)
    passed[column] = True
    passed[passed] = list(map(test, texts[passed].tolist()))
    return np.asarray(passed[column])


def _has_space_after(misc: str) -> bool:
    return _NO_SPACE not in misc or _NO_SPACE not in misc.split("|")


def _check_ids(source: Source, lines: list[int], ids: list[str], expected: list[str]) -> None:
    if ids != expected:
        row = next(row for row, each in enumerate(ids) if each != expected[row])
        raise source.error(
            lines[row],
            f"the id is '{ids[row][:20]}' where {expected[row]} is due; "
            "number each sentence's words from 1, with one blank line after the last",
        )


def _take_entity_values(
    source: Source, words: Table, lines: list[int]
) -> list[tuple[int, list[str]]]:
    """Remove the `Entity=` values from `misc`, and return each word's brackets.

    A value with several brackets goes to `other_columns`, so that export can keep their order.
    """
    misc = words["misc"]
    values = []
    words["other_columns"] = orders = words["other_columns"]
    for word, text in enumerate(misc.tolist()):
        if text and "Entity=" in text:
            items, *found = f"|{text}".split("|Entity=")
            for each in found:
                value, bar, later = each.partition("|")
                items += bar + later
                values.append((word, chunks := split_value(value)))
                if len(chunks) > 1:
                    orders[word] = value
            misc[word] = items[1:] or None
    for word in np.flatnonzero(~missing(words["multiword"])).tolist():
        if _ENTITY_ITEM.search(row := words["multiword"][word]):
            source.leave_out(lines[word] - 1, "Entity= is on a multiword token; move it to a word")
            start, _, cell = row.rpartition("\t")
            words["multiword"][word] = f"{start}\t{without_items(cell, 'Entity=') or '_'}"
    return values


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
