import lightgbm
import numpy as np
import pytest

from sucre.learning.boosted.conversion import from_lightgbm


def table(random, categories, gaps):
    """Two categories, two numbers and a boolean. The second number has gaps only if all do."""
    columns = [random.integers(0, size, 900) for size in (categories, 3)]
    columns += [*random.normal(size=(2, 900)), random.integers(0, 2, 900)]
    matrix = np.column_stack(columns).astype(np.float32)
    matrix[random.random(matrix.shape) < [0.1, 0.1, 0.1, gaps, 0.1]] = np.nan
    return matrix


@pytest.mark.parametrize("leaves", [2, 31])
@pytest.mark.parametrize("extra_trees", [False, True])
def test_scores_are_lightgbms_also_for_values_that_it_never_saw(leaves, extra_trees):
    random = np.random.default_rng(leaves)
    matrix = table(random, 12, gaps=0)
    targets = np.nansum(np.sin(3 * matrix), axis=1) + np.isnan(matrix).sum(1)
    settings = {"num_leaves": leaves, "extra_trees": extra_trees, "min_data_per_group": 5}
    data = lightgbm.Dataset(matrix, targets, categorical_feature=[0, 1])
    booster = lightgbm.train({**settings, "max_bin": 63, "verbosity": -1}, data, 25)
    trees = from_lightgbm(booster.dump_model()["tree_info"], 5)
    unseen = np.vstack([matrix, table(random, 20, gaps=0.1)])
    assert trees.scores(unseen) == pytest.approx(booster.predict(unseen))
    assert trees.contributions(unseen).sum(1) == pytest.approx(booster.predict(unseen))
    assert trees.gains == pytest.approx(booster.feature_importance("gain"), rel=1e-4)


def test_no_trees_say_nothing():
    trees, matrix = from_lightgbm([], 2), np.float32([[1, np.nan]])
    assert trees.scores(matrix).tolist() == [0]
    assert trees.contributions(matrix).tolist() == [[0, 0, 0]]


def test_joined_trees_score_and_explain_as_the_sum_of_both():
    random = np.random.default_rng(0)

    def grown(categories, leaves):
        matrix = table(random, categories, gaps=0.1)
        data = lightgbm.Dataset(
            matrix, np.nansum(np.sin(3 * matrix), 1), categorical_feature=[0, 1]
        )
        booster = lightgbm.train({"num_leaves": leaves, "verbosity": -1}, data, 25)
        return from_lightgbm(booster.dump_model()["tree_info"], 5)

    parts = [grown(4, 3), grown(12, 31), from_lightgbm([], 5)]
    joined, matrix = parts[0].joined(parts[1]).joined(parts[2]), table(random, 20, gaps=0.1)
    assert joined.scores(matrix) == pytest.approx(sum(each.scores(matrix) for each in parts))
    shares = sum(each.contributions(matrix) for each in parts)
    assert joined.contributions(matrix) == pytest.approx(shares)
