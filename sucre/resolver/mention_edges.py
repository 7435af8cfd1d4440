"""Mend detected markables that a wrong parse has cut off, such as "the nephew of Mr. and"."""

import numpy as np

from sucre.corpus.document import Document
from sucre.preprocess.arrays import last_flagged, next_flagged

_LONGEST_NAME = 6


def with_mended_edges(document: Document) -> Document:
    """A markable that ends in "and", "of" or a title takes in the name that follows it.

    Where no name follows, it loses a last "and". A preposition may stay: "the town we live in".
    """
    words, markables = document.words, document.markables
    if not len(markables):
        return document
    ends, heads = markables["end"], markables["head"]
    opens = np.diff(words["sentence"], prepend=-1) != 0
    continues = np.append((words["type"] == "proper") & ~opens, False)
    name_ends = next_flagged(~continues)[ends + 1] - 1
    pos, titles = words["pos"], words["name_part"] == "title"
    joins = (pos == "CCONJ") | ((pos == "ADP") & (words["deprel"] == "case")) | titles
    cut = (ends > heads) & joins[ends]
    extended = cut & (name_ends > ends) & (name_ends - ends <= _LONGEST_NAME)
    trimmed = cut & ~extended & (pos[ends] == "CCONJ")
    if not (extended | trimmed).any():
        return document
    last_words = np.maximum(last_flagged((pos != "CCONJ") & (pos != "PUNCT"))[ends], heads)
    mended = np.select([extended, trimmed], [name_ends, last_words], ends)
    markables = markables.with_columns(end=mended, words=markables["words"] + mended - ends)
    # This restores text order, and drops a markable that has become the same as another.
    spans = np.column_stack([markables["begin"], -mended])
    return document.with_markables(markables.take(np.unique(spans, axis=0, return_index=True)[1]))
