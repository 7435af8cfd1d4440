"""`sucre check`: compiling a feature file, and listing what it defines."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.db.values import distinct_values
from sucre.fdl.compiler import compile_file
from sucre.fdl.lint.comparisons import FeatureWarning, find_warnings, note_warnings


class CheckedFile(NamedTuple):
    name: str
    rows: list[tuple[str, str, str]]
    """One for each feature and rule."""
    columns: tuple[str, ...] = ("level", "name", "type")
    warnings: tuple[FeatureWarning, ...] = ()


def check(database: Database | None, features: str | Path, progress: Progress) -> CheckedFile:
    """With a database, the file may read the user's own columns, and its values are known."""
    if database:
        with database.read() as connection:
            user_columns = find_user_columns(connection)
            program = compile_file(features, user_columns)
            stored = partial(distinct_values, connection, user_columns, None)
            warnings = find_warnings(program, stored)
    else:
        warnings = find_warnings(program := compile_file(features))
    note_warnings(warnings, progress)
    rows = [(level, f.name, f.kind) for level, listed in program.features.items() for f in listed]
    rows += [(rule.kind.value, rule.name, "rule") for rule in program.rules]
    return CheckedFile(program.name, rows, warnings=tuple(warnings))
