"""`testbed` and `compare` agree with what `decode` and `score` give."""

import json
import re

import pytest

from sucre.resources import DEMO_FOLDER
from tests.spacy_pipeline import NAME, needs_spacy

RULES = "--corpus demo-dev --rules rules-universal"
# With its usual conventions, the detector finds just the demo's gold markables.
FLAWED = (
    f"{RULES} --convention no-possessives --convention noun-modifiers --convention inner-phrases"
)


def bed(sucre, options):
    return json.loads(sucre.ok(f"testbed {options} --json"))


def rate(sucre, options):
    return float(re.search(r"Success rate +([\d.]+)", sucre.ok(f"score {options}"))[1])


@pytest.fixture
def runs(sucre, workspace):
    """The rules' runs `gold` and `detected`, also as files."""
    for name, options in (("gold", RULES), ("detected", FLAWED)):
        sucre.ok(f"decode {options} --run {name}")
        sucre.ok(f"export --corpus demo-dev --run {name} --format conllu --out {name}.conllu")


def test_score_shows_the_success_rate_and_keeps_its_json_keys(sucre, workspace):
    assert 0 < rate(sucre, "--run demo") <= 100
    keys = list(json.loads(sucre.ok("score --run demo --json")))
    assert keys == ["md", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "conll"]


def test_the_testbed_measures_the_chain_that_decode_runs(sucre, runs):
    result = bed(sucre, FLAWED)
    assert result["gap"]["value"] > 0
    assert result["conll"]["value"] == pytest.approx(sucre.f1("detected"))
    assert result["gold_conll"]["value"] == pytest.approx(sucre.f1("gold"))
    assert result["sr2"]["value"] == pytest.approx(rate(sucre, "--run gold"), abs=0.005)
    head = rate(sucre, "--run detected --match head")
    assert result["sr1"]["value"] == pytest.approx(head, abs=0.005)
    assert result == bed(sucre, "--run detected")
    assert bed(sucre, "--run gold") == bed(sucre, RULES)
    assert result == bed(sucre, f"{FLAWED} --cache kept") == bed(sucre, f"{FLAWED} --cache kept")


def test_a_model_gets_the_rule_detector_and_the_text_ends_with_the_bottleneck(sucre, workspace):
    options = "--corpus demo-dev --model demo.sucre"
    result, text = bed(sucre, options), sucre.ok(f"testbed {options}")
    assert result["markables"] == "detected"
    assert result["gold_conll"]["value"] == pytest.approx(sucre.f1("demo"))
    loss = result["stages"][result["bottleneck"]]["loss"]["value"]
    assert re.fullmatch(rf"The stage that loses most is .*: {loss:.2f} .*", text.splitlines()[-1])
    assert "Not measured: preprocessing" in text


def test_a_narrow_window_becomes_a_loss(sucre, workspace):
    wide, narrow = (bed(sucre, f"{RULES} --markables gold --window {n}") for n in (100, 1))
    assert wide["stages"]["window"]["loss"]["value"] == 0
    assert wide["stages"]["links"]["conll"]["value"] == 100
    assert narrow["stages"]["window"]["loss"]["value"] > 5
    assert (wide["sr1"], wide["detection"]) == (None, {})


def test_a_corpus_without_syntax_is_tested_on_its_gold_markables(sucre, workspace):
    sucre.ok("sql --write", "UPDATE word SET deprel = NULL, governor_id = NULL")
    assert bed(sucre, RULES)["markables"] == "gold"


def test_output_files_get_the_figures_of_the_system_that_wrote_them(sucre, runs):
    own = bed(sucre, FLAWED)
    files = bed(sucre, "--corpus demo-dev --response detected.conllu --gold-response gold.conllu")
    for figure in ("detection", "sr1", "sr2", "gap", "conll", "gold_conll"):
        assert files[figure] == own[figure]
    assert files["stages"]["links"] == own["stages"]["links"]
    assert bed(sucre, "--corpus demo-dev --response detected.conllu")["sr2"] is None
    alone = bed(sucre, "--corpus demo-dev --response gold.conllu")
    assert (alone["markables"], alone["sr2"]) == ("gold", own["sr2"])


def test_a_response_without_syntax_takes_its_heads_from_the_key(sucre, runs):
    sucre.ok("export --corpus demo-dev --run detected --format jsonlines --out bare.jsonl")
    assert bed(sucre, "--corpus demo-dev --response bare.jsonl")["sr1"] == bed(sucre, FLAWED)["sr1"]


def test_a_run_of_outside_scores_is_tested_as_a_response(sucre, workspace):
    lines = [f"{first},{second},{c}" for (first, second), (_, c) in sucre.links("demo").items()]
    header = "first_markable_id,second_markable_id,score"
    (workspace / "scores.csv").write_text("\n".join([header, *lines]))
    sucre.ok("decode --corpus demo-dev --scores scores.csv --threshold 0 --run outside")
    result = bed(sucre, "--run outside")
    assert result["conll"]["value"] == pytest.approx(sucre.f1("demo"))
    assert result["stages"]["links"]["conll"]["value"] == 100


def test_a_gold_corpus_measures_what_damaged_preprocessing_loses(sucre, runs):
    sucre.ok("load --corpus clean --language en", DEMO_FOLDER / "dev.conllu")
    of_dev = "SELECT d.id FROM document d JOIN corpus c ON c.id = corpus_id AND c.name = 'demo-dev'"
    sucre.ok(
        "sql --write", f"UPDATE word SET pos = 'V' WHERE id % 3 = 0 AND document_id IN ({of_dev})"
    )
    stage = bed(sucre, f"{FLAWED} --gold-corpus clean")["stages"]["preprocessing"]
    assert stage["conll"]["value"] == pytest.approx(sucre.f1("detected"))
    assert stage["loss"]["value"] > 5
    sucre.ok("sql --write", f"UPDATE word SET synsets = 'x' WHERE document_id IN ({of_dev})")
    assert "--wordnet` on both" in sucre.refusal(f"testbed {RULES} --gold-corpus clean")


def test_a_column_that_only_the_gold_corpus_lacks_is_pointed_out(sucre, workspace):
    sucre.ok("sql --write", "ALTER TABLE word ADD COLUMN salient INTEGER")
    sucre.ok("sql --write", "UPDATE word SET salient = id % 2")
    sucre.ok("load --corpus clean --language en", DEMO_FOLDER / "dev.conllu")
    (workspace / "own.fdl").write_text("promote salient 1: m1h.salient == 1")
    code, _, err = sucre("testbed --corpus demo-dev --rules own.fdl --gold-corpus clean")
    assert code == 0 and "Corpus 'clean' has no values" in err and "salient" in err


@needs_spacy
def test_a_pipeline_gives_what_an_annotated_copy_gives(sucre, workspace):
    on_the_fly = bed(sucre, f"{RULES} --pipeline {NAME}")
    sucre.ok("load --corpus parsed --language en", DEMO_FOLDER / "dev.conllu")
    sucre.ok(f"annotate --corpus parsed --pipeline {NAME}")
    assert on_the_fly == bed(
        sucre, "--corpus parsed --rules rules-universal --gold-corpus demo-dev"
    )
    assert on_the_fly["stages"]["preprocessing"]["conll"] == bed(sucre, RULES)["conll"]
    assert "has no gold syntax" in sucre.refusal(f"testbed {RULES} --gold-corpus parsed")


def test_mistakes_are_refused(sucre, runs):
    for options, message in {
        "--corpus demo-dev": "give --corpus with --model",
        f"{RULES} --response gold.conllu": "give --corpus with --model",
        "--run demo --window 5": "--window does not go with --run",
        f"{RULES} --gold-response gold.conllu": "--gold-response does not go with",
        "--corpus demo-dev --response gold.conllu --pipeline x": "--pipeline does not go with",
        f"{RULES} --pipeline x --gold-corpus demo-dev": "but not both",
        f"{RULES} --gold-corpus demo-train": "is of other texts",
        "--corpus demo-train --response gold.conllu": "is not in the key",
    }.items():
        assert message in sucre.refusal(f"testbed {options}")
    sucre.ok("sql --write", "DELETE FROM markable WHERE source = 'gold' AND id % 2 = 0")
    files = "--response gold.conllu --gold-response gold.conllu"
    assert "markables that the key lacks" in sucre.refusal(f"testbed --corpus demo-dev {files}")
    sucre.ok("sql --write", "DELETE FROM markable")
    assert "no gold markables" in sucre.refusal(f"testbed {RULES}")


def test_compare(sucre, runs):
    sucre.ok(f"decode {RULES} --window 1 --run narrow")
    result, mirrored = (
        json.loads(sucre.ok(f"compare {pair} --json")) for pair in ("gold narrow", "narrow gold")
    )
    conll = result["metrics"]["conll"]
    assert conll["difference"] == pytest.approx(sucre.f1("gold") - sucre.f1("narrow"))
    assert conll["p"] == mirrored["metrics"]["conll"]["p"] < 0.05
    assert len(result["fixed"]) == len(mirrored["broken"]) > len(result["broken"])
    text = sucre.ok("compare gold narrow --limit 2")
    assert f"'gold' fixes {len(result['fixed'])} links; the first 2:" in text
    assert result["fixed"][1]["anaphor"] in text
    assert "'gold' fixes 0 links.\n\n'gold' breaks 0 links." in sucre.ok("compare gold gold")


def test_compare_says_what_makes_two_runs_unlike(sucre, runs):
    def compared(line):
        return json.loads(sucre.ok(f"compare {line} --json"))

    sucre.ok(f"decode {RULES} --mode pronoun --window 3 --run pronouns")
    for pair in ("gold detected", "detected gold"):
        [note] = compared(pair)["notes"]
        assert note.startswith("Run 'gold' was given the gold markables, and run 'detected' had")
        assert f"Not like for like: {note}" in " ".join(sucre.ok(f"compare {pair}").split())
    [note] = compared("gold pronouns")["notes"]
    assert "'pronouns' was decoded in pronoun mode, but is judged in full mode" in note
    [note] = compared("gold pronouns --mode pronoun")["notes"]
    assert "'gold' was decoded in full mode" in note
    assert list(compared("gold pronouns")["options"]) == ["window"]
    alike = compared("gold demo")
    assert not alike["notes"] and alike["options"]["rules"] == ["rules-universal", "none"]

    sucre.ok("load --corpus copy --language en", DEMO_FOLDER / "dev.conllu")
    sucre.ok("decode --corpus copy --rules rules-universal --run copy")
    [note] = compared("gold copy")["notes"]
    assert "The key of 'demo-dev' judges both" in note


def test_compare_says_when_one_run_has_no_singletons(sucre, workspace, trained):
    model = trained("--classifier tree --features soon --no-singletons")
    sucre.ok("decode --corpus demo-dev --run chains --model", model)
    assert "Run 'chains' has no singletons" in sucre.ok("compare demo chains")
    assert "like for like" not in sucre.ok("compare demo chains --no-singletons")


def test_the_testbed_explains_itself_and_says_when_a_detector_stands_in(sucre, runs):
    given, detected = (
        " ".join(sucre.ok(f"testbed --run {r}").split()) for r in ("gold", "detected")
    )
    assert f"not the run's own, which has CoNLL F1 {sucre.f1('gold'):.2f}." in given
    assert "used no detector" not in detected
    for meaning in (
        "SR1: success rate on detected",
        "Gap: SR2 less SR1",
        "CoNLL F1 is",
        "F1 is the h",
    ):
        assert meaning in detected


def test_compare_across_corpora_needs_the_same_texts(sucre, runs):
    sucre.ok("load --corpus copy --language en", DEMO_FOLDER / "dev.conllu")
    for corpus in ("copy", "demo-train"):
        sucre.ok(f"decode --corpus {corpus} --rules rules-universal --run {corpus}")
    assert json.loads(sucre.ok("compare gold copy --json"))["metrics"]["conll"]["p"] == 1
    assert "different texts" in sucre.refusal("compare gold demo-train")
    assert "did you mean gold" in sucre.refusal("compare gol demo")


def test_a_model_with_a_learned_detector_uses_it(sucre, workspace, trained):
    model = trained("--markables detected --features soon --classifier tree")
    sucre.ok("decode --corpus demo-dev --run learned --model", model)
    assert bed(sucre, "--run learned")["conll"]["value"] == pytest.approx(sucre.f1("learned"))
