"""kill -9 and Ctrl-C."""

import sys
from _thread import interrupt_main
from contextlib import closing
from pathlib import Path
from signal import SIGINT, SIGKILL

import pytest

from sucre.db.database import Database
from sucre.db.query import run_sql
from tests.faults.story import DECODE, LOAD, MID_DECODE, MID_LOAD, STORED, TRAIN
from tests.faults.victim import wait_until

QUIET_END = {SIGINT: (130, []), SIGKILL: (-SIGKILL, [])}
either_signal = pytest.mark.parametrize("signal", [SIGINT, SIGKILL], ids=["ctrl-c", "kill"])


@either_signal
def test_a_load_leaves_the_corpus_that_it_would_replace(
    signal, start, loaded, contents, untroubled
):
    load = start(f"{LOAD} --replace --db", loaded, pause_after=MID_LOAD)
    assert load.signal(signal).outcome() == QUIET_END[signal]
    assert contents(loaded) == untroubled[LOAD]


@either_signal
def test_a_run_is_marked_refused_and_resumed(signal, sucre, start, loaded, contents, untroubled):
    decode = start(DECODE, "--db", loaded, pause_after=MID_DECODE)
    assert decode.signal(signal).outcome() == QUIET_END[signal]
    assert sucre.rows("SELECT finished FROM run", "--db", loaded) == [("0",)]
    for command in ("score", "chains", "export --corpus c"):
        assert "'r' is unfinished" in sucre.refusal(f"{command} --run r --db", loaded)
    assert "other options" in sucre.refusal(f"{DECODE} --window 3 --db", loaded)
    assert f"{STORED} of its documents are done" in sucre(DECODE, "--db", loaded).err
    assert contents(loaded) == untroubled[DECODE]


@either_signal
def test_a_run_stays_until_its_replacement_is_whole(signal, sucre, start, loaded):
    again = f"{DECODE} --window 2 --replace --db"
    sucre.ok(DECODE, "--db", loaded)
    old = sucre.ok("chains --run r --db", loaded)
    assert (
        start(again, loaded, pause_after=MID_DECODE).signal(signal).outcome() == QUIET_END[signal]
    )
    assert sucre.ok("chains --run r --db", loaded) == old
    assert "pass --replace" in sucre.refusal(again.replace("--replace", ""), loaded)
    assert f"Resuming run 'r': {STORED} of" in sucre(again, loaded).err
    assert sucre.rows("SELECT name, finished, replaces FROM run", "--db", loaded) == [
        ("r", "1", "")
    ]
    sucre.ok(f"{DECODE} --window 2 --db".replace("--run r", "--run s"), loaded)
    new, straight = (sucre.ok("chains --run", run, "--db", loaded) for run in "rs")
    assert new == straight != old


@pytest.mark.parametrize("then", [f"{DECODE} --window 3 --replace", "drop --run r"])
def test_an_interrupted_replacement_is_not_left_behind(then, sucre, start, in_file):
    sucre.ok(DECODE, "--db", in_file)
    start(f"{DECODE} --replace --db", in_file, pause_after=MID_DECODE).signal(SIGKILL).outcome()
    unfinished = "SELECT name FROM run WHERE NOT finished"
    assert sucre.rows(unfinished, "--db", in_file) == [("r (replacement)",)]
    assert "Resuming" not in sucre(then, "--db", in_file).err
    assert not sucre.rows(unfinished, "--db", in_file)


@either_signal
def test_workers_end_with_their_parent(signal, sucre, start, in_file, contents, untroubled):
    decode = start(DECODE, "--jobs", 2, "--db", in_file, pause_after=MID_DECODE)
    # The workers share its standard error, so there is an outcome only when they have gone.
    assert decode.signal(signal).outcome() == QUIET_END[signal]
    sucre.ok(DECODE, "--db", in_file)
    assert contents(in_file) == untroubled[DECODE]


@either_signal
@pytest.mark.parametrize("command", [TRAIN, "export --corpus c", "extract soon --corpus c"])
def test_a_file_keeps_its_old_contents(command, signal, start, in_file, folder):
    Path("out").write_text("old")
    writing = start(command, "--out", "out", "--db", in_file, pause_after=("os.fsync", 1))
    assert writing.signal(signal).outcome()[0] == QUIET_END[signal][0]
    assert Path("out").read_text() == "old"
    if signal == SIGINT or sys.platform == "linux":
        assert list(folder.iterdir()) == [folder / "out"]


def test_ctrl_c_stops_a_statement_on_sqlite(tmp_path):
    def prepare(connection):
        connection.connection.driver_connection.create_function("ctrl_c", 0, interrupt_main)

    endless = (
        "WITH RECURSIVE n(i) AS (SELECT ctrl_c() UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    )
    with closing(Database(str(tmp_path / "test.db"))) as database:
        database.create()
        with pytest.raises(KeyboardInterrupt), run_sql(database, endless, False, prepare):
            pass
        with run_sql(database, "SELECT count(*) FROM word", False, prepare) as cursor:
            assert cursor.fetchall() == [(0,)]


def test_ctrl_c_stops_a_statement_on_the_server(sucre, start, on_server, contents, untroubled):
    sleeping = """SELECT pid FROM pg_stat_activity
                  WHERE datname = current_database() AND wait_event = 'PgSleep'"""
    sql = start("sql --write", "DELETE FROM corpus; SELECT pg_sleep(9999)", "--db", on_server)
    wait_until(lambda: sucre.rows(sleeping, "--db", on_server))
    assert sql.signal(SIGINT).outcome() == QUIET_END[SIGINT]
    assert not sucre.rows(sleeping, "--db", on_server)
    assert contents(on_server) == untroubled[LOAD]
