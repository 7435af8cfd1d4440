"""Turning mentions that are given as character offsets into markables of a parsed text."""

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from sucre.corpus.document import Document, Markable, Span, markable_table
from sucre.corpus.errors import SucreError
from sucre.preprocess.prepare import describe_markables


def align_mentions(document: Document, mentions: Iterable[tuple[int, int, str]]) -> None:
    """Give a document from `parse_text` a markable for each (start, end, entity).

    A markable is the words that its characters overlap. Of two on the same words, the first stays.
    A mention inside code, a URL or other verbatim text has no words, and is left out.
    """
    words, verbatim = document.words, document.features.get("verbatim", [])
    markables: dict[Span, Markable] = {}
    for start, end, entity in mentions:
        first = int(np.searchsorted(words["end_char"], start, side="right"))
        last = int(np.searchsorted(words["begin_char"], end)) - 1
        if first > last:
            after = bisect_left(verbatim, (end,))
            if after and start < verbatim[after - 1][1]:
                continue
            raise SucreError(
                f"{document.name}: the mention at characters {start}:{end} holds no words"
            )
        markables.setdefault((first, last), Markable(first, last, entity=entity))
    document.markables = markable_table(markables.values())
    describe_markables(document)
