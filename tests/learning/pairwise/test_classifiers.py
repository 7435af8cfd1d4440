"""Our arrays give the predictions of the scikit-learn estimators that they were copied from."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from sucre.learning.pairwise import classifiers
from sucre.learning.pairwise.classifiers import DecisionTree, Examples, Linear
from sucre.learning.pairwise.estimators import Estimator

LINEAR = LogisticRegression()
MEMBERS = [("linear", LINEAR), ("tree", DecisionTreeClassifier(max_depth=3))]


@pytest.fixture
def examples():
    """A category, a boolean, a number and a constant, with gaps."""
    random, size = np.random.default_rng(0), 600
    columns = random.integers(1, 6, size), random.integers(0, 2, size), random.normal(size=size)
    matrix = np.column_stack([*columns, np.ones(size)]).astype(np.float32)
    labels = np.isin(columns[0], [2, 4]) + columns[1] + columns[2] + random.normal(size=size) > 1.5
    matrix[random.random(matrix.shape) < 0.15] = np.nan
    return Examples(matrix, [0], labels, random.uniform(1, 3, size), 0)


@pytest.fixture
def fitted(monkeypatch):
    """Each estimator that is fitted, with the matrix that it got."""
    seen, fit = [], classifiers.fit_estimator

    def record(estimator, parameters, matrix, examples):
        seen.append((estimator, matrix))
        return fit(estimator, parameters, matrix, examples)

    monkeypatch.setattr(classifiers, "fit_estimator", record)
    return seen


def test_tree(examples, fitted):
    ours = DecisionTree.fit("tree", examples, {"max_depth": 6})
    [(estimator, matrix)] = fitted
    assert estimator.get_depth() == 6
    assert ours.predict(examples.matrix) == pytest.approx(estimator.predict_proba(matrix)[:, 1])


@pytest.mark.parametrize("name", ["svm", "maxent"])
def test_linear(name, examples, fitted):
    ours = Linear.fit(name, examples, {})
    [(estimator, matrix)] = fitted
    expected = expit(estimator.decision_function(matrix))
    assert ours.predict(examples.matrix) == pytest.approx(expected, abs=1e-5)


def test_bayes_divides_the_log_odds_by_the_root_of_the_feature_count(examples, fitted):
    ours = Linear.fit("bayes", examples, {})
    [(estimator, matrix)] = fitted
    log_odds = np.diff(estimator.predict_log_proba(matrix))[:, 0]
    assert ours.predict(examples.matrix) == pytest.approx(expit(log_odds / 2), abs=1e-5)


@pytest.mark.parametrize("name", ["bayes", "svm", "maxent"])
def test_a_value_unseen_in_training_is_no_evidence(name, examples):
    examples.matrix[:, 3] = 1
    shares = np.zeros((1, 4))
    Linear.fit(name, examples, {}).predict(np.float32([[0, 1, 0.5, np.nan]]), shares)
    assert shares[0, [0, 3]].tolist() == [0, 0]


def test_shares_add_up_to_the_score(examples):
    tree, linear = DecisionTree.fit("tree", examples, {}), Linear.fit("maxent", examples, {})
    chances = tree.predict(examples.matrix, shares := np.zeros(examples.matrix.shape))
    assert shares.sum(axis=1) + tree.chances[0] == pytest.approx(chances)
    chances = linear.predict(examples.matrix, shares := np.zeros(examples.matrix.shape))
    assert expit(shares.sum(axis=1) + linear.bias) == pytest.approx(chances)


@pytest.mark.parametrize(
    ("path", "parameters"),
    [
        ("sklearn.ensemble.HistGradientBoostingClassifier", {"max_iter": 10}),
        ("sklearn.ensemble.GradientBoostingClassifier", {"n_estimators": 20}),
        ("sklearn.linear_model.RidgeClassifier", {}),
        ("sklearn.linear_model.SGDClassifier", {"loss": "log_loss", "random_state": 3}),
        ("sklearn.neighbors.KNeighborsClassifier", {}),
        ("sklearn.neural_network.MLPClassifier", {"hidden_layer_sizes": (8,), "solver": "lbfgs"}),
        ("sklearn.svm:SVC", {}),
        ("sklearn.calibration.CalibratedClassifierCV", {}),
        ("sklearn.calibration.CalibratedClassifierCV", {"method": "isotonic"}),
        ("sklearn.gaussian_process.GaussianProcessClassifier", {}),
        ("sklearn.ensemble.VotingClassifier", {"estimators": MEMBERS, "voting": "soft"}),
        ("sklearn.ensemble.StackingClassifier", {"estimators": MEMBERS}),
        ("sklearn.multiclass.OutputCodeClassifier", {"estimator": LINEAR, "code_size": 5}),
        ("sklearn.model_selection.TunedThresholdClassifierCV", {"estimator": LINEAR}),
        (
            "sklearn.model_selection.GridSearchCV",
            {"estimator": LINEAR, "param_grid": {"C": [1, 2]}, "scoring": "f1"},
        ),
        ("sklearn.pipeline.Pipeline", {"steps": [("best", SelectKBest(k=3)), ("last", LINEAR)]}),
    ],
)
def test_estimators_learn_and_are_restored_without_trust(path, parameters, examples):
    estimator = Estimator.fit(path, examples, parameters)
    confidence = estimator.predict(examples.matrix)
    assert np.corrcoef(confidence, examples.labels)[0, 1] > 0.35
    restored = Estimator.from_state(estimator.state(), ())
    assert restored.predict(examples.matrix).tolist() == confidence.tolist()
