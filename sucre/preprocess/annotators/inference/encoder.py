"""What the annotator asks of an encoder, and any Hugging Face model as one."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

_LAYER_RANGE = (0.6, 0.9)
"""The layers that are averaged, as shares of the depth. The last are too tied to pre-training."""
ATTENTION_LAYERS = 8
"""So many layers' heads are kept, up to the last averaged one. The lowest look at neighbours."""
_PLAIN_STACKS = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
"""Types of model with no step after their layers, so that the unread ones can be cut off."""


class Encoded(NamedTuple):
    """One window, on the encoder's device."""

    states: Tensor
    """Each subword's vector, in 32-bit floats."""
    attention: list[Tensor]
    """Each kept layer's, by head, source and target. None is kept that is not a full matrix."""


class Encoder(Protocol):
    width: int

    def __call__(self, windows: Sequence[list[int]]) -> list[Encoded]:
        """A window's result does not depend on the other windows, down to the last bit."""


def averaged_layers(depth: int) -> range:
    """Counted from 1: layer 0 is the embeddings."""
    first, last = (round(share * depth) for share in _LAYER_RANGE)
    return range(first, last + 1)


class FloatEncoder:
    """Takes one window at a time, as the rounding of a product of floats varies with its shape."""

    def __init__(self, model: Any, device: str, precision: torch.dtype) -> None:
        self._device, self.width = device, model.config.hidden_size
        self._averaged: range | None = None
        if model.config.model_type in _PLAIN_STACKS:
            self._averaged = averaged_layers(len(model.encoder.layer))
            del model.encoder.layer[self._averaged[-1] :]
        self._model = model.to(device, precision)

    @torch.inference_mode()
    def __call__(self, windows: Sequence[list[int]]) -> list[Encoded]:
        return [self._encode(window) for window in windows]

    def _encode(self, window: list[int]) -> Encoded:
        ids = torch.tensor([window], device=self._device)
        output = self._model(ids, output_hidden_states=True, output_attentions=True)
        averaged = self._averaged or averaged_layers(len(output.hidden_states) - 1)
        states = torch.cat([output.hidden_states[layer] for layer in averaged]).float().mean(0)
        kept = (getattr(output, "attentions", None) or ())[: averaged[-1]][-ATTENTION_LAYERS:]
        return Encoded(states, [each[0] for each in kept if each.shape[2:] == (len(window),) * 2])
