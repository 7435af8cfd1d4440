"""`sucre export --out FOLDER/` writes a file for each file that was loaded."""

import os
import shutil
from pathlib import Path

import pytest
from udtools import Validator

from sucre import SucreError, Workbench
from sucre.db.database import Database
from sucre.resources import DEMO_FOLDER
from tests.db.revisions import restored_at
from tests.released.workspace import execute
from tests.spacy_pipeline import needs_spacy

DOCUMENT = """# newdoc id = {name}
# global.Entity = eid-etype-head-other
# sent_id = {name}-1
# text = Ann saw herself
1\tAnn\tAnn\tPROPN\tNNP\t_\t2\tnsubj\t_\tEntity=({name}1--1)
2\tsaw\tsee\tVERB\tVBD\t_\t0\troot\t_\t_
3\therself\therself\tPRON\tPRP\t_\t2\tobj\t_\tEntity=({name}1--1)

"""


def write(path, *names):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(DOCUMENT.format(name=name) for name in names))


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


@pytest.fixture
def loaded(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in/a.conllu", "z", "y")
    write("in/deep/b.gold", "x")
    with Workbench(db) as bench:
        bench.load("in", corpus="c", language="en")
        yield bench


def test_the_folder_comes_back_as_it_was(loaded, sucre, db):
    sucre.ok("export --corpus c --out out/ --db", db)
    assert contents("out") == contents("in")


def test_an_existing_folder_needs_no_slash_and_keeps_its_other_files(loaded):
    write("out/other.conllu", "w")
    write("out/a.conllu", "old")
    loaded.export(corpus="c", out=Path("out"))
    assert contents("out") == contents("in") | {"other.conllu": DOCUMENT.format(name="w")}


def test_another_format_changes_the_suffix(loaded):
    loaded.export(corpus="c", out="json/", format="jsonlines")
    loaded.export(corpus="c", out="tables/", format="tables")
    assert contents("json").keys() == {"a.jsonlines", "deep/b.jsonlines"}
    assert contents("tables").keys() == {"word.tsv", "markable.tsv", "link.tsv"}
    with pytest.raises(SucreError, match="cannot write the format 'conl'"):
        loaded.export(corpus="c", out="bad/", format="conl")


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["p/q/a.conllu", "r/q/a.conllu"], ["p/q/a.conllu", "r/q/a.conllu"]),
        (["p/a.conllu", "r/A.conllu"], ["p/a.conllu", "r/A.conllu"]),
        (["a.conllu", "a.conllup"], ["a.semeval", "a-2.semeval"]),
    ],
)
def test_files_of_one_name_are_told_apart(files, names, loaded, caplog):
    for file, document in zip(files, "uv", strict=True):
        write(file, document)
    loaded.load(files, corpus="twins", language="en")
    loaded.export(corpus="twins", out="out/", format=Path(names[0]).suffix[1:])
    assert contents("out").keys() == set(names) and "told apart" in caplog.text


def test_an_update_may_rename_and_mingle_the_files(loaded):
    moved = "document_id IN (SELECT id FROM document WHERE name = 'y')"
    loaded.sql("UPDATE document_file SET name = 'one.conllu', path = ''", write=True)
    loaded.sql(f"DELETE FROM document_file WHERE {moved}", write=True)
    loaded.export(corpus="c", out="out/")
    z, y, x = (DOCUMENT.format(name=name) for name in "zyx")
    assert contents("out") == {"one.conllu": z + x, "c.conllu": y}


@pytest.mark.parametrize("name", ["../a.conllu", "{here}/a.conllu", "", "link/a.conllu"])
def test_a_stored_name_never_leads_out_of_the_folder(name, loaded, tmp_path):
    Path("out").mkdir()
    Path("out/link").symlink_to(tmp_path)
    statement = "UPDATE document_file SET name = :name WHERE name = 'a.conllu'"
    loaded.sql(statement, {"name": name.format(here=tmp_path)}, write=True)
    with pytest.raises(SucreError, match=r"inside a folder|leads out"):
        loaded.export(corpus="c", out="out")
    assert not Path("a.conllu").exists() and list(Path("out").iterdir()) == [Path("out/link")]


def test_the_files_of_no_corpus_are_overwritten_even_when_they_have_moved(loaded):
    write("blind/a.conllu", "w")
    loaded.load("blind", corpus="blind")
    before = contents("in")
    for corpus in ("c", "blind"):
        with pytest.raises(SucreError, match="a corpus was loaded from in/a"):
            loaded.export(corpus=corpus, out="in/")
    shutil.move("in", "moved")
    with pytest.raises(SucreError, match="a corpus was loaded from moved/a"):
        loaded.export(corpus="blind", out="moved/")
    assert contents("moved") == before


def test_a_failure_leaves_the_folder_as_it_was(loaded):
    write("out/a.conllu", "old")
    write("out/deep", "file")  # where a folder is needed
    before = contents("out")
    with pytest.raises(SucreError, match="cannot write into out"):
        loaded.export(corpus="c", out="out/")
    with pytest.raises(SucreError, match="no run"):
        loaded.export(corpus="c", run="none", out="new/")
    assert contents("out") == before and not [*Path().glob("**/.sucre*"), *Path().glob("new")]


def test_a_file_name_that_is_not_text_can_be_loaded(loaded):
    write(os.fsdecode(b"odd/caf\xe9.conllu"), "w")
    loaded.load("odd", corpus="odd")
    loaded.export(corpus="odd", out="out/")
    assert contents("out").keys() == {"caf\ufffd.conllu"}


@pytest.mark.parametrize("obstacle", [None, "read-only", "table"])
def test_an_older_corpus_is_one_file_of_its_name(obstacle, db, sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    restored_at(db, "0006")
    if obstacle == "read-only":
        monkeypatch.setattr(Database, "_may_upgrade", lambda *_: False)
    elif obstacle:
        execute(db, "CREATE TABLE document_file (mine TEXT)")
    code, _, err = sucre("export --corpus dev --out out/ --db", db)
    assert code == 0 and "dev.conllu is named after the corpus" in err
    assert ("rename yours" in err) == (obstacle == "table")
    assert contents("out") == {"dev.conllu": sucre.ok("export --corpus dev --db", db)}
    write("a.conllu", "w")
    sucre.ok("load a.conllu --corpus new/one --db", db)
    sucre.ok("export --corpus new/one --out later/ --db", db)
    assert contents("later").keys() == {"new_one.conllu" if obstacle else "a.conllu"}


def test_each_file_of_a_submission_is_valid_by_itself(sucre, workspace, trained):
    lines = (DEMO_FOLDER / "dev.conllu").read_text().split("\n")
    rows = (line.split("\t") for line in lines if "global.Entity" not in line)
    blind = "\n".join("\t".join(row[:9] + ["_"] * (len(row) > 9)) for row in rows)
    Path("blind").mkdir()
    for name in "ab":
        Path(f"blind/{name}.conllu").write_text(
            blind.replace("newdoc id = ", f"newdoc id = {name}")
        )
    sucre.ok("load blind --corpus blind --language en")
    sucre.ok("decode --corpus blind --run mine --model", trained("--markables detected"))
    sucre.ok("export --corpus blind --run mine --out out/")
    written = contents("out")
    assert written["a.conllu"].replace("id = a", "id = b") == written["b.conllu"]
    assert "Entity=(e1-" in written["b.conllu"]
    validator = Validator(lang="ud", level=2, check_coref=True)
    assert validator.validate_files(["out/b.conllu"]).passed()


@needs_spacy
@pytest.mark.parametrize(("format", "text"), [("text", "Ann left."), ("marked", "[Ann|1] left.")])
def test_running_text_is_known_by_its_file_too(format, text, loaded):
    Path("story.txt").write_text(text)
    loaded.load("story.txt", corpus="story", format=format, language="en")
    loaded.export(corpus="story", out="out/")
    assert contents("out").keys() == {"story.conllu"}
    with pytest.raises(SucreError, match=r"loaded from story\.txt"):
        loaded.export(corpus="story", out=".", format="resolved")
