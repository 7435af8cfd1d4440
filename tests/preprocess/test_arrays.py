import numpy as np
import pytest

from sucre.preprocess.arrays import changes, range_minimum


@pytest.mark.parametrize("size", [1, 2, 8, 37])
def test_the_minimum_of_every_range(size):
    values = np.random.default_rng(size).permutation(size)
    firsts, lasts = np.triu_indices(size)
    expected = [values[first : last + 1].min() for first, last in zip(firsts, lasts, strict=True)]
    assert range_minimum(values, firsts, lasts).tolist() == expected


def test_changes():
    assert changes(np.array([0, 0, 3, 3, 0])).tolist() == [True, False, True, False, True]
    assert changes(np.zeros(0)).tolist() == []
