"""`sucre import-features`: a file's columns as the user's own features, matched by id."""

from pathlib import Path

import sqlalchemy as sa

from sucre.corpus.choices import Level, check_choice
from sucre.corpus.columns import Column
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array
from sucre.db import bulk, schema
from sucre.db.database import Database
from sucre.db.user_columns import add_user_column, extended_table, find_user_columns
from sucre.fdl.attributes import Attributes
from sucre.formats.spreadsheet import Sheet, read_sheet
from sucre.jobs.inputs.sheets import LINK_ENDS, LINK_KEYS, link_ids, row_ids

_KEYS = ("word_id", "markable_id", *LINK_KEYS, "sentence_id", "paragraph_id", "document_id", "id")


def import_features(
    database: Database, path: Path, level: str | None, encoding: str | None = None
) -> list[str]:
    """Store a file's columns as the user's own, all or none of them. Returns their names."""
    check_choice("level", level, Level)
    sheet = read_sheet(path, _KEYS, encoding=encoding)
    level = level or _level_of(sheet)
    passed_over = (*_KEYS, "status") if level == "link" else _KEYS
    names = [name for name in sheet.columns if name not in passed_over]
    if not names:
        raise sheet.error(None, "there is no column of values beside the ids")
    with database.write() as connection:
        if level == "link":
            keys = dict(zip(LINK_ENDS, link_ids(connection, sheet)[:2], strict=True))
        else:
            keys = {"id": row_ids(connection, sheet, level)}
        values = {name: _add_column(connection, sheet, level, name) for name in names}
        table = extended_table(level, find_user_columns(connection))
        if level == "link":
            bulk.upsert(connection, table, keys, values)
        else:
            bulk.update(connection, table, keys["id"], values)
    return [f"{table.name}.{name}" for name in names]


def _level_of(sheet: Sheet) -> str:
    if any(key in sheet.columns for key in LINK_KEYS):
        return "link"
    levels = [level for level in schema.LEVEL_TABLES if f"{level}_id" in sheet.columns]
    if len(levels) != 1 or "id" in sheet.columns:
        raise sheet.error(
            None,
            "cannot tell what the rows describe; give --level, or just one column of ids: "
            "word_id, markable_id or link_id",
        )
    return levels[0]


def _add_column(connection: sa.Connection, sheet: Sheet, level: str, name: str) -> Array:
    """Returns its values. A column that is there already keeps its kind."""
    if name in Attributes({}).names(level):
        raise sheet.error(None, f"'{name}' is a built-in name of a {level}; pick another name")
    kinds = {column.name: column.kind for column in find_user_columns(connection)[level]}
    kind = kinds.get(name) or sheet.kind(name)
    try:
        add_user_column(connection, level, Column(name, kind))
    except SucreError as error:
        raise sheet.error(None, str(error)) from None
    return sheet.values(name, kind)
