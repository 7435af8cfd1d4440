"""What training a network needs: initial weights, dropout, batches and AdamW."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import numpy as np

from sucre.corpus.table import Array

Weights: TypeAlias = dict[str, Array]
Batch = TypeVar("Batch")

_WEIGHT_DECAY = 0.05
_MIN_STEPS, _MAX_REPEATS = 450, 3
_POOLED_ROWS, _MIN_POOLS = 400, 200


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """As in a worker. The last digits of a matrix product depend on the number of threads."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield


def normal(random: np.random.Generator, deviation: float, *shape: int) -> Array:
    return random.normal(0, deviation, shape).astype(np.float32)


def dropout(values: Array, rate: float, random: np.random.Generator | None) -> Array:
    """Inverted dropout. Without `random`, as in prediction, it does nothing."""
    if random is None:
        return values
    kept = np.frombuffer(random.bytes(values.size), np.uint8) >= int(256 * rate)
    return np.asarray(values * kept.reshape(values.shape) * np.float32(1 / (1 - rate)))


def skip_training(masks: Sequence[Sequence[int]], epochs: int, random: np.random.Generator) -> None:
    """Move `random` on to where `adamw` would leave it, so that the next network need not wait.

    `masks` has, for each batch, the size of each array that goes through `dropout`.
    """
    # Random bytes are drawn four at a time, and the generator makes two such words in a step.
    words = sum(-(-size // 4) for sizes in masks for size in sizes)
    bits: Any = random.bit_generator
    for _ in range(count_steps(len(masks), epochs) // max(len(masks), 1)):
        random.permutation(len(masks))
        steps, odd = divmod(words - bits.state["has_uint32"], 2)
        bits.advance(steps)
        if odd:
            random.bytes(4)


def pooled(
    by_document: Sequence[list[Batch]],
    size: Callable[[Batch], int],
    join: Callable[[list[Batch]], Batch],
    random: np.random.Generator,
) -> list[Batch]:
    """All the batches, with short documents sharing one, unless that leaves too few.

    Otherwise thousands of short texts would each take a slow and noisy step.
    """
    sizes = [sum(map(size, batches)) for batches in by_document]
    wanted = min(_POOLED_ROWS, sum(sizes) // _MIN_POOLS)
    short = [number for number, rows in enumerate(sizes) if 0 < rows < wanted / 2]
    alone = (own for own, rows in zip(by_document, sizes, strict=True) if rows >= wanted / 2)
    found = [batch for own in alone for batch in own]
    if short:
        order = random.permutation(short)
        pools = np.cumsum(np.take(sizes, order)) // wanted
        for pool in np.split(order, np.flatnonzero(np.diff(pools)) + 1):
            found.append(join([batch for number in pool for batch in by_document[number]]))
    return found


def count_steps(batches: int, epochs: int) -> int:
    """A small corpus gets more epochs, so that it has enough steps."""
    return batches * epochs * min(max(_MIN_STEPS // max(batches * epochs, 1), 1), _MAX_REPEATS)


def adamw(
    weights: Weights,
    gradients: Callable[[Batch], Weights],
    batches: Sequence[Batch],
    epochs: int,
    rate: float,
    random: np.random.Generator,
    on_step: Callable[[], None],
) -> None:
    """Update the weights in place. The learning rate has a short warm-up and a linear decay."""
    moments = {name: (np.zeros_like(each), np.zeros_like(each)) for name, each in weights.items()}
    steps, order = count_steps(len(batches), epochs), list[int]()
    for step in range(1, steps + 1):
        order = order or random.permutation(len(batches)).tolist()
        now = rate * min(20 * step / steps, 1 - (step - 1) / steps)
        # The moments omit their factors (1 - beta), which cancel here. That saves two passes.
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
            weights[name] *= np.float32(1 - now * _WEIGHT_DECAY)
            weights[name] -= change
        on_step()
