"""Removing parsed tokens that are no words, such as code, while each sentence keeps its tree."""

from itertools import pairwise

import numpy as np

from sucre.corpus.document import NO_ROW, kept_rows
from sucre.corpus.table import Array, Table, objects
from sucre.preprocess.annotators.spacy.ud_conversion import Forest

_HEIRS = ("flat", "appos", "compound", "conj")
"""The dependents that can stand for their governor, the best first."""


def without_words(words: Table, unwanted: Array) -> Table:
    """The word table without the rows in this mask. It has `begins_sentence` for `sentence`."""
    if not unwanted.any():
        return words
    sentences = np.cumsum(words["begins_sentence"])
    forest = Forest(words["governor"].tolist(), {"deprel": words["deprel"].tolist()})
    roots = {sentences[word]: word for word in forest.dependents(NO_ROW)}
    for word in reversed(forest.top_down(np.flatnonzero(unwanted).tolist())):
        _detach(forest, word, unwanted, roots[sentences[word]])
    kept = words.with_columns(deprel=objects(forest.labels)).take(~unwanted)
    rows = kept_rows(~unwanted)
    kept["governor"] = rows[np.array(forest.governors)[~unwanted]]
    kept["begins_sentence"] = np.diff(sentences[~unwanted], prepend=-1) != 0
    kept["ner"] = _reopened(kept["ner"])
    return kept


def _detach(forest: Forest, word: int, unwanted: Array, root: int) -> None:
    """Give the word's dependents another governor.

    Another part of its phrase takes the word's place, or in a predicate the copula does. Failing
    that they go to the sentence's root: under the word's governor, the "of" in "the value of `x`"
    would end a mention.
    """
    dependents = [each for each in forest.dependents(word) if not unwanted[each]]
    labels = forest.labels
    heirs = [each for label in _HEIRS for each in dependents if labels[each] == label]
    if word == root:
        heirs += sorted(
            dependents, key=lambda each: (labels[each] != "cop", labels[each] == "punct")
        )
    if heirs:
        forest.promote(word, heirs[0], "dep")
    else:
        for each in dependents:
            forest.attach(each, root, "punct" if labels[each] == "punct" else "dep")


def _reopened(tags: Array) -> Array:
    """Named-entity tags in which a name that has lost its first word begins with its next."""
    return objects(
        f"B{tag[1:]}" if tag and tag[0] == "I" and (before or "")[1:] != tag[1:] else tag
        for before, tag in pairwise([None, *tags])
    )
