"""The paired bootstrap over documents: confidence intervals and p-values."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from sucre.corpus.table import Array

SAMPLES = 1000
LEVEL = 0.05
"""A difference is significant where p is below this, and intervals cover the rest."""
_TAILS = (LEVEL / 2, 1 - LEVEL / 2)
_ROUNDING = 1e-9


class Estimate(NamedTuple):
    """A value with its 95% interval, which one document cannot give."""

    value: float
    low: float | None = None
    high: float | None = None


class Difference(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None
    p: float | None = None
    """Two-sided: the probability of a difference this large under the null hypothesis."""

    @property
    def is_significant(self) -> bool:
        return self.p is not None and self.p < LEVEL


Statistic: TypeAlias = Callable[[Array], float]
"""A figure from counts that were added up over documents."""


class Bootstrap:
    """Resamples the documents once, so that all figures from one instance are paired."""

    def __init__(self, documents: int, seed: int = 0) -> None:
        shares = np.full(documents, 1 / documents)
        samples = SAMPLES if documents > 1 else 0
        self._draws = np.random.default_rng(seed).multinomial(documents, shares, samples) * 1.0

    def _figures(self, counts: Sequence[Array], statistic: Statistic) -> tuple[float, Array]:
        table = np.array(counts)
        return statistic(table.sum(0)), np.array([statistic(row) for row in self._draws @ table])

    def estimate(self, counts: Sequence[Array], statistic: Statistic) -> Estimate:
        """`counts` has a row for each document."""
        value, samples = self._figures(counts, statistic)
        return Estimate(value, *_interval(samples))

    def difference(
        self, counts: Sequence[Array], others: Sequence[Array], statistic: Statistic
    ) -> Difference:
        """The figure of `counts` less that of `others`."""
        value, samples = self._figures(counts, statistic)
        other, other_samples = self._figures(others, statistic)
        value, samples = value - other, samples - other_samples
        if not len(samples):
            return Difference(value)
        # Shifted to a mean of zero, the samples stand for the null hypothesis.
        as_large = np.count_nonzero(abs(samples - value) >= abs(value) - _ROUNDING)
        low, high = _interval(samples)
        return Difference(value, low, high, float(as_large + 1) / (len(samples) + 1))


def _interval(samples: Array) -> list[float]:
    return list(np.quantile(samples, _TAILS).tolist()) if len(samples) else []
