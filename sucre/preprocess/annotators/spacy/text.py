"""From running text, or a Doc that is parsed already, to a prepared document.

Its words have `begin_char` and `end_char`, which count characters of `features["text"]`. Marks,
code, URLs and emoji are no words; `features["verbatim"]` lists their ranges.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sucre.corpus.batch import shifted
from sucre.corpus.document import Document, markable_table
from sucre.corpus.errors import SucreError, unless_failed
from sucre.corpus.progress import Progress
from sucre.corpus.table import Table, integers, objects
from sucre.preprocess.annotators.spacy.columns import Tokens, join_columns, word_columns
from sucre.preprocess.annotators.spacy.passages import BREAK, Parsed, next_passage, parse_passages
from sucre.preprocess.annotators.spacy.pipelines import annotation_of, label_scheme
from sucre.preprocess.annotators.spacy.pruning import without_words
from sucre.preprocess.annotators.spacy.ud_conversion import scheme_of
from sucre.preprocess.arrays import changes
from sucre.preprocess.layout.prose import BLANK_LINE, OBJECT
from sucre.preprocess.layout.reader import Layout, read_layout
from sucre.preprocess.prepare import prepare

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

CHUNK_CHARACTERS = 6_000
"""The parser's memory grows with what it is given at once, so it gets about this much text."""


class Text(NamedTuple):
    text: str
    name: str
    markup: str | None = None
    """One of plain, markdown and html, or None to tell it from the text."""

    def size(self) -> int:
        """Its share of a batch, roughly in words. Even an empty text takes some memory."""
        return len(self.text) // 5 + 5


def parse_text(
    nlp: "Language", text: str, name: str, progress: Progress, markup: str | None = None
) -> Document:
    """One document, however long the text. docs/layout.md says what divides it."""
    (parsed,) = parse_texts(nlp, [Text(text, name, markup)], progress)
    return unless_failed(parsed)


def parse_texts(
    nlp: "Language", texts: Sequence[Text], progress: Progress
) -> list[Document | SucreError]:
    """Each text's document, or why it has none. The short ones go to the parser together."""
    results: dict[int, Document | SucreError] = {}
    layouts, short = {}, {}
    for number, (text, _, markup) in enumerate(texts):
        try:
            layouts[number] = layout = read_layout(text, nlp.lang, markup)
        except SucreError as error:
            results[number] = error
            continue
        if (passage := next_passage(layout, 0, CHUNK_CHARACTERS)) and passage.is_last:
            short[number] = passage
    annotation, scheme = annotation_of(nlp), label_scheme(nlp)
    parsed = _word_tables(parse_passages(nlp, [*short.values()]), scheme)
    tables = dict(zip(short, parsed, strict=True))
    for number, layout in layouts.items():
        words = tables[number] if number in tables else _parse_long(nlp, layout, scheme, progress)
        if OBJECT in layout.prose.string:
            words = without_words(words, words["string"] == OBJECT)
        results[number] = _build_document(nlp.lang, annotation, layout, texts[number].name, words)
    return [results[number] for number in range(len(texts))]


def _parse_long(nlp: "Language", layout: Layout, scheme: str | None, progress: Progress) -> Table:
    size = len(layout.prose.string)
    count, tables, done, position = size // CHUNK_CHARACTERS + 1, [], 0, 0
    with progress.stage("Parsing", count) as advance:
        while passage := next_passage(layout, position, CHUNK_CHARACTERS):
            (parsed,), position = parse_passages(nlp, [passage]), passage.runs[-1].end()
            if not passage.breaks[-1]:  # the last sentence may be cut short, so it is parsed again
                start, begins = parsed.tokens.doc[-1].sent.start, parsed.begins
                if begins[start] - begins[0] > (position - begins[0]) // 4:
                    parsed, position = parsed.before(start), int(begins[start])
            tables += _word_tables([parsed], scheme)
            while done < parsed.ends[-1] * count // size:
                done += 1
                advance()
    return join_columns(tables)


def from_doc(nlp: "Language", doc: "Doc") -> Document:
    """A prepared document with the Doc's own words, sentences and annotation.

    A token that is partly markup, such as `b>Ann</b`, is cut down to its prose.
    """
    layout, annotation = read_layout(doc.text, nlp.lang), annotation_of(nlp)
    prose, tokens = layout.prose, [token for token in doc if not token.is_space]
    visible = prose.visible()
    if not len(visible):
        return _build_document(nlp.lang, annotation, layout, "text", Table(0))
    if not doc.has_annotation("DEP"):
        raise SucreError("the text is not parsed; add the 'sucre' component after the parser")
    starts, offsets = integers(token.idx for token in tokens), prose.begins[visible]
    firsts = np.searchsorted(offsets, starts)
    stops = np.searchsorted(offsets, starts + integers(map(len, tokens)))
    scheme = label_scheme(nlp) or scheme_of({token.dep_ for token in tokens})
    begins = visible.take(firsts, mode="clip")
    run_ends = visible[np.diff(visible, append=-1) != 1] + 1
    ends = np.minimum(visible[stops - 1] + 1, run_ends[np.searchsorted(run_ends, begins, "right")])
    rows = Tokens(doc, integers(token.i for token in tokens))
    (words,) = _word_tables([Parsed(rows, begins, ends, prose.string)], scheme)
    words = without_words(words, firsts == stops)
    return _build_document(nlp.lang, annotation, layout, "text", words)


def _word_tables(passages: Sequence[Parsed], scheme: str | None) -> list[Table]:
    """A table for each. Its offsets still count the prose."""
    if not passages:
        return []
    sentences, blocks, strings = [], [], list[str]()
    for (doc, rows), begins, ends, prose in passages:
        sentences.append(own := np.cumsum(doc.to_array("SENT_START") == 1)[rows])
        # A Doc's own sentence may hold a heading and the line below it.
        breaks = integers(each.start() for each in BREAK.finditer(prose, begins[0], ends[-1]))
        blocks.append(own + breaks.searchsorted(begins))
        strings += map(prose.__getitem__, map(slice, begins.tolist(), ends.tolist()))
    edges = np.cumsum([0, *map(len, sentences)])
    begins_sentence, begins_block = (changes(np.concatenate(each)) for each in (sentences, blocks))
    begins_sentence[edges[:-1]] = begins_block[edges[:-1]] = True
    tokens = [each.tokens for each in passages]
    words = word_columns(tokens, np.cumsum(begins_sentence), scheme, np.cumsum(begins_block))
    words = words.with_columns(
        governor=shifted(words["governor"], -np.repeat(edges[:-1], np.diff(edges))),
        string=objects(strings),
        begin_char=np.concatenate([each.begins for each in passages]),
        end_char=np.concatenate([each.ends for each in passages]),
        begins_sentence=begins_sentence,
    )
    return [words.between(*each) for each in pairwise(edges.tolist())]


def _build_document(
    language: str | None, annotation: str, layout: Layout, name: str, words: Table
) -> Document:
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
    prepare(document, language)
    document.features["annotation"] = annotation
    return document
