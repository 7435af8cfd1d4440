import numpy as np

from sucre.corpus.table import missing, objects


def test_only_none_is_missing_among_objects():
    values = objects([None, "", 0, None, (), False])
    assert missing(values).tolist() == [True, False, False, True, False, False]
    assert missing(values[::-3]).tolist() == [False, False]
    assert missing(values[::3]).tolist() == [True, True]
    assert missing(values[:0]).tolist() == []


def test_numbers():
    assert missing(np.array([0.0, np.nan])).tolist() == [False, True]
    assert missing(np.array([0, -1])).tolist() == [False, False]
