"""The standard form: CoNLL-U with heads, as the UD validator and the CorefUD scorer want it.

An unchanged document from a CoNLL-U file keeps the file's own form; every other gets this one.
"""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, distinct, missing, objects
from sucre.corpus.universal_tags import universal_tags
from sucre.formats.conllu.entity_notation import STANDARD_HEADER
from sucre.formats.conllu.extensions import (
    DERIVED,
    UNATTACHED,
    basic_dependencies,
    is_reannotated,
    original_item,
    with_extensions,
)
from sucre.formats.conllu.layout import Layout
from sucre.formats.conllu.lines import comment_key, comment_values, first_comments, with_comment
from sucre.formats.conllu.plus import filled_columns
from sucre.formats.conllu.valid_cells import VALID_CELLS
from sucre.formats.rows import word_flags
from sucre.formats.text.writer import sentence_texts

Items = dict[str, Array]
"""Values for MISC, by the item's name."""

_LAST = ("speaker", "addressee", "text")
"""The comments that come after `sent_id`."""


def with_heads(document: Document) -> Document:
    """A copy that is written in the standard form, whatever it was read from."""
    return replace(document, features=document.features | {"heads": True})


def keeps_own_form(document: Document) -> bool:
    features = document.features
    if features.get("format") != "conllu" or features.get("heads") or is_reannotated(document):
        return False
    layout = Layout.of(document)
    if features.get("response"):
        return layout.has_identity
    # A file that was exported in the standard form is in it already, less what loading undid.
    return DERIVED not in first_comments(document)


def written_layout(document: Document) -> Layout:
    layout = Layout.of(document)
    return layout if layout.stored() and keeps_own_form(document) else Layout(STANDARD_HEADER)


def omitted_columns(document: Document) -> list[str]:
    """The columns of its CoNLL-U Plus file that its export leaves out."""
    names = [] if keeps_own_form(document) else Layout.of(document).column_names
    return filled_columns(document.words["other_columns"], names)


def omits_heads(document: Document, are_gold: bool) -> bool:
    """Whether the export of its gold markables lacks a head that is not a first word."""
    layout, markables = written_layout(document), document.markables
    omitted = markables["head"] > markables["begin"]
    if "head" in (layout.header or "").split("-"):
        is_own = are_gold and keeps_own_form(document) and layout == Layout.of(document)
        omitted &= is_own & ~markables["head_given"].astype(bool)
    return bool(omitted.any())


def with_valid_rows(document: Document) -> Document:
    """A copy in which, if it has syntax, each sentence is one tree with UD's tags and labels."""
    words, markables, items = document.words.with_columns(), document.markables, Items()
    valid, derived = replace(document, words=words), []
    overt = ~word_flags(document, "empty", False)
    if (words["governor"] != NO_ROW).any() or not missing(words["deprel"]).all():
        if missing(words["upos"])[overt].all():
            derived.append("UPOS")
        words["upos"] = np.where(
            missing(words["upos"]) & overt, universal_tags(words), words["upos"]
        )
        items = _make_valid(words, overt)
        if _needs_deps(document):
            if missing(words["deps"])[overt].all():
                derived.append("DEPS")
            words["deps"] = np.where(
                missing(words["deps"]), basic_dependencies(valid), words["deps"]
            )
    if len(markables) and not markables["head_given"].astype(bool).any():
        derived.append("heads")
    return with_extensions(valid, items, derived)


def _make_valid(words: Table, overt: Array) -> Items:
    """Change the columns in place. Returns the items from which loading can change them back."""
    attached, labels = words["governor"] != NO_ROW, words["deprel"]
    words["deprel"] = np.where(attached & missing(labels), objects(["_"]), labels)
    items = Items()
    for column, nearest in VALID_CELLS.items():
        given = words[column]
        values, codes = distinct(given.tolist())
        words[column] = objects(value and nearest(value) for value in values)[codes]
        items[original_item(column)] = np.where(words[column] != given, given, objects([None]))

    # The first word without a governor is its sentence's root, a labelled one if there is one.
    loose = np.flatnonzero(~attached & overt)
    loose = loose[np.lexsort((missing(labels)[loose], words["sentence"][loose]))]
    _, firsts, sentences = np.unique(words["sentence"][loose], True, True)
    roots = loose[firsts][sentences]
    changed = (loose != roots) | missing(labels)[loose]
    loose, roots = loose[changed], roots[changed]
    words["governor"] = words["governor"].copy()
    words["governor"][loose] = np.where(loose == roots, NO_ROW, roots)
    words["deprel"][loose] = np.where(loose == roots, "root", "dep")
    items[original_item("deprel")][loose] = labels[loose]
    items[UNATTACHED] = np.full(len(words), None, dtype=object)
    items[UNATTACHED][loose] = "Yes"
    return items


def _needs_deps(document: Document) -> bool:
    """If one sentence of a file has an enhanced graph, as empty nodes need, then all must."""
    if word_flags(document, "empty", False).any() or not missing(document.words["deps"]).all():
        return True
    # Parsing clears `deps`, but the corpus's other documents may have empty nodes.
    format = document.features.get("format")
    reparsed = format in ("conllu", "tables") and is_reannotated(document)
    return reparsed or "DEPS" in first_comments(document).get(DERIVED, "").split()


class SentenceComments:
    """Gives each sentence of a file a `sent_id`, and a `text` that agrees with its words."""

    def __init__(self) -> None:
        self._count = 0
        self._used: set[str] = set()

    def skip(self, document: Document) -> None:
        self._count += len(document.sentences)

    def complete(self, document: Document, comments: list[list[str]]) -> list[list[str]]:
        native = document.features.get("format") == "conllu"
        # A scorer compares a response's ids with those of the key's file, so they must stay.
        may_rename = not native or document.features.get("heads")
        completed, names = [], document.sentences["name"]
        for row, text in enumerate(sentence_texts(document)):
            self._count += 1
            # Udapi, and so the CorefUD scorer, numbers the sentences that have no id.
            name = names[row] or (str(self._count) if native else None)
            if not name or (may_rename and (name in self._used or re.search(r"\s", name))):
                name = re.sub(r"[\s/]", "_", f"{document.name}-{row + 1}")
            self._used.add(name)
            lines = comments[row]
            place = len([*takewhile(lambda line: comment_key(line) not in _LAST, lines)])
            lines = with_comment(lines, "sent_id", name, place)
            # A corpus whose words are masked as _ may still have its text.
            stated = comment_values(lines).get("text", "")
            if not stated or (stated.split() != text.split() and text.strip("_ ")):
                lines = with_comment(lines, "text", text)
            completed.append(lines)
        return completed
