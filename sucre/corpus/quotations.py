"""The table of a document's quotations: who says which words, and to whom."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, Table, integers, objects


class Speech(NamedTuple):
    """One row: the words between a pair of quotation marks, or a labelled turn less its label."""

    begin: int
    end: int
    """The first and last words, marks included."""
    turn: int
    """From 1. The parts of “Yes,” she said, “I do” share it."""
    speaker: int = NO_ROW
    """A markable of the speaker's entity."""
    addressee: int = NO_ROW
    confidence: float = np.nan
    """In the speaker."""
    speaker_label: str | None = None
    """What the text or its file calls the speaker of a labelled turn."""
    addressee_label: str | None = None


def quotation_table(speeches: Iterable[Speech]) -> Table:
    """In text order: by first word, and the longer first."""
    rows = sorted(speeches, key=lambda speech: (speech.begin, -speech.end))
    columns = list(zip(*rows, strict=True)) or [()] * len(Speech._fields)
    table = Table(len(rows))
    for name, values in zip(Speech._fields, columns, strict=True):
        if name == "confidence":
            table[name] = np.array(values, dtype=float)
        else:
            table[name] = objects(values) if name.endswith("label") else integers(values)
    return table


def among_kept(quotations: Table, kept: Array) -> Table:
    """The quotations, once only the markables in this mask are left."""
    rows = np.append(np.where(kept, np.cumsum(kept) - 1, NO_ROW), NO_ROW)
    return quotations.with_columns(
        speaker=rows[quotations["speaker"]], addressee=rows[quotations["addressee"]]
    )
