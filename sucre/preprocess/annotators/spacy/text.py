"""From running text, or a Doc that is parsed already, to a prepared document.

Its words have `begin_char` and `end_char`, which count characters of `features["text"]`. Marks,
code, URLs and emoji are no words; `features["verbatim"]` lists their ranges.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from sucre.corpus.document import Document, markable_table
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table, integers, objects
from sucre.preprocess.annotators.spacy.columns import join_columns, word_columns
from sucre.preprocess.annotators.spacy.pipelines import annotation_of, label_scheme
from sucre.preprocess.annotators.spacy.pruning import without_words
from sucre.preprocess.annotators.spacy.ud_conversion import scheme_of
from sucre.preprocess.layout.prose import BLANK_LINE, OBJECT, SENTENCE_BREAK
from sucre.preprocess.layout.reader import Layout, read_layout
from sucre.preprocess.layout.vocabulary import vocabulary_for
from sucre.preprocess.prepare import prepare

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

CHUNK_CHARACTERS = 6_000
"""The parser's memory grows with what it is given at once, so it gets about this much text."""

# A run is a stretch of prose without white space. The tokenizer is quadratic in the length of a
# run, so a very long one is cut up. Dashes are runs of their own, since the tokenizer would not
# split `said--“No`. So is the "I" of "said I.", which it would take for an initial.
_LAST_I = r"(?<=\s)I(?=\.(?!\s*[A-Z]\.))"
_RUN = re.compile(rf"{_LAST_I}|-{{2,500}}|[—{OBJECT}]|(?:(?!--)[^—{OBJECT}\s]){{1,500}}")
_STOP = re.compile(r"""[.!?]["'”’)]{0,3}$""")
_BREAK = re.compile(f"{BLANK_LINE.pattern}|{SENTENCE_BREAK}")


def parse_text(
    nlp: "Language", text: str, name: str, progress: Progress, markup: str | None = None
) -> Document:
    """One document, however long the text. docs/layout.md says what divides it.

    `markup` is "plain", "markdown" or "html", or None to tell it from the text.
    """
    layout = read_layout(text, nlp.lang, markup)
    prose = layout.prose
    count = len(prose.string) // CHUNK_CHARACTERS + 1
    chunks, done = [], 0
    with progress.stage("Parsing", count) as advance:
        for chunk in _parse_chunks(nlp, layout):
            chunks.append(chunk)
            while done < chunk["end_char"][-1] * count // len(prose.string):
                done += 1
                advance()
    words = join_columns(chunks)
    if len(words):
        words = without_words(words, words["string"] == OBJECT)
    return _build_document(nlp, layout, name, words)


def from_doc(nlp: "Language", doc: "Doc") -> Document:
    """A prepared document with the Doc's own words, sentences and annotation.

    A token that is partly markup, such as `b>Ann</b`, is cut down to its prose.
    """
    layout = read_layout(doc.text, nlp.lang)
    prose, tokens = layout.prose, [token for token in doc if not token.is_space]
    visible = prose.visible()
    if not len(visible):
        return _build_document(nlp, layout, "text", Table(0))
    if not doc.has_annotation("DEP"):
        raise SucreError("the text is not parsed; add the 'sucre' component after the parser")
    starts, offsets = integers(token.idx for token in tokens), prose.begins[visible]
    firsts = np.searchsorted(offsets, starts)
    stops = np.searchsorted(offsets, starts + integers(map(len, tokens)))
    scheme = label_scheme(nlp) or scheme_of({token.dep_ for token in tokens})
    begins = visible.take(firsts, mode="clip")
    run_ends = visible[np.diff(visible, append=-1) != 1] + 1
    ends = np.minimum(visible[stops - 1] + 1, run_ends[np.searchsorted(run_ends, begins, "right")])
    words = _word_table(tokens, begins, ends, prose.string, scheme)
    return _build_document(nlp, layout, "text", without_words(words, firsts == stops))


def _parse_chunks(nlp: "Language", layout: Layout) -> Iterator[Table]:
    """The word table of each chunk of prose, cut between paragraphs or sentences if possible."""
    scheme, string, position = label_scheme(nlp), layout.prose.string, 0
    while runs := _next_runs(string, position):
        position = runs[-1].end()
        more = _RUN.search(string, position)
        gaps = zip(runs, [*runs[1:], more], strict=True)
        breaks = [not b or bool(_BREAK.search(string, a.end(), b.start())) for a, b in gaps]
        if True in breaks:  # stop with the last whole paragraph
            runs = runs[: len(breaks) - breaks[::-1].index(True)]
            position = runs[-1].end()
        tokens, begins, ends = _parse_runs(nlp, layout, runs, breaks)
        if True not in breaks:  # the last sentence may be cut short, so it is parsed again
            start = tokens[-1].sent.start
            if begins[start] - begins[0] > (position - begins[0]) // 4:
                position = int(begins[start])
                tokens, begins, ends = tokens[:start], begins[:start], ends[:start]
        yield _word_table(tokens, begins, ends, string, scheme)


def _next_runs(string: str, position: int) -> list[re.Match[str]]:
    runs, size = [], 0
    for run in _RUN.finditer(string, position):
        runs.append(run)
        size += len(run[0]) + 1
        if size >= CHUNK_CHARACTERS:
            break
    return runs


def _parse_runs(
    nlp: "Language", layout: Layout, runs: Sequence[re.Match[str]], breaks: Sequence[bool]
) -> tuple[list["Token"], Array, Array]:
    """The tokens, and where each begins and ends in the prose. `breaks` follow some runs."""
    shown = _shown(runs, breaks, vocabulary_for(nlp.lang).placeholder)
    starts = list(accumulate((len(run) + 1 for run in shown), initial=0))
    openings = {start for start, ends in zip(starts[1:], breaks, strict=False) if ends}
    # After a heading or an item without a stop, the pipeline would read on into the next words.
    cuts = [n for n in range(1, len(runs)) if breaks[n - 1] and not _STOP.search(shown[n - 1])]
    docs = []
    for first, stop in pairwise([0, *cuts, len(runs)]):
        docs.append(nlp.make_doc(" ".join(shown[first:stop])))
        for token in docs[-1][1:]:
            offset = starts[first] + token.idx
            if offset in openings:
                token.is_sent_start = True
            elif layout.is_in_label(runs[bisect_right(starts, offset) - 1].start()):
                token.is_sent_start = False
    tokens = list(docs[0].from_docs(list(nlp.pipe(docs))) if cuts else nlp(docs[0]))
    begins, ends = [], []
    for token in tokens:
        owner = bisect_right(starts, token.idx) - 1
        run = runs[owner]
        begins.append(min(run.start() + token.idx - starts[owner], run.end() - 1))
        ends.append(min(begins[-1] + len(token), run.end()))
    return tokens, integers(begins), integers(ends)


def _shown(runs: Sequence[re.Match[str]], breaks: Sequence[bool], placeholder: str) -> list[str]:
    """What the parser reads: a word in the place of code, so that its sentence keeps its shape."""
    shown = [run[0] for run in runs]
    for index, run in enumerate(shown):
        if run == OBJECT:
            opens = not index or breaks[index - 1] or _STOP.search(shown[index - 1])
            shown[index] = placeholder.capitalize() if opens else placeholder
    return shown


def _word_table(
    tokens: Sequence["Token"], begins: Array, ends: Array, prose: str, scheme: str | None
) -> Table:
    """Its offsets still count the prose."""
    numbers = np.cumsum([bool(token.is_sent_start) for token in tokens[0].doc])
    sentences = numbers[[token.i for token in tokens]]
    # A Doc's own sentence may hold a heading and the line below it.
    breaks = integers(each.start() for each in _BREAK.finditer(prose, begins[0], ends[-1]))
    blocks = sentences + np.searchsorted(breaks, begins)
    spans = zip(begins.tolist(), ends.tolist(), strict=True)
    return word_columns(tokens, sentences.tolist(), scheme, blocks.tolist()).with_columns(
        string=objects(prose[begin:end] for begin, end in spans),
        begin_char=begins,
        end_char=ends,
        begins_sentence=np.diff(sentences, prepend=-1) != 0,
    )


def _build_document(nlp: "Language", layout: Layout, name: str, words: Table) -> Document:
    if not len(words):
        none = np.zeros(0, dtype=np.int64)
        names = ("begin_char", "end_char", "governor")
        words = Table(0, {**dict.fromkeys(names, none), "begins_sentence": none > 0})
        words["string"] = objects(())
    prose, opens = layout.prose, words.columns.pop("begins_sentence")
    begins, ends, firsts = words["begin_char"], words["end_char"], np.flatnonzero(opens)
    words["sentence"] = np.cumsum(opens) - 1
    words["position"] = np.arange(len(words)) - firsts[words["sentence"]] + 1.0
    words["empty"] = np.zeros(len(words), dtype=bool)
    words["begin_char"] = prose.begins[begins].astype(np.int64)
    words["end_char"] = prose.ends[ends - 1].astype(np.int64)
    apart = words["end_char"] != np.append(words["begin_char"], -1)[1:]
    words["space_after"] = apart & (ends != np.append(begins, -1)[1:])

    breaks = integers(match.start() for match in BLANK_LINE.finditer(prose.string))
    found, paragraphs = np.unique(np.searchsorted(breaks, begins[firsts]), return_inverse=True)
    # A Doc's own sentence may run on into the next turn, so its middle word decides.
    middles = (firsts + np.append(firsts, len(words))[1:] - 1) // 2
    speakers = layout.speaker_columns(words["begin_char"][middles])
    sentences = Table(len(firsts), {"paragraph": paragraphs, **speakers})
    features = {"format": "text", "text": prose.text, "verbatim": prose.left_out()}
    document = Document(name, Table(len(found)), sentences, words, markable_table([]), features)
    prepare(document, nlp.lang)
    document.features["annotation"] = annotation_of(nlp)
    return document
