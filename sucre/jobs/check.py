"""`sucre check`: compiling a feature file, and listing what it defines."""

from pathlib import Path
from typing import NamedTuple

from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.fdl.compiler import compile_file


class CheckedFile(NamedTuple):
    name: str
    rows: list[tuple[str, str, str]]
    """One for each feature and rule."""
    columns: tuple[str, ...] = ("level", "name", "type")


def check(database: Database | None, features: str | Path) -> CheckedFile:
    """With a database, the file may read the user's own columns."""
    user_columns = None
    if database:
        with database.read() as connection:
            user_columns = find_user_columns(connection)
    program = compile_file(features, user_columns)
    rows = [(level, f.name, f.kind) for level, listed in program.features.items() for f in listed]
    rows += [(rule.kind.value, rule.name, "rule") for rule in program.rules]
    return CheckedFile(program.name, rows)
