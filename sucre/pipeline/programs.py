"""Feature programs, checked against a database and a corpus before any work starts."""

from collections.abc import Iterable
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import sqlalchemy as sa

from sucre.corpus.columns import COLUMNS
from sucre.corpus.errors import SucreError
from sucre.db import corpora, schema
from sucre.db.database import Database
from sucre.db.fetch import EXPORT_COLUMNS
from sucre.db.user_columns import UserColumns, extended_table, find_user_columns
from sucre.fdl.compiler import compile_file, shipped_names
from sucre.fdl.program import Program
from sucre.fdl.tree import Node, columns_read, walk
from sucre.preprocess.words.lexicon import language_code

_WORDNET_COLUMNS = {("word", "synsets"), ("word", "hypernyms")}
_WORDNET_COLUMNS |= {("word", f"{pronoun}_likelihood") for pronoun in ("he", "she", "it", "they")}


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


def resources(
    connection: sa.Connection, corpus: corpora.Corpus, trees: Iterable[Node]
) -> list[str]:
    """What was applied to the corpus, besides tags and syntax, that these expressions read."""
    read = columns_read(trees) & _WORDNET_COLUMNS
    return (
        ["wordnet"]
        if read and corpora.has_values(connection, corpus.id, schema.word, "synsets")
        else []
    )


def detector_program(
    features: str | Path | None, language: str | None, user_columns: UserColumns
) -> Program:
    if features is None:
        return default_program(language, user_columns, "detect-")
    program = compile_file(features, user_columns)
    if not program.at("markable"):
        raise SucreError(f"{program.name} defines no markable feature, which a detector needs")
    return program


def rules_without_wordnet(
    connection: sa.Connection, corpus: corpora.Corpus, program: Program
) -> list[str]:
    """The rules that read WordNet's columns, if the corpus has none filled."""
    names = [rule.name for rule in program.rules if columns_read([rule.tree]) & _WORDNET_COLUMNS]
    return (
        []
        if not names or corpora.has_values(connection, corpus.id, schema.word, "synsets")
        else names
    )


def encoder_of(connection: sa.Connection, corpus: corpora.Corpus) -> str | None:
    """Where the corpus's word vectors come from. They are stored for all documents or none."""
    document = schema.document.c
    query = sa.select(document.encoder).where(document.corpus_id == corpus.id).limit(1)
    encoder: str | None = connection.scalar(query)
    return encoder
