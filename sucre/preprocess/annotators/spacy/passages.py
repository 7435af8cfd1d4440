"""Passages: as much prose as the parser takes at once, and where in the prose its tokens lie."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sucre.corpus.batch import chunks
from sucre.corpus.table import Array, integers
from sucre.preprocess.annotators.spacy.columns import Tokens
from sucre.preprocess.annotators.spacy.pipelines import CHUNK_WORDS
from sucre.preprocess.layout.prose import BLANK_LINE, OBJECT, SENTENCE_BREAK
from sucre.preprocess.layout.reader import Layout
from sucre.preprocess.layout.vocabulary import vocabulary_for

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BREAK = re.compile(f"{BLANK_LINE.pattern}|{SENTENCE_BREAK}")

# A run is a stretch of prose without white space. The tokenizer is quadratic in the length of a
# run, so a very long one is cut up. Dashes are runs of their own, since the tokenizer would not
# split `said--“No`. So is the "I" of "said I.", which it would take for an initial.
_LAST_I = r"(?<=\s)I(?=\.(?!\s*[A-Z]\.))"
_NO_HYPHEN = rf"[^-—{OBJECT}\s]{{1,500}}+(?!-)"  # the usual run, which is quicker to match
_RUN = re.compile(
    rf"{_LAST_I}|{_NO_HYPHEN}|-{{2,500}}|[—{OBJECT}]|(?:(?!--)[^—{OBJECT}\s]){{1,500}}"
)
_STOP = re.compile(r"""[.!?]["'”’)]{0,3}$""")


class Passage(NamedTuple):
    layout: Layout
    runs: list[re.Match[str]]
    breaks: list[bool]
    """For each run, whether a paragraph, a line that is a sentence, or the prose ends after it."""
    is_last: bool


class Parsed(NamedTuple):
    """Tokens, and where each begins and ends in the prose."""

    tokens: Tokens
    begins: Array
    ends: Array
    prose: str

    def before(self, stop: int) -> "Parsed":
        tokens = Tokens(self.tokens.doc, self.tokens.rows[:stop])
        return Parsed(tokens, self.begins[:stop], self.ends[:stop], self.prose)


def next_passage(layout: Layout, position: int, characters: int) -> Passage | None:
    """About so many characters from this position on, up to a paragraph's end if there is one."""
    string = layout.prose.string
    runs = next(
        chunks(_RUN.finditer(string, position), lambda run: len(run[0]) + 1, characters), []
    )
    if not runs:
        return None
    more = _RUN.search(string, runs[-1].end())
    breaks = [False] * len(runs)
    starts = [run.start() for run in runs]
    for found in BREAK.finditer(string, starts[0], (more or runs[-1]).start()):
        breaks[bisect_right(starts, found.start()) - 1] = True
    breaks[-1] |= not more
    stop = len(breaks) - breaks[::-1].index(True) if True in breaks else len(breaks)
    return Passage(layout, runs[:stop], breaks[:stop], not more)


def parse_passages(nlp: "Language", passages: Sequence[Passage]) -> list[Parsed]:
    placeholder = vocabulary_for(nlp.lang).placeholder
    tokenized = [_tokenized(nlp, each, _shown(each, placeholder)) for each in passages]
    groups = chunks((doc for docs, _ in tokenized for doc in docs), len, 2 * CHUNK_WORDS)
    parsed = (doc for group in groups for doc in nlp.pipe(group, batch_size=len(group)))
    return [
        _located(passage, list(islice(parsed, len(docs))), starts)
        for passage, (docs, starts) in zip(passages, tokenized, strict=True)
    ]


def _shown(passage: Passage, placeholder: str) -> list[str]:
    """What the parser reads: a word in the place of code, so that its sentence keeps its shape."""
    shown = [run[0] for run in passage.runs]
    for index, run in enumerate(shown):
        if run == OBJECT:
            opens = not index or passage.breaks[index - 1] or _STOP.search(shown[index - 1])
            shown[index] = placeholder.capitalize() if opens else placeholder
    return shown


def _tokenized(
    nlp: "Language", passage: Passage, shown: list[str]
) -> tuple[list["Doc"], list[int]]:
    """The Docs to parse, and where each run begins in their joined text."""
    layout, runs, breaks, _ = passage
    starts = list(accumulate((len(run) + 1 for run in shown), initial=0))
    openers = [number for number, ends in enumerate(breaks[:-1], 1) if ends]
    openings = {starts[number] for number in openers}
    # After a heading or an item without a stop, the pipeline would read on into the next words.
    cuts = [number for number in openers if not _STOP.search(shown[number - 1])]
    docs = []
    for first, stop in pairwise([0, *cuts, len(runs)]):
        docs.append(nlp.make_doc(" ".join(shown[first:stop])))
        for token in docs[-1][1:] if openings or layout.labelled_turns else ():
            offset = starts[first] + token.idx
            if offset in openings:
                token.is_sent_start = True
            elif layout.is_in_label(runs[bisect_right(starts, offset) - 1].start()):
                token.is_sent_start = False
    return docs, starts


def _located(passage: Passage, docs: list["Doc"], starts: list[int]) -> Parsed:
    doc = docs[0].from_docs(docs) if len(docs) > 1 else docs[0]
    offsets, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    places = integers(starts)
    owners = places.searchsorted(offsets, "right") - 1
    firsts = integers(map(re.Match.start, passage.runs))[owners]
    stops = integers(map(re.Match.end, passage.runs))[owners]
    begins = np.minimum(firsts + offsets - places[owners], stops - 1)
    ends = np.minimum(begins + lengths, stops)
    return Parsed(Tokens(doc, np.arange(len(doc))), begins, ends, passage.layout.prose.string)
