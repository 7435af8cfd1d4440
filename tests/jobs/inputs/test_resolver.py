"""Finding the model that a command or a stored run names."""

import json
import shutil
from pathlib import Path

from sucre.resources import MODELS

EXPLAIN = "explain --json --document kite --text He --occurrence 1 --run"
INTERRUPT = "UPDATE run SET finished = FALSE"


def has_reasons(sucre, run):
    return bool(json.loads(sucre.ok(EXPLAIN, run))["candidates"][0]["reasons"])


def test_a_shipped_model_is_used_and_stored_by_its_name(sucre, workspace):
    sucre.ok("decode --corpus demo-dev --model en --run named")
    shutil.copy(MODELS["en"], "copy.sucre")
    sucre.ok("decode --corpus demo-dev --model copy.sucre --run copied")
    assert sucre.ok("chains --run named") == sucre.ok("chains --run copied")
    assert sucre.rows("SELECT model FROM run WHERE name = 'named'") == [("en",)]
    assert sucre.ok("explain --model en") == sucre.ok("explain --model copy.sucre")


def test_a_run_of_a_shipped_model_is_explained_wherever_the_file_was(sucre, workspace):
    shutil.copy(MODELS["en"], "gone.sucre")
    sucre.ok("decode --corpus demo-dev --model gone.sucre --run old")
    Path("gone.sucre").unlink()
    assert has_reasons(sucre, "old")


def test_the_users_own_file_goes_before_a_shipped_name(sucre, workspace):
    sucre.ok("decode --corpus demo-dev --model en --run shipped")
    shutil.copy("demo.sucre", "en")
    assert sucre.ok("explain --model en") == sucre.ok("explain --model demo.sucre")
    assert has_reasons(sucre, "shipped")


def test_an_unknown_model_lists_the_shipped_ones(sucre, workspace):
    assert "shipped one: en" in sucre.refusal("decode --corpus demo-dev --model english --run x")


def test_a_run_resumes_with_its_model_moved_but_not_with_another(sucre, workspace, trained):
    sucre.ok("sql --write", INTERRUPT)
    Path("demo.sucre").rename("moved.sucre")
    shutil.copy(trained("--classifier bayes --features soon"), "demo.sucre")
    decode = "decode --corpus demo-dev --run demo --model"
    assert "with other options" in sucre.refusal(decode, "demo.sucre")
    assert "Resuming" in sucre(decode, "moved.sucre").err
    assert has_reasons(sucre, "demo")


def test_a_run_of_an_earlier_releases_model_is_still_explained(sucre, workspace):
    sucre.ok(
        "decode --corpus demo-dev --run old --model", MODELS["en"].parent / "earlier/en-1.sucre"
    )
    [(options,)] = sucre.rows("SELECT options FROM run WHERE name = 'old'")
    as_released = json.dumps(json.loads(options) | {"model": "en"})
    update = "UPDATE run SET model = 'en', options = :options WHERE name = 'old'"
    sucre.ok("sql --write", update, "--param", f"options={as_released}")
    assert has_reasons(sucre, "old")
