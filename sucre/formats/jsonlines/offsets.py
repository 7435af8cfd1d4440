"""The keys that tie a document's words to its running text, written and read back."""

import re
from itertools import chain
from typing import Any

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.offsets import word_offsets
from sucre.corpus.table import objects
from sucre.formats.jsonlines.layout import is_list_of

_LARGEST_OFFSET = 2**31 - 1
_MAY_BE_RESPELLED = re.compile(r"[&\\<*_`]")
"""Markup may spell a word otherwise than the parser saw it: `AT&amp;T`."""


def offset_values(document: Document, chains: list[list[int]]) -> dict[str, Any]:
    """`word_offsets` if its words have them, and the other keys if it has its text too."""
    if (offsets := word_offsets(document)) is None:
        return {}
    values: dict[str, Any] = {}
    if (text := document.features.get("text")) is not None:

        def mention(row: int) -> dict[str, Any]:
            start = offsets[document.markables["begin"][row]][0]
            end = offsets[document.markables["end"][row]][1]
            return {"start": start, "end": end, "text": text[start:end]}

        values = {"text": text, "chains": [list(map(mention, rows)) for rows in chains]}
        if ranges := document.features.get("verbatim"):
            values["verbatim"] = [[int(start), int(end)] for start, end in ranges]
        if any(addressees := document.sentences["addressee"].tolist()):
            values["addressees"] = addressees
    return values | {"word_offsets": offsets}


def read_offsets(values: dict[str, Any], document: Document) -> list[str]:
    """Undo `offset_values`, in place. Returns the keys that were read.

    Another program's keys of these names, which do not fit the words, are not read.
    """
    words, offsets = document.words, values.get("word_offsets", [])
    if not _are_ranges(offsets) or len(offsets) != len(words):
        return []
    words["begin_char"], words["end_char"] = begins, ends = np.array(offsets, dtype=np.int64).T
    text, ranges = values.get("text"), values.get("verbatim", [])
    if not (isinstance(text, str) and _are_ranges(ranges) and _spells(text, offsets, document)):
        return ["word_offsets"]
    words["space_after"] = ends != np.append(begins[1:], -1)
    document.features.update(text=text, verbatim=sorted(map(tuple, ranges)))
    read, addressees = ["word_offsets", "text", "chains", "verbatim"], values.get("addressees", [])
    fit = is_list_of(addressees, str, type(None)) and len(addressees) == len(document.sentences)
    if fit and "\0" not in "".join(filter(None, addressees)):
        document.sentences["addressee"] = objects(addressees)
        read.append("addressees")
    return read


def _are_ranges(value: Any) -> bool:
    return (
        is_list_of(value, list)
        and is_list_of(list(chain.from_iterable(value)), int)
        and all(len(each) == 2 and 0 <= each[0] <= each[1] <= _LARGEST_OFFSET for each in value)
    )


def _spells(text: str, offsets: list[list[int]], document: Document) -> bool:
    return all(
        text[begin:end] == string or _MAY_BE_RESPELLED.search(text, begin, end)
        for (begin, end), string in zip(offsets, document.words["string"], strict=True)
    )
