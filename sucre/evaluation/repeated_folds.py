"""Intervals and p-values for repeated cross-validation, which cover documents and seeds.

The jackknife turns a corpus's figure into a pseudo-value for each document and seed. Their variance
has two parts. One is between documents. The other is between models: a lucky model lifts all the
documents of its fold at once, which resampling documents alone takes for evidence.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

from sucre.corpus.table import Array
from sucre.evaluation.bootstrap import LEVEL, Difference, Estimate, Statistic

_ROUNDING = 1e-9


def t_test(value: float, *variances: tuple[float, int]) -> Difference:
    """Student's test, for a sum of variances that each come with their degrees of freedom."""
    variance = sum(part for part, _ in variances)
    if variance < _ROUNDING**2:
        return Difference(value, value, value, float(abs(value) < _ROUNDING))
    freedom = variance**2 / sum(part**2 / own for part, own in variances)  # Welch–Satterthwaite
    error = variance**0.5
    margin = float(stdtrit(freedom, 1 - LEVEL / 2)) * error
    p = 2 * float(stdtr(freedom, -abs(value) / error))
    return Difference(value, value - margin, value + margin, p)


def _pseudo_values(counts: Array, statistic: Statistic) -> Array:
    """One for each row of counts. Their mean is the figure of all the rows."""
    total = counts.sum(0)
    without = np.array([statistic(total - row) for row in counts])
    return np.asarray(statistic(total) + (len(counts) - 1) * (without.mean() - without))


class RepeatedFolds:
    """`folds[seed, document]` is the fold that held the document out. Counts are laid out alike."""

    def __init__(self, folds: Array) -> None:
        self._folds = folds

    def estimate(self, counts: Sequence[Array], statistic: Statistic) -> Estimate:
        """The mean of the seeds' figures."""
        return Estimate(*self._test([_pseudo_values(each, statistic) for each in counts])[:3])

    def difference(
        self, counts: Sequence[Array], others: Sequence[Array], statistic: Statistic
    ) -> Difference:
        """The figure of `counts` less that of `others`."""
        return self._test(
            [
                _pseudo_values(ours, statistic) - _pseudo_values(theirs, statistic)
                for ours, theirs in zip(counts, others, strict=True)
            ]
        )

    def _test(self, by_seed: Sequence[Array]) -> Difference:
        values = np.array(by_seed)
        (seeds, documents), folds = values.shape, int(self._folds.max()) + 1
        by_document = values.mean(0)
        variances = [(float(by_document.var(ddof=1)) / documents, documents - 1)]
        if seeds > 1:
            models = self._folds + folds * np.arange(seeds)[:, None]
            luck = np.bincount(models.ravel(), (values - by_document).ravel()) / documents
            # The documents' means have absorbed some of each model's luck. This share is left.
            left = (1 - 1 / seeds) ** 2 + (seeds - 1) / (seeds**2 * folds)
            variances.append((float(luck @ luck) / (left * seeds**2), folds * (seeds - 1)))
        return t_test(float(values.mean()), *variances)
