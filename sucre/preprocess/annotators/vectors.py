"""Contextual word vectors from a Hugging Face encoder, and the words that its heads attend to."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sucre.corpus.attention import ATTENTION, TARGETS, Attention
from sucre.corpus.document import Document
from sucre.corpus.table import Array, group_starts
from sucre.preprocess.annotators.encoders import load_encoder
from sucre.preprocess.annotators.subwords import word_subwords

_LONGEST_WINDOW = 384
_CONTEXT_SHARE = 0.125
"""Windows overlap: this share on each side is only context, and its vectors are not kept."""
_LAYER_RANGE = (0.6, 0.9)
"""The layers that are averaged, as shares of the depth. The last are too tied to pre-training."""
_ATTENTION_LAYERS = 8
"""So many layers' heads are kept, up to the last averaged one. The lowest look at neighbours."""


@dataclass(frozen=True)
class VectorAnnotator:
    encoder: str
    download: bool = True
    """Without it, the encoder must be a folder, or in Hugging Face's local cache."""

    def __call__(self, document: Document) -> None:
        """Fill the columns `vector` and `attention`, by sliding windows.

        A word's vector is the mean of its subwords', and its attention is that of the first.
        """
        tokenizer, model = load_encoder(self.encoder, self.download)
        words = document.words
        by_word = word_subwords(tokenizer, words)
        subwords = [subword for word in by_word for subword in word]
        word_of = np.repeat(np.arange(len(by_word)), [*map(len, by_word)])
        firsts = group_starts(word_of)
        sums = np.zeros((len(words), model.config.hidden_size), dtype=np.float32)
        size = min(_LONGEST_WINDOW, tokenizer.model_max_length - 2)
        margin = int(size * _CONTEXT_SHARE)
        words.columns.pop(ATTENTION, None)
        done = 0
        while done < len(subwords):
            start = max(0, min(done - margin, len(subwords) - size))
            stop = len(subwords) if start + size >= len(subwords) else start + size - margin
            states, layers = _encode(tokenizer, model, subwords[start : start + size])
            np.add.at(sums, word_of[done:stop], states[done - start : stop - start])
            sources = firsts[slice(*firsts.searchsorted([done, stop]))]
            if layers and len(sources):
                found = _strongest(layers, sources - start, word_of[start : start + size]).column()
                if ATTENTION not in words:
                    words[ATTENTION] = np.zeros((len(words), found.shape[1]), dtype=np.float16)
                words[ATTENTION][word_of[sources]] = found
            done = stop
        sums /= np.maximum(np.bincount(word_of, minlength=len(sums)), 1)[:, None]
        words["vector"] = sums.astype(np.float16)
        document.features["encoder"] = self.encoder


def _encode(tokenizer: Any, model: Any, subwords: list[int]) -> tuple[Array, list[Any]]:
    """Each subword's vector, and each layer's attention by head, source and target subword.

    An encoder whose attention is not a full matrix gives no layers.
    """
    import torch

    opening, closing = (
        [] if mark is None else [mark] for mark in (tokenizer.cls_token_id, tokenizer.sep_token_id)
    )
    ids = opening + subwords + closing
    text = slice(len(opening), len(opening) + len(subwords))
    with torch.inference_mode():
        output = model(torch.tensor([ids]), output_hidden_states=True, output_attentions=True)
        layers = output.hidden_states
        first, last = (round(depth * (len(layers) - 1)) for depth in _LAYER_RANGE)
        states = torch.stack(layers[first : last + 1])[:, 0, text].float().mean(0)
    kept = (getattr(output, "attentions", None) or ())[:last][-_ATTENTION_LAYERS:]
    full = [each[0, :, text, text] for each in kept if each.shape[2:] == (len(ids), len(ids))]
    return states.numpy(), full


def _strongest(layers: list[Any], sources: Array, word_of: Array) -> Attention:
    """The other words that each head attends to most, from these subwords of one window."""
    import torch

    words, places = np.unique(word_of, return_inverse=True)
    rows, targets, found = torch.from_numpy(sources), torch.from_numpy(places), []
    for layer in layers:
        by_word = torch.zeros(len(layer), len(sources), max(len(words), TARGETS))
        by_word.index_add_(2, targets, layer[:, rows].float())
        by_word[:, torch.arange(len(sources)), targets[rows]] = 0
        found.append(by_word.topk(TARGETS))
    weights, best = (torch.cat(each).permute(1, 2, 0).numpy() for each in zip(*found, strict=True))
    return Attention(words.take(best, mode="clip") - word_of[sources, None, None], weights)
