"""What a release stored must open in every later one. Never change the files in these folders.

Each folder has a model format's models of the demo corpus, and a database with a run of each.
"""

import gzip
from pathlib import Path

import pytest

MODELS = sorted(Path(__file__).parent.glob("*/*.sucre"))


@pytest.mark.parametrize("model", MODELS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_an_old_model_decodes_an_old_database_as_it_did(model, sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sucre.db").write_bytes(
        gzip.decompress((model.parent / "database.sqlite.gz").read_bytes())
    )
    sucre.ok("decode --corpus demo-dev --run again --model", model)
    assert sucre.ok("chains --run again") == sucre.ok("chains --run", model.stem)
    then, now = (
        sorted(confidence for _, confidence in sucre.links(run).values())
        for run in (model.stem, "again")
    )
    assert then and now == pytest.approx(then, abs=1e-4)
