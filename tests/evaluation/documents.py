"""Small documents written by hand."""

import numpy as np

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, integers, objects


def document(text, markables=(), name="story", pronouns=("she", "he", "it"), format="conllu"):
    """A slash ends a sentence, and `#2:nsubj` is an empty node with that dependency."""
    sentences = [sentence.split() for sentence in text.split("/")]
    strings = [string for sentence in sentences for string in sentence]
    words = {
        "string": objects(strings),
        "sentence": integers(row for row, sentence in enumerate(sentences) for _ in sentence),
        "empty": np.array([string[0] == "#" for string in strings], dtype=bool),
        "deps": objects(string[1:] if string[0] == "#" else None for string in strings),
    }
    if pronouns:
        words["pos"] = objects("PRON" if string in pronouns else "N" for string in strings)
    table = markable_table(Markable(*markable) for markable in markables)
    return Document(
        name, Table(1), Table(len(sentences)), Table(len(strings), words), table, {"format": format}
    )


def labelled(labels, text=None, **options):
    """One letter a word: its entity, or a dot where it is no markable."""
    markables = [(word, word, word, label) for word, label in enumerate(labels) if label != "."]
    return document(text or "word " * len(labels), markables, **options)
