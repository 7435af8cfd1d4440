"""From a window's subwords to its words: their vectors, and the words that they attend to."""

import numpy as np
import torch
from torch import Tensor

from sucre.corpus.attention import TARGETS, Attention
from sucre.corpus.table import Array, group_starts

_PLACES = 512
"""More than a window has subwords."""
_FULL_WEIGHT = 2**21
"""Attention is summed in integers, whose sum is the same in any order, as on a GPU."""
_CACHED_WEIGHTS = 2**20
"""So many are handled at once, which a processor's cache can hold."""


def add_states(sums: Array, states: Tensor, word_of: Array) -> None:
    """Add each subword's vector to its word's row."""
    torch.from_numpy(sums).index_add_(0, torch.from_numpy(word_of), states.cpu())


def strongest_targets(layers: list[Tensor], sources: Array, word_of: Array) -> Attention:
    """The other words that each head attends to most, from these subwords of one window.

    `word_of` has each subword's word, or -1 for a mark that opens or closes the window.
    """
    places, starts = np.arange(len(word_of), dtype=np.int32), group_starts(word_of + 1)
    firsts = starts[starts.searchsorted(places, "right") - 1]
    is_target = (firsts == places) & (word_of >= 0) & (word_of != word_of[sources, None])
    later = np.flatnonzero(firsts != places)
    rows, later_places, their_firsts, factors, labels = (
        torch.from_numpy(each).to(layers[0].device)
        for each in (sources, later, firsts[later], is_target * np.int32(_PLACES), places)
    )
    together, found = max(1, _CACHED_WEIGHTS // layers[0].numel()), []
    for first in range(0, len(layers), together):
        heads = [layer.index_select(1, rows) for layer in layers[first : first + together]]
        weights = torch.cat(heads).float().mul_(_FULL_WEIGHT).int()
        weights.index_add_(2, their_firsts, weights[:, :, later_places])
        # With its place in the low bits of each weight, a plain maximum tells both.
        found.append(_largest(weights.mul_(factors).add_(labels)))
    keys = torch.cat(found).permute(1, 2, 0).cpu().numpy()
    shares = (keys // _PLACES).astype(np.float32) / _FULL_WEIGHT
    offsets = word_of[keys % _PLACES] - word_of[sources, None, None]
    return Attention(np.where(shares > 0, offsets, 0), shares)


def strongest_targets_in_floats(layers: list[Tensor], sources: Array, word_of: Array) -> Attention:
    """The same, more slowly. It breaks ties as the vectors of older runs did."""
    text = np.flatnonzero(word_of >= 0)
    words, places = np.unique(word_of[text], return_inverse=True)
    own, found = words.searchsorted(word_of[sources]), []
    for layer in layers:
        by_word = torch.zeros(len(layer), len(sources), max(len(words), TARGETS))
        by_word.index_add_(2, torch.from_numpy(places), layer.cpu()[:, sources][:, :, text].float())
        by_word[:, np.arange(len(sources)), own] = 0
        found.append(by_word.topk(TARGETS))
    weights, best = (torch.cat(each).permute(1, 2, 0).numpy() for each in zip(*found, strict=True))
    return Attention(words.take(best, mode="clip") - word_of[sources, None, None], weights)


def _largest(keys: Tensor) -> Tensor:
    """The largest few of each row, which are struck out. It is quicker than `topk`."""
    largest = []
    for _ in range(TARGETS):
        largest.append(keys.amax(2, keepdim=True))
        keys.scatter_(2, (largest[-1] & (_PLACES - 1)).long(), 0)
    return torch.cat(largest, 2)
