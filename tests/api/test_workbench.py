import inspect
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import sucre
from sucre.cli.commands import app
from sucre.resources import DEMO_FOLDER
from tests.command_line import CommandLine

DEV = DEMO_FOLDER / "dev.conllu"
COMMANDS = {each.name.replace("-", "_"): each.callback for each in app.registered_commands}
COMMANDS["try_"] = COMMANDS.pop("try")  # a keyword of Python
OF_THE_TERMINAL = {"db", "as_json", "as_csv"}
# `sucre.resolve` takes a text and returns objects, where the command reads and writes files.
OF_FILES = {"paths", "format", "out", "encoding", "skip_invalid"}
SETTLED_LATER = {
    ("score", "by_file"),
    ("score", "mode"),
    ("resolve", "text_field"),
    ("resolve", "id_field"),
}


def test_the_public_names():
    functions = ["resolve", "resolve_many", "score", "serve"]
    assert dir(sucre) == ["Function", "SucreError", "Workbench", *functions]
    assert [getattr(sucre, name).__name__ for name in sucre.__all__] == sucre.__all__
    assert not hasattr(sucre, "Database")


def imported_by(code):
    command = [sys.executable, "-c", f"import sys, sucre; {code}; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, check=True, text=True).stdout.split())


def test_importing_loads_no_heavy_library():
    heavy = {"numpy", "pandas", "sqlalchemy", "pyarrow", "sklearn", "lightgbm", "lark"}
    assert not heavy & imported_by("import sucre.cli.commands; sucre.SucreError")


def test_rules_and_extraction_load_no_learner(workspace):
    code = (
        "bench = sucre.Workbench(); bench.extract('soon', corpus='demo-dev'); "
        "bench.decode(corpus='demo-dev', rules='rules-universal', run='rules')"
    )
    assert not {"sklearn", "lightgbm"} & imported_by(code)


def counterparts(name):
    owners = {sucre: sucre.__all__, sucre.Workbench: dir(sucre.Workbench)}
    wanted = {name, f"{name}_many"}
    return [getattr(owner, each) for owner, names in owners.items() for each in wanted & {*names}]


def parameters(name):
    listed = (inspect.signature(each).parameters.values() for each in counterparts(name))
    return [each for some in listed for each in some if each.name != "self"]


def test_every_method_but_two_is_a_command():
    methods = {name for name in dir(sucre.Workbench) if not name.startswith("_")}
    assert methods - COMMANDS.keys() == {"close", "view"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_counterpart_with_its_options(name):
    options = inspect.signature(COMMANDS[name]).parameters
    expected = {option.removeprefix("no_") for option in options} - OF_THE_TERMINAL
    if name == "resolve":
        expected = expected - OF_FILES - {"jobs"} | {"text", "texts", "batch_size"}
    if name == "score":
        expected.add("by_file")  # the terminal has room for both tables, and a frame for one
    if name == "serve":
        expected.add("db")  # it is no method
    assert counterparts(name)
    assert {each.name for each in parameters(name)} == expected


@pytest.mark.parametrize("name", COMMANDS)
def test_the_defaults_are_the_commands(name):
    options = inspect.signature(COMMANDS[name]).parameters
    for each in (each for each in parameters(name) if each.name in options):
        if each.default is not each.empty and (name, each.name) not in SETTLED_LATER:
            default = options[each.name].default
            default = str(default) if isinstance(default, Path) else default
            assert (None if each.default == () else each.default) == default, each.name


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_lists_every_argument(name):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    rows = "".join(re.findall(rf"^\| `(?:sucre\.)?{name}(?:_many)?\(.*", manual, re.MULTILINE))
    assert rows
    assert {each.name for each in parameters(name)} <= set(re.findall(r"\w+", rows))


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
    with sucre.Workbench() as bench:
        bench.load(DEV, corpus="dev")
    assert [path.name for path in tmp_path.iterdir()] == ["named.db"]
    monkeypatch.delenv("SUCRE_DB")
    with sucre.Workbench() as bench:
        bench.load(DEV, corpus="dev")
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


def test_decoding_options_reach_the_run(workspace):
    command = CommandLine()
    command.ok("decode --corpus demo-dev --rules rules-universal --detector dependencies --run a")
    with sucre.Workbench() as bench:
        options = {"corpus": "demo-dev", "rules": "rules-universal", "detector": "dependencies"}
        bench.decode(**options, run="b", jobs=2)
        ours, theirs = (bench.chains(run=run)[["document", "text"]] for run in "ab")
        pd.testing.assert_frame_equal(ours, theirs)
        records = bench.sql("SELECT options FROM run WHERE name IN ('a', 'b')")["options"]
        assert records[0] == records[1]
        with pytest.raises(sucre.SucreError, match="'nonsense'"):
            bench.decode(**options, run="c", convention="nonsense")
        with pytest.raises(sucre.SucreError, match="cannot share the SQLite file"):
            bench.decode(**options, run="c", scheduler="unused")
        query = bench.extract("soon", corpus="demo-dev", show_sql=True)
    assert command.ok("extract soon --corpus demo-dev --show-sql") == f"{query}\n"


def test_the_demo_leaves_what_the_command_does(demo_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with sucre.Workbench() as ours, sucre.Workbench(demo_folder / "sucre.db") as theirs:
        ours.demo()
        pd.testing.assert_frame_equal(ours.chains(run="demo"), theirs.chains(run="demo"))
