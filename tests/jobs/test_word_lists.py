"""A model and the workers carry their lists and tables."""

from pathlib import Path

import pytest

from tests.spacy_pipeline import needs_spacy

FEATURES = """
include "soon"
include "binding"
include "centering"
list people = "people.txt"
table animacy = "animacy.tsv"
person1: lower(m1h.lemma) in people
animacy2: animacy(lower(m2h))
nested1: count(m1.markables)
"""
DETECTOR = """
list people = "people.txt"
markable person: mh.lemma in people
markable relation: mh.deprel
markable inside: count(m.markables)
markable is_subject: mh.clause.subject == mh
"""


@pytest.fixture(autouse=True)
def files(workspace):
    Path("mine.fdl").write_text(FEATURES)
    Path("detect.fdl").write_text(DETECTOR)
    Path("people.txt").write_text("he\nshe\nman\nwoman\n")
    Path("animacy.tsv").write_text("he\tanimate\nshe\tanimate\nit\tinanimate\n")


@needs_spacy
def test_a_model_needs_no_file(sucre):
    options = "--features mine.fdl --detector-features detect.fdl --markables detected"
    sucre.ok(f"train --corpus demo-train {options} --classifier tree --out mine.sucre")
    for name in ("mine.fdl", "detect.fdl", "people.txt", "animacy.tsv"):
        Path(name).unlink()
    sucre.ok("decode --corpus demo-dev --model mine.sucre --run mine --jobs 2")
    assert sucre.f1("mine") > 0
    Path("story.txt").write_text("Mary met a man. She liked the man, and Mary blamed herself.")
    assert "Mary" in sucre.ok("resolve story.txt --model mine.sucre")


def test_every_way_to_extract_gives_one_table(sucre):
    tables = set()
    for options in ("", "--jobs 2", "--engine sql"):
        sucre.ok(f"extract mine.fdl --corpus demo-dev --window 3 --out links.csv {options}")
        tables.add(Path("links.csv").read_text())
    assert len(tables) == 1 and "inanimate" in tables.pop()


@pytest.mark.parametrize("command", ["extract mine.fdl --format csv", "train --features mine.fdl"])
def test_no_output_replaces_a_table(sucre, command):
    assert "animacy.tsv" in sucre.refusal(f"{command} --corpus demo-dev --out animacy.tsv")
    assert Path("animacy.tsv").read_text().startswith("he\t")
