"""Reading creates nothing, and needs no right to write."""

import os
import shutil
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from sucre import SucreError, Workbench
from sucre.db import sqlite
from sucre.db.database import Database
from sucre.resources import DEMO_FOLDER
from tests.released import workspace as released
from tests.released.workspace import execute

LOAD = "load --corpus c", DEMO_FOLDER / "dev.conllu"
NEED_TABLES = [
    "sql 'SELECT * FROM word'",
    "score --run r",
    "chains --corpus c",
    "export --corpus c",
    "extract soon --corpus c --out out.csv",
    "train --corpus c --out out.sucre",
    "report --run r",
    "drop --corpus c",
    "decode --corpus c --rules rules-en --run r",
    "annotate --corpus c",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize("command", NEED_TABLES)
def test_a_mistyped_database_is_refused_and_not_made(command, sucre):
    assert "there is no database typo.db; check --db" in sucre.refusal(f"{command} --db typo.db")
    assert not files()


@pytest.mark.parametrize("listing", ["corpora", "runs"])
def test_a_missing_database_lists_as_empty(listing, sucre, db):
    code, out, err = sucre(listing, "--db", db)
    assert (code, len(out.splitlines())) == (0, 2) and "Nothing to list" in err
    with Workbench(db) as bench:
        assert getattr(bench, listing)().empty
    with closing(Database(db)) as database:
        assert not database.table_names() and not files()


def test_a_workbench_sees_a_database_that_is_made_later(sucre, db):
    with Workbench(db) as bench:
        assert bench.corpora().empty
        sucre.ok(*LOAD, "--db", db)
        assert bench.corpora()["name"].tolist() == ["c"]


@pytest.mark.parametrize("revision", [None, "ae1027a6acf", "0001", "9999"])
def test_another_programs_database_is_read_and_left_alone(revision, sucre, db):
    execute(db, "CREATE TABLE notes AS SELECT 'hello' AS text")
    if revision:
        execute(db, f"CREATE TABLE alembic_version AS SELECT '{revision}' AS version_num")
    before = files(), released.columns(db)
    assert sucre.rows("SELECT text FROM notes", "--db", db) == [("hello",)]
    sucre.ok("check soon --db", db)
    for command in NEED_TABLES[:2]:
        assert "has no tables of SUCRE's" in sucre.refusal(command, "--db", db)
    if revision:
        assert "is another program's" in sucre.refusal(*LOAD, "--db", db)
    assert (files(), released.columns(db)) == before


def test_a_load_stands_beside_other_tables_but_takes_none(sucre, db):
    execute(db, "CREATE TABLE document (title TEXT)")
    assert "with a table document of its own" in sucre.refusal(*LOAD, "--db", db)
    execute(db, "ALTER TABLE document RENAME TO mine")
    sucre.ok(*LOAD, "--db", db)
    assert {"mine", "word"} <= released.columns(db).keys()


def without_privileges(*arguments):
    """Root writes anywhere, unless it gives up that capability."""
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("as root, this needs setpriv")
    command = [*prefix, sys.executable, "-m", "sucre", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("locked", "upgraded"), [("ro", True), ("ro/sucre.db", True), ("ro", False)]
)
def test_a_read_only_file_is_read(locked, upgraded, sucre):
    released.unpack(released.RELEASES[0])
    Path("ro").mkdir()
    released.restore("ro/sucre.db")
    expected = sucre.ok("score --run detector --db", shutil.copy("ro/sucre.db", "copy.db"))
    if upgraded:
        shutil.copy("copy.db", "ro/sucre.db")
    before = files("ro")
    Path(locked).chmod(0o555)
    assert without_privileges("score", "--run=detector", "--db=ro/sucre.db").stdout == expected
    assert "read-only" in without_privileges("drop", "--run=detector", "--db=ro/sucre.db").stderr
    assert files("ro") == before


def test_a_write_during_a_read_without_locks_is_noticed(sucre, monkeypatch):
    sucre.ok(*LOAD)
    monkeypatch.setattr(sqlite, "is_writable", lambda _: False)
    with closing(Database("sucre.db")) as database:
        with pytest.raises(SucreError, match="while it was being read"), database.read():
            execute("sucre.db", "UPDATE corpus SET name = 'new'")
        with database.read() as connection:
            assert connection.scalar(sa.text("SELECT name FROM corpus")) == "new"


@pytest.fixture
def role(postgres_url):
    """A new role whose name needs quotes, and the URL on which we act as it."""
    bare = f"Role-{uuid.uuid4().hex}"
    name = f'"{bare}"'
    execute(postgres_url, f"CREATE ROLE {name}")
    yield name, f"{postgres_url}?options={quote(f'-c role={bare}')}"
    execute(postgres_url, f"DROP OWNED BY {name}; DROP ROLE {name}")


def test_a_role_keeps_its_rights_before_and_after_the_upgrade(sucre, postgres_url, role):
    name, url = role
    released.unpack(released.RELEASES[0])
    released.restore(postgres_url)
    execute(postgres_url, f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {name}")
    execute(postgres_url, f"GRANT DELETE ON markable TO {name}")
    old = [sucre.ok(command, "--db", url) for command in ("runs", "score --run detector")]
    assert "when its owner opens it" in sucre.refusal("drop --run detector --db", url)
    assert old[0] == sucre.ok("runs --db", postgres_url)
    assert old[1] == sucre.ok("score --run detector --db", url)
    execute(url, "DELETE FROM markable WHERE run_id IS NOT NULL")
    assert "is stale" in sucre("score --run detector --db", url).err


def test_a_socket_folder_may_be_percent_encoded(sucre, postgres_url):
    [[folders]] = sucre.rows(
        "SELECT current_setting('unix_socket_directories')", "--db", postgres_url
    )
    folder, url = folders.split(",")[0], sa.make_url(postgres_url)
    if not Path(folder, f".s.PGSQL.{url.port or 5432}").exists():
        pytest.skip("the server has no socket on this machine")
    address = postgres_url.replace(f"@{url.host}", f"@{quote(folder, safe='')}")
    assert sucre.rows("SELECT inet_client_addr() IS NULL", "--db", address) == [("1",)]


@pytest.mark.parametrize("name", ["a b?c#d%41.db", "mine/ann:1@work.db", "ann@work.db"])
def test_any_file_name_is_that_file(name, sucre):
    Path("mine").mkdir()
    sucre.ok(*LOAD, "--db", name)
    assert execute(name, "SELECT name FROM corpus") == [{"name": "c"}]


def test_an_old_sqlite_is_named(sucre, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs SQLite 3.35 or newer" in sucre.refusal(*LOAD)
