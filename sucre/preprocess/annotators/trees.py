"""Attach constituent trees from another file to a document with the same words."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import missing
from sucre.preprocess.arrays import coalesce, scatter
from sucre.preprocess.prepare import clear_derived_features, prepare
from sucre.preprocess.syntax.grammar import required_grammar
from sucre.preprocess.words.tags import TAG_FEATURES

_SHOWN_WORDS = 12


def attach_trees(document: Document, tree_document: Document, replace_syntax: bool = True) -> None:
    """Copy the parse bits and any missing tags, and prepare the document again, in place.

    With `replace_syntax`, dependencies derived from the trees take the place of its own.
    """
    words, trees = document.words, tree_document.words
    rows = np.flatnonzero(~words["empty"].astype(bool))
    _check_same_words(document, tree_document)
    tags = scatter(trees["xpos"], rows, len(words))
    tagged = words.with_columns(
        xpos=coalesce(words["xpos"], tags), parse=scatter(trees["parse"], rows, len(words))
    )
    required_grammar(replace(document, words=tagged))
    # What was guessed for an untagged word would otherwise outrank its new tag.
    newly_tagged = missing(words["xpos"]) & missing(words["upos"]) & ~missing(tags)
    for name in filter(tagged.__contains__, TAG_FEATURES):
        blank = np.array(np.nan if tagged[name].dtype.kind == "f" else None)
        tagged[name] = np.where(newly_tagged, blank, tagged[name])
    words.columns.update(tagged.columns)
    if replace_syntax:
        words["governor"] = np.full(len(words), NO_ROW)
        words["deprel"] = np.full(len(words), None, dtype=object)
    if missing(words["deprel"]).all():
        given = document.markables["head_given"].astype(bool)
        document.markables["head"] = np.where(given, document.markables["head"], NO_ROW)
        clear_derived_features(document)
    prepare(document, None)


def _check_same_words(document: Document, tree_document: Document) -> None:
    no_words: list[str] = []
    pairs = zip_longest(_sentences(document), _sentences(tree_document), fillvalue=no_words)
    for number, (own, other) in enumerate(pairs, 1):
        if own != other:
            place = next(i for i, (a, b) in enumerate(zip_longest(own, other)) if a != b)
            shown = slice(start := max(place - _SHOWN_WORDS // 2, 0), start + _SHOWN_WORDS)
            raise SucreError(
                f"{document.name}, sentence {number}, word {place + 1}: the corpus has "
                f"{_quoted(own[shown])} but the tree has {_quoted(other[shown])}; "
                "give one tree for each sentence, with the same words"
            )


def _sentences(document: Document) -> list[list[str]]:
    words = document.words
    sentences: list[list[str]] = [[] for _ in range(len(document.sentences))]
    for row in np.flatnonzero(~words["empty"].astype(bool)).tolist():
        sentences[words["sentence"][row]].append(words["string"][row])
    return sentences


def _quoted(words: list[str]) -> str:
    return f"'{' '.join(words)}'" if words else "nothing"
