import socket
import sqlite3
from contextlib import closing, suppress

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from sucre import SucreError
from sucre.db import schema
from sucre.db.database import Database
from sucre.resources import DEMO_FOLDER, MIGRATIONS_FOLDER


def test_migrations_and_models_agree(database):
    with database.read() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION


def test_revision_is_the_head():
    assert ScriptDirectory(str(MIGRATIONS_FOLDER)).get_heads() == [schema.REVISION]


def test_a_new_sqlite_file_is_what_the_migrations_make(tmp_path):
    def created(name, before):
        with closing(sqlite3.connect(path := tmp_path / name)) as file:
            file.executescript(before)
            with closing(Database(str(path))) as database:
                database.create()
            file.execute("DROP TABLE IF EXISTS mine")
            # Triggers fire in an order that follows that of their making.
            triggers = file.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
            return triggers.fetchall(), sorted(" ".join(each.split()) for each in file.iterdump())

    assert created("copied.db", "") == created("migrated.db", "CREATE TABLE mine (id INTEGER)")


def test_a_load_leaves_the_triggers_as_they_were(sucre, tmp_path):
    db, demo = tmp_path / "test.db", DEMO_FOLDER / "dev.conllu"
    with closing(Database(str(db))) as database:
        database.create()
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY name"
    triggers = sucre.rows(query, "--db", db)
    assert "two documents" in sucre.refusal("load --corpus c --db", db, demo, demo)
    assert sucre.rows(query, "--db", db) == triggers
    sucre.ok("load --corpus c --db", db, demo)
    assert sucre.rows(query, "--db", db) == triggers


def test_every_foreign_key_cascades_by_an_index():
    for table in schema.metadata.tables.values():
        indexes = [*table.indexes, table.primary_key]
        indexed = {index.columns[0] for index in indexes if len(index.columns)}
        for key in table.foreign_keys:
            assert key.ondelete == "CASCADE"
            assert key.parent in indexed


def test_a_newer_schema_is_refused(database, db):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SucreError, match=r"schema 9999, from a newer release.*Upgrade") as caught:
        Database(db)
    assert "://" not in str(caught.value)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hunter2@127.0.0.1:{}/sucre",
        "postgresql://ann@127.0.0.1:{}/sucre?password=hunter2",
    ],
)
def test_an_unreachable_server_gets_one_line_with_no_password(url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(SucreError, match=r"database 127.0.0.1/sucre: .*refused") as caught:
            Database(url.format(closed.getsockname()[1]))
    assert "hunter2" not in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://ann:x@hunter2@127.0.0.1/sucre", "%40"),
        ("postgresql://ann:hunter2@127.0.0.1:port/sucre", "malformed"),
        ("mysql://ann:hunter2@127.0.0.1/sucre", "SQLite file or"),
    ],
)
def test_bad_urls(url, cause):
    with pytest.raises(SucreError, match=cause) as caught:
        Database(url)
    assert "hunter2" not in str(caught.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database.\n" * 20)
    with pytest.raises(SucreError, match="not a database"):
        Database(str(path))
    assert path.read_text() == "Not a database.\n" * 20


@pytest.mark.parametrize("fails", [False, True])
def test_keys_are_checked_again_after_a_writer_that_only_adds(database, fails):
    with suppress(ZeroDivisionError), database.write(only_adds=True) as connection:
        connection.execute(schema.corpus.insert().values(id=1, name="added"))
        if fails:
            raise ZeroDivisionError
    with database.read() as connection:
        assert len(connection.execute(schema.corpus.select()).all()) == (0 if fails else 1)
    with pytest.raises(SucreError, match=r"(?i)foreign key"), database.write() as connection:
        connection.execute(schema.document.insert().values(id=1, corpus_id=2, name="stray"))
