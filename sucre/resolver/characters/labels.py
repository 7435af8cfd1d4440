"""Markables for the labels of turns, which a detector seldom takes for noun phrases."""

import numpy as np

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Array, Table
from sucre.corpus.turns import labelled_turns
from sucre.preprocess.prepare import describe_markables


def with_label_markables(document: Document) -> Document:
    """Each label, as "Dr. Lee" in "Dr. Lee: Sit down", is one markable, and holds no other."""
    labels = [turn.label for turn in labelled_turns(document) if turn.label]
    if not labels:
        return document
    in_label = np.zeros(len(document.words), dtype=bool)
    in_label[[word for label in labels for word in label]] = True
    found = document.markables.take(~in_label[document.markables["head"]])
    added = markable_table(Markable(label[0], label[-1], label[-1]) for label in labels)
    describe_markables(document.with_markables(added))
    added["head_given"][:], added["semantic_class"][:] = False, "person"
    added["confidence"] = np.ones(len(added))

    def joined(name: str) -> Array:
        lacking = name not in added and found[name].dtype != object
        ours = np.zeros(len(added), found[name].dtype) if lacking else added[name]
        return np.concatenate([found[name], ours])

    both = Table(len(found) + len(added), {name: joined(name) for name in found.columns})
    return document.with_markables(both.take(np.lexsort((-both["end"], both["begin"]))))
