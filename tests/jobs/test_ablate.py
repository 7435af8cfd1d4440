import json
import re

import pytest

from sucre.analysis.experiments import cross_validation, experiment
from tests.analysis.experiments.test_ablation import FEATURES

ABLATE = "ablate --corpus demo-train --features own.fdl --classifier tree --folds 2 --seeds 2"


@pytest.fixture
def own(workspace):
    (workspace / "own.fdl").write_text(FEATURES)
    return workspace / "own.fdl"


def test_worth_is_what_the_file_without_the_group_loses(sucre, own):
    result = json.loads(sucre.ok(ABLATE, "--json"))
    without = result["without"]
    assert (result["documents"], result["folds"]) == (12, 2)
    assert without["constant"]["worth"] == {"value": 0, "low": 0, "high": 0, "p": 1}
    assert without["strings"]["worth"]["value"] > 3
    worths = [each["worth"]["value"] for each in without.values()]
    assert worths == sorted(worths, reverse=True)
    own.write_text(re.sub("same_.*\n", "", FEATURES))
    smaller = json.loads(sucre.ok(ABLATE, "--json", "--only", "constant"))["conll"]["value"]
    assert without["strings"]["conll"] == smaller
    assert without["strings"]["worth"]["value"] == pytest.approx(result["conll"]["value"] - smaller)


def test_no_document_is_scored_by_a_model_that_saw_it(sucre, own, monkeypatch):
    seen, scored, fit, count = [], [], cross_validation.train_model, experiment.count

    def watched_fit(given, *rest):
        seen[:] = [document.name for document in given.keys]
        return fit(given, *rest)

    def watched_count(key, *rest):
        scored.append((key.name in seen, len(seen)))
        return count(key, *rest)

    monkeypatch.setattr(cross_validation, "train_model", watched_fit)
    monkeypatch.setattr(experiment, "count", watched_count)
    sucre.ok(ABLATE, "--only", "gender")
    assert scored == [(False, 6)] * 48


def test_the_cache_options_are_accepted_and_do_nothing(sucre, own):
    before, plain = set(own.parent.iterdir()), sucre(ABLATE, "--only", "gender")
    assert plain.code == 0
    assert sucre(ABLATE, "--only", "gender", "--cache", "kept")[:2] == plain[:2]
    assert sucre(ABLATE, "--only", "gender", "--no-cache")[:2] == plain[:2]
    assert set(own.parent.iterdir()) == before


def test_the_ranker_in_the_quick_setting(sucre, workspace):
    out = sucre.ok("ablate --corpus demo-train --features soon --quick --only string_match")
    assert "12 documents in 2 folds" in out
    assert re.search(r"^string_match +1 +[\d.]+ +[+-]\d", out, re.MULTILINE)
