"""Finding the stored columns that loading the words again would not give back."""

from dataclasses import replace

import numpy as np

from sucre.corpus.columns import COLUMNS, UserColumns
from sucre.corpus.document import Document
from sucre.corpus.table import Array, Table, missing
from sucre.preprocess.prepare import prepare

_READ = {
    "word": (
        *(
            "string",
            "lemma",
            "has_lemma",
            "upos",
            "xpos",
            "feats",
            "deprel",
            "deps",
            "ner",
            "parse",
        ),
        *("position", "empty", "space_after", "misc", "multiword", "other_columns"),
        *("begin_char", "end_char"),
    ),
    "sentence": ("name", "speaker", "addressee", "comments"),
    "markable": ("head_given", "attributes"),
}
"""The feature columns that come from a file. `prepare` derives the others."""


def underivable_columns(document: Document, user_columns: UserColumns) -> list[str]:
    """Those that an UPDATE, WordNet, an encoder or the user has filled, such as `word.gender`."""
    tables = {
        "word": document.words,
        "sentence": document.sentences,
        "markable": document.markables,
    }
    derived = {
        level: [column.name for column in COLUMNS[level] if column.name not in _READ[level]]
        for level in tables
    }
    fresh = {
        level: Table(
            len(table), {n: v for n, v in table.columns.items() if n not in derived[level]}
        )
        for level, table in tables.items()
    }
    copy = replace(
        document,
        words=fresh["word"],
        sentences=fresh["sentence"],
        markables=fresh["markable"],
        paragraphs=document.paragraphs.with_columns(),
        features=dict(document.features),
    )
    prepare(copy, None)
    found = [
        f"{level}.{name}"
        for level, table in tables.items()
        for name in derived[level]
        if not _same(table[name], fresh[level][name])
    ]
    own = {
        name: np.array([value]) for name, value in document.features.items() if value is not None
    }
    tables |= {"document": Table(1, own), "paragraph": document.paragraphs, "link": document.links}
    for level, columns in user_columns.items():
        found += [f"{level}.{c.name}" for c in columns if not missing(tables[level][c.name]).all()]
    return found + ["word vectors"] * bool(document.features.get("encoder"))


def _same(stored: Array, fresh: Array) -> bool:
    return bool(((stored == fresh) | (missing(stored) & missing(fresh))).all())
