"""A document's columns and structure, in the back end's arrays."""

from functools import cached_property

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, Table, integers, objects
from sucre.fdl.vectorized.paths import DependencyTrees
from sucre.fdl.vectorized.sequences import Items, Sequences, grouped
from sucre.fdl.vectorized.values import NONE, Strings, padded


class Rows:
    """Every array here has one row more than its table: the missing one, at index -1."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.strings = Strings()
        features = {name: objects([value]) for name, value in document.features.items()}
        self.tables = {
            "word": document.words,
            "markable": document.markables,
            "sentence": document.sentences,
            "paragraph": document.paragraphs,
            "document": Table(1, features),
            "link": document.links,
        }
        self._columns: dict[tuple[str, str], Array] = {}
        self._words_of: dict[str, Sequences] = {}

    def column(self, level: str, name: str, kind: str) -> Array:
        """A feature column, or with a level for `kind`, a pointer such as a markable's head."""
        if (level, name) not in self._columns:
            values = self.tables[level][name]
            if kind not in self.tables:
                values = self.strings.to_array(values, kind)
            self._columns[level, name] = padded(values, kind)
        return self._columns[level, name]

    def neighbours(self, level: str, rows: Array, offset: int) -> Array:
        moved = rows + offset
        return np.where((rows < 0) | (moved >= len(self.tables[level])), NONE, moved)

    def links(self, first: Array, second: Array) -> Array:
        """The row of the user's link features for each pair of markables."""
        keys, order = self._link_index
        wanted = first * len(self.document.markables) + second
        places = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[places] == wanted, order[places], NONE)

    @cached_property
    def _link_index(self) -> tuple[Array, Array]:
        links = self.document.links
        keys = (links["first"] * len(self.document.markables) + links["second"]).astype(np.int64)
        order = np.argsort(keys)
        return np.append(keys[order], NONE), np.append(order, NONE)

    @cached_property
    def all_words(self) -> Items:
        return Items(np.arange(len(self.document.words)))

    @cached_property
    def headed(self) -> Array:
        """The shortest markable that each word heads."""
        markables, headed = self.document.markables, np.full(len(self.document.words) + 1, NONE)
        order = np.argsort(markables["end"] - markables["begin"], kind="stable")
        heads, firsts = np.unique(markables["head"][order], return_index=True)
        headed[heads] = order[firsts]
        return headed

    @cached_property
    def dependents(self) -> Sequences:
        return grouped(self.document.words["governor"], len(self.document.words))

    def words_of(self, level: str) -> Sequences:
        if level not in self._words_of:
            self._words_of[level] = self._group_words(level)
        return self._words_of[level]

    def _group_words(self, level: str) -> Sequences:
        document = self.document
        if level == "markable":
            return self._markable_words()
        owners = document.words["sentence"]
        if level != "sentence":
            owners = document.sentences["paragraph"][owners] * (level == "paragraph")
        return grouped(owners, len(self.tables[level]))

    def _markable_words(self) -> Sequences:
        markables, items = self.document.markables, self.all_words
        starts, stops = np.append(markables["begin"], 0), np.append(markables["end"] + 1, 0)
        if len(broken := np.flatnonzero(markables["parts"].astype(bool))):
            words = [integers(self.document.word_indices(row)) for row in broken.tolist()]
            lengths = integers(map(len, words))
            stops[broken] = len(items.values) + np.cumsum(lengths)
            starts[broken] = stops[broken] - lengths
            items = Items(np.concatenate([items.values, *words]))
        return Sequences(items, starts, stops)

    @cached_property
    def trees(self) -> DependencyTrees:
        governors = self.column("word", "governor", "word")
        sentences = self.column("word", "sentence", "sentence")
        return DependencyTrees(governors, sentences, self.document.words["deprel"])
