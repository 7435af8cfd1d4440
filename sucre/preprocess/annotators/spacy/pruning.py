"""Removing parsed tokens that are no words, such as code, while each sentence keeps its tree."""

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, Table
from sucre.preprocess.annotators.spacy.ud_conversion import Forest

_FUNCTION_WORDS = ("case", "cc", "det", "punct", "mark", "cop", "aux", "amod", "compound", "nummod")


def without_words(words: Table, unwanted: Array) -> Table:
    """The word table without the rows in this mask. It has `begins_sentence` for `sentence`."""
    if not unwanted.any():
        return words
    sentences = np.cumsum(words["begins_sentence"])
    forest = Forest(words["governor"].tolist(), {"deprel": words["deprel"].tolist()})
    roots = {sentences[word]: word for word in forest.dependents(NO_ROW)}
    for word in reversed(forest.top_down(np.flatnonzero(unwanted).tolist())):
        _detach(forest, word, unwanted, roots[sentences[word]])
    kept = words.with_columns(deprel=np.array(forest.labels, dtype=object)).take(~unwanted)
    rows = np.append(np.cumsum(~unwanted) - 1, NO_ROW)
    kept["governor"] = rows[np.array(forest.governors)[~unwanted]]
    kept["begins_sentence"] = np.diff(sentences[~unwanted], prepend=-1) != 0
    return kept


def _detach(forest: Forest, word: int, unwanted: Array, root: int) -> None:
    """Give the word's dependents another governor.

    A noun or a clause among them takes the word's place. The rest go to the sentence's root: under
    the word's governor, the "of" in "the value of `x`" would end a mention.
    """
    dependents = [each for each in forest.dependents(word) if not unwanted[each]]
    parts = [each for each in dependents if forest.labels[each] in ("flat", "conj", "appos")]
    if word == root:
        parts += sorted(dependents, key=lambda each: forest.labels[each] in _FUNCTION_WORDS)
    if parts:
        forest.promote(word, parts[0], "dep")
    else:
        for each in dependents:
            forest.attach(each, root, "punct" if forest.labels[each] == "punct" else "dep")
