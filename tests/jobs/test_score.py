"""The notes that come with scores."""

import json
from pathlib import Path

import pytest

from sucre import Workbench, score

WORDS = ("Ann", "met", "Bo", "and", "they", "left")
LINKED = "(0) - (1) - (0) -"
HEADLESS = """# newdoc id = d
# global.Entity = GRP
1\tThe\t_\tDET\t_\t_\t2\tdet\t_\tEntity=(1
2\tdog\t_\tNOUN\t_\t_\t3\tnsubj\t_\tEntity=1)
3\tbit\t_\tVERB\t_\t_\t0\troot\t_\t_
4\titself\t_\tPRON\t_\t_\t3\tobj\t_\tEntity=(1)
"""


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def conll(name, cells, words=WORDS):
    pairs = enumerate(zip(words, cells.split(), strict=True))
    rows = "".join(f"d\t0\t{index}\t{word}\t{cell}\n" for index, (word, cell) in pairs)
    Path(name).write_text(f"#begin document (d); part 000\n{rows}\n#end document\n")
    return name


@pytest.mark.parametrize(
    ("key", "response", "note"),
    [
        ("(0) - (1) - (0)|(1) -", LINKED, "1 repeated markable from the key, such as 'they'"),
        (LINKED, "(0)|(5) - (1) - (0)|(0) -", "2 repeated markables from the response"),
        ("(0) - (1) - - -", LINKED, "MUC is 0, because the key has no links"),
        ("- - - - - -", LINKED, "the key has no markables"),
        (LINKED, "- - - - - -", "the response has no markables"),
    ],
)
def test_notes_for_files(sucre, caplog, key, response, note):
    files = conll("key", key), conll("response", response)
    code, out, err = sucre("score --json", *files)
    assert (code, len(err.splitlines())) == (0, 1) and note in err
    assert score(*files).loc["conll", "f1"] == json.loads(out)["conll"]["f1"]
    assert caplog.messages == [err.strip()]


def test_ordinary_files_get_no_note(sucre):
    assert sucre("score", conll("key", LINKED), conll("response", "(0) - (0) - - -")).err == ""


def test_other_words_are_noted(sucre):
    other = conll("response", LINKED, ("Ann", "met", "and", "Bo", "they", "left"))
    err = sucre("score", conll("key", LINKED), other).err
    assert "differ in 2 words" in err and "the key has 'Bo' in sentence 1" in err


def test_notes_for_a_run(sucre, caplog):
    sucre.ok("load --corpus c --language en", conll("key", "(0)|(2) - (1) - - -"))
    sucre.ok("decode --corpus c --rules rules-en --run r")
    err = sucre("score --run r --json").err
    assert "repeated markable from the key" in err and "MUC is 0" in err
    with Workbench() as bench:
        bench.score(run="r")
    assert caplog.messages == err.splitlines()


def test_heads_that_the_file_lacks_are_noted_where_they_count(sucre):
    Path("key.conllu").write_text(HEADLESS)
    sucre.ok("load key.conllu --corpus c --language en")
    sucre.ok("decode --corpus c --rules rules-en --run r")
    for sides in ("--run r", "key.conllu key.conllu"):
        err = sucre(f"score {sides} --match head").err
        assert "1 markable, such as 'The dog'" in err and "export --heads" in err
        assert sucre(f"score {sides}").err == ""
