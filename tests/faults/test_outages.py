"""The server goes away, or the disk fills."""

import os
from contextlib import contextmanager
from pathlib import Path

import psycopg2
import pytest
import sqlalchemy as sa

from tests.faults.story import DECODE, LOAD, MID_DECODE, MID_LOAD, TRAIN


@contextmanager
def server_away(url):
    """Cuts the connections to this one database, and refuses new ones."""
    name = sa.make_url(url).database
    connection = psycopg2.connect(os.environ["SUCRE_TEST_POSTGRES"])
    connection.autocommit, cursor = True, connection.cursor()
    cursor.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    cursor.execute(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s", [name]
    )
    yield
    cursor.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    connection.close()


def message_of(victim):
    status, lines = victim.outcome()
    assert status == 1 and len(lines) == 1, lines
    return lines[0]


@pytest.mark.parametrize(
    ("command", "place"),
    [
        (f"{LOAD} --replace", MID_LOAD),
        (f"{LOAD} --replace", ("sucre.db.bulk.highest_and_next", 4)),
        (DECODE, MID_DECODE),
        (DECODE, ("sucre.execution.tasks.BatchTask.save", 3)),
        ("export --corpus c --out out", ("sucre.db.fetch.Fetcher.document", 3)),
    ],
    ids=["load", "copy", "storing", "between-documents", "export"],
)
def test_the_server_goes_away(
    command, place, sucre, start, on_server, contents, untroubled, folder
):
    victim = start(command, "--db", on_server, pause_after=place)
    with server_away(on_server):
        message = message_of(victim.go_on())
    assert sa.make_url(on_server).database in message and "connection" in message
    assert "already closed" not in message and not list(folder.iterdir())
    sucre.ok(DECODE, "--db", on_server)
    assert contents(on_server) == untroubled[DECODE]


def test_a_run_outlives_a_restart_between_documents(start, on_server, contents, untroubled):
    decode = start(
        DECODE, "--db", on_server, pause_after=("sucre.execution.tasks.BatchTask.save", 3)
    )
    with server_away(on_server):
        pass
    assert decode.go_on().outcome() == (0, [])
    assert contents(on_server) == untroubled[DECODE]


def test_the_disk_fills_under_a_load(start, in_file, contents, untroubled):
    load = start(f"{LOAD} --replace --db", in_file, disk_bytes=100_000)
    assert message_of(load).startswith(f"database {in_file}: disk")
    assert contents(in_file) == untroubled[LOAD]


def test_the_disk_fills_under_a_run(sucre, start, in_file, contents, untroubled):
    decode = start(DECODE, "--db", in_file, disk_bytes=300_000)
    assert message_of(decode).startswith(f"database {in_file}: disk")
    assert "Resuming" in sucre(DECODE, "--db", in_file).err
    assert contents(in_file) == untroubled[DECODE]


@pytest.mark.parametrize(
    "command",
    [
        TRAIN,
        "export --corpus c",
        "extract soon --corpus c --format csv",
        "extract soon --corpus c --format parquet",
    ],
)
def test_the_disk_fills_under_a_file(command, start, on_server, folder):
    Path("out").write_text("old")
    status, lines = start(command, "--out", "out", "--db", on_server, disk_bytes=500).outcome()
    assert (status, lines[-1]) == (1, "cannot write out: File too large")
    assert "Traceback" not in str(lines)
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


def test_the_disk_fills_under_annotation(sucre, start, postgres_url, contents):
    Path("one.conllu").write_text("1\tHi\t_\t_\t_\t_\t0\troot\t_\t_\n")
    Path("one.ptb").write_text("(ROOT (UH Hi))")
    sucre.ok("load one.conllu --corpus c --db", postgres_url)
    before = contents(postgres_url)
    annotate = start("annotate --corpus c --trees one.ptb --db", postgres_url, disk_bytes=500)
    assert message_of(annotate).endswith("File too large; set TMPDIR to another folder")
    assert contents(postgres_url) == before
