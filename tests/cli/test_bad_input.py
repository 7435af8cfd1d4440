"""Each mistake gets one message and a failing exit, and leaves the database as it was."""

import socket
from contextlib import closing
from pathlib import Path

import pytest

from sucre.db import schema
from sucre.db.database import Database
from sucre.resources import DEMO_FOLDER

GOOD = """\
# newdoc id = good
# global.Entity = eid-etype-head-other
1\tAnn\tAnn\tPROPN\t_\t_\t2\tnsubj\t_\tEntity=(e1-person-1)
2\tsaw\tsee\tVERB\t_\t_\t0\troot\t_\t_
3\tBob\tBob\tPROPN\t_\t_\t2\tobj\t_\tEntity=(e2-person-1)

"""


def contents(db):
    with closing(Database(db)) as database, database.read() as connection:
        return {
            name: set(connection.exec_driver_sql(f"SELECT * FROM {name}"))
            for name in schema.metadata.tables
        }


@pytest.fixture
def refused(sucre, db, workspace):
    """Runs a command on a database that holds the corpus `good`, and returns its message."""
    Path("good.conllu").write_text(GOOD)
    sucre.ok("load good.conllu --corpus good --db", db)

    def message(*command):
        before = contents(db)
        line, *advice = sucre.refusal(*command, "--db", db).splitlines()
        assert len(advice) <= 1 and contents(db) == before
        return line

    return message


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        ("(e2-person-1)", "(e2-person-1", "e2"),
        ("(e2-person-1)", "e2)", "e2"),
        ("\tobj\t_", "\tobj", "columns"),
        ("0\troot", "3\troot", "cycle"),
    ],
    ids=["unclosed", "unopened", "columns", "cycle"],
)
def test_a_broken_file_after_a_good_one(right, wrong, expected, refused):
    Path("bad.conllu").write_text(GOOD.replace("good", "bad").replace(right, wrong))
    for target in ("--corpus new", "--corpus good --replace"):
        message = refused(f"load {target}", DEMO_FOLDER / "dev.conllu", "bad.conllu")
        assert message.startswith("bad.conllu:") and expected in message


def test_a_corpus_name_in_use(refused):
    message = refused("load good.conllu --corpus good")
    assert "'good'" in message and "--replace" in message


def test_training_with_no_gold_links(refused):
    assert "no gold links" in refused("train --corpus good --out new.sucre")
    assert not Path("new.sucre").exists()


def test_a_model_that_needs_a_column_the_corpus_lacks(sucre, refused):
    Path("atomic.fdl").write_text('word capital: matches(w.string, "^[A-Z]")\n')
    Path("mine.fdl").write_text("both: m1h.capital && m2h.capital\n")
    sucre.ok("store-features atomic.fdl --corpus demo-train")
    sucre.ok("train --corpus demo-train --features mine.fdl --classifier tree --out mine.sucre")
    assert "word.capital" in refused("decode --corpus good --model mine.sucre --run new")


def test_a_truncated_model(refused):
    Path("half.sucre").write_bytes(Path("demo.sucre").read_bytes()[:2000])
    assert "half.sucre" in refused("decode --corpus good --model half.sucre --run new")


def test_an_unreachable_server(sucre):
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        url = f"postgresql://me:hunter2@127.0.0.1:{reserved.getsockname()[1]}/sucre"
        [message] = sucre.refusal("corpora --db", url).splitlines()
    assert "127.0.0.1" in message and "hunter2" not in message
