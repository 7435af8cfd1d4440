"""Loading text with marked mentions."""

from pathlib import Path

import pytest

from sucre.jobs import load
from tests.spacy_pipeline import needs_spacy

GAP = Path(__file__).parents[1] / "formats" / "data" / "pronouns.tsv"
LOAD_MARKED = "load cases.txt --corpus c --format marked"
CORPUS = "SELECT language, coalesce(unjudged, 'nothing') FROM corpus"
MENTIONS = "SELECT document, text, entity FROM mention_text ORDER BY markable_id"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cases.txt").write_text("# Cases\nfamily\t[[Her|a] son|b] left.\\n\\n[He|b] ran.\nHi.\n")


@needs_spacy
def test_marked_text(sucre, db):
    sucre.ok(LOAD_MARKED, "--language=en", "--db", db)
    assert sucre.rows(CORPUS, "--db", db) == [("en", "nothing")]
    assert sucre.rows(MENTIONS, "--db", db) == [
        ("cases-2", "Her son", "b"),
        ("cases-2", "Her", "a"),
        ("cases-2", "He", "b"),
    ]
    query = "SELECT genre, format, annotation, paragraph_count FROM document ORDER BY id"
    assert sucre.rows(query, "--db", db) == [
        ("family", "marked", "spacy:en_core_web_sm", "2"),
        ("", "marked", "spacy:en_core_web_sm", "1"),
    ]


@needs_spacy
def test_gap_is_recognised_and_has_its_defaults(sucre, db):
    sucre.ok("load --corpus c", GAP, "--db", db)
    assert sucre.rows(CORPUS, "--db", db) == [("en", "mentions")]
    first = [row[1:] for row in sucre.rows(MENTIONS, "--db", db) if row[0] == "case-1"]
    assert first == [("Zoë Hart", "1"), ("Ann", "3"), ("she", "1")]
    sucre.ok("load --corpus c --replace --unjudged entities", GAP, "--db", db)
    assert sucre.rows(CORPUS, "--db", db) == [("en", "entities")]


@needs_spacy
def test_a_mention_has_a_limit(sucre, monkeypatch):
    monkeypatch.setattr(load, "MARKABLE_WORDS", 1)
    assert "cases-2: the limit for a mention" in sucre.refusal(LOAD_MARKED, "--language=en")


def test_mistakes_are_found_before_any_parsing(sucre, monkeypatch):
    monkeypatch.setattr(load, "load_pipeline", pytest.fail)
    assert "needs its language" in sucre.refusal(LOAD_MARKED)
    assert "leave it out for marked" in sucre.refusal(LOAD_MARKED, "--language=en", "--columns=a")
    Path("cases.txt").write_text("Fine.\n[Ann left.\n")
    assert "cases.txt:2: column 1" in sucre.refusal(LOAD_MARKED, "--language=en")
    assert not sucre.rows(CORPUS)
