import pytest

from sucre import SucreError
from sucre.resources import DEMO_FOLDER
from tests.annotators import Annotator

GOLD = "SELECT * FROM markable WHERE source = 'gold' ORDER BY begin_word_id, end_word_id"


def exported(bench, path):
    bench.export(corpus="dev", out=path)
    return path.read_text()


def test_the_former_gold_is_a_run_that_brings_it_all_back(room, bench, tmp_path, sucre, db):
    bench.sql("ALTER TABLE markable ADD mine integer; UPDATE markable SET mine = id", write=True)
    before, file = bench.sql(GOLD), exported(bench, tmp_path / "before.conllu")
    ana = Annotator(room, "ana", "kite").edit("delete", "a hill").edit("merge", "He", "a kite")
    ana.edit("add", [(2, 2)]).edit("name", "Rosa", "Rosa (the sister)").finish()

    assert sucre.ok("accept --run ana --db", db) == (
        f"Accepted 1 document with {len(ana.sheet.mentions)} markables as the gold of 'dev'. "
        "The former gold is run 'dev-gold-1'.\n"
    )
    assert bench.score(run="ana").loc["conll", "f1"] == 100
    assert bench.score(run="dev-gold-1").loc["conll", "f1"] < 100
    after = bench.sql(GOLD)
    kept = after.dropna(subset="mine")
    assert (len(kept), len(after)) == (len(before) - 1, len(before))
    assert (kept["id"] == kept["mine"]).all() and kept["attributes"].notna().all()
    assert {*after["entity"]} - {*before["entity"]} == {"Rosa (the sister)", "e1"}
    names = {each.name for each in Annotator(room, "ben", "kite").sheet.mentions.values()}
    assert names == {"Rosa (the sister)", None}
    exported(bench, tmp_path / "after.conllu")
    assert bench.load(tmp_path / "after.conllu", corpus="again").loc[0, "markables"] == len(after)

    assert bench.accept(run="dev-gold-1").loc[0, "former"] == "dev-gold-2"
    bench.drop(corpus="again")
    assert bench.sql(GOLD).drop(columns="id").equals(before.drop(columns="id"))
    assert exported(bench, tmp_path / "back.conllu") == file


def test_only_finished_documents_are_accepted(room, bench, caplog):
    kite = Annotator(room, "ana", "kite").edit("delete", "a hill")
    Annotator(room, "ana", "boat", source="")
    with pytest.raises(SucreError, match="has no finished document"):
        bench.accept(run="ana")
    kite.finish()
    for name, cause in (("boat", "has not finished"), ("library", "not begun"), ("kit", "kite")):
        with pytest.raises(SucreError, match=cause):
            bench.accept(run="ana", document=["kite", name])
    assert bench.corpora().loc[0, "markables"] == 68
    assert bench.accept(run="ana").loc[0, "documents"] == 1
    assert "Leaving out 1 unfinished document" in caplog.text
    assert bench.corpora().loc[0, "markables"] == 67
    assert bench.accept(run="ana").loc[0, ["changed", "former"]].tolist() == [0, None]


def test_runs_on_gold_markables_last_while_those_do(room, bench, caplog):
    bench.decode(corpus="dev", run="rules", rules="rules-universal")
    bench.accept(run="rules", document="boat")
    assert not bench.runs()["stale"].any()
    assert bench.agree("rules", "dev-gold-1")["total"].loc[0, "differences"] > 0
    Annotator(room, "ana", "kite").edit("delete", "a hill").finish()
    bench.accept(run="ana")
    assert "are now stale: rules." in caplog.text
    with pytest.raises(SucreError, match="Run 'rules' is stale"):
        bench.accept(run="rules")


def test_documents_that_await_their_gold_are_neither_trained_on_nor_scored(
    room, bench, tmp_path, caplog
):
    bench.load(DEMO_FOLDER / "train.conllu", corpus="mine", language="en")
    names = [each.name for each in room.corpus("mine", 0, "").documents]
    for name in names[:5]:
        Annotator(room, "ana", name, corpus="mine").finish()
    Annotator(room, "ana", names[5], "", "mine").finish()  # it truly has no markables
    bench.sql("DELETE FROM markable WHERE source = 'gold'", write=True)
    training = {"corpus": "mine", "features": "soon", "classifier": "tree", "out": tmp_path / "m"}
    with pytest.raises(SucreError, match="`sucre accept --run ana`"):
        bench.train(**training)

    assert bench.accept(run="ana").loc[0, "former"] is None
    bench.train(**training, markables="detected")
    assert "takes the 6 documents with gold, and leaves out 6 without" in caplog.text
    bench.decode(corpus="mine", run="next", model=tmp_path / "m")
    f1 = bench.score(run="next").loc["conll", "f1"]
    assert "6 of the corpus's 12 documents, and leaves out 6 without gold" in caplog.text
    assert {*bench.errors(run="next")["examples"]["document"]} <= {*names[:6]}
    assert names[5] in {*bench.errors(run="next")["examples"]["document"]}
    assert bench.testbed(run="next")["figures"].loc["conll", "value"] == pytest.approx(f1)
    bench.report(run="next", out=tmp_path / "report.html", testbed=False)
    bench.decode(corpus="mine", run="given", model=tmp_path / "m", markables="gold")
    assert "6 of the corpus's documents have none yet" in caplog.text

    bench.sql("DELETE FROM document WHERE name IN :names", {"names": names[6:]}, write=True)
    assert bench.score(run="next").loc["conll", "f1"] == f1


LINKED = """# newdoc id = pair
# global.Entity = eid-etype-head-other
1	Ada	_	_	_	_	0	root	_	Entity=(e1--1)
2	Bo	_	_	_	_	1	dep	_	Entity=(e2--1)
3	they	_	_	_	_	1	dep	_	Entity=(e3--1)|SplitAnte=e1<e3,e2<e3
4	hat	_	_	_	_	1	dep	_	Bridge=e1<e4,e2<e4|Entity=(e4--1)

"""


def test_export_leaves_out_the_links_that_corrections_have_cut(room, bench, tmp_path, caplog):
    (path := tmp_path / "pair.conllu").write_text(LINKED)
    bench.load(path, corpus="pair")
    Annotator(room, "ana", "pair", corpus="pair").edit("delete", "Bo").finish()
    bench.accept(run="ana")
    bench.export(corpus="pair", out=(out := tmp_path / "out.conllu"))
    assert "SplitAnte" not in out.read_text() and "Bridge=e1<e4|" in out.read_text()
    assert "Left out 3 links" in caplog.text
    bench.accept(run="pair-gold-1")
    bench.export(corpus="pair", out=out)
    assert out.read_text() == LINKED


def test_training_names_long_documents_with_no_markables(bench, tmp_path, caplog):
    bench.export(corpus="dev", format="brat", out=(folder := tmp_path / "brat"))
    (folder / "later.txt").write_text("Nobody has marked this. " * 50)
    bench.load(folder, corpus="partly", language="en")
    bench.train(corpus="partly", features="soon", classifier="tree", out=tmp_path / "m")
    assert "has 1 long document with no markables" in caplog.text
