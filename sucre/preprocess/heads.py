"""Head finding for markables: by the dependency tree, or by word order where there is none."""

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, missing
from sucre.preprocess.arrays import (
    after,
    among,
    before,
    last_flagged,
    next_flagged,
    range_minimum,
)
from sucre.preprocess.syntax.dependencies import Syntax, roots_and_depths
from sucre.preprocess.words.features import describe_words
from sucre.preprocess.words.lexicon import lexicon_for

JOINERS = ("-", "‐", "/", "&", ".")
"""Punctuation that may stand inside a word or a name."""


def fill_heads(document: Document, syntax: Syntax | None = None) -> None:
    """Give a head to every markable that has none. The document need not be prepared."""
    markables = document.markables
    heads = markables["head"].copy() if "head" in markables else np.full(len(markables), NO_ROW)
    if "head_given" not in markables:
        markables["head_given"] = heads != NO_ROW
    rows = np.flatnonzero(heads == NO_ROW)
    if len(rows):
        heads[rows] = _find_heads(document, syntax or Syntax(document), markables.take(rows))
    markables["head"] = heads


def _find_heads(document: Document, syntax: Syntax, markables: Table) -> Array:
    words = document.words
    if "pos" not in words:
        words = words.with_columns()
        describe_words(words, lexicon_for(document.features.get("language")))
    begins, ends = markables["begin"], markables["end"].copy()
    ranks = _head_ranks(words, syntax)
    best_ranks = range_minimum(ranks, begins, ends)
    for row in np.flatnonzero(~missing(markables["parts"])).tolist():
        parts = markables["parts"][row]
        best_ranks[row] = min(ranks[begin : end + 1].min() for begin, end in parts)
        ends[row] = parts[0][1]
    heads = best_ranks % len(words)
    unparsed = ~syntax.parsed[heads]
    if unparsed.any():
        heads[unparsed] = _heads_by_word_order(words, begins[unparsed], ends[unparsed])
    return heads


def _head_ranks(words: Table, syntax: Syntax) -> Array:
    """An integer sort key for each word; a span's head is its word with the least key.

    Ordinary words come first, then empty nodes, then punctuation. Ties go to the word nearer the
    root, and then to the earlier one. A key modulo the number of words is the word's index.
    """
    size = len(words)
    punctuation = (words["pos"] == "PUNCT") | syntax.related("punctuation")
    kinds = np.where(punctuation, 2, words["empty"].astype(bool))
    depths = np.minimum(roots_and_depths(syntax.governor)[1], size - 1)
    return (kinds * size + depths) * size + np.arange(size)


def _heads_by_word_order(words: Table, begins: Array, ends: Array) -> Array:
    """The last noun before the first preposition, comma, verb or pronoun that follows a noun."""
    pos = words["pos"]
    joiner = among(words["string"], JOINERS)
    joined = joiner | before(joiner) | after(joiner)
    candidates = (pos != "PUNCT") & ~words["empty"].astype(bool)
    nouns = candidates & among(pos, ("N", "PRON", None))
    nouns |= among(pos, ("DET", "NUM")) & before(pos == "ADP")  # "some of them"
    possessive_endings = (pos == "PART") & (words["type"] == "possessive")
    possessors = (words["type"] == "possessive") | before(possessive_endings)
    in_phrase = among(pos, ("N", "ADJ", "NUM", "SYM", "X", None)) | joined | possessive_endings

    anchors = next_flagged(nouns & ~possessors)[begins]
    stops = np.append(next_flagged(~in_phrase), [len(words)] * 2)[anchors + 1]
    heads = np.where(anchors <= ends, last_flagged(nouns)[np.minimum(stops - 1, ends)], NO_ROW)
    for fallback in (candidates & (pos != "PART"), candidates):
        heads = np.where(heads < begins, last_flagged(fallback)[ends], heads)
    return np.where(heads < begins, begins, heads)
