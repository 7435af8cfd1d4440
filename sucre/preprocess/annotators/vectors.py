"""Contextual word vectors from a Hugging Face encoder, and the words that its heads attend to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sucre.corpus.attention import ATTENTION
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, group_starts, integers
from sucre.preprocess.annotators.devices import reporting_memory
from sucre.preprocess.annotators.encoders import open_encoder
from sucre.preprocess.annotators.subwords import word_subwords

if TYPE_CHECKING:
    from sucre.preprocess.annotators.inference.encoder import Encoded, Encoder

_LONGEST_WINDOW = 384
_CONTEXT_SHARE = 0.125
"""Windows overlap: this share on each side is only context, and its vectors are not kept."""
_BATCH_SUBWORDS = 512
"""Enough for a matrix product to reach full speed, and few enough to stay in the cache."""


@dataclass(frozen=True)
class VectorAnnotator:
    encoder: str
    download: bool = True
    """Without it, the encoder must be a folder, or in Hugging Face's local cache."""
    device: str | None = None
    """As `--device` names it. By default, a GPU if the process that computes has one."""
    quick: bool = True
    """Without it, all is in floats, and a document's last window reaches back to full size.

    Runs of older releases had such vectors, and only the very same ones give their reasons.
    """

    def __call__(self, document: Document) -> None:
        self.annotate([document])

    def annotate(self, documents: Sequence[Document]) -> None:
        """Fill the columns `vector` and `attention`, by sliding windows.

        A word's vector is the mean of its subwords', and its attention is that of the first.
        Short documents share batches, and each gets exactly what it would get alone.
        """
        with reporting_memory():
            tokenizer, encoder = open_encoder(self.encoder, self.download, self.device, self.quick)
            windows = self._windows(documents, tokenizer, encoder.width)
            for batch in _batches(windows):
                _encode(encoder, batch, self.quick)

    def _windows(
        self, documents: Iterable[Document], tokenizer: Any, width: int
    ) -> Iterator["_Window"]:
        """A document is divided only when its turn comes, which bounds the memory."""
        size = min(_LONGEST_WINDOW, tokenizer.model_max_length - 2)
        margin = int(size * _CONTEXT_SHARE)
        marks = tokenizer.cls_token_id, tokenizer.sep_token_id
        opening, closing = ([] if mark is None else [mark] for mark in marks)
        for document in documents:
            by_word = word_subwords(tokenizer, document.words)
            subwords = [subword for word in by_word for subword in word]
            columns = _Columns(document, self.encoder, integers(map(len, by_word)), width)
            firsts, done = group_starts(columns.word_of), 0
            if not subwords:
                columns.store()
            while done < len(subwords):
                start = max(0, min(done - margin, done if self.quick else len(subwords) - size))
                stop = len(subwords) if start + size >= len(subwords) else start + size - margin
                ids = opening + subwords[start : start + size] + closing
                word_of = np.full(len(ids), NO_ROW)
                word_of[len(opening) : len(ids) - len(closing)] = columns.word_of[start:][:size]
                shift = len(opening) - start
                sources = firsts[slice(*firsts.searchsorted([done, stop]))] + shift
                yield _Window(columns, ids, word_of, slice(done + shift, stop + shift), sources)
                done = stop


class _Window(NamedTuple):
    columns: "_Columns"
    ids: list[int]
    """With the marks that open and close it."""
    word_of: Array
    """Each subword's word, or NO_ROW for a mark."""
    kept: slice
    """The subwords that are more than context."""
    sources: Array
    """Those of them that begin a word."""


class _Columns:
    """Gathers a document's vectors and attention, and stores them once they are complete."""

    def __init__(self, document: Document, encoder: str, counts: Array, width: int) -> None:
        """`counts` is how many subwords each word has."""
        self._document, self._encoder, self._counts = document, encoder, counts
        self.word_of = np.repeat(np.arange(len(counts)), counts)
        self._lacking = len(self.word_of)
        self._sums = np.zeros((len(counts), width), dtype=np.float32)
        self._attention: Array | None = None

    def add(self, window: _Window, encoded: "Encoded", quick: bool) -> None:
        from sucre.preprocess.annotators.inference import pooling

        words = window.word_of[window.kept]
        pooling.add_states(self._sums, encoded.states[window.kept], words)
        if encoded.attention and len(window.sources):
            choose = pooling.strongest_targets if quick else pooling.strongest_targets_in_floats
            found = choose(encoded.attention, window.sources, window.word_of).column()
            if self._attention is None:
                self._attention = np.zeros((len(self._sums), found.shape[1]), dtype=np.float16)
            self._attention[window.word_of[window.sources]] = found
        self._lacking -= len(words)
        if not self._lacking:
            self.store()

    def store(self) -> None:
        words = self._document.words
        self._sums /= np.maximum(self._counts, 1).astype(np.float32)[:, None]
        words["vector"] = self._sums.astype(np.float16)
        words.columns.pop(ATTENTION, None)
        if self._attention is not None:
            words[ATTENTION] = self._attention
        self._document.features["encoder"] = self._encoder


def _encode(encoder: "Encoder", batch: list[_Window], quick: bool) -> None:
    """Its attention is large, and is let go before the next batch needs the memory."""
    for window, encoded in zip(batch, encoder([each.ids for each in batch]), strict=True):
        window.columns.add(window, encoded, quick)


def _batches(windows: Iterable[_Window]) -> Iterator[list[_Window]]:
    batch: list[_Window] = []
    for window in windows:
        if batch and sum(len(each.ids) for each in [*batch, window]) > _BATCH_SUBWORDS:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
