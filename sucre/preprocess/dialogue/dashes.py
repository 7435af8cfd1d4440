"""Speech that dashes set off: —Ven —dijo Ana—. Es tarde."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.preprocess.arrays import among, map_distinct

DASHES = frozenset("—–―")

_PAST = frozenset({"Tense=Past", "Tense=Imp"})


def dashed_speech(document: Document) -> Iterator[tuple[int, int]]:
    """The first and last word of each piece of speech, with its dashes.

    A dash that opens a sentence opens a turn, and later ones go in and out of the narration. A turn
    ends with its paragraph, or where there are none, at a sentence that reads as narration.
    """
    words = document.words
    dashes, sentences = among(words["string"], DASHES), words["sentence"]
    opens = np.diff(sentences, prepend=-1) != 0
    if not (dashes & opens).any():
        return
    has_paragraphs = len(document.paragraphs) > 1
    opens_paragraph = np.diff(document.sentences["paragraph"][sentences], prepend=-1) != 0
    reads_as_narration = _Narration(document)
    begin, in_turn, in_tag = None, False, False
    for start, stop in pairwise([*np.flatnonzero(dashes | opens).tolist(), len(words)]):
        fresh = opens_paragraph[start] if has_paragraphs else opens[start]
        first = words["string"][min(start + 1, stop - 1)]
        if not dashes[start]:
            ended = fresh and (has_paragraphs or reads_as_narration(start, stop))
            speaks, in_turn = begin is not None and not ended, in_turn and not ended
            in_tag &= has_paragraphs and not fresh
        elif fresh and not first[:1].islower():
            in_tag = not has_paragraphs and begin is not None and reads_as_narration(start, stop)
            if begin is not None and not in_tag:
                yield begin, start - 1
                begin = None
            speaks, in_turn = not in_tag, True
        else:
            speaks = in_turn and (in_tag or (begin is None and not first[:1].islower()))
            in_tag = in_turn and not speaks
        if begin is not None and not speaks:
            end = start if dashes[start] else start - 1
            if (words["pos"][begin : end + 1] != "PUNCT").any():
                yield begin, end
            begin = None
        elif speaks and begin is None:
            begin = start
    if begin is not None:
        yield begin, len(words) - 1


class _Narration:
    """Tells a stretch that has a past tense or a name for its subject, and no "I" or "you"."""

    def __init__(self, document: Document) -> None:
        words = document.words
        past = map_distinct(lambda feats: bool(_PAST & {*(feats or "").split("|")}), words["feats"])
        self._told: Array = past.astype(bool) & (words["person"] == 3)
        self._told |= (words["type"] == "proper") & (words["deprel"] == "nsubj")
        self._spoken: Array = (words["person"] < 3) | among(words["string"], "?!")

    def __call__(self, start: int, stop: int) -> bool:
        return bool(self._told[start:stop].any() and not self._spoken[start:stop].any())
