import re
import shutil
from pathlib import Path

import pytest

from sucre import SucreError
from tests.annotators import Annotator

WORDS = "SELECT * FROM word ORDER BY id"

WITH_ZERO = """# newdoc id = pan
# global.Entity = eid-etype-head-other
1	Ana	Ana	PROPN	_	_	2	nsubj	2:nsubj	Entity=(e1--1)
2	vino	venir	VERB	_	_	0	root	0:root	_

0.1	_	_	PRON	_	_	_	_	1:nsubj	Entity=(e1--1)
1	Trajo	traer	VERB	_	_	0	root	0:root	_
2	pan	pan	NOUN	_	_	1	obj	1:obj	Entity=(e2[1/2]--1)
3	hoy	hoy	ADV	_	_	1	advmod	1:advmod	_
4	fresco	fresco	ADJ	_	_	2	amod	2:amod	Entity=(e2[2/2]--1)

"""


@pytest.fixture
def folder(bench, tmp_path):
    """The gold of `dev` in brat's format."""
    bench.export(corpus="dev", format="brat", out=tmp_path / "brat")
    return tmp_path / "brat"


def unlink_first(path):
    path.write_text(re.sub(r"(?m)^R1\t.*\n", "", path.read_text()))


@pytest.mark.parametrize("format", ["brat", "xmi", "conllu", "conll2012", "jsonlines"])
def test_an_export_comes_back_as_a_run_with_its_chains(bench, tmp_path, format):
    bench.export(corpus="dev", format=format, out=f"{tmp_path}/out/")
    loaded = bench.load(tmp_path / "out", corpus="dev", run="ana")
    assert loaded.loc[0, ["run", "markables"]].tolist() == ["ana", 68]
    assert bench.score(run="ana").loc["conll", "f1"] == 100
    assert bench.accept(run="ana").loc[0, "changed"] == 0


def test_corrections_become_gold_and_the_words_keep_their_annotation(bench, folder, sucre, db):
    words = bench.sql(WORDS)
    start = (folder / "kite.txt").read_text().index("made")
    with (folder / "kite.ann").open("a") as file:
        file.write(f"T99\tMention {start} {start + 4}\tmade\n*\tCoreference T99 T1\n")
    assert sucre.ok("load", folder / "kite.ann", "--corpus", "dev", "--run", "ana", "--db", db) == (
        "Loaded run 'ana': 1 document, 27 markables.\n"
    )
    assert bench.corpora().loc[0, "markables"] == 68
    bench.accept(run="ana")
    assert bench.chains(corpus="dev", document="kite")["text"][:2].tolist() == [
        "Rosa Quinn",
        "made",
    ]
    assert bench.sql(WORDS).equals(words)


def test_other_chains_need_replace_and_can_be_undone(room, bench, folder):
    bench.load(folder, corpus="dev", run="ana")
    bench.load(folder, corpus="dev", run="ana")
    before = Annotator(room, "ana", "kite").chains()
    unlink_first(folder / "kite.ann")
    with pytest.raises(SucreError, match=r"other chains for document 'kite'.*--replace"):
        bench.load(folder, corpus="dev", run="ana")
    bench.load(folder, corpus="dev", run="ana", replace=True)
    ana = Annotator(room, "ana", "kite")
    assert ana.sheet.finished and len(ana.chains()) == len(before) + 1
    assert ana.finish(False).undo().chains() == before


def test_a_renamed_file_is_known_by_its_text(bench, folder):
    for suffix in (".txt", ".ann"):
        shutil.copy(folder / f"kite{suffix}", folder / f"admin{suffix}")
    with pytest.raises(SucreError, match="both have document 'kite'"):
        bench.load(folder, corpus="dev", run="ana")
    assert bench.runs().empty
    bench.load(folder / "admin.ann", corpus="dev", run="ana")
    assert {*bench.chains(run="ana")["document"]} == {"kite"}


def test_a_foreign_or_changed_text_is_refused(bench, folder, caplog):
    (folder / "kites.txt").write_text("Bo ran.")
    (folder / "kites.ann").write_text("T1\tMention 0 2\tBo\n")
    with pytest.raises(SucreError, match=r"no document named 'kites'.*did you mean kite\?"):
        bench.load(folder, corpus="dev", run="ana")
    assert bench.load(folder, corpus="dev", run="ana", skip_invalid=True).loc[0, "documents"] == 3
    assert "passed over" in caplog.text
    (folder / "kite.txt").write_text((folder / "kite.txt").read_text().replace("made", "sold"))
    with pytest.raises(SucreError, match=r"the texts differ\. The file has 'sold"):
        bench.load(folder / "kite.ann", corpus="dev", run="ben")


def test_files_that_were_never_corrected_are_named(bench, tmp_path, caplog):
    bench.decode(corpus="dev", run="rules", rules="rules-universal")
    bench.export(corpus="dev", run="rules", format="brat", out=(folder := tmp_path / "brat"))
    unlink_first(folder / "kite.ann")
    (folder / "boat.ann").write_text("")
    with pytest.raises(SucreError, match="run 'rules' is no annotator's"):
        bench.load(folder, corpus="dev", run="rules")
    assert bench.load(folder, corpus="dev", run="ana").loc[0, "documents"] == 2
    assert "no markables: boat." in caplog.text
    [note] = [each for each in caplog.messages if "still a model's in 1 document" in each]
    assert "library" in note and "kite" not in note


@pytest.mark.parametrize("format", ["brat", "xmi"])
def test_gold_that_the_tool_cannot_show_is_kept(bench, tmp_path, format):
    Path(tmp_path, "pan.conllu").write_text(WITH_ZERO)
    bench.load(tmp_path / "pan.conllu", corpus="es", language="es")
    bench.export(corpus="es", format=format, out=tmp_path / "out")
    assert bench.load(tmp_path / "out", corpus="es", run="ana").loc[0, "markables"] == 3
    assert bench.score(run="ana").loc["conll", "f1"] == 100


def test_options_for_a_new_corpus_are_refused(bench, folder):
    with pytest.raises(SucreError, match="leave them out with --run"):
        bench.load(folder, corpus="dev", run="ana", scheme="ours")
    with pytest.raises(SucreError, match="not the format text"):
        bench.load(folder, corpus="dev", run="ana", format="text")
    with pytest.raises(SucreError, match="give --run NAME"):
        bench.load(folder, corpus="dev")
