"""The manual's `console` and `pycon` transcripts run, and print what they show.

They use the extras, or the reader's own files, for which the demo's stand in.
"""

import doctest
import json
import re
import shutil
import tomllib
from itertools import groupby
from pathlib import Path

import pytest

from sucre import SucreError
from sucre.preprocess.annotators.senses import open_wordnet
from sucre.resources import DEMO_FOLDER
from tests.spacy_pipeline import needs_spacy, why_unusable
from tests.test_docs import BLOCK, PAGES, ROOT, bash, read

COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SETS_UP = re.compile(r"pip install |python -m spacy download |python3 run\.py |source \.venv/")


def run_transcripts(page, stand_ins=()):
    blocks = BLOCK.findall(read(page))
    transcripts = [code for language, code in blocks if language == "console"]
    commands = [
        each for each in COMMAND.findall("".join(transcripts)) if not SETS_UP.match(each[0])
    ]
    assert commands
    for command, shown in commands:
        if "--model en-vectors" in command and why_unusable("en-vectors"):
            continue
        if command in stand_ins:
            stand_ins[command]()
            continue
        printed = bash(command)
        assert printed.rstrip() == shown.rstrip() or not shown
    python = "".join(code for language, code in blocks if language == "pycon")
    test = doctest.DocTestParser().get_doctest(python, {}, page.name, page.name, 0)
    assert not doctest.DocTestRunner(verbose=False).run(test).failed


@pytest.fixture
def files(tmp_path, monkeypatch):
    """An empty folder but for my/train and my/dev."""
    monkeypatch.chdir(tmp_path)
    for part in ("train", "dev"):
        Path("my", part).mkdir(parents=True)
        shutil.copy(DEMO_FOLDER / f"{part}.conllu", f"my/{part}")


@pytest.fixture
def loaded(sucre, files):
    for part in ("train", "dev"):
        sucre.ok(f"load my/{part} --corpus {part} --language en")


@needs_spacy
def test_the_readme(sucre, files):
    """The draft itself stands for what is corrected in the browser."""
    shutil.copytree(DEMO_FOLDER, "sucre/resources/demo")

    def correct():
        sucre.ok("export --corpus mine --run draft --format brat --out corrected")
        sucre.ok("load corrected --corpus mine --run me")

    run_transcripts(ROOT / "README.md", {"sucre serve": correct})


@needs_spacy
def test_running_text(files, demo_folder):
    shutil.copy(demo_folder / "demo.sucre", "mine.sucre")
    run_transcripts(ROOT / "docs" / "text.md")


@needs_spacy
def test_preprocessing(sucre, loaded):
    try:
        open_wordnet()
    except SucreError as error:
        pytest.skip(str(error))
    Path("trees").mkdir()
    query = "SELECT name, sentence_id, string FROM word JOIN document d ON d.id = document_id"
    for (name, _), rows in groupby(sucre.rows(f"{query} ORDER BY word.id"), lambda row: row[:2]):
        with Path(f"trees/{name}.ptb").open("a") as trees:
            print("(ROOT (S", *(f"(NN {string})" for *_, string in rows), "))", file=trees)
    run_transcripts(ROOT / "docs" / "preprocessing.md")


@needs_spacy
def test_records(files):
    run_transcripts(ROOT / "docs" / "records.md")


@needs_spacy
def test_building_a_corpus(sucre, files):
    """The demo's own chains stand for what is corrected in the browser."""
    parts = {"mine": ("train", "learn"), "held-out": ("dev", "held-out")}
    for part, folder in parts.values():
        sucre.ok(f"load my/{part} --corpus {part} --db demo.db")
        sucre.ok(f"export --corpus {part} --format brat --out {part} --db demo.db")
        shutil.copytree(part, f"texts/{folder}", ignore=shutil.ignore_patterns("*.ann", "*.conf"))

    def correct():
        for corpus, (part, _) in parts.items():
            sucre.ok(f"load {part} --corpus {corpus} --run me")

    run_transcripts(ROOT / "docs" / "build-a-corpus.md", {"sucre serve": correct})
    compared = json.loads(sucre.ok("compare after before --json"))
    assert compared["metrics"]["conll"]["difference"] > 0


def test_vectors(loaded):
    from tests.preprocess.annotators.test_vectors import save_encoder  # skips without the extra

    save_encoder(Path("FacebookAI/roberta-base"), layers=1)  # a folder comes before the hub
    run_transcripts(ROOT / "docs" / "vectors.md")


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_the_extras_to_install_exist_and_python_transcripts_are_marked(page):
    extras = tomllib.loads(read(ROOT / "pyproject.toml"))["project"]["optional-dependencies"]
    named = re.findall(r'pip install (?:-e )?"\.\[([\w,]+)\]"', read(page))
    assert {extra for each in named for extra in each.split(",")} <= extras.keys()
    assert all(">>> " not in code or kind == "pycon" for kind, code in BLOCK.findall(read(page)))
