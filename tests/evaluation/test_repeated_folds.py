import numpy as np
import pytest
from scipy import stats

from sucre.evaluation.bootstrap import Bootstrap
from sucre.evaluation.repeated_folds import RepeatedFolds, t_test


def mean(counts):
    return counts[0] / counts[1]


def as_counts(values):
    return np.stack([values, np.ones_like(values)], axis=-1)


def simulated(random, by_document, by_model, effect=0.0, documents=30):
    """Three seeds of three folds. Each document, model and pair of them has its own luck."""
    folds = np.array([random.permutation(documents) % 3 for _ in range(3)])
    of_models = np.take_along_axis(random.normal(0, by_model, (3, 3)), folds, 1)
    values = effect + random.normal(0, by_document, documents) + of_models
    return folds, as_counts(values + random.normal(0, 0.3, folds.shape))


def significant(trials, *luck, **options):
    random, found = np.random.default_rng(0), 0
    for _ in range(trials):
        folds, counts = simulated(random, *luck, **options)
        found += RepeatedFolds(folds).difference(counts, as_counts(folds * 0.0), mean).p < 0.05
    return found / trials


@pytest.mark.parametrize("luck", [(1, 0), (0, 1), (1, 0.4), (0, 0)])
def test_chance_is_called_significant_at_most_about_one_time_in_twenty(luck):
    assert significant(600, *luck) < 0.07


def test_resampling_documents_alone_mistakes_lucky_models_for_a_gain():
    random = np.random.default_rng(0)
    samples = (simulated(random, 0, 1)[1][0] for _ in range(40))
    found = [Bootstrap(30).difference(each, each * [0, 1], mean).p < 0.05 for each in samples]
    assert np.mean(found) > 0.3


def test_a_real_effect_is_found():
    assert significant(100, 1, 0.4, effect=1) > 0.9


def test_with_one_seed_it_is_the_paired_t_test():
    ours, theirs = np.random.default_rng(1).normal(size=(2, 1, 9))
    found = RepeatedFolds(np.arange(9)[None] % 3).difference(*map(as_counts, (ours, theirs)), mean)
    expected = stats.ttest_rel(ours[0], theirs[0])
    value = ours.mean() - theirs.mean()
    assert found == pytest.approx((value, *expected.confidence_interval(), expected.pvalue))


def test_two_variances_give_welchs_test():
    ours, theirs = np.array([1.0, 4, 2, 8]), np.array([0.5, 0.1, 0.9])
    parts = ((each.var(ddof=1) / len(each), len(each) - 1) for each in (ours, theirs))
    expected = stats.ttest_ind(ours, theirs, equal_var=False).pvalue
    assert t_test(ours.mean() - theirs.mean(), *parts).p == pytest.approx(expected)
