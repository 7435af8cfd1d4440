"""What CoNLL-U has no column for: `# sucre::` comments, and names and parse bits in MISC.

The items are read only from a document with the comment `sucre::annotation`, so another program's
`NER=` stays in `misc` as it is.
"""

import re
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from sucre.corpus.annotation import SyntaxSource
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, missing, objects
from sucre.formats.conllu.lines import (
    escaped,
    first_comments,
    insert_item,
    with_first_comments,
    without_items,
)
from sucre.formats.conllu.valid_cells import VALID_CELLS
from sucre.formats.rows import head_numbers

ANNOTATION, LANGUAGE, DERIVED = "sucre::annotation", "sucre::language", "sucre::derived"
UNATTACHED = "Unattached"
"""Marks a word that has no governor, and was given one to make its sentence a tree."""

_COLUMNS = {"NER": "ner", "Parse": "parse"}
_UNSAFE = re.compile(r"[%|\s]")


def original_item(column: str) -> str:
    """The MISC item for a value that the validator would refuse in its column."""
    return f"Orig{column.title()}"


_ORIGINALS = {original_item(column): column for column in VALID_CELLS}
_ITEMS = {*_COLUMNS, *_ORIGINALS, UNATTACHED}


def is_reannotated(document: Document) -> bool:
    """Whether a parser or trees have replaced the syntax that was in its CoNLL-U file."""
    annotation = document.features.get("annotation")
    replaced = SyntaxSource.of(annotation) is not SyntaxSource.CORPUS
    return replaced and first_comments(document).get(ANNOTATION) != annotation


def with_extensions(document: Document, items: dict[str, Array], derived: list[str]) -> Document:
    """A copy with the names, the parse bits and these `items` in `misc`, and the comments.

    `derived` names what the file will have and the tables lack: UPOS, DEPS, or given `heads`.
    """
    words, features = document.words, document.features
    items = {name: words[column] for name, column in _COLUMNS.items()} | items
    misc, added = words["misc"].copy(), False
    for name, values in items.items():
        for word in np.flatnonzero(~missing(values)).tolist():
            cell = [*filter(None, without_items(misc[word] or "", f"{name}=").split("|"))]
            insert_item(cell, f"{name}={escaped(values[word], _UNSAFE)}")
            misc[word], added = "|".join(cell), True
    foreign = features.get("format") != "conllu"
    stated = first_comments(document)
    if not (added or derived or foreign or ANNOTATION in stated or is_reannotated(document)):
        return document
    comments = {
        ANNOTATION: features.get("annotation") or stated.get(ANNOTATION) or "none",
        LANGUAGE: features.get("language") or stated.get(LANGUAGE),
        DERIVED: " ".join(derived),
    }
    return with_first_comments(replace(document, words=words.with_columns(misc=misc)), comments)


def read_extensions(document: Document) -> None:
    """Undo `with_extensions`, in place. A cell that was edited since is kept as it is."""
    comments = first_comments(document)
    if ANNOTATION not in comments:
        return
    words, derived = document.words, comments.get(DERIVED, "").split()
    document.features.update(
        annotation=comments[ANNOTATION],
        language=comments.get(LANGUAGE) or None,
        derived_upos="UPOS" in derived,
    )
    if "heads" in derived:
        document.markables["head_given"][:] = False
    copies = basic_dependencies(document) if "DEPS" in derived else None
    for column in _COLUMNS.values():
        words[column] = np.full(len(words), None, dtype=object)
    for word, cell in enumerate(words["misc"].tolist()):
        pairs = (item.partition("=") for item in (cell or "").split("|"))
        if found := {name: unquote(value) for name, _, value in pairs if name in _ITEMS}:
            words["misc"][word] = without_items(cell, tuple(f"{n}=" for n in found)) or None
            _restore(document, word, found)
    if copies is not None:
        words["deps"][words["deps"] == copies] = None


def _restore(document: Document, word: int, items: dict[str, str]) -> None:
    words = document.words
    if UNATTACHED in items and words["deprel"][word] in ("root", "dep"):
        words["governor"][word] = NO_ROW
        words["deprel"][word] = items.pop(original_item("deprel"), None)
    for name, value in items.items():
        if name in _COLUMNS:
            words[_COLUMNS[name]][word] = value or None
        elif (column := _ORIGINALS.get(name)) and VALID_CELLS[column](value) == words[column][word]:
            words[column][word] = None if value == "_" else value


def basic_dependencies(document: Document) -> Array:
    """The DEPS cells that only repeat HEAD and DEPREL. An empty node goes with the word before."""
    words = document.words
    cells = zip(head_numbers(document), words["deprel"], words["position"], strict=True)
    return objects(
        f"{head}:{deprel}" if head else f"{int(position)}:dep" for head, deprel, position in cells
    )
