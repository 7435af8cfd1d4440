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


def word_columns(tokens: Sequence["Token"], sentences: Sequence[int], scheme: str | None) -> Table:
    """A row for each of these tokens of one Doc. Each sentence comes out as one tree."""
    titles = lexicon_for(tokens[0].lang_).titles
    words = [token.lower_ for token in tokens]
    columns: dict[str, list[Any]] = {
        "lemma": [token.lemma_ or None for token in tokens],
        "upos": [token.pos_ or None for token in tokens],
        "xpos": [token.tag_ or None for token in tokens],
        "feats": [str(token.morph) or None for token in tokens],
        "deprel": [token.dep_.lower() or None for token in tokens],
        "ner": [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else None for t in tokens],
        # The rest are for the conversion to test.
        "word": words,
        "shape": [token.shape_ for token in tokens],
        "entity": [token.ent_type_ for token in tokens],
        "name_part": ["title" if word.rstrip(".") in titles else None for word in words],
    }
    forest = Forest(_governors(tokens, sentences), columns)
    _join_roots(forest, sentences)
    convert(forest, scheme)
    table = Table(len(tokens), {name: _shared(columns[name]) for name in TEXT_COLUMNS})
    return table.with_columns(governor=integers(forest.governors))


def _shared(values: list[str | None]) -> Array:
    """spaCy makes a new string for each token; one for each distinct value is enough."""
    seen: dict[str | None, str | None] = {}
    return objects(map(seen.setdefault, values, values))


def _governors(tokens: Sequence["Token"], sentences: Sequence[int]) -> list[int]:
    """A word that hangs from white space, or from another sentence, is left as a root."""
    rows = {token.i: row for row, token in enumerate(tokens)}
    found = (rows.get(token.head.i, row) for row, token in enumerate(tokens))
    return [
        governor if governor != row and sentences[governor] == sentences[row] else NO_ROW
        for row, governor in enumerate(found)
    ]


def _join_roots(forest: Forest, sentences: Sequence[int]) -> None:
    roots: dict[int, int] = {}
    punctuation = [tag == "PUNCT" for tag in forest.columns["upos"]]
    for word in sorted(forest.dependents(NO_ROW), key=punctuation.__getitem__):
        root = roots.setdefault(sentences[word], word)
        if root == word:
            forest.labels[word] = "root"
        else:
            forest.attach(word, root, "punct" if punctuation[word] else "parataxis")


def join_columns(pieces: Iterable[Table]) -> Table:
    """The pieces one after another, with their governors counted from the start of the first."""
    parts: dict[str, list[Array]] = {}
    size = 0
    for piece in pieces:
        piece["governor"] = np.where(piece["governor"] == NO_ROW, NO_ROW, piece["governor"] + size)
        for name, values in piece.columns.items():
            parts.setdefault(name, []).append(values)
        size += len(piece)
    return Table(size, {name: np.concatenate(values) for name, values in parts.items()})
