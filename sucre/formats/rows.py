"""Word columns as the readers and writers share them: cells, positions, heads and their checks."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import FileError
from sucre.corpus.table import Array, Table, integers, objects
from sucre.formats.source import SENTENCE_WORDS, TREE_DEPTH, Source

TOO_DEEP = f"the limit for a tree's depth is {TREE_DEPTH:,}; is a ')' missing?"

_SPLIT_ADVICE = "Put a blank line between sentences"
_HEADS = {"_": 0, "-": 0, **{str(head): head for head in range(SENTENCE_WORDS + 1)}}


@dataclass
class Rows:
    """The word lines of one document and their line numbers, not yet split into cells."""

    source: Source
    texts: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    """The first row of each sentence."""
    comments: list[list[str]] = field(default_factory=list)
    """The comment lines above each sentence."""

    def begin_sentence(self, comments: list[str]) -> None:
        self.starts.append(len(self.texts))
        self.comments.append(comments)

    def sentence_too_long(self) -> FileError:
        """The error for a sentence of over SENTENCE_ROWS lines, raised before its end is read."""
        cause = f"a sentence passes the limit of {SENTENCE_WORDS:,} words. {_SPLIT_ADVICE}"
        return self.source.error(self.lines[self.starts[-1]], cause)

    def sentences(self) -> Array:
        """The sentence of each row."""
        sizes = np.diff([*self.starts, len(self.texts)])
        return np.repeat(np.arange(len(sizes)), sizes)

    def check_no_empty_sentence(self, sentences: Array) -> None:
        """Refuse a sentence that has only multiword tokens. `sentences` has each word's."""
        for sentence in np.flatnonzero(np.bincount(sentences, minlength=len(self.starts)) == 0)[:1]:
            raise self.source.error(
                self.lines[self.starts[sentence]], "a sentence with no word's id"
            )


def from_cells(cells: Sequence[str], blanks: Collection[str] = ("_",)) -> Array:
    """A column of text, with None for its blank cells."""
    return objects(map(dict.fromkeys(blanks).get, cells, cells))


def to_cells(values: Array, blank: str = "_") -> list[str]:
    """A column as cells. A tab or line break in a value would shift the file's columns."""
    cells = [(value or "").strip(" ") or blank for value in values.tolist()]
    joined = "".join(cells)
    if "\t" in joined or "\n" in joined or "\r" in joined:
        return [" ".join(cell.split()) or blank for cell in cells]
    return cells


def positions(sentences: Array, empty: Array) -> Array:
    """Each word's number in its sentence, from 1. An empty node has that of the word before."""
    counts = np.concatenate([[0], np.cumsum(~empty)])
    return np.asarray(counts[1:] - counts[np.searchsorted(sentences, sentences)])


def plain_words(strings: Iterable[str], sentences: Array) -> Table:
    """A word table with no annotation: no lemmas, syntax or empty nodes, and spaces between."""
    empty = np.zeros(len(sentences), dtype=bool)
    words = Table(len(sentences), {"sentence": sentences, "string": objects(strings)})
    words["position"], words["governor"] = positions(sentences, empty), np.full(len(words), NO_ROW)
    return words.with_columns(empty=empty, space_after=~empty, has_lemma=empty.copy())


def check_sentences(
    source: Source, lines: Sequence[int], sentences: Array, fix: str = _SPLIT_ADVICE
) -> None:
    """Refuse a sentence that is too long. `fix` is the advice in the message."""
    sizes = np.bincount(sentences)
    if sizes.max(initial=0) > SENTENCE_WORDS:
        raise source.error(
            lines[int(np.searchsorted(sentences, sizes.argmax()))],
            f"a sentence of {sizes.max():,} words; the limit is {SENTENCE_WORDS:,}. {fix}",
        )


def check_trees(source: Source, lines: Sequence[int], words: Table) -> None:
    """Refuse parse bits that nest too deeply in one sentence."""
    if "parse" not in words:
        return
    bits, sentences = words["parse"].tolist(), words["sentence"]
    opens, closes = (integers(bit.count(mark) if bit else 0 for bit in bits) for mark in "()")
    before = np.append(0, np.cumsum(opens - closes))[:-1]
    depths = before - before[np.searchsorted(sentences, sentences)] + opens
    for row in np.flatnonzero(depths > TREE_DEPTH)[:1]:
        raise source.error(lines[row], TOO_DEEP)


def read_governors(
    source: Source, lines: Sequence[int], cells: Sequence[str], words: Table
) -> Array:
    """Turn a column of heads, counted from 1 in each sentence, into rows of the document."""
    sentences, empty = words["sentence"], words["empty"]
    heads = np.fromiter(map(_HEADS.get, cells, repeat(-1)), np.int64, len(cells))
    overt = np.flatnonzero(~empty)
    first = np.searchsorted(sentences[overt], sentences)
    sizes = np.searchsorted(sentences[overt], sentences, side="right") - first
    for row in np.flatnonzero((heads < 0) | (heads > sizes))[:1]:
        raise source.error(
            lines[row],
            f"the head '{cells[row]}' is outside the sentence; "
            f"write a word's number from 1 to {sizes[row]}, or 0 for the root",
        )
    governors = np.full(len(heads), NO_ROW, dtype=np.int64)
    attached = (heads > 0) & ~empty
    governors[attached] = overt[(first + heads - 1)[attached]]
    for row in on_cycles(governors)[:1]:
        raise source.error(
            lines[row], "a cycle in the syntax: the heads lead from this word back to it"
        )
    return governors


def on_cycles(governors: Array) -> Array:
    """The words that lie on a cycle of governors."""
    # Pointer doubling. NO_ROW is -1, so it indexes the added last row, which points at itself.
    ancestors = np.append(governors, NO_ROW)
    for _ in range(SENTENCE_WORDS.bit_length()):
        ancestors = ancestors[ancestors]
    return np.sort(ancestors[ancestors != NO_ROW])


def word_flags(document: Document, column: str, default: bool) -> Array:
    """A boolean word column, which the document may lack."""
    if column not in document.words:
        return np.full(len(document.words), default)
    return document.words[column].astype(bool)


def head_numbers(document: Document) -> Array:
    """The HEAD column: the governor's position, 0 for the root, None in an unparsed sentence."""
    words = document.words
    empty, governors = word_flags(document, "empty", False), words["governor"]
    attached = governors != NO_ROW
    parsed = np.isin(words["sentence"], words["sentence"][attached])
    parsed |= np.not_equal(words["deprel"], objects([None]))
    numbers = np.where(attached, positions(words["sentence"], empty)[governors], 0)
    return np.where(parsed & ~empty, objects(map(str, numbers.tolist())), objects([None]))


def known_lemmas(document: Document) -> Array:
    """The lemmas, with None where the lower-cased word was filled in for a missing one."""
    words, has_lemma = document.words, word_flags(document, "has_lemma", False)
    return objects(
        lemma if known or lemma != string.lower() else None
        for string, lemma, known in zip(words["string"], words["lemma"], has_lemma, strict=True)
    )
