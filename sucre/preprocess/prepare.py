"""Preprocessing of a document that was just read. It never looks at the gold entities."""

import numpy as np

from sucre.corpus.annotation import SyntaxSource
from sucre.corpus.document import Document
from sucre.corpus.table import Array, Table, missing, objects
from sucre.corpus.universal_tags import universal_tags
from sucre.preprocess.aliases import aliases_and_acronyms
from sucre.preprocess.arrays import coalesce, map_distinct
from sucre.preprocess.dialogue.speakers import describe_dialogue
from sucre.preprocess.heads import fill_heads
from sucre.preprocess.syntax.conversion import derive_dependencies
from sucre.preprocess.syntax.dependencies import UNIVERSAL_RELATIONS, Syntax
from sucre.preprocess.words.features import describe_words
from sucre.preprocess.words.lexicon import Lexicon, lexicon_for
from sucre.preprocess.words.tags import UNIVERSAL, entity_classes, tagset_name
from sucre.preprocess.zeros.agreement import describe_zeros

FROM_THE_HEAD = ("named_entity", "alias", "acronym", "syntactic_role", "semantic_class")
"""The markable features that are derived from its head word, where they are missing."""


def prepare(document: Document, language: str | None) -> Document:
    """Derive the columns of words, sentences, paragraphs and markables, in place.

    With no language, the document's own is used.
    """
    features = document.features
    features["language"] = language or features.get("language")
    lexicon = lexicon_for(features["language"])
    if features.pop("derived_upos", False):
        _clear_derived_upos(document.words, lexicon)
    describe_words(document.words, lexicon)
    derive_dependencies(document)
    describe_zeros(document)
    syntax = Syntax(document)
    tagset = tagset_name(document.words)
    universal = tagset == UNIVERSAL and syntax.parsed.any()
    if SyntaxSource.of(features.get("annotation")) is SyntaxSource.CORPUS:
        features["annotation"] = UNIVERSAL_RELATIONS if universal else tagset
    document.sentences["type"] = coalesce(document.sentences["type"], syntax.sentence_types())
    _fill_counts(document)
    describe_dialogue(document, syntax)
    describe_markables(document, syntax)
    return document


def _clear_derived_upos(words: Table, lexicon: Lexicon) -> None:
    """Clear the UPOS tags that an export derived. They would hide `xpos`, which says more."""
    untagged = words.with_columns(upos=np.full(len(words), None))
    describe_words(untagged, lexicon)
    words["upos"] = np.where(
        words["upos"] == universal_tags(untagged), untagged["upos"], words["upos"]
    )


def describe_markables(document: Document, syntax: Syntax | None = None) -> None:
    """Fill the missing heads and features of the markables. The words must be prepared."""
    words, markables = document.words, document.markables
    if not len(markables):  # as in running text, before its markables are detected
        fill_heads(document)
        markables["words"] = np.zeros(0)
        markables.columns |= {name: objects(()) for name in FROM_THE_HEAD}
        return
    syntax = syntax or Syntax(document)
    fill_heads(document, syntax)
    heads = markables["head"]
    entity_types = map_distinct(_entity_type, words["ner"][heads])
    aliases, acronyms = aliases_and_acronyms(document, syntax)
    derived = {
        "named_entity": entity_types,
        "alias": aliases,
        "acronym": acronyms,
        "syntactic_role": syntax.roles()[heads],
        "semantic_class": _semantic_classes(document, entity_types, named=~missing(aliases)),
    }
    markables["words"] = _markable_lengths(document)
    for name, values in derived.items():
        markables[name] = coalesce(markables[name], values) if name in markables else values


def clear_derived_features(document: Document) -> None:
    """Clear the sentence and markable features that `prepare` fills only where they are missing.

    An annotator calls this when it replaces the syntax that they were derived from.
    """
    document.sentences["type"] = np.full(len(document.sentences), None)
    for name in FROM_THE_HEAD:
        document.markables[name] = np.full(len(document.markables), None)


def _fill_counts(document: Document) -> None:
    words, sentences, paragraphs = document.words, document.sentences, document.paragraphs
    sentence_of = words["sentence"][~words["empty"].astype(bool)]
    sentences["word_count"] = _count_by(sentence_of, len(sentences))
    paragraphs["word_count"] = _count_by(sentences["paragraph"][sentence_of], len(paragraphs))
    paragraphs["sentence_count"] = _count_by(sentences["paragraph"], len(paragraphs))
    document.features.update(
        word_count=len(sentence_of), sentence_count=len(sentences), paragraph_count=len(paragraphs)
    )


def _count_by(groups: Array, size: int) -> Array:
    return np.bincount(groups, minlength=size).astype(float)


def _markable_lengths(document: Document) -> Array:
    """The number of words in each markable, without empty nodes and discontinuous gaps."""
    markables = document.markables
    seen = np.concatenate(([0.0], ~document.words["empty"].astype(bool))).cumsum()
    lengths = seen[markables["end"] + 1] - seen[markables["begin"]]
    for row in np.flatnonzero(~missing(markables["parts"])).tolist():
        lengths[row] = sum(seen[end + 1] - seen[begin] for begin, end in document.spans(row))
    return lengths


def _entity_type(tag: str | None) -> str | None:
    """The named-entity type in a BIO tag: "PER" in "B-PER"."""
    if not tag or tag == "O":
        return None
    return tag[2:] if tag[1:2] == "-" else tag


def _semantic_classes(document: Document, entity_types: Array, named: Array) -> Array:
    """Each markable's semantic class, from its head word or else from its named-entity type.

    For a name the entity type comes first, since "Hill" may be a person.
    """
    classes = entity_classes()
    by_type = map_distinct(lambda name: name and classes.get(name.upper()), entity_types)
    by_head = document.words["semantic_class"][document.markables["head"]]
    return np.where(named, coalesce(by_type, by_head), coalesce(by_head, by_type))
