"""Write CorefUD CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TextIO

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.formats.brackets import place_markables
from sucre.formats.conllu.entity_notation import STANDARD_HEADER, EntityNotation
from sucre.formats.conllu.lines import (
    ENTITY_LINKS,
    comment_key,
    comment_values,
    with_comment,
    word_ids,
)
from sucre.formats.multiword import multiword_tokens
from sucre.formats.round_trip import ReportLoss, stored_layout
from sucre.formats.rows import head_numbers, known_lemmas, to_cells, word_flags
from sucre.formats.text.writer import sentence_texts

_VALID_ID = re.compile(r"[^-=|\s(),<:\[\]]+")
_LINKED_ID = re.compile(r"(?<=[=,<])(?=[^,<])")


def write_conllu(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    used: set[str] = set()
    current_header = None
    for number, document in enumerate(documents, 1):
        stored = stored_layout(document, "conllu")
        header = stored or STANDARD_HEADER
        ids, prefix = _entity_ids(document, stored, used, number)
        values = _entity_values(document, EntityNotation(header), ids, bool(stored), report_loss)
        comments = list(_comments(document))
        if comments:
            comments[0] = _with_document_comments(document, comments[0])
            stated = "global.Entity" in comment_values(comments[0])
            if stated or (values and (header != current_header or not stored)):
                comments[0] = with_comment(comments[0], "global.Entity", header, 1)
                current_header = header
        rows = _rows(document, _misc(document, values, prefix))
        bounds = pairwise(document.sentence_bounds())
        for lines, (start, stop) in zip(comments, bounds, strict=True):
            out.write("\n".join([*lines, *rows[start:stop], "\n"]))


def _entity_ids(
    document: Document, header: str | None, used: set[str], number: int
) -> tuple[list[str], str]:
    """Each markable's entity id, and the prefix that makes it differ from those in `used`."""
    labels = document.markables["entity"].tolist()
    numbers = document.entity_numbers().tolist()
    valid = {label for label in set(labels) if header and label and _VALID_ID.fullmatch(label)}
    fresh = (f"e{count}" for count in range(len(used) + 1, 1 << 62))
    names: dict[int, str] = {}
    for entity, label in zip(numbers, labels, strict=True):
        if entity not in names:
            names[entity] = label if label in valid else next(n for n in fresh if n not in valid)
    prefix = ""
    # An id under GRP belongs to its document; one under eid, to the whole file.
    if "GRP" not in (header or "").split("-"):
        while not used.isdisjoint(prefix + name for name in names.values()):
            prefix += f"d{number}."
        used.update(prefix + name for name in names.values())
    return [prefix + names[entity] for entity in numbers], prefix


def _entity_values(
    document: Document,
    notation: EntityNotation,
    ids: list[str],
    has_stored_header: bool,
    report_loss: ReportLoss,
) -> dict[int, str]:
    """The `Entity=` value of each word that has one."""
    markables, sentences = document.markables, document.words["sentence"]
    heads, attributes = markables["head"], markables["attributes"]
    if has_stored_header:
        heads = np.where(markables["head_given"].astype(bool), heads, NO_ROW)
    mentions = [
        notation.mention(entity, document.spans(row), int(heads[row]), attributes[row])
        for row, entity in enumerate(ids)
    ]
    unwritable: dict[int, str] = {}
    if mentions and not has_stored_header:
        crossing = np.flatnonzero(sentences[markables["begin"]] != sentences[markables["end"]])
        unwritable = dict.fromkeys(crossing.tolist(), "runs past the end of its sentence")
    placed = place_markables(document, mentions, unwritable, report_loss)
    sources = document.words["other_columns"] if has_stored_header else [None] * len(sentences)
    return {word: notation.write(brackets, sources[word]) for word, brackets in placed.items()}


def _misc(document: Document, entity_values: dict[int, str], prefix: str) -> list[str]:
    no_space = ~word_flags(document, "space_after", True)
    # A multiword token's own row says what follows it.
    in_token = np.zeros(len(no_space), dtype=bool)
    for token in multiword_tokens(document.words):
        in_token[token.first : token.last + 1] = True
    cells = []
    for word, text in enumerate(to_cells(document.words["misc"], "")):
        items = text.split("|") if text else []
        if not in_token[word] and no_space[word] != ("SpaceAfter=No" in items):
            items = [item for item in items if not item.startswith("SpaceAfter=")]
            if no_space[word]:
                _insert(items, "SpaceAfter=No")
        if prefix:
            items = [_LINKED_ID.sub(prefix, i) if i.startswith(ENTITY_LINKS) else i for i in items]
        if word in entity_values:
            _insert(items, f"Entity={entity_values[word]}")
        cells.append("|".join(items) or "_")
    return cells


def _insert(items: list[str], new: str) -> None:
    """Insert a MISC item in alphabetical order."""
    later = (index for index, item in enumerate(items) if item.lower() > new.lower())
    items.insert(next(later, len(items)), new)


def _rows(document: Document, misc: list[str]) -> list[str]:
    words = document.words
    values = [
        *(words["string"], known_lemmas(document), words["upos"], words["xpos"], words["feats"]),
        *(head_numbers(document), words["deprel"], words["deps"]),
    ]
    ids = word_ids(words["sentence"], word_flags(document, "empty", False))
    rows = map("\t".join, zip(ids, *map(to_cells, values), misc, strict=True))
    return [
        f"{token}\n{row}" if token else row
        for token, row in zip(words["multiword"], rows, strict=True)
    ]


def _comments(document: Document) -> Iterator[list[str]]:
    """Each sentence's comments, updated from its columns."""
    sentences, native = document.sentences, document.features.get("format") == "conllu"
    paragraphs, stored = sentences["paragraph"], sentences["comments"]
    names, speakers, addressees = sentences["name"], sentences["speaker"], sentences["addressee"]
    paragraph_names = document.paragraphs["name"]
    texts = [] if native else sentence_texts(document)
    for row, paragraph in enumerate(paragraphs):
        lines = stored[row].split("\n") if stored[row] else []
        begins = paragraph != paragraphs[row - 1] if row else not native
        if begins and paragraph_names[paragraph]:
            lines = with_comment(lines, "newpar id", paragraph_names[paragraph], 0)
        elif begins and not {"newpar", "newpar id"} & comment_values(lines).keys():
            lines = ["# newpar", *lines]
        default = None if native else re.sub(r"[\s/]", "_", f"{document.name}-{row + 1}")
        lines = with_comment(lines, "sent_id", names[row] or default)
        lines = with_comment(lines, "speaker", speakers[row])
        lines = with_comment(lines, "addressee", addressees[row])
        yield lines if native else with_comment(lines, "text", texts[row])


def _with_document_comments(document: Document, lines: list[str]) -> list[str]:
    lines = [line for line in lines if comment_key(line) != "newdoc"]
    lines = with_comment(lines, "newdoc id", document.name, 0)
    return with_comment(lines, "meta::genre", document.features.get("genre"), 1)
