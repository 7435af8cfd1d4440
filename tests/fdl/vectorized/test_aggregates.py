from functools import reduce
from operator import add

import numpy as np
import pytest

from sucre.fdl.vectorized.aggregates import extremes, sums
from sucre.fdl.vectorized.sequences import Items, Sequences


@pytest.mark.parametrize("scale", [1, 0.1, 1e15])
def test_short_and_long_rows_are_reduced_in_order(scale):
    random = np.random.default_rng(0)
    values = np.where(random.random(150) < 0.2, np.nan, random.integers(-99, 99, 150) * scale)
    starts, stops = np.sort(random.integers(0, 151, (2, 400)), axis=0)
    sequences = Sequences(Items(values), starts, stops)
    rows = [[v for v in values[a:b] if not np.isnan(v)] for a, b in zip(starts, stops, strict=True)]
    assert sums(sequences).tolist() == [reduce(add, row, 0.0) for row in rows]
    largest = [max(row, default=np.nan) for row in rows]
    np.testing.assert_array_equal(extremes(np.fmax, sequences), largest)
