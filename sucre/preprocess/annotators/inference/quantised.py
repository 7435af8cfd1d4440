"""A linear layer in 8-bit integers, for processors with AVX-512 VNNI.

Each row of the input has a scale of its own, and integer sums are exact. So a row's result does
not depend on the rows that it is multiplied with.
"""

import torch
from torch import Tensor

_GELU_MINIMUM = -0.17
_ORDINARY_CHANNELS = 0.9
"""The share of the channels that are not shrunk."""
_LEAST_STEP = 1e-9
"""For a row of zeros."""


class QuantisedLinear:
    """The first input calibrates it, and so should be a fixed sample of ordinary text.

    A few of a transformer's channels are tens of times as large as the others, and would leave
    those only two or three bits. So the channels are centred, and the widest are shrunk while their
    weights grow to match, as in SmoothQuant.
    """

    def __init__(self, *layers: torch.nn.Linear, after_gelu: bool = False) -> None:
        """Several layers with the same input become one, with their outputs side by side.

        With `after_gelu`, the input has a known minimum, which is worth a bit. It is overwritten.
        """
        self._uncalibrated, self._after_gelu = layers, after_gelu
        self._zero = 0 if after_gelu else 128

    def __call__(self, rows: Tensor) -> Tensor:
        if self._uncalibrated:
            self._calibrate(rows)
        levels, steps = self._quantise(rows)
        # Unlike the public operators, this one takes weights that were packed beforehand.
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, self._zero, *self._weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, product, steps, out=product)

    def _quantise(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The rows as bytes, and the size of each row's step."""
        if self._after_gelu:
            torch.addcmul(self._shift, rows, self._shrink, out=rows)
            largest = rows.amax(1, keepdim=True)
        else:
            rows = torch.addcmul(self._shift, rows, self._shrink)
            largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        steps = largest.div_(255 - self._zero).clamp_(min=_LEAST_STEP)
        torch.addcmul(self._rounding, rows, steps.reciprocal(), out=rows)
        return rows.to(torch.int16).to(torch.uint8), steps  # four times as fast as one cast

    def _calibrate(self, sample: Tensor) -> None:
        mean = sample.double().mean(0).float()
        spread = (sample - mean).abs().amax(0)
        ordinary = spread.quantile(_ORDINARY_CHANNELS).clamp(min=_LEAST_STEP)
        self._shrink = (spread / ordinary).clamp(min=1).rsqrt()
        centring = -mean * self._shrink
        self._shift = torch.full_like(mean, -_GELU_MINIMUM) if self._after_gelu else centring
        self._rounding = torch.full_like(mean, self._zero + 0.5)  # a cast rounds down

        weights = torch.cat([layer.weight for layer in self._uncalibrated])
        # The mean input meets the exact weights, and only departures from it the rounded ones.
        at_mean = torch.cat([layer.bias for layer in self._uncalibrated]) + (weights * mean).sum(1)
        weights /= self._shrink
        steps = (weights.abs().amax(1) / 127).clamp(min=_LEAST_STEP)
        levels = weights.div_(steps[:, None]).round_()
        self._bias = at_mean + (levels * (centring - self._shift)).sum(1) * steps
        packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self._weights = packed, steps, torch.zeros(len(steps), dtype=torch.long)
        self._uncalibrated = ()
