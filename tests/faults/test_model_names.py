"""A name that a model file holds imports nothing by itself."""

import sys
from pathlib import Path

import pytest

from sucre.learning.archive import read_archive, write_archive


@pytest.mark.parametrize(
    "change",
    [
        lambda state: state["description"].update(classifier="bystander.Estimator"),
        lambda state: state.update(features=f"{state['features']}\nx: bystander(m1h.string)\n"),
    ],
    ids=["classifier", "function"],
)
def test_a_module_named_in_a_model_is_not_imported(change, sucre, workspace, monkeypatch):
    Path("bystander.py").write_text("class Estimator: ...\n")
    monkeypatch.syspath_prepend(workspace)
    change(state := read_archive(Path("demo.sucre")))
    with Path("other.sucre").open("wb") as out:
        write_archive(state, out)
    assert "other.sucre" in sucre.refusal("decode --corpus demo-dev --model other.sucre --run r")
    assert "bystander" not in sys.modules
    assert sucre.rows("SELECT name FROM run") == [("demo",)]
