"""--encoding, for every reader and every command that has it."""

import json
import re
from pathlib import Path

import pytest

from sucre.corpus.errors import SucreError
from sucre.formats.lookahead import Lookahead
from sucre.formats.registry import ReadOptions, read_documents

DATA = Path(__file__).parent / "data"
KEY = "#begin document d\nZoë\t(1)\nherself\t(1)\n#end document\n"


@pytest.mark.parametrize(
    ("saved", "given"),
    [("utf-16", "utf-16"), ("utf-8-sig", "utf-8"), ("utf-16", "UTF-16LE"), ("gb18030", "gb18030")],
)
@pytest.mark.parametrize("pattern", ["story.*", "tables/*"])
def test_every_reader(write, tmp_path, pattern, saved, given):
    def read(paths, encoding=None):
        return write(read_documents(paths, ReadOptions(encoding=encoding), pytest.fail), "conllu")

    originals = sorted(DATA.glob(pattern))
    for path in originals:
        (tmp_path / path.name).write_text(path.read_text("utf-8"), saved, newline="\r\n")
    assert read([tmp_path], given) == read(originals)


@pytest.mark.parametrize(
    "read",
    [
        lambda path, name: list(read_documents([path], ReadOptions(encoding=name), print)),
        lambda path, name: Lookahead(path, name).text(),
    ],
)
@pytest.mark.parametrize(
    ("saved", "given", "cause"),
    [
        ("cp1252", None, "key: not UTF-8 text; .*--encoding"),
        ("utf-16-le", "cp1252", "key:1: a NUL character; .*--encoding"),
        ("utf-8", "ascii", "key: not ascii text"),
        ("utf-8", "utf-32", "key: not utf-32 text"),
        ("utf-8", "ansii", "'ansii' is not a text encoding"),
        ("utf-8", "base64", "'base64' is not a text encoding"),
    ],
)
def test_refusals(tmp_path, read, saved, given, cause):
    (tmp_path / "key").write_text(KEY, saved)
    with pytest.raises(SucreError, match=cause):
        read(tmp_path / "key", given)


def test_running_text(tmp_path):
    for saved, given in [("utf-8-sig", "utf-8"), ("cp1252", "cp1252")]:
        (tmp_path / "a.txt").write_text("Zoë", saved)
        assert Lookahead(tmp_path / "a.txt", given).text() == "Zoë"


def test_every_command(sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "d.conll": KEY,
        "d.ptb": "(S (NP (NNP Zoë)) (NP (PRP herself)))",
        "words.csv": "word_id,origin\n1,Côte\n",
        "scores.csv": "first_markable_id,second_markable_id,score,note\n1,2,0.9,sûr\n",
    }
    for name, text in files.items():
        Path(name).write_text(text, "cp1252")
    for command in [
        "load d.conll --corpus c --language en",
        "annotate --corpus c --trees d.ptb",
        "import-features words.csv",
        "decode --corpus c --scores scores.csv --run r",
        "score d.conll d.conll",
        "testbed --corpus c --response d.conll",
    ]:
        assert re.search("not UTF-8 text; .*--encoding", sucre.refusal(command)), command
        sucre.ok(f"{command} --encoding cp1252")
    assert "Zoë,NNP,Côte" in sucre.ok("sql --csv", "SELECT string, xpos, origin FROM word")
    assert json.loads(sucre.ok("score --run r --json"))["muc"]["f1"] > 0
