"""A batch's columns and structure, converted on first use to the arrays of `values.py`."""

from functools import cached_property

import numpy as np

from sucre.corpus.batch import first_rows, members, owners_of
from sucre.corpus.document import Document
from sucre.corpus.table import Array, Table, expand_ranges, integers, objects
from sucre.fdl.tree import LEVELS
from sucre.fdl.vectorized.ancestry import Ancestry
from sucre.fdl.vectorized.paths import DependencyTrees
from sucre.fdl.vectorized.sequences import Items, Sequences, grouped
from sucre.fdl.vectorized.values import NONE, Strings, padded


class Rows:
    """The tables of a document or a batch. Columns end in a missing value, which row -1 reads."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.strings = Strings()
        own = [{"id": 1} | each.features for each in members(document)]
        features = {name: objects(each.get(name) for each in own) for name in set().union(*own)}
        self.tables = {
            "word": document.words,
            "markable": document.markables,
            "sentence": document.sentences,
            "paragraph": document.paragraphs,
            "document": Table(len(own), features),
            "link": document.links,
        }
        self._columns: dict[tuple[str, str], Array] = {}
        self._owners: dict[str, Array] = {}
        self._neighbours: dict[tuple[str, int], Array] = {}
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

    def owners(self, level: str) -> Array:
        """The document of each row."""
        if level not in self._owners:
            self._owners[level] = owners_of(self.document, level)
        return self._owners[level]

    def documents_of(self, kind: str, values: Array) -> Array | None:
        """The document of each value. None if one, such as a missing row, could be of several."""
        if len(self.tables["document"]) == 1:
            return np.zeros(len(values), dtype=np.int64)
        is_known = kind in LEVELS and values.min(initial=0) >= 0
        return self.owners(kind)[values] if is_known else None

    def ordinals(self, level: str) -> Array:
        """Each row's number in its document, from 1. A document's is its id."""
        if level == "document":
            return self.column(level, "id", "number")
        if (level, "") not in self._columns:
            numbers = np.arange(1.0, len(self.tables[level]) + 1) - first_rows(self.document, level)
            self._columns[level, ""] = padded(numbers, "number")
        return self._columns[level, ""]

    def neighbours(self, level: str, offset: int) -> Array:
        """The row after each row, or with -1 the row before it, in the same document."""
        if (level, offset) not in self._neighbours:
            owners = padded(self.owners(level), level)
            moved = np.arange(len(owners) - 1) + offset
            moved[owners[moved] != owners[:-1]] = NONE
            self._neighbours[level, offset] = padded(moved, level)
        return self._neighbours[level, offset]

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
        if level == "paragraph":
            owners = self.document.sentences["paragraph"][sentences]
        elif level == "document":
            owners = self.owners("sentence")[sentences]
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
