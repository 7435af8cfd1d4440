"""A bad parameter, or a LightGBM that cannot load, gets one line and nothing else."""

import sys
from pathlib import Path

import pytest

TRAIN = "train --corpus demo-train --features soon --out new.sucre"
BOOSTED, NEIGHBOURS = "lightgbm.LGBMClassifier", "sklearn.neighbors.KNeighborsClassifier"


@pytest.mark.parametrize(
    ("classifier", "parameter", "expected"),
    [
        ("ranker", "feature_fraction=2", "feature_fraction must be from 0 to 1, not 2"),
        ("ranker", "num_leaves=1", "num_leaves must be from 2 to 131,072"),
        ("ranker", "max_depth=9999999999", "max_depth must be from"),
        ("ranker", "learning_rate=1e999", "learning_rate must be from"),
        ("ranker", "num_leaves=true", "num_leaves must be"),
        ("tree", "depth=3", "did you mean max_depth?"),
        ("tree", f"max_depth={10**30}", "cannot be trained"),
        ("tree", "class_weight={0:0,1:0}", "divided by zero"),
        ("bayes", "alpha=0", "divided by zero"),
        ("maxent", "solver=fast", "'solver' parameter"),
        (BOOSTED, "feature_fraction=2", "(feature_fraction) <= (1.0)\n"),
        (BOOSTED, "num_leafs=3", "no parameter 'num_leafs'"),
        (NEIGHBOURS, "n_neighbors=1000000", "cannot score the links"),
        ("sklearn.naive_bayes.GaussianNB", "var_smoothing=0", "not a number"),
    ],
)
def test_a_bad_parameter_is_named(classifier, parameter, expected, sucre, workspace, capfd):
    message = sucre.refusal(TRAIN, "--classifier", classifier, "--param", parameter)
    assert expected in message and message.count("\n") == 1
    assert capfd.readouterr() == ("", "") and not Path("new.sucre").exists()


@pytest.mark.parametrize("options", ["svm --param C=-1", f"{NEIGHBOURS} --param n_neighbors=0"])
def test_a_value_is_checked_before_the_corpus_is_read(options, sucre, workspace):
    assert "must be" in sucre.refusal(f"train --corpus absent --out x --classifier {options}")


def test_lightgbms_estimator_prints_nothing_of_its_own(sucre, workspace):
    parameters = "--param n_estimators=5 --param feature_fraction=0.5"
    assert sucre.ok(f"{TRAIN} --classifier {BOOSTED} {parameters}").count("\n") == 1
    decode = "decode --corpus demo-dev --model new.sucre --run new --trust lightgbm"
    assert "LightGBM" not in sucre.ok(decode)


@pytest.mark.filterwarnings("default")
def test_an_estimators_warning_is_a_note(sucre, workspace):
    code, _, notes = sucre(
        f"{TRAIN} --classifier sklearn.ensemble.RandomForestClassifier",
        *("--param", "n_estimators=2", "--param", "oob_score=true"),
    )
    assert code == 0 and notes.count("RandomForestClassifier warns: Some inputs") == 1


@pytest.mark.parametrize(("platform", "remedy"), [("darwin", "libomp"), ("linux", "libgomp1")])
def test_without_openmp_only_boosted_training_fails(
    platform, remedy, sucre, workspace, monkeypatch
):
    Path("lightgbm.py").write_text("raise OSError('Library not loaded\\nReferenced from')")
    monkeypatch.syspath_prepend(workspace)
    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    sucre.ok("decode --corpus demo-dev --model demo.sucre --run new")
    sucre.ok(f"{TRAIN} --classifier maxent")
    monkeypatch.setattr(sys, "platform", platform)
    for classifier in ("ranker", BOOSTED):
        [message] = sucre.refusal(TRAIN, "--classifier", classifier).splitlines()
        assert f"install {remedy}`" in message
