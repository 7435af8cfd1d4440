"""The word columns that a spaCy pipeline gives, in the terms of Universal Dependencies."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, Table, integers, objects
from sucre.preprocess.annotators.spacy.ud_conversion import Forest, convert
from sucre.preprocess.words.lexicon import lexicon_for

if TYPE_CHECKING:
    from spacy.tokens import Token

TEXT_COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel", "ner")


def word_columns(
    tokens: Sequence["Token"],
    sentences: Sequence[int],
    scheme: str | None,
    blocks: Sequence[int] | None = None,
) -> Table:
    """A row for each of these tokens of one Doc, with one dependency tree for each sentence.

    `sentences` numbers each token's sentence, and `scheme` is the parser's label scheme.
    `blocks` numbers smaller parts of the sentences, between which no phrase may reach.
    """
    titles = lexicon_for(tokens[0].lang_).titles
    words = [token.lower_ for token in tokens]
    columns: dict[str, list[Any]] = {
        "lemma": [token.lemma_ or None for token in tokens],
        "upos": [token.pos_ or None for token in tokens],
        "xpos": [token.tag_ or None for token in tokens],
        "feats": [str(token.morph) or None for token in tokens],
        "deprel": [token.dep_.lower() or None for token in tokens],
        "ner": [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else None for t in tokens],
        # The rest are not stored; only the conditions of the conversion to UD read them.
        "word": words,
        "shape": [token.shape_ for token in tokens],
        "entity": [token.ent_type_ for token in tokens],
        "name_part": ["title" if word.rstrip(".") in titles else None for word in words],
    }
    forest = Forest(_governors(tokens, blocks or sentences), columns)
    _join_roots(forest, sentences)
    convert(forest, scheme)
    table = Table(len(tokens), {name: _interned(columns[name]) for name in TEXT_COLUMNS})
    return table.with_columns(governor=integers(forest.governors))


def _interned(values: list[str | None]) -> Array:
    """One string object for each distinct value, to save memory: spaCy makes one a token."""
    seen: dict[str | None, str | None] = {}
    return objects(map(seen.setdefault, values, values))


def _governors(tokens: Sequence["Token"], sentences: Sequence[int]) -> list[int]:
    """Each token's governor. One headed by white space, or in another sentence, becomes a root."""
    rows = {token.i: row for row, token in enumerate(tokens)}
    found = (rows.get(token.head.i, row) for row, token in enumerate(tokens))
    return [
        governor if governor != row and sentences[governor] == sentences[row] else NO_ROW
        for row, governor in enumerate(found)
    ]


def _join_roots(forest: Forest, sentences: Sequence[int]) -> None:
    """Attach a sentence's other roots to its first root that is not punctuation."""
    roots: dict[int, int] = {}
    punctuation = [tag == "PUNCT" for tag in forest.columns["upos"]]
    for word in sorted(forest.dependents(NO_ROW), key=punctuation.__getitem__):
        root = roots.setdefault(sentences[word], word)
        if root == word:
            forest.labels[word] = "root"
        else:
            forest.attach(word, root, "punct" if punctuation[word] else "parataxis")


def join_columns(chunks: Iterable[Table]) -> Table:
    """Concatenate the chunks' word tables, shifting their governors to match."""
    parts: dict[str, list[Array]] = {}
    size = 0
    for chunk in chunks:
        chunk["governor"] = np.where(chunk["governor"] == NO_ROW, NO_ROW, chunk["governor"] + size)
        for name, values in chunk.columns.items():
            parts.setdefault(name, []).append(values)
        size += len(chunk)
    return Table(size, {name: np.concatenate(values) for name, values in parts.items()})
