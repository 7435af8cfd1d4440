"""Several processes on one database."""

from signal import SIGINT

import pytest

from sucre.resources import DEMO_FOLDER
from tests.faults.story import DECODE, LOAD, MID_DECODE, MID_LOAD, STORED
from tests.faults.victim import WAITING

BETWEEN_BATCHES = ("sucre.execution.tasks.BatchTask.save", 2)
BEFORE_FINISHING = ("sucre.execution.workers.Workers.store", 1)
LOST = (1, ["run 'r' was dropped or replaced while it was being made"])


def test_loads_take_turns_while_a_reader_sees_none_half_done(sucre, start, db, contents):
    other = ("load --corpus other", DEMO_FOLDER / "dev.conllu")
    first = start(LOAD, "--db", db, pause_after=MID_LOAD)
    second = start(*other, "--db", db).wait_for(WAITING)
    assert sucre.rows("SELECT count(*) FROM word", "--db", db) == [("0",)]
    assert first.go_on().outcome()[0] == second.outcome()[0] == 0
    sucre.ok(LOAD, "--db", "in_turn.db")
    sucre.ok(*other, "--db", "in_turn.db")
    assert contents(db) == contents("in_turn.db")


def test_several_processes_create_the_tables_at_once(start, db):
    loads = [start(LOAD, "--corpus", name, "--db", db) for name in "abc"]
    assert [each.outcome()[0] for each in loads] == [0, 0, 0]


def test_ctrl_c_ends_the_wait_for_a_turn(start, loaded, contents, untroubled):
    decode = start(DECODE, "--db", loaded, pause_after=MID_DECODE)
    drop = start("drop --corpus c --db", loaded).wait_for(WAITING)
    assert drop.signal(SIGINT).outcome()[0] == 130
    assert decode.go_on().outcome() == (0, [])
    assert contents(loaded) == untroubled[DECODE]


def test_two_runs_at_once_while_a_third_process_reads(sucre, start, loaded):
    gold = sucre.ok("export --corpus c --db", loaded)
    first = start(DECODE, "--db", loaded, pause_after=MID_DECODE)
    second = start(DECODE.replace("--run r", "--run s"), "--db", loaded).wait_for(WAITING)
    assert sucre.rows("SELECT count(*) FROM run_document", "--db", loaded) == [(str(STORED),)]
    assert sucre.ok("export --corpus c --db", loaded) == gold
    assert first.go_on().outcome()[0] == second.outcome()[0] == 0
    one, other = (sucre.ok("export --corpus c --run", run, "--db", loaded) for run in "rs")
    assert one == other != gold


def test_the_same_run_twice_stores_each_document_once(sucre, start, loaded, contents, untroubled):
    first = start(DECODE, "--db", loaded, pause_after=BETWEEN_BATCHES)
    sucre.ok(DECODE, "--db", loaded)
    assert first.go_on().outcome() == (0, [])
    assert contents(loaded) == untroubled[DECODE]


either_place = pytest.mark.parametrize(
    "place", [BETWEEN_BATCHES, BEFORE_FINISHING], ids=["midway", "last"]
)


@either_place
@pytest.mark.parametrize("options", ["", "--window 2"])
def test_a_replaced_run_leaves_its_successor_alone(place, options, sucre, start, in_file, contents):
    first = start(DECODE, "--db", in_file, pause_after=place)
    sucre.ok(f"{DECODE} {options} --replace --db", in_file)
    replaced = contents(in_file)
    assert first.go_on().outcome() == LOST
    assert contents(in_file) == replaced


@either_place
def test_a_run_is_not_finished_on_a_corpus_edited_under_it(place, sucre, start, loaded):
    decode = start(DECODE, "--db", loaded, pause_after=place)
    sucre.ok("sql --write", "UPDATE word SET number = 'plural' WHERE id = 1", "--db", loaded)
    stopped = ["the corpus changed while run 'r' was being made; start it again"]
    assert decode.go_on().outcome() == (1, stopped)
    assert not sucre.rows("SELECT name FROM run", "--db", loaded)


def test_a_corpus_replaced_under_a_run_gets_none_of_it(sucre, start, loaded, contents):
    decode = start(DECODE, "--db", loaded, pause_after=BETWEEN_BATCHES)
    sucre.ok(f"{LOAD} --replace --db", loaded)
    replaced = contents(loaded)
    assert decode.go_on().outcome() == (
        1,
        ["the corpus was dropped or replaced while it was in use"],
    )
    assert contents(loaded) == replaced and not replaced["run"]


def test_an_export_sees_the_corpus_as_it_was_when_it_began(sucre, start, loaded, folder):
    before = sucre.ok("export --corpus c --db", loaded)
    place = ("sucre.db.fetch.Fetcher.document", 2)
    export = start("export --corpus c --out out --db", loaded, pause_after=place)
    sucre.ok("drop --corpus c --db", loaded)
    assert export.go_on().outcome() == (0, [])
    assert (folder / "out").read_text() == before
