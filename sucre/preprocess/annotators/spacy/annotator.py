"""Annotate a document with a spaCy pipeline, keeping its own words and sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from sucre.corpus.annotation import SyntaxSource
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, missing
from sucre.preprocess.annotators.spacy.columns import (
    TEXT_COLUMNS,
    Tokens,
    join_columns,
    word_columns,
)
from sucre.preprocess.annotators.spacy.pipelines import (
    CHUNK_WORDS,
    annotation_of,
    label_scheme,
    load_pipeline,
)
from sucre.preprocess.prepare import clear_derived_features, prepare
from sucre.preprocess.syntax.dependencies import Syntax, governors
from sucre.preprocess.words.lexicon import LEXICAL_FEATURES

if TYPE_CHECKING:
    from spacy.language import Language

_STALE_WORD_COLUMNS = (*LEXICAL_FEATURES, "name_part", "synsets", "hypernyms", "deps")


@dataclass(frozen=True)
class SpacyAnnotator:
    """Replaces tags, morphology, lemmas, syntax and names, and all that is derived from them."""

    pipeline: str

    def __call__(self, document: Document) -> None:
        nlp = load_pipeline(self.pipeline)
        overt = np.flatnonzero(~document.words["empty"].astype(bool))
        keep_key_heads(document)
        if len(overt):
            _replace_words(document.words, overt, join_columns(_parse(nlp, document.words, overt)))
        clear_derived_features(document)
        prepare(document, document.features.get("language") or nlp.lang)
        document.features["annotation"] = annotation_of(nlp)


def keep_key_heads(document: Document) -> None:
    """Before the syntax is replaced, decide which heads of markables to keep.

    A head that the corpus gave, or that comes from the corpus's own syntax, is part of the key, and
    is marked `head_given`. The others are cleared, so that they are found again.
    """
    markables = document.markables
    given = markables["head_given"].astype(bool)
    if SyntaxSource.of(document.features.get("annotation")) is not SyntaxSource.SPACY:
        given |= (markables["head"] != NO_ROW) & Syntax(document).parsed[markables["head"]]
    markables["head_given"] = given
    markables["head"] = np.where(given, markables["head"], NO_ROW)


def _parse(nlp: "Language", words: Table, overt: Array) -> Iterator[Table]:
    """The word columns of each chunk of whole sentences. `overt` leaves out the empty nodes."""
    from spacy.tokens import Doc

    scheme, strings, sentences = label_scheme(nlp), words["string"][overt], words["sentence"][overt]
    spaces = np.not_equal(words["space_after"][overt], False)
    begins = np.diff(sentences, prepend=-1) != 0
    starts = np.flatnonzero(begins)
    cuts = starts[np.diff(starts // CHUNK_WORDS, prepend=-1) != 0]
    for start, stop in pairwise([*cuts, len(overt)]):
        doc = Doc(
            nlp.vocab,
            words=[string or "_" for string in strings[start:stop]],
            spaces=spaces[start:stop].tolist(),
            sent_starts=begins[start:stop].tolist(),
        )
        yield word_columns([Tokens(nlp(doc), np.arange(len(doc)))], sentences[start:stop], scheme)


def _replace_words(words: Table, overt: Array, parsed: Table) -> None:
    """Store the parse of the `overt` words. Empty nodes keep the corpus's annotation."""

    def put(name: str, column: Array, values: Array | None) -> None:
        words[name] = column.copy()
        words[name][overt] = values

    for name in TEXT_COLUMNS:
        put(name, words[name], parsed[name])
    for name in _STALE_WORD_COLUMNS:
        put(name, words[name], None)
    above = parsed["governor"]
    put("governor", governors(words), np.where(above == NO_ROW, NO_ROW, overt[above]))
    put("has_lemma", words["has_lemma"].astype(bool), ~missing(parsed["lemma"]))
    words["parse"] = np.full(len(words), None)
