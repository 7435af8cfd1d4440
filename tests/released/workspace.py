"""Unpacking a frozen workspace, and reading its databases without SUCRE."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg2
import sqlalchemy as sa

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))

# A run records the absolute paths of its files. In the frozen databases they begin with this.
FROZEN_FOLDER = "/workspace"


def read_results(release):
    return json.loads(gzip.decompress((release / "results.json.gz").read_bytes()))


def unpack(release):
    """Copy the workspace into the current folder, uncompressed."""
    shutil.copytree(release / "workspace", Path.cwd(), dirs_exist_ok=True)
    for path in Path.cwd().glob("*.gz"):
        path.with_suffix("").write_bytes(gzip.decompress(path.read_bytes()))
        path.unlink()


def is_postgresql(db):
    return db.startswith("postgresql://")


def execute(db, statement):
    """Returns a query's rows, as dictionaries."""
    connect = psycopg2.connect if is_postgresql(db) else sqlite3.connect
    with closing(connect(db)) as connection, connection:
        cursor = connection.cursor()
        cursor.execute(statement)
        names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in cursor] if names else None


def move_paths(db, old, new):
    """Edits the options as text, since resuming a run may compare them character by character."""
    changes = (f"{name} = replace({name}, '{old}', '{new}')" for name in ("model", "options"))
    execute(db, f"UPDATE run SET {', '.join(changes)}")


def restore(db):
    """Fill an empty database from the unpacked workspace, and point its runs at this folder."""
    if is_postgresql(db):
        execute(db, Path("postgresql.sql").read_text(encoding="utf-8"))
        execute(db, "ANALYZE")  # with no statistics, the views take seconds
    else:
        shutil.copyfile("database.sqlite", db)
    move_paths(db, FROZEN_FOLDER, Path.cwd())


def columns(db):
    """The column names of each table and view."""
    engine = sa.create_engine(
        db.replace("://", "+psycopg2://", 1) if is_postgresql(db) else f"sqlite:///{db}",
        poolclass=sa.NullPool,
    )
    with engine.connect() as connection:
        found = sa.inspect(connection)
        names = {*found.get_table_names(), *found.get_view_names()} - {"alembic_version"}
        return {name: [each["name"] for each in found.get_columns(name)] for name in sorted(names)}
