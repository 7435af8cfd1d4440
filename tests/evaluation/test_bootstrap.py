import numpy as np
import pytest

from sucre.evaluation.bootstrap import SAMPLES, Bootstrap


def rows(hits):
    return [np.array([hit, 1.0]) for hit in hits]


def mean(counts):
    return counts[0] / counts[1]


def test_the_interval_is_that_of_the_binomial():
    estimate = Bootstrap(100).estimate(rows([0, 1] * 50), mean)
    assert estimate == pytest.approx((0.5, 0.4, 0.6), abs=0.015)


def test_one_document_gives_no_interval_and_no_p_value():
    assert Bootstrap(1).estimate(rows([3]), mean) == (3, None, None)
    assert Bootstrap(1).difference(rows([3]), rows([1]), mean) == (2, None, None, None)


def test_no_difference_has_a_p_value_of_one():
    assert Bootstrap(5).difference(rows(range(5)), rows(range(5)), mean) == (0, 0, 0, 1)


def test_pairing_finds_a_small_steady_gain_among_very_different_documents():
    values = np.arange(10) * 10.0
    difference = Bootstrap(10).difference(rows(values + 1), rows(values), mean)
    assert difference == pytest.approx((1, 1, 1, 1 / (SAMPLES + 1)))


def test_the_p_value_is_two_sided():
    # One document of two gains. A quarter of the samples lack it, and a quarter have it twice.
    better, worse = rows([1, 0]), rows([0, 0])
    p = Bootstrap(2).difference(better, worse, mean).p
    assert p == Bootstrap(2).difference(worse, better, mean).p == pytest.approx(0.5, abs=0.05)
