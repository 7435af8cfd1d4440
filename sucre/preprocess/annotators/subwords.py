"""Dividing a document's words into the subwords of a Hugging Face tokenizer."""

from typing import Any

import numpy as np

from sucre.corpus.table import Array, Table, integers

_OPTIONS = {"add_special_tokens": False, "split_special_tokens": True}
_WORD_START_MARKS = ("▁", "Ġ")
"""How SentencePiece and byte-level BPE write the space that they may put before any text."""


def word_subwords(tokenizer: Any, words: Table) -> list[list[int]]:
    """The subword ids of each word: those of the running text, but that none spans two words."""
    texts = _spaced_words(words)
    if not texts:
        return []
    if not tokenizer.is_fast:  # one that is written in Python gives no offsets
        return list(tokenizer(texts, **_OPTIONS)["input_ids"])
    ids = _in_running_text(tokenizer, texts)
    first = next((word for word, text in enumerate(texts) if text), 0)
    for word in (word for word, running in enumerate(ids) if not running):
        alone = tokenizer(texts[word], **_OPTIONS)
        ids[word], joined = alone["input_ids"], "".join(alone.tokens())
        is_attached = word > first and not texts[word].startswith(" ")
        if is_attached and joined.startswith(_WORD_START_MARKS):
            unmarked = tokenizer.backend_tokenizer.model.tokenize(joined[1:])
            ids[word] = [subword.id for subword in unmarked]
    return ids


def _in_running_text(tokenizer: Any, texts: list[str]) -> list[list[int]]:
    """The subword ids of each word, or none if it shares a subword with its neighbour."""
    encoded = tokenizer("".join(texts), return_offsets_mapping=True, **_OPTIONS)
    starts, stops = np.array(encoded["offset_mapping"], dtype=np.int64).reshape(-1, 2).T
    ends = np.cumsum(integers(map(len, texts)))
    lasts = ends.searchsorted(stops)
    firsts = np.minimum(ends.searchsorted(starts, "right"), lasts)
    ids: list[list[int]] = [[] for _ in texts]
    for subword, word in zip(encoded["input_ids"], firsts.tolist(), strict=True):
        ids[word].append(subword)
    for first, last in zip(firsts[firsts < lasts], lasts[firsts < lasts], strict=True):
        ids[first : last + 1] = [[] for _ in range(first, last + 1)]
    return ids


def _spaced_words(words: Table) -> list[str]:
    """Each word with the space before it, if it has one. An empty node has no text."""
    overt = np.flatnonzero(words["empty"] != 1)
    strings = words["string"][overt]
    spaces = (words["space_after"][overt] != 0) | _contracted(strings, words["multiword"][overt])
    texts = np.full(len(words), "", dtype=object)
    texts[overt] = np.where(np.append(False, spaces)[:-1], " " + strings, strings)
    return list(texts)


def _contracted(strings: Array, multiwords: Array) -> Array:
    """The words but the last of each multiword token that they do not spell: "de le" for "du"."""
    contracted = np.zeros(len(strings), dtype=bool)
    for first in np.flatnonzero(multiwords.astype(bool)):
        positions, form, *_ = multiwords[first].split("\t")
        low, high = map(int, positions.split("-"))
        last = first + high - low
        contracted[first:last] = "".join(strings[first : last + 1]) != form
    return contracted
