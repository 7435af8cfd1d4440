import json
from pathlib import Path

import pytest

from sucre.analysis.discovery import judged_links
from sucre.analysis.discovery.judged_links import Quotation
from sucre.analysis.discovery.residuals import Residuals
from sucre.analysis.discovery.search import Evidence, Suggestion, Suggestions
from sucre.analysis.experiments import cross_validation
from sucre.evaluation.bootstrap import Difference
from sucre.report.terminal.discovery import suggested_source, suggestions_text
from sucre.resolver.archive import read_archive, write_archive
from tests.jobs import clans


def retrain(sucre, features):
    sucre.ok(f"train --corpus train --features {features} --classifier maxent --out new.sucre")
    sucre.ok("decode --corpus dev --model new.sucre --run new --replace")
    return sucre.f1("new")


def test_it_finds_a_rule_that_no_shipped_file_knows(sucre, clan_workspace):
    found = json.loads(sucre.ok("suggest --run dev --out new.fdl --count 1 --json"))["features"]
    assert [each["expression"] for each in found] == [clans.RULE]
    assert found[0]["gain"]["low"] > 50
    text = Path("new.fdl").read_text("utf-8")
    assert text.startswith(clans.BASE) and text.endswith(f"\nsame_head_clan: {clans.RULE}\n")
    assert f"#   m2: {found[0]['example']['anaphor']}\n" in text
    assert "chance" not in text
    assert retrain(sucre, "new.fdl") > 99 > 60 > sucre.f1("dev")


def test_a_gain_that_the_reserved_documents_leave_in_doubt_is_marked():
    example = Quotation("tale", 1, "[tam] go", "[ori] go")
    gain, evidence = Difference(5, -1, 11, 0.2), Evidence("true", 9, 4)
    feature = Suggestion("clan", clans.RULE, gain, evidence, example, "true", True)
    result = Suggestions("dev", 4, 100, [feature])
    assert "chance" in suggestions_text(result) and "may be chance" in suggested_source("", result)


def test_it_proposes_nothing_where_there_is_nothing_to_find(sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clans.prepare(sucre, marked=False)
    # An anaphor's place does tell whether it has an antecedent, so the model gets to know that.
    Path("placed.fdl").write_text(f"{clans.BASE}m2.mrknum")
    retrain(sucre, "placed.fdl")
    assert "None held up" in sucre.ok("suggest --run new --out new.fdl")
    assert Path("new.fdl").read_text() == f"{clans.BASE}m2.mrknum\n"


def test_a_long_search_does_not_spoil_the_scores(sucre, clan_workspace, monkeypatch):
    losses, add = [], Residuals.add

    def add_often(residuals, *feature):
        for _ in range(12):
            add(residuals, *feature)
            losses.append(residuals.loss.mean(residuals.scores))

    monkeypatch.setattr(Residuals, "add", add_often)
    clans.write_corpus("plain.conllu", 16, seed=2, marked=False)
    sucre.ok("load plain.conllu --corpus plain")
    sucre.ok("decode --corpus plain --model base.sucre --run plain")
    sucre.ok("suggest --run plain --out new.fdl")
    assert len(losses) >= 60 and max(losses) < 1.1 * losses[0]


def test_no_document_is_judged_by_a_model_that_saw_it(sucre, clan_workspace, monkeypatch):
    seen, judged, train = {}, [], cross_validation.train_model
    judge = judged_links.JudgedLinks.of

    def watched_train(given, *rest):
        seen.clear()
        seen.update(dict.fromkeys(key.name for key in given.keys))
        return train(given, *rest)

    def watched_judge(decisions, *rest):
        judged.append(bool(seen) and decisions.key.name not in seen)
        return judge(decisions, *rest)

    monkeypatch.setattr(cross_validation, "train_model", watched_train)
    monkeypatch.setattr(judged_links.JudgedLinks, "of", watched_judge)
    code, out, err = sucre("suggest --run train --out new.fdl --count 1")
    assert code == 0 and clans.RULE in out and "trained on 16 of the 16" in err
    assert judged == [True] * 16


def test_the_documents_that_it_saw_are_left_out_of_a_larger_run(sucre, clan_workspace):
    clans.write_corpus("more.conllu", 4, seed=0)  # the first of `train`
    sucre.ok("load more.conllu dev.conllu --corpus mixed")
    sucre.ok("decode --corpus mixed --model base.sucre --run mixed")
    code, out, err = sucre("suggest --run mixed --out new.fdl --count 1 --json --jobs 2")
    assert (code, json.loads(out)["documents"]) == (0, 16) and "Leaving out 4 documents" in err


def test_shipped_features_are_included_and_names_stay_apart(sucre, clan_workspace):
    Path("own.fdl").write_text('include "soon"\nsame_head_clan: m1.words\n')
    retrain(sucre, "own.fdl")
    Path("own.fdl").unlink()
    sucre.ok("suggest --run new --out new.fdl --count 1")
    lines = [line for line in Path("new.fdl").read_text("utf-8").splitlines() if line[:1].isalpha()]
    assert lines == [
        *('include "soon"', "same_head_clan: m1.words"),
        *("group suggested", f"same_head_clan_2: {clans.RULE}"),
    ]


def test_a_model_file_cannot_make_it_import_a_package(sucre, clan_workspace):
    estimator = "sklearn.linear_model.LogisticRegression"
    sucre.ok(f"train --corpus train --features base.fdl --classifier {estimator} --out odd.sucre")
    state = read_archive(Path("odd.sucre"))
    state["description"]["classifier"] = "elsewhere.Estimator"
    with Path("odd.sucre").open("wb") as out:
        write_archive(state, out)
    sucre.ok("decode --corpus train --model odd.sucre --run odd")
    assert "pass --trust elsewhere.Estimator" in sucre.refusal("suggest --run odd --out new.fdl")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--run rules --out new.fdl", "was not made by a model"),
        ("--run new --out new.sucre", "is also an input"),
        ("--run new --out sucre.db", "would destroy a database"),
        ("--run new --out new.fdl --count 0", "--count must be from 1"),
        ("--run new --out new.fdl --documents 0", "--documents must be at least 1"),
    ],
)
def test_mistakes(sucre, clan_workspace, options, message):
    sucre.ok("decode --corpus dev --rules rules-universal --run rules")
    retrain(sucre, "base.fdl")
    assert message in sucre.refusal(f"suggest {options}")
    assert not Path("new.fdl").exists()
