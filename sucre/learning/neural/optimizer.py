"""Gradient descent, for the small networks that NumPy trains."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from sucre.corpus.table import Array

Weights: TypeAlias = dict[str, Array]
Batch = TypeVar("Batch")

_DECAY = 0.05
_FEWEST_STEPS, _MOST_REPEATS = 450, 3


def normal(random: np.random.Generator, deviation: float, *shape: int) -> Array:
    return random.normal(0, deviation, shape).astype(np.float32)


def dropped(values: Array, share: float, random: np.random.Generator | None) -> Array:
    """In training, a share of the values become 0 and the others make up for them."""
    if random is None:
        return values
    kept = np.frombuffer(random.bytes(values.size), np.uint8) >= int(256 * share)
    return np.asarray(values * kept.reshape(values.shape) * np.float32(1 / (1 - share)))


def count_steps(batches: int, epochs: int) -> int:
    """A small corpus is gone through more often."""
    return batches * epochs * min(max(_FEWEST_STEPS // max(batches * epochs, 1), 1), _MOST_REPEATS)


def descend(
    weights: Weights,
    gradients: Callable[[Batch], Weights],
    batches: Sequence[Batch],
    epochs: int,
    rate: float,
    random: np.random.Generator,
    on_step: Callable[[], None],
) -> None:
    """AdamW, in place. The rate rises quickly, and then falls to nothing."""
    moments = {name: (np.zeros_like(each), np.zeros_like(each)) for name, each in weights.items()}
    steps, order = count_steps(len(batches), epochs), list[int]()
    for step in range(1, steps + 1):
        order = order or random.permutation(len(batches)).tolist()
        now = rate * min(20 * step / steps, 1 - (step - 1) / steps)
        # The moments are kept as plain sums, which saves two passes over each.
        scale = np.float32(now * np.sqrt(1 - 0.99**step) / (1 - 0.9**step))
        for name, gradient in gradients(batches[order.pop()]).items():
            total, squares = moments[name]
            total *= 0.9
            total += gradient
            squares *= 0.99
            squares += np.square(gradient, out=gradient)
            # The small term also keeps unused weights' moments from becoming slow denormals.
            squares += 1e-10
            total += 1e-20
            change = np.divide(total, np.sqrt(squares, out=gradient), out=gradient)
            change *= scale
            weights[name] *= np.float32(1 - now * _DECAY)
            weights[name] -= change
        on_step()
