"""The character offsets of words in the running text that they came from."""

from dataclasses import replace

import numpy as np

from sucre.corpus.columns import OFFSET_COLUMNS
from sucre.corpus.document import Document
from sucre.corpus.table import Table, missing


def word_offsets(document: Document) -> list[list[int]] | None:
    """Each word's first character and the one after its last. None unless every word has them."""
    columns = [document.words[name] for name in OFFSET_COLUMNS]
    if any(missing(column).any() for column in columns):
        return None
    offsets: list[list[int]] = np.column_stack(columns).astype(np.int64).tolist()
    return offsets


def without_offsets(document: Document) -> Document:
    columns = {n: v for n, v in document.words.columns.items() if n not in OFFSET_COLUMNS}
    return replace(document, words=Table(len(document.words), columns))
