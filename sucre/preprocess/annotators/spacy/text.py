"""From running text, or a Doc that is parsed already, to a prepared document.

Its words have `begin_char` and `end_char`, which count characters of `features["text"]`.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from sucre.corpus.document import Document, markable_table
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Table, integers, objects
from sucre.preprocess.annotators.spacy.columns import join_columns, word_columns
from sucre.preprocess.annotators.spacy.pipelines import annotation_of, label_scheme
from sucre.preprocess.annotators.spacy.ud_conversion import scheme_of
from sucre.preprocess.prepare import prepare

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

CHUNK_CHARACTERS = 6_000
"""The parser's memory grows with what it is given at once, so it gets about this much text."""

# A run is a stretch of text without white space; control characters and invisible marks count as
# white space. The tokenizer is quadratic in the length of a run, so a very long one is cut up.
# Dashes are runs of their own, since the tokenizer would not split `said--“No`.
_RUN = re.compile(r"-{2,500}|—|(?:(?!--)[^—\s\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff]){1,500}")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")


def parse_text(nlp: "Language", text: str, name: str, progress: Progress) -> Document:
    """One document, however long the text. Blank lines separate its paragraphs."""
    count = len(text) // CHUNK_CHARACTERS + 1
    chunks, done = [], 0
    with progress.stage("Parsing", count) as advance:
        for chunk in _parse_chunks(nlp, text):
            chunks.append(chunk)
            while done < chunk["end_char"][-1] * count // len(text):
                done += 1
                advance()
    return _build_document(nlp, text, name, join_columns(chunks))


def from_doc(nlp: "Language", doc: "Doc") -> Document:
    """A prepared document with the Doc's own words, sentences and annotation."""
    tokens = [token for token in doc if _RUN.search(token.text)]
    if tokens and not doc.has_annotation("DEP"):
        raise SucreError("the text is not parsed; add the 'sucre' component after the parser")
    scheme = label_scheme(nlp) or scheme_of({token.dep_ for token in tokens})
    words = _word_table(tokens, [token.idx for token in tokens], scheme) if tokens else Table(0)
    return _build_document(nlp, doc.text, "text", words)


def _parse_chunks(nlp: "Language", text: str) -> Iterator[Table]:
    """The word table of each chunk of text, cut between paragraphs or sentences if possible."""
    scheme, position = label_scheme(nlp), 0
    while runs := _next_runs(text, position):
        position = runs[-1].end()
        more = _RUN.search(text, position)
        gaps = zip(runs, [*runs[1:], more], strict=True)
        ends = [not b or bool(_BLANK_LINE.search(text, a.end(), b.start())) for a, b in gaps]
        if True in ends:  # stop with the last whole paragraph
            runs = runs[: len(ends) - ends[::-1].index(True)]
            position = runs[-1].end()
        tokens, begins = _parse_runs(nlp, runs, ends)
        if True not in ends:  # the last sentence may be cut short, so it is parsed again
            start = tokens[-1].sent.start
            if begins[start] - begins[0] > (position - begins[0]) // 4:
                tokens, begins, position = tokens[:start], begins[:start], begins[start]
        yield _word_table(tokens, begins, scheme)


def _next_runs(text: str, position: int) -> list[re.Match[str]]:
    runs, size = [], 0
    for run in _RUN.finditer(text, position):
        runs.append(run)
        size += len(run[0]) + 1
        if size >= CHUNK_CHARACTERS:
            break
    return runs


def _parse_runs(
    nlp: "Language", runs: Sequence[re.Match[str]], ends_paragraph: Sequence[bool]
) -> tuple[list["Token"], list[int]]:
    """The tokens, and where each begins in the text. The parser sees single spaces only."""
    doc = nlp.make_doc(" ".join(run[0] for run in runs))
    starts = list(accumulate((len(run[0]) + 1 for run in runs), initial=0))
    openings = {start for start, ends in zip(starts[1:], ends_paragraph, strict=False) if ends}
    for token in doc:
        if token.idx in openings:
            token.is_sent_start = True
    tokens = list(nlp(doc))
    owners = (bisect_right(starts, token.idx) - 1 for token in tokens)
    return tokens, [
        runs[run].start() + token.idx - starts[run]
        for token, run in zip(tokens, owners, strict=True)
    ]


def _word_table(tokens: Sequence["Token"], begins: Sequence[int], scheme: str | None) -> Table:
    numbers = np.cumsum([bool(token.is_sent_start) for token in tokens[0].doc])
    sentences = numbers[[token.i for token in tokens]]
    offsets = integers(begins)
    return word_columns(tokens, sentences.tolist(), scheme).with_columns(
        string=objects(token.text for token in tokens),
        begin_char=offsets,
        end_char=offsets + integers(map(len, tokens)),
        begins_sentence=np.diff(sentences, prepend=-1) != 0,
    )


def _build_document(nlp: "Language", text: str, name: str, words: Table) -> Document:
    if not len(words):
        none = np.zeros(0, dtype=np.int64)
        names = ("begin_char", "end_char", "governor")
        words = Table(0, {**dict.fromkeys(names, none), "begins_sentence": none > 0})
        words["string"] = objects(())
    opens = words.columns.pop("begins_sentence")
    begins, ends, firsts = words["begin_char"], words["end_char"], np.flatnonzero(opens)
    words["sentence"] = np.cumsum(opens) - 1
    words["position"] = np.arange(len(words)) - firsts[words["sentence"]] + 1.0
    words["empty"] = np.zeros(len(words), dtype=bool)
    words["space_after"] = ends != np.append(begins, -1)[1:]

    breaks = integers(match.start() for match in _BLANK_LINE.finditer(text))
    found, paragraphs = np.unique(np.searchsorted(breaks, begins[firsts]), return_inverse=True)
    sentences = Table(len(firsts), {"paragraph": paragraphs})
    features = {"format": "text", "text": text}
    document = Document(name, Table(len(found)), sentences, words, markable_table([]), features)
    prepare(document, nlp.lang)
    document.features["annotation"] = annotation_of(nlp)
    return document
