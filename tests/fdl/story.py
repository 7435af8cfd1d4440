"""The document that the expected values are worked out on.

[0 Émile Smith] saw [1 himself] .  [2 The [3 old dog] …] barked , [… poor thing]
                                                                        (a new paragraph)
[4 Smith] fed [5 the dog]
"""

import numpy as np

from sucre.corpus.columns import Column
from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, integers, objects

_ = None
_NAMES = ("string", "lemma", "pos", "type", "gender", "deprel", "governor", "sentence")
_WORDS = (
    ("Émile", "Émile", "N", "proper", "masculine", "nsubj", 2, 0),
    ("Smith", "Smith", "N", "proper", _, "flat", 0, 0),
    ("saw", "see", "V", _, _, "root", -1, 0),
    ("himself", "he", "PRON", "reflexive", "masculine", "obj", 2, 0),
    (".", ".", "PUNCT", _, _, _, 2, 0),
    ("The", "the", "DET", "definite", _, "det", 7, 1),
    ("old", "old", "ADJ", _, _, "amod", 7, 1),
    ("dog", "dog", "N", "common", "neuter", "nsubj", 8, 1),
    ("barked", "bark", "V", _, _, "root", -1, 1),
    (",", ",", "PUNCT", _, _, "punct", 11, 1),
    ("poor", "poor", "ADJ", _, _, "amod", 11, 1),
    ("thing", "thing", "N", "common", _, "appos", 7, 1),
    ("Smith", "Smith", "N", "proper", _, "nsubj", 13, 2),
    ("fed", "feed", "V", _, _, "root", -1, 2),
    ("the", "the", "DET", "definite", _, "det", 15, 2),
    ("dog", "dog", "N", "common", "neuter", "obj", 13, 2),
)
_SENSES = {  # by word: its synsets and hypernyms
    0: ("00000010", "00000020 00000030"),
    3: ("00000011 00000010", "00000040"),
    7: ("00000001", "00000002 00000030"),
    11: ("00000002", _),
    12: ("00000003", "00000002"),
    15: ("00000001", "00000002 00000030"),
}
_FEATS = {
    0: "Number=Sing",
    3: "Case=Acc|Number[psor]=Plur|PronType=Int,Rel|XNumber=Dual",
    5: "Definite=Def|PronType=Art",
    7: "Case=Nom|Number=Sing",
}
USER_COLUMNS = {
    "word": [Column("weight", "number"), Column("Colour", "category"), Column("rare", "boolean")],
    "markable": [Column("salience", "number")],
    "link": [Column("cosine", "number"), Column("verdict", "category")],
}


def _sparse(values):
    return objects(map(values.get, range(len(_WORDS))))


def story():
    columns = dict(zip(_NAMES, map(objects, zip(*_WORDS, strict=True)), strict=True))
    words = Table(len(_WORDS), columns).with_columns(
        governor=integers(columns["governor"]),
        sentence=integers(columns["sentence"]),
        person=_sparse({3: 3}),
        synsets=_sparse({word: senses[0] for word, senses in _SENSES.items()}),
        hypernyms=_sparse({word: senses[1] for word, senses in _SENSES.items()}),
        feats=_sparse(_FEATS),
        weight=_sparse({0: 0.5, 3: 2.0}),
        Colour=_sparse({7: "brown"}),
        rare=_sparse({0: True, 3: False}),
    )
    markables = markable_table(
        [
            Markable(0, 1, 0, "smith"),
            Markable(3, 3, 3, "smith"),
            Markable(5, 11, 7, "dog", parts=((5, 7), (10, 11))),
            Markable(6, 7, 7),
            Markable(12, 12, 12, "smith"),
            Markable(14, 15, 15, "dog"),
        ]
    ).with_columns(
        alias=objects(["émile smith", _, _, "es", "smith", _]),
        acronym=objects(["es", _, _, _, _, _]),
        words=integers([2, 1, 5, 2, 1, 2]),
        salience=np.array([0.25, np.nan, 1, 1, 1, 1]),
    )
    sentences = Table(3, {"paragraph": integers([0, 0, 1]), "speaker": objects(["Ann", _, "Ann"])})
    paragraphs = Table(2, {"sentence_count": integers([2, 1])})
    links = Table(2, {"first": integers([2, 0]), "second": integers([5, 4])}).with_columns(
        cosine=np.array([0.75, 0.5]), verdict=objects(["sure", _])
    )
    return Document("story", paragraphs, sentences, words, markables, {"genre": "fable"}, links)
