import inspect
import subprocess
import sys

import pandas as pd
import pytest

import sucre
from sucre.cli.app import app
from sucre.pipeline.demo import DEMO_FOLDER

DEV = DEMO_FOLDER / "dev.conllu"
METHODS = [name for name in vars(sucre.Workbench) if name[0] != "_" and name != "close"]


def test_the_public_names():
    assert dir(sucre) == ["Function", "SucreError", "Workbench", "score"]
    assert [getattr(sucre, name).__name__ for name in sucre.__all__] == sucre.__all__
    assert not hasattr(sucre, "Database")


def test_importing_loads_no_heavy_library():
    code = "import sys, sucre.cli.app; from sucre import SucreError; print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    heavy = {"numpy", "pandas", "sqlalchemy", "pyarrow", "sklearn", "lightgbm", "lark"}
    assert not heavy & set(printed.decode().split())


@pytest.mark.parametrize("name", METHODS)
def test_methods_take_their_commands_options(name):
    commands = {each.callback.__name__: each.callback for each in app.registered_commands}
    options = inspect.signature(commands[name]).parameters
    for each in list(inspect.signature(getattr(sucre.Workbench, name)).parameters.values())[1:]:
        assert each.name in options
        if each.default not in (each.empty, ()):
            assert each.default == options[each.name].default


def test_the_whole_job(db, tmp_path, capsys):
    model, out = tmp_path / "m.sucre", str(tmp_path / "out.conllu")
    with sucre.Workbench(db) as bench:
        bench.load([DEMO_FOLDER / "train.conllu"], corpus="train", language="en")
        loaded = bench.load(str(DEV), corpus="dev", language="en")
        assert loaded.to_dict("records") == bench.corpora().tail(1).to_dict("records")
        assert bench.check("soon").iloc[0].tolist() == ["link", "distance", "number"]
        trained = bench.train(
            corpus="train", out=model, features="soon", classifier="tree", param={"max_depth": 6}
        )
        assert trained.loc[0, ["classifier", "features"]].tolist() == ["tree", 12]
        bench.decode(corpus="dev", run="first", model=model)
        scores, chains = bench.score(run="first"), bench.chains(run="first", singletons=True)
        bench.export(corpus="dev", run="first", out=out)
        assert set(bench.chains(corpus="dev", document="kite")["document"]) == {"kite"}
    assert list(scores) == ["recall", "precision", "f1"]
    assert scores.loc["muc", "f1"] > 50
    pd.testing.assert_frame_equal(sucre.score(DEV, out), scores)
    assert (len(chains), chains.loc[0, "text"]) == (68, "Laura Finch")
    assert capsys.readouterr().out == ""


def test_the_default_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUCRE_DB", "named.db")
    sucre.Workbench().close()
    assert [path.name for path in tmp_path.iterdir()] == ["named.db"]
    monkeypatch.delenv("SUCRE_DB")
    sucre.Workbench().close()
    assert (tmp_path / "sucre.db").exists()


@pytest.mark.parametrize("progress", [False, True])
def test_notes_are_logged_or_printed(tmp_path, caplog, capsys, progress):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "dev.conllu").write_bytes(DEV.read_bytes())
    (tmp_path / "in" / "100%.xyz").write_text("Some prose.")
    with sucre.Workbench(tmp_path / "test.db", progress) as bench:
        bench.load(tmp_path / "in", corpus="dev")
    assert ("passed over" in capsys.readouterr().err) == progress
    assert ("passed over" in caplog.text) != progress


def test_a_wrong_choice_lists_the_right_ones(tmp_path):
    with pytest.raises(sucre.SucreError, match="did you mean head"):
        sucre.score(DEV, DEV, match="heads")
    with sucre.Workbench(tmp_path / "test.db") as bench:
        with pytest.raises(sucre.SucreError, match="did you mean noun"):
            bench.score(run="first", mode="nouns")
        with pytest.raises(sucre.SucreError, match="did you mean word"):
            bench.import_features("f.csv", level="words")
