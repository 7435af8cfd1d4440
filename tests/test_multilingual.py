"""The shipped model of several languages. Nothing here needs the real corpora."""

from importlib.util import find_spec

import pytest

import sucre as package
from sucre.preprocess.annotators.encoders import PINS
from sucre.resolver.model import read_model
from sucre.resources import DEMO_FOLDER, MODELS
from tests.pro_drop import sentence
from tests.spacy_pipeline import why_unusable

PAST = "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"
SPANISH = (
    f"1 Marta Marta PROPN _ 2 nsubj _; 2 abrió abrir VERB {PAST} 0 root _;"
    "3 la el DET Definite=Def 4 det _; 4 puerta puerta NOUN Gender=Fem|Number=Sing 2 obj _;"
    "5 . . PUNCT _ 2 punct _",
    f"1 Luego luego ADV _ 2 advmod _; 2 saludó saludar VERB {PAST} 0 root _; 3 a a ADP _ 5 case _;"
    "4 su su DET Person=3|Poss=Yes|PronType=Prs 5 det _;"
    "5 hermano hermano NOUN Gender=Masc|Number=Sing 2 obj _; 6 . . PUNCT _ 2 punct _",
)


@pytest.fixture
def usable():
    if reason := why_unusable("multilingual"):
        pytest.skip(reason)


def test_it_is_small_and_its_encoder_is_pinned():
    about = read_model(MODELS["multilingual"]).description
    assert MODELS["multilingual"].stat().st_size <= 15e6 and about.encoder in PINS
    assert about.zeros == ["cs", "es", "it"] and not about.characters


@pytest.mark.parametrize("language", ["es", "ca"])
def test_it_restores_the_subject_of_parsed_text(usable, sucre, tmp_path, language):
    path = tmp_path / "story.conllu"
    path.write_text("".join(sentence(n, s.split(";")) for n, s in enumerate(SPANISH)), "utf-8")
    assert "Marta | ∅ (saludó) | su" in sucre.ok(f"resolve --language {language}", path)


def test_it_restores_nothing_in_english(usable, sucre):
    out = sucre.ok("resolve --model multilingual --format conllu", DEMO_FOLDER / "dev.conllu")
    assert "Entity=" in out and "∅" not in out


@pytest.mark.skipif(not find_spec("de_core_news_sm"), reason="de_core_news_sm is not installed")
def test_it_resolves_raw_german(usable, caplog):
    text = "Anna kaufte einen Hund. Der Hund war klein, aber er bellte laut. Anna liebte ihn."
    chains = package.resolve(text, language="de").chains
    assert [[mention.text for mention in chain] for chain in chains] == [
        ["Anna", "Anna"],
        ["einen Hund", "Der Hund", "er", "ihn"],
    ]
    assert not caplog.messages
