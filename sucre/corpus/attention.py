"""Where an encoder's attention heads look from each word, as a column of the words."""

from typing import NamedTuple, Self

import numpy as np

from sucre.corpus.table import Array

ATTENTION = "encoder attention"
"""Its name among the columns of words. With the space, no column of a user's can have it."""

TARGETS = 4
"""How many other words are kept for each head. Stored corpora and models depend on it."""


class Attention(NamedTuple):
    """Both arrays are by word, target and head."""

    offsets: Array
    """From the word to its target, in words. 16-bit floats count exactly up to 2,048."""
    weights: Array

    @classmethod
    def from_column(cls, column: Array) -> Self:
        heads = column.shape[1] // (2 * TARGETS)
        return cls(*column.reshape(len(column), 2, TARGETS, heads).swapaxes(0, 1))

    def column(self) -> Array:
        return np.stack(self, axis=1).astype(np.float16).reshape(len(self.offsets), -1)
