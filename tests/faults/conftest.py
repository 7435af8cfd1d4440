from contextlib import closing

import pytest
import sqlalchemy as sa

from sucre.db import schema
from sucre.db.database import Database
from tests.faults.story import DECODE, LOAD
from tests.faults.victim import Victim


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder: empty, and apart from the database."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def start():
    """Starts a `Victim`, and sees that it ends with the test."""
    started = []

    def start(*arguments, **options):
        started.append(Victim(*arguments, **options))
        return started[-1]

    yield start
    for victim in started:
        victim.stop()


@pytest.fixture(scope="session")
def contents():
    """Every row of a database, ids included."""

    def contents(db):
        with closing(Database(str(db))) as database, database.read() as connection:
            tables = schema.metadata.tables.items()
            return {name: set(connection.execute(sa.select(table))) for name, table in tables}

    return contents


@pytest.fixture(scope="session")
def untroubled(sucre, contents, tmp_path_factory):
    """The contents after each of LOAD and DECODE, when nothing goes wrong."""
    db, states = tmp_path_factory.mktemp("untroubled") / "sucre.db", {}
    for command in (LOAD, DECODE):
        sucre.ok(command, "--db", db)
        states[command] = contents(db)
    return states


@pytest.fixture
def loaded(sucre, db):
    sucre.ok(LOAD, "--db", db)
    return db


@pytest.fixture
def on_server(sucre, postgres_url):
    sucre.ok(LOAD, "--db", postgres_url)
    return postgres_url


@pytest.fixture
def in_file(sucre, tmp_path):
    sucre.ok(LOAD, "--db", tmp_path / "test.db")
    return str(tmp_path / "test.db")
