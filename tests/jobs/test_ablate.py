import json
import re

import pytest

from sucre.corpus.errors import SucreError
from sucre.fdl.compiler import compile_text
from sucre.jobs import ablate as ablation
from sucre.jobs.ablate import Design, deal, omissions
from tests.evaluation.documents import labelled

FEATURES = """
constant: m1.words > 0
group strings
same_head: m1h.lemma == m2h.lemma
same_start: m1b.string == m2b.string
group agreement
gender: m1h.gender == m2h.gender
"""
ABLATE = "ablate --corpus demo-train --features own.fdl --classifier tree --folds 2"


def names(text=FEATURES, **design):
    return omissions(compile_text(text).at("link"), Design(**design))


def test_what_is_left_out():
    strings = ["same_head", "same_start"]
    assert names() == {"constant": ["constant"], "strings": strings, "agreement": ["gender"]}
    assert list(names(each=True)) == ["constant", *strings, "gender"]
    assert list(names(only=("same_head", "agreement"))) == ["same_head", "agreement"]
    assert list(names(only=("strings",), each=True)) == strings
    assert list(names("group all\na: m1.words\nb: m2.words")) == ["a", "b"]


def test_a_choice_that_cannot_be_measured_is_refused():
    with pytest.raises(SucreError, match="did you mean strings"):
        names(only=("string",))
    with pytest.raises(SucreError, match="without 'a', no feature of two markables"):
        names("a: m1.words\nb: count(e1)")


@pytest.mark.parametrize("seed", range(5))
def test_every_document_is_in_one_fold_and_all_training_has_links(seed):
    documents = [labelled("aa" if number in (3, 6) else "ab") for number in range(8)]
    folds = deal(documents, Design(), "full", seed)
    assert sorted(map(len, folds)) == [2, 3, 3]
    assert sorted(each for fold in folds for each in fold) == list(range(8))
    assert not any({3, 6} <= set(fold) for fold in folds)
    assert sorted(deal(documents, Design(documents=2), "full", seed)) == [[3], [6]]


def test_the_quick_setting_takes_two_folds_of_a_sample(monkeypatch):
    monkeypatch.setattr(ablation, "QUICK_MARKABLES", 13)
    assert list(map(len, deal([labelled("aa")] * 20, Design(quick=True), "full", 0))) == [3, 3]


def test_too_few_documents_are_refused():
    with pytest.raises(SucreError, match="two documents with gold links"):
        deal([labelled("aa"), labelled("ab")], Design(), "full", 0)
    with pytest.raises(SucreError, match="3 folds need as many documents, but there are 2"):
        deal([labelled("aa")] * 2, Design(folds=3), "full", 0)


@pytest.fixture
def own(workspace):
    (workspace / "own.fdl").write_text(FEATURES)
    return workspace / "own.fdl"


def test_worth_is_what_the_file_without_the_group_loses(sucre, own):
    result = json.loads(sucre.ok(ABLATE, "--json"))
    without = result["without"]
    assert (result["documents"], result["folds"]) == (12, 2)
    assert without["constant"]["worth"] == {"value": 0, "low": 0, "high": 0, "p": 1}
    assert without["strings"]["worth"]["value"] > 3
    worths = [each["worth"]["value"] for each in without.values()]
    assert worths == sorted(worths, reverse=True)
    own.write_text(re.sub("same_.*\n", "", FEATURES))
    smaller = json.loads(sucre.ok(ABLATE, "--json", "--only", "constant"))["conll"]["value"]
    assert without["strings"]["conll"] == smaller
    assert without["strings"]["worth"]["value"] == pytest.approx(result["conll"]["value"] - smaller)


def test_no_document_is_scored_by_a_model_that_saw_it(sucre, own, monkeypatch):
    seen, scored, fit, count = [], [], ablation.fit, ablation.count

    def watched_fit(material, *rest):
        seen[:] = [document.name for document in material.documents]
        return fit(material, *rest)

    def watched_count(key, *rest):
        scored.append((key.name in seen, len(seen)))
        return count(key, *rest)

    monkeypatch.setattr(ablation, "fit", watched_fit)
    monkeypatch.setattr(ablation, "count", watched_count)
    sucre.ok(ABLATE, "--only", "gender")
    assert scored == [(False, 6)] * 24


def test_features_are_computed_again_only_when_they_or_the_tables_change(sucre, own):
    def run(*options):
        _, out, err = sucre(ABLATE, "--only", "gender", *options)
        counted = re.search(r"([\d,]+) computed", err)
        return out, counted and int(counted[1].replace(",", ""))

    first, everything = run()
    assert run() == (first, 0)
    assert run("--no-cache") == (first, None)
    own.write_text(FEATURES.replace("> 0", "> 1"))
    assert run()[1] == everything / 4
    sucre.ok("sql --write", "UPDATE word SET lemma = 'same'")
    updated, again = run()
    assert again == everything / 4
    assert first != updated == run("--no-cache")[0]


def test_the_ranker_in_the_quick_setting(sucre, workspace):
    out = sucre.ok("ablate --corpus demo-train --features soon --quick --only string_match")
    assert "12 documents in 2 folds" in out
    assert re.search(r"^string_match +1 +[\d.]+ +[+-]\d", out, re.MULTILINE)
