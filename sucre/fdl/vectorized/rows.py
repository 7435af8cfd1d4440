"""A document's columns and structure, converted on first use to the arrays of `values.py`."""

from functools import cached_property

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, Table, expand_ranges, integers, objects
from sucre.fdl.vectorized.ancestry import Ancestry
from sucre.fdl.vectorized.paths import DependencyTrees
from sucre.fdl.vectorized.sequences import Items, Sequences, grouped
from sucre.fdl.vectorized.values import NONE, Strings, padded


class Rows:
    """The tables of one document. A column ends in a missing value, so row -1 reads as missing."""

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
        self._markables_of: dict[str, Sequences] = {}

    def column(self, level: str, name: str, kind: str) -> Array:
        """A feature column or, if `kind` is a level, row indices such as the markables' heads."""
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
        """Each pair's row in the table of the user's link features, or -1."""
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
    def all_markables(self) -> Items:
        return Items(np.arange(len(self.document.markables)))

    @cached_property
    def headed(self) -> Array:
        """For each word, the shortest markable that it heads, or -1."""
        markables, headed = self.document.markables, np.full(len(self.document.words) + 1, NONE)
        order = np.argsort(markables["end"] - markables["begin"], kind="stable")
        heads, firsts = np.unique(markables["head"][order], return_index=True)
        headed[heads] = order[firsts]
        return headed

    @cached_property
    def dependents(self) -> Sequences:
        return grouped(self.document.words["governor"], len(self.document.words))

    def words_of(self, level: str) -> Sequences:
        """The words of each markable, sentence, paragraph or document."""
        if level not in self._words_of:
            self._words_of[level] = self._group_words(level)
        return self._words_of[level]

    def _group_words(self, level: str) -> Sequences:
        if level == "markable":
            return self._markable_words()
        return self._by_owner(level, self.document.words["sentence"])

    def _by_owner(self, level: str, sentences: Array) -> Sequences:
        """Group the rows that lie in these sentences by their sentence, paragraph or document."""
        owners = sentences
        if level != "sentence":
            owners = self.document.sentences["paragraph"][sentences] * (level == "paragraph")
        return grouped(owners, len(self.tables[level]))

    def markables_of(self, level: str) -> Sequences:
        """The markables inside each markable, or headed in each sentence, paragraph or document."""
        if level not in self._markables_of:
            sentences = self.document.words["sentence"][self.document.markables["head"]]
            self._markables_of[level] = (
                self._nested() if level == "markable" else self._by_owner(level, sentences)
            )
        return self._markables_of[level]

    def _nested(self) -> Sequences:
        begins, ends = self.document.markables["begin"], self.document.markables["end"]
        order = np.lexsort((-ends, begins))  # a detector's candidates are not in text order
        starts = np.searchsorted(begins[order], begins)
        outer, places = expand_ranges(starts, np.searchsorted(begins[order], ends, side="right"))
        inner = order[places]
        inside = (ends[inner] <= ends[outer]) & (inner != outer)
        return grouped(outer[inside], len(begins), inner[inside])

    def _markable_words(self) -> Sequences:
        """Ranges of the text. Discontinuous markables get copies of their words after its end."""
        markables, items = self.document.markables, self.all_words
        starts, stops = np.append(markables["begin"], 0), np.append(markables["end"] + 1, 0)
        if len(gapped := np.flatnonzero(markables["parts"].astype(bool))):
            words = [integers(self.document.word_indices(row)) for row in gapped.tolist()]
            lengths = integers(map(len, words))
            stops[gapped] = len(items.values) + np.cumsum(lengths)
            starts[gapped] = stops[gapped] - lengths
            items = Items(np.concatenate([items.values, *words]))
        return Sequences(items, starts, stops)

    @cached_property
    def ancestry(self) -> Ancestry:
        governors = self.column("word", "governor", "word")
        return Ancestry(governors, self.column("word", "sentence", "sentence"))

    @cached_property
    def trees(self) -> DependencyTrees:
        governors = self.column("word", "governor", "word")
        sentences = self.column("word", "sentence", "sentence")
        return DependencyTrees(governors, sentences, self.document.words["deprel"])
