"""Contextual word vectors from a Hugging Face encoder."""

import shlex
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array
from sucre.preprocess.annotators.subwords import word_subwords

_LONGEST_WINDOW = 384
_CONTEXT_SHARE = 0.125
"""Windows overlap: this share on each side is only context, and its vectors are not kept."""
_LAYER_RANGE = (0.6, 0.9)
"""The layers that are averaged, as shares of the depth. The last are too tied to pre-training."""


@lru_cache(maxsize=1)
def _load_encoder(name: str, download: bool) -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise SucreError(
            "vectors need PyTorch and transformers: pip install 'sucre[vectors]'"
        ) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # PyTorch 2.10 and older cannot say, and so use float32.
    capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    precision = torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32
    limits: dict[str, Any] = {"trust_remote_code": False, "local_files_only": not download}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **limits)
        model = transformers.AutoModel.from_pretrained(name, **limits)
    except Exception as error:
        if isinstance(error, OSError) and not download and not Path(name).exists():
            raise SucreError(
                f"the model reads vectors from the encoder {name!r}, which is not on this machine. "
                f"To let it be downloaded, pass --trust {shlex.quote(name)}"
            ) from None
        cause = str(error).strip().partition("\n")[0]
        raise SucreError(f"cannot load the encoder '{name}': {cause}") from None
    if getattr(model.config, "is_encoder_decoder", False):
        model = model.get_encoder()
    return tokenizer, model.eval().to(precision)


@dataclass(frozen=True)
class VectorAnnotator:
    encoder: str
    download: bool = True
    """Without it, the encoder must be a folder, or in Hugging Face's local cache."""

    def __call__(self, document: Document) -> None:
        """Fill the `vector` column with the mean of each word's subwords, by sliding windows."""
        tokenizer, model = _load_encoder(self.encoder, self.download)
        by_word = word_subwords(tokenizer, document.words)
        subwords = [subword for word in by_word for subword in word]
        word_of = np.repeat(np.arange(len(by_word)), [*map(len, by_word)])
        sums = np.zeros((len(document.words), model.config.hidden_size), dtype=np.float32)
        size = min(_LONGEST_WINDOW, tokenizer.model_max_length - 2)
        margin = int(size * _CONTEXT_SHARE)
        done = 0
        while done < len(subwords):
            start = max(0, min(done - margin, len(subwords) - size))
            stop = len(subwords) if start + size >= len(subwords) else start + size - margin
            states = _hidden_states(tokenizer, model, subwords[start : start + size])
            np.add.at(sums, word_of[done:stop], states[done - start : stop - start])
            done = stop
        sums /= np.maximum(np.bincount(word_of, minlength=len(sums)), 1)[:, None]
        document.words["vector"] = sums.astype(np.float16)
        document.features["encoder"] = self.encoder


def _hidden_states(tokenizer: Any, model: Any, subwords: list[int]) -> Array:
    """The vector of each subword of one window, averaged over _LAYER_RANGE."""
    import torch

    opening, closing = (
        [] if mark is None else [mark] for mark in (tokenizer.cls_token_id, tokenizer.sep_token_id)
    )
    with torch.inference_mode():
        ids = torch.tensor([opening + subwords + closing])
        layers = model(input_ids=ids, output_hidden_states=True).hidden_states
        first, last = (round(depth * (len(layers) - 1)) for depth in _LAYER_RANGE)
        states = torch.stack(layers[first : last + 1])[:, 0].float().mean(0)
    return np.asarray(states[len(opening) :].numpy())
