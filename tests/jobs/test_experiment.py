import json
from pathlib import Path

import pytest

from tests.jobs.clans import BASE, RULE

OPTIONS = "--corpus train --classifier maxent --folds 2 --seeds 2"


@pytest.fixture(autouse=True)
def better(clan_workspace):
    Path("better.fdl").write_text(f"{BASE}same_clan: {RULE}\n")


def test_the_difference_is_the_first_file_less_the_other(sucre):
    result = json.loads(sucre.ok(f"experiment better.fdl base.fdl {OPTIONS} --json"))
    assert (result["documents"], result["folds"], result["seeds"]) == (16, 2, 2)
    assert 30 < result["low"] < result["difference"] < result["high"] and result["p"] < 0.01
    by_seed = [each["f1"] - each["other_f1"] for each in result["by_seed"]]
    assert by_seed[0] != by_seed[1] and result["difference"] == pytest.approx(sum(by_seed) / 2)
    assert "base.fdl is worse than better.fdl" in sucre.ok(
        f"experiment base.fdl better.fdl {OPTIONS}"
    )


def test_a_file_does_not_differ_from_itself(sucre):
    result = json.loads(sucre.ok(f"experiment base.fdl base.fdl {OPTIONS} --json"))
    assert [result[key] for key in ("difference", "low", "high", "p")] == [0, 0, 0, 1]


def test_ablate_and_workers_give_the_same_figures(sucre):
    result = json.loads(sucre.ok(f"experiment better.fdl base.fdl {OPTIONS} --json --jobs 2"))
    ablation = json.loads(
        sucre.ok(f"ablate --features better.fdl --only same_clan {OPTIONS} --json")
    )
    expected = [result[key] for key in ("difference", "low", "high", "p")]
    assert list(ablation["without"]["same_clan"]["worth"].values()) == pytest.approx(expected)


def test_one_seed_and_compare_say_what_their_intervals_leave_out(sucre):
    assert "With one seed" in sucre.ok(f"experiment better.fdl base.fdl {OPTIONS} --seeds 1")
    assert "leave out the luck of training" in " ".join(sucre.ok("compare dev dev").split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("better.fdl bsae.fdl", "there is no feature file 'bsae.fdl'"),
        ("better.fdl base.fdl --seeds 0", "--seeds must be from 1"),
        ("better.fdl base.fdl --folds 17", "17 folds need as many documents"),
    ],
)
def test_mistakes(sucre, arguments, message):
    assert message in sucre.refusal(f"experiment {arguments} --corpus train")
