import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import sucre as package
from tests.spacy_pipeline import NAME, needs_spacy

pytestmark = needs_spacy

STORY = "😀 \r\n\r\nJohn sold his\r\nhouse. He moved to Paris."
RESOLVED = "😀 \r\n\r\nJohn sold John's\r\nhouse. John moved to Paris."


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "story.txt"
    path.write_bytes(STORY.encode("utf-8-sig"))
    return path


def test_the_function_gives_chains_with_offsets():
    result = package.resolve(STORY)
    assert [("John", 6, 10), ("his", 16, 19), ("He", 28, 30)] in result.chains
    assert result.resolved == RESOLVED


@pytest.mark.parametrize("text", ["", " \r\n", "...", "Go."])
def test_text_without_anaphors_has_no_chains(text):
    result = package.resolve(text)
    assert (result.chains, result.resolved) == ([], text)


def test_the_command_prints_chains_and_makes_no_database(sucre, story):
    assert "John | his | He" in sucre.ok("resolve", story.parent)
    assert list(story.parent.iterdir()) == [story]


def test_resolved_text_keeps_the_line_endings(sucre, story):
    sucre.ok("resolve story.txt --format resolved --out out.txt")
    assert Path("out.txt").read_bytes().decode() == RESOLVED


def test_its_conllu_loads_again(sucre, story):
    sucre.ok("resolve story.txt --format conllu --out story.conllu")
    sucre.ok("load story.conllu --corpus story")
    assert "John | his | He" in sucre.ok("chains --corpus story")


def test_standard_input_is_resolved_without_the_database_libraries():
    program = (
        "import atexit, sys; from sucre.cli import main;"
        "atexit.register(lambda: print('sqlalchemy' in sys.modules, end='')); main()"
    )
    command = [sys.executable, "-c", program, "resolve", "-", "--format", "resolved"]
    done = subprocess.run(command, input=STORY.encode(), capture_output=True, check=True)
    assert done.stdout.decode() == f"{RESOLVED}False"


def test_mistakes_are_refused(sucre, story):
    Path("old.txt").write_bytes("café".encode("latin-1"))
    assert "old.txt: not UTF-8" in sucre.refusal("resolve old.txt")
    assert "absent.txt" in sucre.refusal("resolve story.txt absent.txt")
    assert "did you mean resolved?" in sucre.refusal("resolve story.txt --format resolve")
    assert "also an input" in sucre.refusal("resolve story.txt --out story.txt")
    assert "spacy download xx_absent" in sucre.refusal("resolve story.txt --pipeline xx_absent")


def test_running_text_loads_as_a_corpus(sucre, story):
    assert "--format text" in sucre.refusal("load story.txt --corpus story")
    sucre.ok("load story.txt --corpus story --format text --language en")
    assert sucre.rows("SELECT name, paragraph_count, annotation FROM document") == [
        ("story", "2", f"spacy:{NAME}")
    ]


def test_the_spacy_component_fills_the_span_groups():
    import spacy

    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    EntryPoint("sucre", project["entry-points"]["spacy_factories"]["sucre"], "").load()
    nlp = spacy.load(NAME)
    nlp.add_pipe("sucre")
    doc = nlp("John sold his house.\n\nHe moved to Paris.")
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["John", "his", "He"]
    assert not nlp("").spans
