"""The word columns that a spaCy pipeline gives, in the terms of Universal Dependencies."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sucre.corpus.batch import shifted
from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array, Table, integers, objects
from sucre.preprocess.annotators.spacy.ud_conversion import Forest, convert
from sucre.preprocess.words.lexicon import lexicon_for

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

TEXT_COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel", "ner")

_ATTRIBUTES = (
    "LEMMA",
    "POS",
    "TAG",
    "MORPH",
    "DEP",
    "ENT_IOB",
    "ENT_TYPE",
    "LOWER",
    "SHAPE",
    "HEAD",
)


class Tokens(NamedTuple):
    doc: "Doc"
    rows: Array
    """The indices of those that are words."""


def word_columns(
    parts: Sequence[Tokens], sentences: Array, scheme: str | None, blocks: Array | None = None
) -> Table:
    """A row for each of these tokens, with one dependency tree for each sentence.

    `sentences` numbers each token's sentence, and `scheme` is the parser's label scheme.
    `blocks` numbers smaller parts of the sentences, between which no phrase may reach.
    """
    sizes = integers(len(each.doc) for each in parts)
    owners = np.repeat(np.arange(len(parts)), [len(each.rows) for each in parts])
    rows = np.concatenate([each.rows for each in parts])
    places = rows + (np.cumsum(sizes) - sizes)[owners]
    table = np.concatenate([each.doc.to_array([*_ATTRIBUTES]) for each in parts])[places]
    ids = dict(zip(_ATTRIBUTES, table.T, strict=True))

    def read(keys: Array, value: Callable[["Token"], str | None]) -> list[Any]:
        """spaCy makes a new string at each reading, so one token is read for each distinct key."""
        _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
        found = zip(owners[firsts].tolist(), rows[firsts].tolist(), strict=True)
        return list(objects(value(parts[owner].doc[row]) for owner, row in found)[codes])

    titles = lexicon_for(parts[0].doc.lang_).titles
    names = ids["ENT_TYPE"] * np.uint64(4) + ids["ENT_IOB"]
    columns = {
        "lemma": read(ids["LEMMA"], lambda token: token.lemma_ or None),
        "upos": read(ids["POS"], lambda token: token.pos_ or None),
        "xpos": read(ids["TAG"], lambda token: token.tag_ or None),
        "feats": read(ids["MORPH"], lambda token: str(token.morph) or None),
        "deprel": read(ids["DEP"], lambda token: token.dep_.lower() or None),
        "ner": read(names, lambda t: f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else None),
        # The rest are not stored; only the conditions of the conversion to UD read them.
        "word": (words := read(ids["LOWER"], lambda token: token.lower_)),
        "shape": read(ids["SHAPE"], lambda token: token.shape_),
        "entity": read(ids["ENT_TYPE"], lambda token: token.ent_type_),
        "name_part": ["title" if word.rstrip(".") in titles else None for word in words],
    }
    heads = places + ids["HEAD"].astype(np.int64)
    forest = Forest(_governors(places, heads, sentences if blocks is None else blocks), columns)
    _join_roots(forest, sentences.tolist())
    convert(forest, scheme)
    stored = Table(len(rows), {name: objects(columns[name]) for name in TEXT_COLUMNS})
    return stored.with_columns(governor=integers(forest.governors))


def _governors(tokens: Array, heads: Array, sentences: Array) -> list[int]:
    """Each token's governor. One headed by white space, or in another sentence, becomes a root."""
    rows = np.minimum(tokens.searchsorted(heads), len(tokens) - 1)
    attached = (tokens[rows] == heads) & (heads != tokens) & (sentences[rows] == sentences)
    return list(np.where(attached, rows, NO_ROW).tolist())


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
        chunk["governor"] = shifted(chunk["governor"], size)
        for name, values in chunk.columns.items():
            parts.setdefault(name, []).append(values)
        size += len(chunk)
    return Table(size, {name: np.concatenate(values) for name, values in parts.items()})
