import json
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from sucre.corpus.errors import SucreError
from sucre.resolver import archive
from sucre.resolver.archive import FORMAT, read_archive, write_archive
from sucre.resolver.model import read_model

STATE = {"name": "Zoë", "weights": [np.arange(3.0)], "trees": b"text", "none": None}


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "mine.sucre"
    with path.open("wb") as out:
        write_archive(STATE, out)
    return path


def rewrite(path, name, change):
    with ZipFile(path) as source:
        members = {each: source.read(each) for each in source.namelist()}
    with ZipFile(path, "w") as target:
        for each, data in members.items():
            target.writestr(each, change(data) if each == name else data)


def test_round_trip(model):
    np.testing.assert_equal(read_archive(model), STATE)


def test_any_truncation_is_refused(model):
    whole = model.read_bytes()
    for length in range(0, len(whole), 7):
        model.write_bytes(whole[:length])
        with pytest.raises(SucreError, match=r"mine\.sucre .*truncated"):
            read_archive(model)


def test_a_changed_byte_is_refused_or_harmless(model):
    whole = model.read_bytes()
    for place in range(len(whole)):
        model.write_bytes(whole[:place] + bytes([whole[place] ^ 0x0C]) + whole[place + 1 :])
        try:
            np.testing.assert_equal(read_archive(model), STATE)
        except SucreError as error:
            assert "mine.sucre" in str(error)


def test_an_altered_member_is_named(model):
    rewrite(model, "model.json", lambda data: data.replace(b"name", b"fame"))
    with pytest.raises(SucreError, match=r"mine\.sucre was altered.*model\.json"):
        read_archive(model)


def test_a_newer_format_asks_for_an_upgrade(model):
    rewrite(model, "manifest.json", lambda _: json.dumps({"format": FORMAT + 1}))
    with pytest.raises(SucreError, match=r"mine\.sucre .*newer release.*Upgrade"):
        read_archive(model)


def test_the_unpacked_size_is_limited(model, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 100)
    with pytest.raises(SucreError, match="at most"):
        read_archive(model)


def test_an_archive_of_something_else_is_no_model(model):
    with pytest.raises(SucreError, match=r"mine\.sucre is not a SUCRE model"):
        read_model(model)


OWN_ESTIMATOR = """
from sklearn.base import BaseEstimator

class FirstColumn(BaseEstimator):
    def fit(self, matrix, labels):
        self.fitted_ = True

    def predict(self, matrix):
        return 1 - matrix[:, 0]
"""


def test_nothing_outside_scikit_learn_is_imported_without_trust(sucre, workspace, monkeypatch):
    Path("own_estimator.py").write_text(OWN_ESTIMATOR)
    monkeypatch.syspath_prepend(workspace)
    sucre.ok("train --corpus demo-train --features soon --out own.sucre",
             "--classifier", "own_estimator.FirstColumn")  # fmt: skip
    del sys.modules["own_estimator"]
    decode = "decode --corpus demo-dev --model own.sucre --run own"
    for trust in ("", "--trust own"):
        message = sucre.refusal(f"{decode} {trust}")
        assert "own.sucre" in message and "--trust own_estimator.FirstColumn" in message
        assert "own_estimator" not in sys.modules
    sucre.ok(f"{decode} --trust own_estimator")
    assert sucre.links("own")
