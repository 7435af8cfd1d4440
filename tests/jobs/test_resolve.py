import json
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import sucre as package
from sucre.formats.registry import FORMATS
from sucre.resolver.model import read_model
from sucre.resources import MODELS
from tests.spacy_pipeline import NAME, needs_spacy

pytestmark = needs_spacy

STORY = "😀 \r\n\r\nJohn sold his\r\nhouse. He moved to Paris."
RESOLVED = "😀 \r\n\r\nJohn sold John's\r\nhouse. John moved to Paris."
WITHOUT_WORDS = ("ptb", "characters", "quotations")


# Rules leave this model no choice, so that no test depends on its accuracy.
FEATURES = """
distance: m2.mrknum - m1.mrknum
let john(x) = x.head.string in ["John", "his", "He"]
certify john: john(m1) && john(m2)
demolish others: !john(m1) || !john(m2)
"""


@pytest.fixture(scope="module")
def model(trained, tmp_path_factory):
    features = tmp_path_factory.mktemp("features") / "john.fdl"
    features.write_text(FEATURES)
    return trained(f"--classifier tree --features '{features}'")


@pytest.fixture
def story(tmp_path, monkeypatch, model):
    monkeypatch.setitem(MODELS, "en", model)
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "story.txt"
    path.write_bytes(STORY.encode("utf-8-sig"))
    return path


def test_the_shipped_model_needs_no_options():
    assert package.resolve("John sold his house.").resolved == "John sold John's house."


def test_the_function_gives_chains_with_offsets(model):
    result = package.resolve(STORY, model)
    assert result.chains == [[("John", 6, 10), ("his", 16, 19), ("He", 28, 30)]]
    assert result.resolved == RESOLVED


@pytest.mark.parametrize("text", ["", " \r\n", "...", "Go."])
def test_text_without_anaphors_has_no_chains(text, model):
    result = package.resolve(text, model)
    assert (result.chains, result.resolved) == ([], text)


def test_the_command_prints_chains_and_makes_no_database(sucre, story):
    assert "John | his | He" in sucre.ok("resolve", story.parent)
    assert list(story.parent.iterdir()) == [story]


def test_resolved_text_keeps_the_line_endings(sucre, story):
    sucre.ok("resolve story.txt --format resolved --out out.txt")
    assert Path("out.txt").read_bytes().decode() == RESOLVED


def test_json_lines_count_characters_of_the_text(sucre, story):
    written = json.loads(sucre.ok("resolve story.txt --format jsonlines"))
    [chain] = [chain for chain in written["chains"] if len(chain) > 1]
    assert written["text"] == STORY
    assert [STORY[each["start"] : each["end"]] for each in chain] == ["John", "his", "He"]


@pytest.mark.parametrize("format", ["brat", "xmi"])
@pytest.mark.parametrize("text", ["", STORY])
def test_the_formats_of_folders_take_running_text(sucre, story, format, text):
    story.write_bytes(text.encode())
    sucre.ok("resolve story.txt --out out --format", format)
    assert any(b"Paris" in each.read_bytes() for each in Path("out").iterdir()) == bool(text)


@pytest.mark.parametrize(
    "format", [name for name in FORMATS if FORMATS[name].write and name not in WITHOUT_WORDS]
)
@pytest.mark.parametrize("text", ["", STORY])
def test_every_format_takes_running_text(sucre, story, format, text):
    story.write_bytes(text.encode())
    assert ("Paris" in sucre.ok("resolve story.txt --format", format)) == bool(text)


@pytest.mark.parametrize("name", ["planted", "./planted", "blank:en"])
def test_a_model_file_can_name_only_an_installed_pipeline(sucre, story, model, monkeypatch, name):
    Path("planted.py").write_text("open('imported', 'w').close()")
    Path("planted-1.dist-info").mkdir()
    Path("planted-1.dist-info/METADATA").write_text("Name: planted\nVersion: 1")
    monkeypatch.syspath_prepend(story.parent)
    altered = read_model(model)
    altered.description.annotation = f"spacy:{name}"
    with Path("altered.sucre").open("wb") as out:
        altered.write(out)
    refusal = sucre.refusal("resolve story.txt --model altered.sucre")
    assert f"'{name}', which is not installed" in refusal
    assert not Path("imported").exists()
    assert "John | his" in sucre.ok("resolve story.txt --model altered.sucre --pipeline", NAME)


def test_its_conllu_loads_again(sucre, story):
    sucre.ok("resolve story.txt --format conllu --out story.conllu")
    sucre.ok("load story.conllu --corpus story")
    assert "John | his | He" in sucre.ok("chains --corpus story")


def test_standard_input_is_resolved_without_the_database_libraries(model):
    program = (
        "import atexit, sys; from sucre.cli import main;"
        "atexit.register(lambda: print('sqlalchemy' in sys.modules, end='')); main()"
    )
    command = [sys.executable, "-c", program, "resolve", "-", "--format", "resolved"]
    command += ["--model", model]
    done = subprocess.run(command, input=STORY.encode(), capture_output=True, check=True)
    assert done.stdout.decode() == f"{RESOLVED}False"


def test_mistakes_are_refused(sucre, story):
    Path("old.txt").write_bytes("café".encode("latin-1"))
    assert "old.txt: not UTF-8" in sucre.refusal("resolve old.txt")
    assert "absent.txt" in sucre.refusal("resolve story.txt absent.txt")
    assert "did you mean resolved?" in sucre.refusal("resolve story.txt --format resolve")
    assert "no constituent trees" in sucre.refusal("resolve story.txt --format ptb")
    assert "also an input" in sucre.refusal("resolve story.txt --out story.txt")
    assert "spacy download xx_absent" in sucre.refusal("resolve story.txt --pipeline xx_absent")


def test_running_text_loads_as_a_corpus(sucre, story):
    assert "give --format" in sucre.refusal("load story.txt --corpus story")
    sucre.ok("load story.txt --corpus story --format text --language en")
    assert sucre.rows("SELECT name, paragraph_count, annotation FROM document") == [
        ("story", "1", f"spacy:{NAME}")
    ]


def test_the_spacy_component_fills_the_span_groups(model):
    import spacy

    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    EntryPoint("sucre", project["entry-points"]["spacy_factories"]["sucre"], "").load()
    nlp = spacy.load(NAME)
    nlp.add_pipe("sucre", config={"model": str(model)})
    doc = nlp("John sold his house.\n\nHe moved to Paris.")
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["John", "his", "He"]
    assert not nlp("").spans
