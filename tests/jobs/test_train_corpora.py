"""Training on several corpora, on partial annotation, and from a model."""

import json
import random
from pathlib import Path

import pytest

from sucre import Workbench
from sucre.resolver.model import read_model

FEATURES = """
distance: m2.mrknum - m1.mrknum
same: m1h.string == m2h.string
word2: category(m2h.string)
"""
TRAIN = "train --features few.fdl --param rounds=40"


def conllu(name, count, linked, marked="abc"):
    """Texts of the nouns a, b and c. Only the `linked` ones corefer with their repetitions."""
    lines, draw = [], random.Random(name)
    for number in range(count):
        lines += [f"# newdoc id = {name}{number}", "# global.Entity = eid-etype-head-other"]
        for place, word in enumerate(draw.choices("abc", k=30)):
            entity = f"{word}{number}" + ("" if word in linked else f"x{place}")
            misc = f"Entity=({entity}-thing-1)" if word in marked else "_"
            lines += [f"1\t{word}\t{word}\tNOUN\t_\t_\t0\troot\t_\t{misc}", ""]
    return "\n".join(lines) + "\n"


@pytest.fixture
def load(sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("few.fdl").write_text(FEATURES)

    def load(name, count, linked, options="", marked="abc"):
        Path(f"{name}.conllu").write_text(conllu(name, count, linked, marked))
        sucre.ok(f"load {name}.conllu --corpus {name} --replace {options}")

    load("dev", 2, "abc")
    return load


def linked_words(sucre, model, options=""):
    sucre.ok(f"decode --corpus dev --run new --replace --model {model} {options}")
    query = "SELECT DISTINCT anaphor FROM link_text WHERE run = 'new' AND status ORDER BY 1"
    return "".join(word for (word,) in sucre.rows(query))


@pytest.mark.parametrize("classifier", ["", "--classifier tree"])
def test_a_model_answers_in_the_scheme_of_the_corpus_that_it_is_tuned_on(sucre, load, classifier):
    load("one", 8, "ab")
    load("two", 8, "ac", """--scheme 'the "other" \\\\ way'""")
    train = f"train --features few.fdl {classifier} --corpus one --corpus two --out m.sucre"
    assert "answers in the scheme 'one'" in sucre.ok(train)
    assert linked_words(sucre, "m.sucre") == "ab"
    sucre.ok(f"{train} --tune-on two")
    assert linked_words(sucre, "m.sucre") == "ac"
    about = json.loads(sucre.ok("explain --json --model m.sucre"))
    assert about["scheme"].startswith('the "other" \\')
    assert [each["name"] for each in about["corpora"]] == ["one", "two"]
    assert "Corpora: one, two\nAnswers in the scheme: the" in sucre.ok("explain --model m.sucre")


@pytest.mark.parametrize("classifier", ["", "--classifier tree"])
def test_in_one_scheme_the_heavier_corpus_wins(sucre, load, classifier):
    load("one", 8, "ab", "--scheme same")
    load("two", 8, "ac", "--scheme same")
    train = f"train --features few.fdl {classifier} --corpus one --corpus two --out m.sucre"
    for heavy, expected in (("one", "ab"), ("two", "ac")):
        sucre.ok(f"{train} --weight {heavy}=20")
        assert linked_words(sucre, "m.sucre", "--threshold 0.5") == expected


def test_a_corpus_that_is_only_tuned_on_is_not_learned(sucre, load):
    load("one", 8, "ab")
    assert "on 'dev'" in sucre.ok(f"{TRAIN} --corpus one --tune-on dev --out m.sucre")
    assert len(read_model(Path("m.sucre")).training.fingerprints) == 8


def test_what_a_corpus_leaves_unjudged_is_no_negative_example(sucre, load):
    load("full", 4, "abc", "--scheme same")
    train = (
        f"{TRAIN} --markables detected --corpus full --corpus part --weight part=3 --out m.sucre"
    )
    for options, expected in (("", "a"), ("--unjudged entities", "abc")):
        load("part", 8, "a", f"--scheme same {options}", marked="a")
        sucre.ok(train)
        assert linked_words(sucre, "m.sucre", "--threshold 0.5") == expected


def test_several_languages_take_the_universal_features(sucre, load):
    load("one", 4, "ab", "--language en")
    load("two", 4, "ab", "--language de")
    sucre.ok("train --corpus one --corpus two --param rounds=5 --out m.sucre")
    assert "demolish other_sex" not in read_model(Path("m.sucre")).program.text
    assert "trained on" not in sucre("decode --corpus two --run new --model m.sucre").err


@pytest.mark.parametrize("markables", ["gold", "detected"])
def test_adapting_learns_the_new_and_keeps_the_old_without_its_corpus(sucre, load, markables):
    load("old", 12, "ab")
    sucre.ok(f"{TRAIN} --corpus old --markables {markables} --out base.sucre")
    sucre.ok("drop --corpus old")
    Path("few.fdl").unlink()
    assert linked_words(sucre, "base.sucre") == "ab"
    # These texts say nothing of b.
    load("few", 5, "ac", "--unjudged entities", marked="ac")
    for base, out in (("base", "once"), ("once", "twice")):
        sucre.ok(
            f"train --from {base}.sucre --corpus few --markables {markables} --out {out}.sucre"
        )
        assert linked_words(sucre, f"{out}.sucre", "--threshold 0.5") == "abc"
    anaphor = max(second for _, second in sucre.links("new"))
    assert "same" in sucre.ok(f"explain --run new --markable {anaphor}")


def test_adapting_starts_from_the_nearest_scheme(sucre, load):
    load("one", 8, "ab")
    load("two", 8, "ac")
    sucre.ok(f"{TRAIN} --corpus one --corpus two --out base.sucre")
    load("mine", 1, "ac")
    assert "'two' fits" in sucre("train --from base.sucre --corpus mine --out m.sucre").err
    assert linked_words(sucre, "m.sucre") == "ac"


def test_the_shipped_model_adapts_from_python(workspace):
    with Workbench() as bench:
        bench.train(corpus=["demo-train"], from_="en", out="mine.sucre")
        f1 = {}
        for model in ("en", "mine.sucre"):
            bench.decode(corpus="demo-dev", model=model, run=model, markables="gold")
            f1[model] = bench.score(run=model).loc["conll", "f1"]
    assert f1["mine.sucre"] > f1["en"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--weight demo-trian=2", "did you mean demo-train"),
        ("--weight demo-train=much", "must be a number"),
        ("--weight demo-train=0", "must be a number"),
        ("--weight 2", "--weight takes NAME=VALUE"),
        ("--tune-on nowhere", "no corpus named 'nowhere'"),
        ("--from nowhere", "no model file 'nowhere'"),
        ("--from demo.sucre --features soon --window 5", "leave out --features, --window"),
        ("--from demo.sucre --markables detected", "no learned detector"),
    ],
)
def test_a_bad_option_is_refused_and_writes_nothing(sucre, workspace, options, message):
    assert message in sucre.refusal(f"train --corpus demo-train --out new.sucre {options}")
    assert not Path("new.sucre").exists()


def test_only_a_ranker_is_adapted_and_never_in_place(sucre, workspace, trained):
    train, tree = "train --corpus demo-train", trained("--classifier bayes --features soon")
    assert "takes a ranker" in sucre.refusal(f"{train} --out new.sucre --from", tree)
    before = Path("demo.sucre").read_bytes()
    sucre.refusal(f"{train} --out demo.sucre --from demo.sucre")
    assert Path("demo.sucre").read_bytes() == before


def test_several_languages_each_answer_as_their_corpus_does(sucre, load):
    load("one", 16, "a", "--language de --scheme all")
    load("other", 8, "b", "--language fr --scheme all")
    sucre.ok("train --corpus one --corpus other --param rounds=5 --out both.sucre")
    assert "language" in {each.name for each in read_model(Path("both.sucre")).scorer.features}
    Path("few.fdl").write_text(f"{FEATURES}language: d.language")
    sucre.ok(f"{TRAIN} --corpus one --corpus other --out both.sucre")
    for language, expected in (("de", "a"), ("fr", "b")):
        load("dev", 2, "abc", f"--language {language}")
        assert linked_words(sucre, "both.sucre") == expected


def test_the_ranker_does_not_tune_its_threshold_on_one_document(sucre, load):
    for count in (4, 8):
        load("few", count, "ab")
        sucre.ok(f"{TRAIN} --corpus few --out few.sucre")
        about = read_model(Path("few.sucre")).description
        assert (about.threshold == 0.5) == (about.held_out_f1 is None) == (count == 4)
