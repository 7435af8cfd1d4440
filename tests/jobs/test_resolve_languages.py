"""The way in for the shipped model of several languages, for which a small one stands in."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import sucre as package
from sucre.preprocess.language_check import sure_language
from sucre.resolver.model import read_model
from sucre.resources import DEMO_FOLDER, MODELS
from tests.spacy_pipeline import needs_spacy

GERMAN = "Anna hat ein Haus gekauft, weil sie nicht mehr in der Stadt wohnen wollte. Sie liebt es."
DEV = DEMO_FOLDER / "dev.conllu"
needs_german = pytest.mark.skipif(
    not find_spec("de_core_news_sm"), reason="de_core_news_sm is not installed"
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The demo's corpus under three languages, of which one counts as parsed by spaCy."""
    path = tmp_path_factory.mktemp("model") / "multilingual.sucre"
    with package.Workbench(":memory:") as bench:
        for language in ("en", "de", "cs"):
            bench.load(DEMO_FOLDER / "train.conllu", corpus=language, language=language)
        parsed = "annotation = 'spacy:en_core_web_sm' WHERE language = 'en'"
        bench.sql(f"UPDATE document SET {parsed}", write=True)
        bench.train(corpus=["de", "en", "cs"], markables="detected", out=path)
    return path


@pytest.fixture
def shipped(model, monkeypatch, tmp_path):
    monkeypatch.setitem(MODELS, "multilingual", model)
    monkeypatch.chdir(tmp_path)
    Path("de.txt").write_text(GERMAN, encoding="utf-8")


def syntax(conllu):
    return [line.split("\t")[:8] for line in conllu.splitlines() if "\t" in line]


@needs_german
@pytest.mark.parametrize(
    "options",
    ["--language de", "--language de-AT", "--model multilingual --pipeline de_core_news_sm"],
)
def test_the_language_chooses_model_and_pipeline(options, shipped, sucre):
    code, out, err = sucre(f"resolve de.txt --format conllu {options}")
    assert (code, err) == (0, "") and "spacy:de_core_news_sm" in out and "language = de" in out


@needs_german
def test_python_and_the_component_choose_alike(shipped, model, caplog):
    import spacy

    expected = package.resolve(GERMAN, model, "de_core_news_sm")
    assert package.resolve(GERMAN, language="de") == expected
    assert [each.chains for each in package.resolve_many([GERMAN], language="de")] == [
        expected.chains
    ]
    nlp = spacy.load("de_core_news_sm")
    assert nlp.add_pipe("sucre").to_bytes() == model.read_bytes()
    assert len(nlp(GERMAN).spans) == len(expected.chains) and not caplog.messages


@needs_spacy
def test_english_keeps_its_model_and_says_how_to_leave_it(shipped, sucre):
    usual = sucre("resolve de.txt")
    assert sucre("resolve de.txt --language en") == usual and "--language de," in usual.err
    assert "spacy:en_core_web_sm" in sucre.ok("resolve --language en --format conllu", DEV)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--model multilingual", "with --language (cs, de, en)"),
        ("--language cs", "any Universal Dependencies parser"),
        ("--language German", "not a language code"),
    ],
)
def test_text_without_a_pipeline_is_refused_with_advice(options, advice, shipped, sucre):
    assert advice in sucre.refusal(f"resolve de.txt {options}")


def test_conllu_keeps_its_syntax_and_needs_no_spacy(model):
    script = f"""
import sys
from pathlib import Path
from sucre import cli, resources
resources.MODELS["multilingual"] = Path({str(model)!r})
sys.modules["spacy"] = None
sys.argv = ["sucre", "resolve", {str(DEV)!r}, "--language", "cs", "--format", "conllu"]
cli.main()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert not done.stderr and "Entity=(e1-" in done.stdout
    assert syntax(done.stdout) == syntax(DEV.read_text(encoding="utf-8"))


@needs_spacy
def test_the_language_of_conllu_is_told_from_its_words(shipped, sucre):
    code, out, err = sucre("resolve --model multilingual --format conllu", DEV)
    assert (code, err) == (0, "Text is taken to be in 'en'; --language names another language.\n")
    assert syntax(out) == syntax(DEV.read_text(encoding="utf-8"))
    assert sure_language(GERMAN, ["cs", "de", "en", "nl"]) == "de"
    assert sure_language(GERMAN, ["cs", "en"]) is sure_language("Anna!", ["de", "en"]) is None


@needs_spacy
def test_a_pipeline_or_a_lack_of_syntax_means_parsing(shipped, sucre):
    Path("bare.conllu").write_text("1\tAnn" + "\t_" * 8 + "\n\n")
    command = "resolve --model multilingual --format conllu"
    assert "spacy:en" in sucre.ok(f"{command} --pipeline en_core_web_sm", DEV)
    assert "spacy:en" in sucre.ok(f"{command} --language en bare.conllu")
    assert "--language" in sucre.refusal(f"{command} bare.conllu")


def test_only_what_it_was_not_trained_on_is_warned_of(model):
    mismatches = read_model(model).description.mismatches
    assert mismatches("ud", "cs") == mismatches("spacy:de_core_news_lg", "de") == []
    assert mismatches("ud", "pl") == [
        "The model was trained on 'cs', 'de', 'en', but this text is 'pl'."
    ]
    assert "'spacy:en_core_web_sm', 'ud' annotation" in mismatches("stts-trees", "de")[0]
