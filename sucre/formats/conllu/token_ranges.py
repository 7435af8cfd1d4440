"""Character offsets in MISC, as UDPipe writes them: `TokenRange=0:4`."""

import re
from dataclasses import replace

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Table, missing
from sucre.formats.conllu.lines import insert_item, without_items

_NAME = "TokenRange="
_ITEM = re.compile(rf"(?:^|\|){_NAME}([0-9]{{1,9}}):([0-9]{{1,9}})(?:$|\|)")
_WORDS_TO_RECOGNISE = 20
"""A file has the item on every token or on none, but not on the words inside a multiword token."""


def read_token_ranges(words: Table) -> None:
    """Fill `begin_char` and `end_char`. The items stay in `misc`, and so keep their place."""
    if any(_NAME in (cell or "") for cell in words["misc"][:_WORDS_TO_RECOGNISE]):
        ranges = [_range_in(cell) or (np.nan, np.nan) for cell in words["misc"]]
        words["begin_char"], words["end_char"] = np.array(ranges, dtype=float).T


def with_token_ranges(document: Document) -> Document:
    """A copy whose `misc` has the offsets that its words have."""
    words = document.words
    begins, ends, misc = words["begin_char"], words["end_char"], words["misc"].copy()
    for word in np.flatnonzero(~missing(begins) & ~missing(ends)).tolist():
        begin, end = int(begins[word]), int(ends[word])
        if _range_in(misc[word]) != (begin, end):
            items = [*filter(None, without_items(misc[word] or "", _NAME).split("|"))]
            insert_item(items, f"{_NAME}{begin}:{end}")
            misc[word] = "|".join(items)
    return replace(document, words=words.with_columns(misc=misc))


def _range_in(misc: str | None) -> tuple[int, int] | None:
    found = _ITEM.search(misc or "")
    return (int(found[1]), int(found[2])) if found else None
