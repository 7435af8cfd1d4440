"""RoBERTa with 8-bit weights, on windows that are packed end to end with no padding."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from sucre.preprocess.annotators.inference.encoder import ATTENTION_LAYERS, Encoded, averaged_layers
from sucre.preprocess.annotators.inference.quantised import QuantisedLinear

CALIBRATION_TEXT = (
    'When Maria Keller reached the harbour on 3 May 1998, the boats had left. "Where is my '
    "brother?\" she asked. Nobody knew, and they didn't care: it was late (almost 11), and the "
    "council's report on prices would be out soon. Er kam nie zurück, mais elle l'attend encore."
)
"""Shows which channels are large. Any change to it changes every vector a little."""
_LONG_WINDOW = 96
"""From this length, attention is quicker in 16-bit floats."""


class PackedEncoder:
    def __init__(self, model: Any, sample: list[int], precision: torch.dtype) -> None:
        """`sample` is the subwords of the calibration text, and `precision` that of attention."""
        self.width = model.config.hidden_size
        self._averaged = averaged_layers(len(model.encoder.layer))
        self._embeddings, self._first_position = model.embeddings, model.config.pad_token_id + 1
        layers = model.encoder.layer[: self._averaged[-1]]
        self._layers = [_Layer(layer, precision) for layer in layers]
        self([sample])

    @staticmethod
    def can_run(model: Any) -> bool:
        is_roberta = model.config.model_type in ("roberta", "xlm-roberta")
        return is_roberta and bool(torch.backends.mkldnn.is_available())

    @torch.inference_mode()
    def __call__(self, windows: Sequence[list[int]]) -> list[Encoded]:
        lengths = [len(window) for window in windows]
        ids = torch.tensor([[subword for window in windows for subword in window]])
        positions = torch.cat([torch.arange(length) for length in lengths]) + self._first_position
        states = self._embeddings(ids, torch.zeros_like(ids), positions[None])[0]
        total, kept = torch.zeros_like(states), []
        for number, layer in enumerate(self._layers, 1):
            states, attention = layer(states, lengths)
            if number in self._averaged:
                total += states
            if number > len(self._layers) - ATTENTION_LAYERS:
                kept.append(attention)
        means = (total / len(self._averaged)).split(lengths)
        return [Encoded(mean, layers) for mean, *layers in zip(means, *kept, strict=True)]


class _Layer:
    """Only attention sees where one window ends and the next begins."""

    def __init__(self, layer: Any, precision: torch.dtype) -> None:
        attention, self._precision = layer.attention.self, precision
        self._heads = attention.num_attention_heads
        self._project = QuantisedLinear(attention.query, attention.key, attention.value)
        self._merge = QuantisedLinear(layer.attention.output.dense)
        self._expand = QuantisedLinear(layer.intermediate.dense)
        self._contract = QuantisedLinear(layer.output.dense, after_gelu=True)
        self._norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def __call__(self, states: Tensor, lengths: list[int]) -> tuple[Tensor, list[Tensor]]:
        """The next states, and each window's attention."""
        context, attention = self._attend(states, lengths)
        states = self._norms[0](self._merge(context).add_(states))
        inner = torch.ops.aten.gelu_(self._expand(states))
        return self._norms[1](self._contract(inner).add_(states)), attention

    def _attend(self, states: Tensor, lengths: list[int]) -> tuple[Tensor, list[Tensor]]:
        projected = self._project(states).view(len(states), 3, self._heads, -1)
        projected[:, 0] *= projected.shape[-1] ** -0.5
        contexts, attention = [], []
        for window in projected.permute(1, 2, 0, 3).split(lengths, dim=2):
            if window.shape[2] >= _LONG_WINDOW:
                window = window.to(self._precision).contiguous()
            queries, keys, values = window
            scores = torch.bmm(queries, keys.mT)
            attention.append(torch.softmax(scores, -1, out=scores))
            contexts.append(torch.bmm(attention[-1], values).transpose(0, 1).float())
        return torch.cat(contexts).flatten(1), attention
