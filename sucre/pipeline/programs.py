"""Feature programs, checked against a database and a corpus before any work starts."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import sqlalchemy as sa

from sucre.corpus.columns import COLUMNS
from sucre.corpus.errors import SucreError
from sucre.db import corpora, schema
from sucre.db.database import Database
from sucre.db.fetch import EXPORT_COLUMNS
from sucre.db.user_columns import UserColumns, extended_table, find_user_columns
from sucre.fdl.compiler import compile_file, compile_text, shipped_names
from sucre.fdl.program import Program
from sucre.fdl.tree import Node, columns_read, walk


def language_code(language: str | None) -> str:
    """`en` for `en`, `EN`, `en-GB` and `en_US`."""
    return (language or "").lower().replace("_", "-").partition("-")[0]


def default_program(language: str | None, user_columns: UserColumns, prefix: str = "") -> Program:
    """The shipped file for the language, or the universal one."""
    name = f"{prefix}{language_code(language)}"
    name = name if name in shipped_names() else f"{prefix}universal"
    return compile_file(Path(str(files("sucre.features"))) / f"{name}.fdl", user_columns)


def link_program(
    features: str | Path | None, language: str | None, user_columns: UserColumns
) -> Program:
    if features is None:
        return default_program(language, user_columns)
    program = compile_file(features, user_columns)
    if not any(not feature.tree.uses_entities for feature in program.at("link")):
        raise SucreError(f"{program.name} defines no link feature of two markables")
    return program


def with_admission(program: Program, condition: str | None, user_columns: UserColumns) -> Program:
    """Add the --admit option: a condition, or a whole `admit` statement."""
    if condition is None:
        return program
    statement = condition if condition.lstrip().startswith("admit") else f"admit: {condition}"
    admissions = [*program.admissions, *compile_text(statement, user_columns, "--admit").admissions]
    return replace(program, text=f"{program.text}\n{statement}\n", admissions=admissions)


def unread_columns(trees: Iterable[Node]) -> frozenset[str]:
    """The bulky columns that need not be fetched for these expressions."""
    return EXPORT_COLUMNS - {name for _, name in columns_read(trees)}


def require_columns(
    connection: sa.Connection, corpus: corpora.Corpus, trees: Iterable[Node]
) -> None:
    """A user's column that a model reads must be here, with values of the same kind."""
    here = find_user_columns(connection)
    wanted = {
        (n.args[0].type.kind, str(n.value), n.type.kind) for n in walk(trees) if n.op == "column"
    }
    for level, name, kind in sorted(wanted):
        if any(column.name == name for column in COLUMNS.get(level, ())):
            continue
        where = f"{schema.LEVEL_TABLES[level].name}.{name}"
        kinds = {column.name: column.kind for column in here[level]}
        table = extended_table(level, here)
        if name not in kinds or not corpora.has_values(connection, corpus.id, table, name):
            raise SucreError(
                f"the model needs the column {where}, which corpus '{corpus.name}' lacks; "
                "add it with `sucre import-features` or `sucre store-features`"
            )
        if kinds[name] != kind:
            raise SucreError(f"the model needs {kind} values in {where}, not {kinds[name]} ones")


def check(features: str | Path, address: str) -> Program:
    """Compile with the user's columns, if there is a database; checking creates none."""
    if "://" not in address and not Path(address).exists():
        return compile_file(features)
    with closing(Database(address)) as database, database.read() as connection:
        return compile_file(features, find_user_columns(connection))
