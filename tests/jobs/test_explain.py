import json
import math
from pathlib import Path

import pytest

SHE = "--document library --text she"


def explained(sucre, line, *arguments):
    return json.loads(sucre.ok(f"explain --json {line}", *arguments))


def by_rules(sucre, rules, options="", markable=SHE):
    Path("own.fdl").write_text(rules)
    sucre.ok(f"decode --corpus demo-dev --rules own.fdl --run own {options}")
    return explained(sucre, f"--run own {markable}")


def gold_candidate(explanation):
    return next(each for each in explanation["candidates"] if each["correct"])


def test_the_candidates_are_the_runs_own(sucre, workspace):
    found = explained(sucre, f"--run demo {SHE}")
    best = found["candidates"][0]
    stored = sucre.links("demo")[best["markable"]["id"], found["markable"]["id"]]
    assert stored == (best["chosen"], pytest.approx(best["confidence"]))
    assert (found["considered"], found["gold_antecedent"]["text"]) == (4, "Laura Finch")
    assert explained(sucre, "--run demo --markable", found["markable"]["id"]) == found
    assert explained(sucre, f"--corpus demo-dev --model demo.sucre {SHE}") == found


def test_shares_in_brackets_are_always_listed_and_the_rest_summed(sucre, workspace):
    few, every = (
        {r["name"]: r["share"] for r in explanation["candidates"][0]["reasons"]}
        for explanation in (explained(sucre, f"--run demo {SHE} --reasons {n}") for n in (1, 9999))
    )
    bracketed = {name for name in every if name.startswith("(")}
    assert bracketed and bracketed | {"(all others)"} < few.keys()
    assert len(few) == len(bracketed) + 2
    assert sum(few.values()) == pytest.approx(sum(every.values()))


def test_the_shares_of_rules_add_up_to_the_confidence(sucre, workspace):
    best = explained(sucre, f"--corpus demo-dev --rules rules-en {SHE}")["candidates"][0]
    total = sum(reason["share"] for reason in best["reasons"])
    assert best["confidence"] == pytest.approx(1 / (1 + math.exp(-total)))


def test_a_pairwise_models_reasons_have_the_features_values(sucre, workspace, trained):
    model = trained("--classifier maxent --features soon")
    found = explained(sucre, f"--corpus demo-dev --reasons 99 {SHE} --model", model)
    values = {reason["name"]: reason["value"] for reason in gold_candidate(found)["reasons"]}
    assert [values[name] for name in ("distance", "i_pronoun", "j_pronoun")] == [1, False, True]


@pytest.mark.parametrize(
    ("rules", "options", "fate", "error"),
    [
        ("promote first 1: m1b.wrdnum <= 1", "", "chosen", None),
        ("promote any 1: true", "", "outscored", "wrong antecedent"),
        ("promote never 1: false", "", "below threshold", "false new"),
        ("demolish all: true", "", "demolished", "false new"),
        ("access none: false", "", "inaccessible", "false new"),
        ("promote any 1: true", "--window 2", "outside window", "wrong antecedent"),
        ("promote any 1: true", "--mode noun", "other mode", None),
    ],
)
def test_what_became_of_the_gold_antecedent(sucre, workspace, rules, options, fate, error):
    found = by_rules(sucre, rules, options)
    assert (found["gold_fate"], found["error"]) == (fate, error)
    assert found["gold_antecedent"]["text"] == "Laura Finch"


def test_a_markable_is_right_or_wrong_only_in_a_mode_that_resolves_it(sucre, workspace):
    assert by_rules(sucre, "promote first 1: m1b.wrdnum <= 1")["right"] is True
    assert "Verdict: right" in sucre.ok(f"explain --run own {SHE}")
    assert by_rules(sucre, "promote any 1: true", "--replace")["right"] is False
    assert by_rules(sucre, "promote any 1: true", "--replace --mode noun")["right"] is None
    Path("own.fdl").unlink()
    text = sucre.ok(f"explain --run own {SHE}")
    assert "This mode does not consider" in text and "not judged in this mode" in text


def test_in_noun_mode_a_pronoun_does_not_stand_for_an_undetected_antecedent(sucre, workspace):
    sucre.ok("sql --write", "UPDATE markable SET end_word_id = begin_word_id WHERE words = 2")
    options, finch = "--markables detected --mode noun", "--document library --text Finch"
    found = by_rules(sucre, "promote never 1: false", options, finch)
    assert (found["gold_fate"], found["error"]) == ("undetected", "false new")
    assert found["gold_antecedent"]["text"] == "Laura"


def test_the_gold_antecedent_has_reasons_however_low_it_ranks(sucre, workspace):
    rules = "demote far 0.1: m2.mrknum - m1.mrknum"
    found = by_rules(sucre, rules, markable="--document library --text 'the town'")
    assert [each["correct"] for each in found["candidates"]] == [False] * 5 + [True]
    [reason] = gold_candidate(found)["reasons"]
    assert reason["value"] > 8 and reason["share"] == pytest.approx(-0.1 * reason["value"])


def test_a_rule_that_demolishes_an_entity_is_named_for_each_of_its_markables(sucre, workspace):
    rules = """
certify pair: m1b.wrdnum <= 1 && m2h.string == "She"
demolish no_pronoun: m1h.string == "She" && m2h.string == "Finch"
"""
    found = by_rules(sucre, rules, markable="--document library --text Finch --candidates 99")
    named = {each["markable"]["text"]: each for each in found["candidates"]}
    assert found["gold_fate"] == "demolished" and named["She"]["confidence"] == 0
    assert gold_candidate(found)["reasons"][0]["name"] == "demolish no_pronoun"


def test_a_constraint_on_a_model_is_given_beside_its_features(sucre, workspace):
    Path("own.fdl").write_text("demolish never: m2h.pos == pos.PRON")
    found = explained(sucre, f"--corpus demo-dev --model demo.sucre --rules own.fdl {SHE}")
    first, *others = gold_candidate(found)["reasons"]
    assert (found["gold_fate"], first["name"]) == ("demolished", "demolish never") and others


def test_detection_errors_are_explained(sucre, workspace):
    sucre.ok("sql --write", "UPDATE markable SET end_word_id = begin_word_id WHERE words = 2")
    sucre.ok("decode --corpus demo-dev --rules rules-universal --markables detected --run found")
    for text, fate, error in (
        ("Laura", "new", "missed markable"),
        ("Laura Finch", "false markable", "false markable"),
        ("She", "undetected", "wrong antecedent"),
    ):
        found = explained(sucre, "--run found --document library --text", text)
        assert (found["gold_fate"], found["error"]) == (fate, error)


def test_without_the_model_the_stored_links_are_shown(sucre, workspace):
    Path("own.fdl").write_text("promote any 1: true")
    sucre.ok("decode --corpus demo-dev --rules own.fdl --run own --all-links")
    Path("own.fdl").write_text("promote any 2: true")
    code, out, err = sucre(f"explain --run own {SHE}")
    assert code == 0 and "own.fdl has changed" in err
    assert "Stored links" in out and "It lost to another candidate." in out and "Why" not in out


def test_changed_tables_are_pointed_out(sucre, workspace):
    by_rules(sucre, "promote female 1: m1h.gender == gender.feminine")
    assert not sucre(f"explain --run own {SHE}").err
    sucre.ok("sql --write", "UPDATE word SET gender = 'feminine' WHERE string = 'Redhill'")
    _, out, err = sucre(f"explain --run own {SHE}")
    assert "tables have changed" in err and 'Linked to "Redhill"' in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--run demo", "give --markable ID"),
        (f"--run demo --rules rules-en {SHE}", "give --run NAME, or else"),
        ("--run demo --markable 1", "has no markable 1"),
        (f"--run demo --markable {2**70}", "has no markable"),
        ("--run demo --document library --text zebra", "reads 'zebra'"),
        ("--run demo --document library --text it", "from 1 to 2"),
        ("--run demo --document library --text it --occurrence 3", "They visit [it] often"),
        (f"--run demo {SHE} --reasons 0", "at least 1"),
        ("--model demo.sucre --depth 0", "at least 1"),
    ],
)
def test_refusals(sucre, workspace, line, message):
    assert message in sucre.refusal(f"explain {line}")
