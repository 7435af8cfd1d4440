import json
from pathlib import Path

import pytest

from sucre import SucreError, Workbench

SOON = {"corpus": "demo-train", "features": "soon", "classifier": "tree"}


@pytest.fixture
def bench(workspace):
    with Workbench() as bench:
        yield bench


@pytest.fixture
def same(sucre):
    def check(findings, command):
        assert f"{findings}\n" == sucre.ok(command)
        assert json.loads(json.dumps(findings.json)) == json.loads(sucre.ok(f"{command} --json"))
        return findings

    return check


def test_testbed(bench, same):
    found = same(bench.testbed(run="demo", match="head"), "testbed --run demo --match head")
    stages, figures = found["stages"], found["figures"]["value"]
    assert stages["loss"].idxmax() == found.json["bottleneck"]
    assert stages.loc["links", "conll"] - figures["conll"] == pytest.approx(stages["loss"]["links"])
    assert stages["loss"].isna().tolist() == (stages["note"] != "").tolist()
    assert found["detection"].to_dict("index") == found.json["detection"]
    assert figures["gap"] == pytest.approx(figures["sr2"] - figures["sr1"])


def test_testbed_of_a_response_on_gold_markables(bench):
    bench.export(corpus="demo-dev", run="demo", out="response.conllu")
    found = bench.testbed(corpus="demo-dev", response="response.conllu")
    assert found["figures"].loc["conll", "value"] == bench.score(run="demo").loc["conll", "f1"]
    assert found["figures"].loc["sr1"].isna().all()
    assert found["detection"].empty


def test_compare_errors_and_explain(bench, same):
    bench.decode(corpus="demo-dev", model="demo.sucre", threshold=1, run="none")
    found = same(bench.compare("demo", "none", limit=2), "compare demo none --limit 2")
    assert found["metrics"].loc["muc", "other_f1"] == 0
    assert found["fixed"]["anaphor"].tolist() == [each["anaphor"] for each in found.json["fixed"]]
    assert list(bench.compare("demo", "demo")["broken"]) == list(found["fixed"])

    errors = same(bench.errors(run="none"), "errors --run none")
    assert errors["counts"].loc["false new", "all"] == len(errors["examples"]) > 3

    number = errors["examples"]["markable_id"].iloc[-1]
    why = bench.explain(run="demo", markable=number, reasons=2)
    same(why, f"explain --run demo --markable {number} --reasons 2")
    assert why["candidates"].loc[0, "text"] == why.json["candidates"][0]["markable"]["text"]
    assert why["reasons"].query("candidate == 0")["name"].tolist() == [
        reason["name"] for reason in why.json["candidates"][0]["reasons"]
    ]


def test_explaining_a_model(bench, same):
    bench.train(**SOON, out="tree.sucre")
    found = same(bench.explain(model="tree.sucre", depth=2), "explain --model tree.sucre --depth 2")
    assert found["most_used"]["percent"].sum() == pytest.approx(100, abs=1)
    assert found["rules"].to_dict("records") == found.json["rules"] != []


def test_ablate(bench, same):
    found = bench.ablate(**SOON, only="distance", folds=2, cache=False)
    options = "--features soon --classifier tree --only distance --folds 2 --no-cache"
    row = same(found, f"ablate --corpus demo-train {options}")["without"].loc["distance"]
    assert row["conll"] + row["worth"] == pytest.approx(found["figures"].loc["conll", "value"])
    assert row["features"] == ["distance"]
    assert bench.ablate(**SOON, only=["distance"], folds=2).json == found.json


def test_experiment(bench, same):
    found = bench.experiment("soon", "universal", corpus="demo-train", classifier="tree", seeds=1)
    same(found, "experiment soon universal --corpus demo-train --classifier tree --seeds 1")
    assert found["metrics"].loc["conll", "difference"] == found.json["difference"]
    assert found["seeds"].to_dict("records") == found.json["by_seed"]


def test_try(bench, same):
    found = same(bench.try_("m2h.pos", run="demo"), "try m2h.pos --run demo")
    for name in ("values", "examples"):
        assert found[name].to_dict("records") == found.json[name] != []
    assert found["figures"].loc["gain"].to_dict() == found.json["gain"]


def test_suggest(bench, same):
    Path("poor.fdl").write_text("m2.mrknum - m1.mrknum")
    bench.train(corpus="demo-train", features="poor.fdl", classifier="maxent", out="poor.sucre")
    bench.decode(corpus="demo-train", model="poor.sucre", run="poor")
    found = bench.suggest(run="poor", out="a.fdl", count=2)
    same(found, "suggest --run poor --out b.fdl --count 2")
    assert Path("a.fdl").read_bytes() == Path("b.fdl").read_bytes()
    assert [*bench.check("a.fdl")["name"][1:]] == [*found["features"]["name"]] != []


def test_report_and_view(bench, sucre):
    bench.report(run="demo", testbed=False, reasons=False, match="head")
    sucre.ok("report --run demo --no-testbed --no-reasons --match head --out other.html")
    assert Path("report.html").read_bytes() == Path("other.html").read_bytes()
    view = bench.view(run="demo", document="kite")
    assert f"{view!r}\n" == sucre.ok("chains --run demo --document kite")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda bench: bench.testbed(), "give --corpus with"),
        (lambda bench: bench.testbed(run="demo", threshold=0), "--threshold does not go with"),
        (lambda bench: bench.compare("demo", "demo", limit=-1), "cannot be negative"),
        (lambda bench: bench.ablate(**SOON, folds=1), "at least two folds"),
        (lambda bench: bench.errors(run="demo", match="heads"), "did you mean head"),
        (lambda bench: bench.explain(run="demo"), "give --markable ID"),
        (lambda bench: bench.view(), "give a run or a corpus"),
    ],
)
def test_mistakes(bench, call, message):
    with pytest.raises(SucreError, match=message):
        call(bench)
