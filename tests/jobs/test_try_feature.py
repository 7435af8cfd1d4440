import json
from pathlib import Path

import pytest

from sucre import Workbench
from sucre.jobs import try_feature
from tests.jobs.clans import RULE


def tried(sucre, expression, options):
    return json.loads(sucre.ok(f"try --json {options}", expression))


def by_value(result, column):
    return {each["value"]: each[column] for each in result["values"]}


def test_the_counts_are_those_of_the_feature_table_and_the_errors(sucre, workspace):
    Path("one.fdl").write_text("agree: m1h.gender == m2h.gender")
    with Workbench() as bench:
        table = bench.extract("one.fdl", corpus="demo-dev")
        bench.decode(corpus="demo-dev", model="demo.sucre", run="poor", threshold=0.9)
        errors = bench.errors(run="poor")["counts"]["all"]
    result = tried(sucre, "m1h.gender == m2h.gender", "--run poor")
    values = table["agree"].map({0: "false", 1: "true"}).fillna("missing")
    assert by_value(result, "links") == values.value_counts().to_dict()
    assert by_value(result, "coreferent") == table["status"].groupby(values).sum().to_dict()
    assert (result["links"], result["fires"]) == (len(table), table["agree"].sum())
    assert result["missing"] == table["agree"].isna().sum() > 0
    wrong, missed = (sum(by_value(result, name).values()) for name in ("wrong", "missed"))
    assert wrong == errors["false anaphor"] + errors["wrong antecedent"]
    assert missed == errors["false new"] + errors["wrong antecedent"] > 0


def test_only_what_the_model_lacks_separates_its_errors(sucre, clan_workspace):
    assert tried(sucre, RULE, "--run dev")["gain"]["low"] > 50
    for useless in ("same_number", "m1h.lemma == m2h.lemma", "m2h.lemma", "length(m1h)", "true"):
        assert not tried(sucre, useless, "--run dev")["separates"]
    Path("better.fdl").write_text(f'include "base"\n{RULE} && m2.mrknum - m1.mrknum < 12')
    sucre.ok("train --corpus train --features better.fdl --classifier maxent --out better.sucre")
    sucre.ok("decode --corpus dev --model better.sucre --run better")
    known = tried(sucre, "feature_3", "--run better")
    assert by_value(known, "coreferent")["true"] == known["fires"] and not known["separates"]


def test_examples_are_links_on_which_it_fires(sucre, clan_workspace):
    examples = tried(sucre, 'm1h == "tam" && m2h == "ori"', "--run dev --examples 3")["examples"]
    assert {each["outcome"] for each in examples} >= {"wrong", "missed", "rejected"}
    assert {(each["antecedent"], each["anaphor"]) for each in examples} == {
        ("[tam] go", "[ori] go")
    }


def test_numbers_come_in_ranges_and_rare_strings_together(sucre, clan_workspace):
    ranges = list(by_value(tried(sucre, "distance", "--run dev"), "links"))
    assert ranges[:2] == ["1", "2"] and ranges[-1].endswith(" to 29")
    pairs = tried(sucre, 'm1h + " " + m2h', "--run dev")
    assert pairs["values"][-1]["value"] == "24 more"
    assert sum(by_value(pairs, "links").values()) == pairs["links"] == pairs["fires"]


def test_it_can_use_the_names_of_the_run_and_of_a_file(sucre, workspace):
    Path("more.fdl").write_text("let long(x) = x.words > 1")
    named = tried(sucre, 'long(m2) && m1.kind == "name"', "--run demo --features more.fdl")
    assert 0 < named["fires"] < named["links"]
    assert tried(sucre, "count(e1) > 1", "--run demo")["fires"] > 0


def test_other_kinds_of_run(sucre, workspace):
    sucre.ok("decode --corpus demo-dev --rules rules-en --markables detected --run rules")
    assert sum(by_value(tried(sucre, "m2.words", "--run rules"), "right").values()) > 10
    sucre.ok("train --corpus demo-train --features soon --classifier tree --out gone.sucre")
    sucre.ok("decode --corpus demo-dev --model gone.sucre --run gone")
    before = tried(sucre, "m2.words", "--run gone")["values"]
    Path("gone.sucre").unlink()
    code, out, err = sucre("try m2.words --run gone --json")
    assert (code, json.loads(out)["values"]) == (0, before) and "Only the scores of the" in err


def test_it_says_when_it_samples_or_the_model_saw_the_documents(sucre, clan_workspace, monkeypatch):
    assert "documents" not in sucre("try distance --run dev").err
    monkeypatch.setattr(try_feature, "MARKABLES", 100)
    notes = sucre("try distance --run train").err
    assert "a sample of 3 of the run's 16" in notes and "trained on 3 of these" in notes
    assert tried(sucre, "distance", "--run train --documents 99")["documents"] == 16


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("m1h.lema == m2h.lemma", "expression:1:5: a word has no 'lema'"),
        ("markable long: m.words > 1", "give the expression of a link feature"),
        ("", "give the expression of a link feature"),
    ],
)
def test_mistakes(sucre, workspace, expression, message):
    assert message in sucre.refusal("try --run demo", expression)
