"""Restored zeros, from training to every view of a run."""

import json
from pathlib import Path

import pytest
from udtools import Validator

from sucre import Workbench
from sucre.detection.zeros.restorer import ZeroScheme
from sucre.formats.registry import ReadOptions, read_documents
from sucre.preprocess.prepare import prepare
from sucre.resolver.model import read_model
from sucre.resources import DEMO_FOLDER
from tests.pro_drop import story, write_stories

UNSEEN = range(90, 93)
ZEROS = sum(story(number).count("\tPRON\t") for number in UNSEEN)


def train(folder, name, after=False, **options):
    with Workbench(":memory:") as bench:
        stories = write_stories(folder / f"{name}.conllu", range(10, 40), after=after)
        bench.load(stories, corpus="train", language="es")
        bench.train(corpus="train", out=folder / name, **options)
    return folder / name


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("zeros"), "es.sucre", markables="detected")


@pytest.fixture
def corpora(sucre, tmp_path, monkeypatch):
    """The corpus `key`, and `bare`, which has its words without the zeros."""
    monkeypatch.chdir(tmp_path)

    def load(db="sucre.db"):
        monkeypatch.setenv("SUCRE_DB", db)
        for name in ("key", "bare"):
            write_stories(Path(f"{name}.conllu"), UNSEEN, zeros=name == "key")
            sucre.ok(f"load {name}.conllu --corpus {name} --language es")

    return load


@pytest.fixture
def runs(sucre, corpora, model):
    corpora()
    sucre.ok("decode --corpus bare --run bare --model", model)
    sucre.ok("decode --corpus key --run restored --zeros restored --model", model)
    sucre.ok("decode --corpus key --run given --model", model)


def test_they_belong_to_the_run_and_export_as_valid_empty_nodes(sucre, corpora, model, db):
    corpora(db)
    words = sucre.rows("SELECT * FROM word ORDER BY id")
    assert "so they are restored" in sucre("decode --corpus bare --run r --model", model).err
    assert sucre.rows("SELECT * FROM word ORDER BY id") == words
    zeros = "SELECT text, head FROM mention_text WHERE run = 'r' AND chain_position > 1"
    assert len(found := sucre.rows(zeros)) == ZEROS
    assert {text for text, _ in found} == {""} and "llovió" not in {head for _, head in found}

    sucre.ok("export --corpus bare --run r --out r.conllu")
    assert (
        Path("r.conllu").read_text("utf-8").count("0.1\t∅\t_\tPRON\t_\t_\t_\t_\t1:nsubj") == ZEROS
    )
    assert Validator(lang="es", level=2, check_coref=True).validate_files(["r.conllu"]).passed()
    scores = json.loads(sucre.ok("score key.conllu r.conllu --match head --json"))
    assert scores["conll"]["f1"] == 100


def test_given_zeros_are_kept_unless_set_aside(sucre, runs):
    for run, restored in (("given", 0), ("restored", ZEROS)):
        assert sucre.f1(run, "--match", "head") == 100
        exported = sucre.ok(f"export --corpus key --run {run}")
        assert (exported.count("\tPRON\t"), exported.count("\t∅\t")) == (ZEROS, restored)
    assert sucre.ok("chains --run restored") == sucre.ok("chains --run bare")
    assert "restored where absent" in sucre.ok("compare restored given")


def test_they_show_in_chains_explanations_and_the_report(sucre, runs):
    assert sucre.ok("chains --run bare").count("∅ (") == ZEROS
    explained = sucre("explain --run restored --document story90 --text ∅ --occurrence 1")
    assert "Linked to" in explained.out and "It was chosen" in explained.out and not explained.err
    assert "changed" not in sucre("report --run restored --against given --out r.html").err
    assert Path("r.html").read_text("utf-8").count("[∅]") >= ZEROS


def test_the_testbed_measures_their_restoring(sucre, runs):
    sucre.ok("sql --write", "UPDATE word SET lemma = 'llover' WHERE string = 'cantó'")
    result = json.loads(sucre.ok("testbed --run restored --match head --json"))
    assert result["detection"]["zero"]["precision"] == 100 > result["detection"]["zero"]["recall"]
    assert result["stages"]["zeros"]["loss"]["value"] > 0
    assert "zeros" not in json.loads(sucre.ok("testbed --run given --json"))["stages"]


@pytest.mark.parametrize("format", ["conll2012", "jsonlines", "resolved", "text"])
def test_other_formats_keep_the_words_of_the_text(sucre, runs, format):
    code, out, err = sucre(f"export --corpus bare --run bare --format {format}")
    assert not code and "Ana" in out and "∅" not in out
    assert (f"left out {ZEROS} restored zeros" in err) == (format == "conll2012")
    assert out.count("Ana") == sucre.ok(f"export --corpus bare --format {format}").count("Ana")


def test_they_stand_where_the_corpus_puts_them(sucre, corpora, tmp_path):
    corpora()
    model = train(tmp_path, "after.sucre", after=True, markables="detected")
    out = sucre.ok("resolve bare.conllu --language es --format conllu --model", model)
    assert out.count("1.1\t∅") == out.count("∅") == ZEROS


def test_a_model_that_cannot_restore_them_says_so(sucre, corpora, model, tmp_path):
    corpora()
    plain = train(tmp_path, "gold.sucre")
    decode = "decode --markables detected --run r --replace --model"
    assert "dropped pronouns are missed" in sucre(decode, plain, "--corpus", "bare").err
    assert "pronouns are missed" in sucre("resolve bare.conllu --language es --model", plain).err
    assert "none is restored" in sucre(decode, model, "--corpus", "bare", "--zeros", "given").err
    assert not sucre(decode, plain, "--corpus", "key").err
    assert sucre.f1("r") == 100  # the rule detector takes the given zeros
    assert "only a learned" in sucre.refusal(
        decode, plain, "--corpus", "key", "--zeros", "restored"
    )


def test_the_features_of_the_restorer_are_the_users(sucre, corpora, tmp_path):
    corpora()
    Path("blind.fdl").write_text("markable opens: mh.position == 1\n", "utf-8")
    model = train(tmp_path, "own.sucre", markables="detected", zero_features="blind.fdl")
    features = read_model(model).detector.restorer.scorer.encoder.features
    assert [each.name for each in features] == ["opens"]


def test_zeros_that_an_earlier_release_loaded_are_noted(sucre, corpora):
    corpora()
    command = "train --corpus key --classifier maxent --out m.sucre"
    assert "have no syntax" not in sucre(command).err
    sucre.ok("sql --write", "UPDATE word SET governor_id = NULL, deprel = NULL WHERE empty")
    assert "load them again" in sucre(command).err


def test_adapting_follows_the_new_corpus(sucre, corpora, model):
    corpora()
    sucre.ok("train --corpus key --markables detected --out again.sucre --from", model)
    sucre.ok("decode --corpus key --run r --zeros restored --model again.sucre")
    assert sucre.f1("r", "--match", "head") == 100
    sucre.ok("load", DEMO_FOLDER / "dev.conllu", "--corpus", "english")
    sucre.ok("train --corpus english --markables detected --out english.sucre --from", model)
    assert read_model(Path("english.sucre")).detector.restorer is None


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [("es", "es", True), ("es", "en", False), ("es", "pt", True), ("en", None, False)],
)
def test_an_unknown_language_is_judged_by_its_text(tmp_path, text, language, expected):
    spanish = write_stories(tmp_path / "es.conllu", UNSEEN, zeros=False)
    path = spanish if text == "es" else DEMO_FOLDER / "dev.conllu"
    document = prepare(next(read_documents([path], ReadOptions(), print)), language)
    assert ZeroScheme({}, {"es": True}, ["en"]).applies_to(document) == expected
