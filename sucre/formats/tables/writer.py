"""Write the three bare tables as TSV, with ids that run through the whole corpus."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import Any, TextIO

import numpy as np

from sucre.corpus.annotation import SyntaxSource
from sucre.corpus.columns import Column
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, group_starts, objects
from sucre.formats.disjoint_sets import DisjointSets
from sucre.formats.round_trip import stored_layout
from sucre.formats.rows import known_lemmas, word_flags
from sucre.formats.tables.sheet import KEYS, REQUIRED, built_in, tsv_cell

Cells = dict[str, list[str]]
Pair = tuple[int, int]


def write_tables(documents: Iterable[Document], outs: Mapping[str, TextIO]) -> None:
    """`outs` has a stream for each table. A column with no value in any document is left out."""
    blocks: dict[str, list[Cells]] = {level: [] for level in KEYS}
    next_ids = dict.fromkeys(("paragraph", "sentence", *KEYS), 1)
    for document in documents:
        links = _links(document, next_ids)
        blocks["word"].append(_words(document, next_ids))
        blocks["markable"].append(_markables(document, next_ids))
        blocks["link"].append(links)
        for level in ("paragraph", "sentence", "word", "markable"):
            next_ids[level] += len(getattr(document, f"{level}s"))
        next_ids["link"] += len(links["id"])
    for level, out in outs.items():
        _write(level, blocks[level], out)


def _write(level: str, blocks: list[Cells], out: TextIO) -> None:
    given = dict.fromkeys([*REQUIRED[level], *(name for block in blocks for name in block)])
    standard = [name for name in dict.fromkeys([*KEYS[level], *built_in(level)]) if name in given]
    names = standard + sorted(
        (name for name in given if name not in standard), key=lambda name: "." not in name
    )
    out.write("\t".join(map(tsv_cell, names)) + "\n")
    for block in blocks:
        columns = [block.get(name) or [""] * len(block["id"]) for name in names]
        out.writelines("\t".join(row) + "\n" for row in zip(*columns, strict=True))


def _cell(value: Any, boolean: bool) -> str:
    if value is None or isinstance(value, str):
        return tsv_cell(value or "")
    if np.isnan(value):
        return ""
    return str(bool(value)).lower() if boolean else repr(float(value)).removesuffix(".0")


def _cells(document: Document, level: str, table: Table, keys: dict[str, Array]) -> Cells:
    """The cells of the `keys` and of the level's features, without columns that are empty."""
    own: tuple[Column, ...] = document.features.get("user_columns", {}).get(level, ())
    features = [each for each in (*built_in(level).values(), *own) if each.name in table]
    booleans = {each.name for each in features if each.kind == "boolean"}
    cells = {}
    for name, values in ({each.name: table[each.name] for each in features} | keys).items():
        if values.dtype.kind == "i" and name not in booleans:
            cells[name] = list(map(str, values.tolist()))
        else:
            cell = cache(_cell)
            cells[name] = [cell(value, name in booleans) for value in values.tolist()]
    return {name: each for name, each in cells.items() if name == "id" or any(each)}


def _words(document: Document, next_ids: dict[str, int]) -> Cells:
    words, sentences, first = document.words, document.sentences, next_ids["word"]
    owners, governors, size = words["sentence"], words["governor"], len(words)
    keys = {
        "id": first + np.arange(size),
        "document_id": np.full(size, document.name, dtype=object),
        "paragraph_id": next_ids["paragraph"] + sentences["paragraph"][owners],
        "sentence_id": next_ids["sentence"] + owners,
        "string": words["string"],
        "governor_id": np.where(governors == NO_ROW, np.nan, first + governors),
        "speaker": sentences["speaker"][owners],
        "addressee": sentences["addressee"][owners],
        "genre": np.full(size, document.features.get("genre"), dtype=object),
        "multiword": words["multiword"],
        "lemma": known_lemmas(document),
        # An empty cell stands for the usual value of these.
        "has_lemma": np.full(size, np.nan),
        "empty": np.where(word_flags(document, "empty", False), 1, np.nan),
        "space_after": np.where(word_flags(document, "space_after", True), np.nan, 0),
    }
    return _cells(document, "word", words, keys) | _outer_cells(document)


def _outer_cells(document: Document) -> Cells:
    """The features of the document, its paragraphs and its sentences, each at its first word."""
    owners = document.words["sentence"]
    about = Table(1, {name: objects([value]) for name, value in document.features.items()})
    if SyntaxSource.of(document.features.get("annotation")) is SyntaxSource.CORPUS:
        about["annotation"] = objects([None])  # loading tells it from the tags again
    levels = {
        "document": (about, np.zeros_like(owners)),
        "paragraph": (document.paragraphs, document.sentences["paragraph"][owners]),
        "sentence": (document.sentences, owners),
    }
    outer = {}
    for level, (table, units) in levels.items():
        starts = group_starts(units)
        for name, cells in _cells(document, level, table.take(units[starts]), {}).items():
            column = np.full(len(owners), "", dtype=object)
            column[starts] = cells
            outer[f"{level}.{name}"] = column.tolist()
    return outer


def _markables(document: Document, next_ids: dict[str, int]) -> Cells:
    markables, first = document.markables, next_ids["word"]
    heads = markables["head"]
    keys = {
        "id": next_ids["markable"] + np.arange(len(markables)),
        "begin_word_id": first + markables["begin"],
        "end_word_id": first + markables["end"],
        "head_word_id": np.where(heads == NO_ROW, np.nan, first + heads),
        "entity": markables["entity"],
        "parts": objects(
            parts and "; ".join(f"{first + begin} {first + end}" for begin, end in parts)
            for parts in markables["parts"]
        ),
    }
    if (
        document.features.get("format") == "jsonlines"
    ):  # its attributes are only an order of writing
        keys["attributes"] = objects([None] * len(markables))
    return _cells(document, "markable", markables, keys)


def _links(document: Document, next_ids: dict[str, int]) -> Cells:
    """The source's links, those with features, and enough others to connect each entity."""
    links, size = document.links, len(document.markables)
    featured = list(zip(links["first"].tolist(), links["second"].tolist(), strict=True))
    confidences = dict.fromkeys(featured, "") | _source_links(document)
    numbers, joined = document.entity_numbers(), DisjointSets(size)
    for first, second in confidences:
        if numbers[first] == numbers[second]:
            joined.join(first, second)
    for chain in document.chains():
        confidences |= {pair: "" for pair in pairwise(chain) if joined.join(*pair)}
    firsts, seconds = np.array(list(confidences), dtype=np.int64).reshape(-1, 2).T
    keys = {
        "id": next_ids["link"] + np.arange(len(firsts)),
        "first_markable_id": next_ids["markable"] + firsts,
        "second_markable_id": next_ids["markable"] + seconds,
        "status": (numbers[firsts] == numbers[seconds]).astype(np.int64),
        "confidence": objects(confidences.values()),
    }
    gap = [None] * (len(firsts) - len(links))
    features = {name: objects([*values.tolist(), *gap]) for name, values in links.columns.items()}
    return _cells(document, "link", Table(len(firsts), features), keys)


def _source_links(document: Document) -> dict[Pair, str]:
    """The confidence of each link that the document was read with, if both its spans remain."""
    layout = stored_layout(document, "tables")
    spans = zip(document.markables["begin"], document.markables["end"], strict=True)
    rows = {span: row for row, span in enumerate(spans)}
    try:
        return {
            (rows[a, b], rows[c, d]): confidence
            for a, b, c, d, confidence in json.loads(layout or "[]")
            if (a, b) in rows and (c, d) in rows and (a, b) != (c, d)
        }
    except (ValueError, TypeError):
        raise SucreError(f"'{str(layout)[:60]}' is not a tables layout; set it to NULL") from None
