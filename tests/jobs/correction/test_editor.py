import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import sucre as package
from sucre import SucreError
from sucre.api.workroom import Address, Conflict, Workroom
from sucre.resources import DEMO_FOLDER
from tests.annotators import Annotator
from tests.db.revisions import restored_at
from tests.pro_drop import write_stories

IN_CHAINS = """SELECT entity, text, previous_markable_id, markable_id FROM mention_text
               WHERE run = 'ana' ORDER BY markable_number"""


def test_the_work_is_a_run_for_every_command(room, bench, tmp_path, caplog):
    ana = Annotator(room, "ana", "kite")
    assert bench.score(run="ana").loc["conll", "f1"] == 100
    assert "1 of the corpus's 3 documents, and leaves out 2 not in the run" in caplog.text
    assert "1 unfinished document of run 'ana'" in caplog.text
    ana.edit("move", "The boy", "a kite").edit("name", "Rosa Quinn", "Rosa; --").edit(
        "delete", "a hill"
    )

    assert bench.runs().loc[0, ["name", "kind", "stale"]].tolist() == ["ana", "annotation", False]
    assert bench.sql("SELECT stale FROM run").isna().all(axis=None)
    chains = bench.chains(run="ana", singletons=True).groupby("entity", sort=False)["text"]
    assert [list(texts) for _, texts in chains] == ana.chains()
    named = bench.sql(
        "SELECT text FROM markable_text WHERE entity = 'Rosa; --' ORDER BY markable_id"
    )
    assert named["text"].tolist() == ana.chains()[0]
    errors = bench.errors(run="ana")["counts"]["all"]
    assert (errors["missed markable"], errors["false markable"]) == (1, 0)
    assert errors["wrong antecedent"] > 0
    assert 'Linked to "a kite"' in repr(bench.explain(run="ana", document="kite", text="The boy"))

    bench.decode(corpus="dev", run="rules", rules="rules-universal")
    compared = bench.compare("rules", "ana")["metrics"].loc["conll", "other_f1"]
    assert compared == pytest.approx(bench.score(run="ana").loc["conll", "f1"])
    assert bench.testbed(run="ana")["figures"].loc["conll", "value"] == pytest.approx(compared)
    bench.report(run="ana", against="rules", out=tmp_path / "report.html")
    bench.export(corpus="dev", run="ana", out=tmp_path / "ana.conllu")
    assert package.score(*[tmp_path / "ana.conllu"] * 2).loc["md", "f1"] == 100
    assert (tmp_path / "ana.conllu").read_text().count("newdoc") == 1
    with pytest.raises(SucreError, match="has not begun document 'boat'"):
        bench.chains(run="ana", document="boat")


def edit_at_random(annotator, choice):
    one, other = choice.choices([*annotator.sheet.mentions], k=2)
    begin = choice.randrange(30)
    spans = [(begin, begin + choice.randrange(3)), *[(begin + 5, begin + 6)] * choice.randrange(2)]
    edits = [
        ("add", spans), ("resize", one, spans), ("delete", one), ("move", one, other),
        ("merge", one, other), ("split", one, choice.random() < 0.5), ("add_zero", begin),
        ("name", one, choice.choice(["A", "B", ""])), ("confirm", one),
    ]  # fmt: skip
    with suppress(SucreError):
        annotator.edit(*choice.choice(edits))


@pytest.mark.parametrize("seed", range(3))
def test_the_tables_follow_every_edit_and_every_undo(room, bench, seed):
    ana, choice = Annotator(room, "ana", "kite"), random.Random(seed)
    states = {1: ana.sheet.state}
    for _ in range(40):
        edit_at_random(ana, choice)
        states[ana.sheet.version] = ana.sheet.state
        assert room.editor.open(ana.address).mentions == ana.sheet.mentions
    assert len(states) > 20
    linked = bench.sql("SELECT count(*) FROM link").iloc[0, 0]
    assert linked == sum(len(chain) - 1 for chain in ana.chains())
    assert len(bench.sql(IN_CHAINS)) == len(ana.sheet.mentions)

    *earlier, last = states.values()
    assert [ana.undo().sheet.state for _ in earlier] == earlier[::-1]
    with pytest.raises(SucreError, match="nothing to undo"):
        ana.undo()
    assert [ana.redo().sheet.state for _ in earlier] == [*earlier[1:], last]
    assert ana.call("revert", 7).sheet.state == states[7]
    assert ana.undo().sheet.state == last


def test_links_go_to_the_previous_mention(room, bench):
    Annotator(room, "ana", "kite").edit("merge", "The boy", "a kite").edit("delete", "it")
    rows = bench.sql(IN_CHAINS).dropna()
    links = bench.sql("SELECT first_markable_id, second_markable_id FROM link")
    assert {*map(tuple, links.values)} == {*map(tuple, rows.iloc[:, 2:].values)}


def test_a_new_edit_ends_what_could_be_redone_and_the_history_keeps_all(room):
    ana = Annotator(room, "ana", "kite").edit("delete", "a hill").undo().edit("confirm", "He")
    with pytest.raises(SucreError, match="nothing to redo"):
        ana.redo()
    assert ana.call("restart", "").chains() == []
    assert [each.description for each in room.editor.history(ana.address)] == [
        "Began from the gold",
        "Deleted “a hill”",
        "Undid: Deleted “a hill”",
        "Confirmed “He”",
        "Began again from nothing",
    ]


def test_of_two_tabs_at_one_version_only_one_is_stored(room):
    tabs = [Annotator(room, "ana", "kite") for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        tries = [
            pool.submit(tab.edit, "delete", text)
            for tab, text in zip(tabs, ("He", "it"), strict=True)
        ]
    assert {type(each.exception()) for each in tries} == {type(None), Conflict}
    (winner,) = (each.result() for each in tries if not each.exception())
    assert Annotator(room, "ana", "kite", source="").sheet.state == winner.sheet.state


def test_a_failed_edit_leaves_nothing(room, bench, monkeypatch):
    ana = Annotator(room, "ana", "kite")
    monkeypatch.setattr("sucre.db.annotations.store_edit", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ana.edit("delete", "He")
    assert room.editor.open(ana.address).mentions == ana.sheet.mentions


def test_a_finished_document_is_changed_only_once_it_is_reopened(room):
    ana = Annotator(room, "ana", "kite").edit("delete", "a hill").finish()
    for attempt in (lambda: ana.edit("delete", "He"), ana.undo):
        with pytest.raises(SucreError, match="reopen it"):
            attempt()
    assert ["a hill", "the hill"] in ana.finish(False).undo().chains()


def test_an_annotator_has_a_run_for_each_corpus(room, bench):
    bench.load(DEMO_FOLDER / "dev.conllu", corpus="copy", language="en")
    bench.decode(corpus="dev", run="ben", rules="rules-universal", markables="detected")
    for name, corpus in (("ana", "dev"), ("ana", "copy"), ("ben", "dev")):
        Annotator(room, name, "kite", corpus=corpus)
    assert bench.runs()["name"].tolist() == ["ben", "ana", "ana@copy", "ben@dev"]
    chains = bench.chains(run="ben", document="boat", singletons=True).groupby("entity", sort=False)
    begun = Annotator(room, "ana", "boat", "run:ben")
    assert begun.chains() == [list(each["text"]) for _, each in chains]
    with pytest.raises(SucreError, match="does not have document 'library'"):
        Annotator(room, "ana", "library", "run:ben@dev")
    with pytest.raises(SucreError, match="give your name"):
        room.editor.begin(Address(1, " "), "")


def test_no_command_replaces_an_annotators_work(room, bench):
    Annotator(room, "ana", "kite")
    with pytest.raises(SucreError, match="holds annotation"):
        bench.decode(corpus="dev", run="ana", rules="rules-universal", replace=True)
    with pytest.raises(SucreError, match="would lose the annotation in its runs ana"):
        bench.load(DEMO_FOLDER / "dev.conllu", corpus="dev", replace=True)
    bench.drop(corpus="dev")
    assert bench.sql("SELECT count(*) FROM run_edit").iloc[0, 0] == 0


def test_a_zero_is_exported_as_an_empty_node(room, bench, tmp_path, caplog):
    stories = write_stories(tmp_path / "es.conllu", [1], zeros=False)
    bench.load(stories, corpus="es", language="es")
    ana = Annotator(room, "ana", "story1", corpus="es").edit("add_zero", 3)
    name, zero = (ana.text(each) for each in [*ana.sheet.mentions.values()][:2])
    ana.edit("move", zero, name).finish()
    bench.export(corpus="es", run="ana", out=tmp_path / "out.conllu")
    (node,) = (e for e in (tmp_path / "out.conllu").read_text().splitlines() if "∅" in e)
    assert node.startswith("0.1\t∅") and "1:nsubj\tEntity=(e1" in node
    assert bench.accept(run="ana").loc[0, "markables"] == 3
    assert "The gold lacks the run's 1 restored zero" in caplog.text


def test_agreement_needs_no_gold(room, bench, sucre, db):
    Annotator(room, "ana", "kite").finish()
    Annotator(room, "ana", "boat")
    Annotator(room, "ben", "kite").edit("split", "Rosa", True).edit("delete", "a hill").finish()
    bench.sql("DELETE FROM markable WHERE source = 'gold'", write=True)
    figures = json.loads(sucre.ok("agree ana ben --json --db", db))
    assert (figures["differences"], [*figures["documents"]]) == (2, ["kite"])
    assert 90 < figures["md"] < 100 and 0.5 < figures["kappa"] < 1
    assert bench.agree("ben", "ana")["total"].loc[0, "conll"] == pytest.approx(figures["conll"])
    assert sucre.ok("agree ana ana --db", db).split()[-3:] == ["100.00", "1.000", "0"]
    assert "`sucre agree` needs none" in sucre.refusal("compare ana ben --db", db)


def test_a_released_database_can_be_corrected(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Workroom(restored_at(db, "0007")) as room, package.Workbench(db) as bench:
        corpus = bench.corpora().query("markables > 0")["name"].iloc[0]
        document = room.corpus(corpus, 0, "").documents[0].name
        ana = Annotator(room, "ana", document, corpus=corpus)
        ana.edit("delete", next(iter(ana.sheet.mentions))).finish()
        assert bench.accept(run="ana").loc[0, "changed"] == 1
