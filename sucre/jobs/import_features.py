"""Features and link scores that were computed outside SUCRE, matched to the tables by id."""

from pathlib import Path

import numpy as np
import sqlalchemy as sa

from sucre.corpus.columns import Column
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table
from sucre.db import bulk, schema
from sucre.db.corpora import Corpus, document_ids
from sucre.db.database import Database
from sucre.db.user_columns import add_user_column, extended_table, find_user_columns
from sucre.fdl.attributes import Attributes
from sucre.formats.spreadsheet import Sheet, read_sheet
from sucre.pipeline.options import Level, check_choice

_ENDS = ("first_markable_id", "second_markable_id")
_LINK_KEYS = (*_ENDS, "link_id")
_KEYS = ("word_id", "markable_id", *_LINK_KEYS, "sentence_id", "paragraph_id", "document_id", "id")
_SCORES = ("confidence", "score")


def import_features(database: Database, path: Path, level: str | None) -> list[str]:
    """Store a file's columns as the user's own, all or none of them. Returns their names."""
    check_choice("level", level, Level)
    sheet = read_sheet(path, _KEYS)
    level = level or _level_of(sheet)
    passed_over = (*_KEYS, "status") if level == "link" else _KEYS
    names = [name for name in sheet.columns if name not in passed_over]
    if not names:
        raise sheet.error(None, "there is no column of values beside the ids")
    with database.write() as connection:
        if level == "link":
            keys = dict(zip(_ENDS, _links(connection, sheet)[:2], strict=True))
        else:
            keys = {"id": _row_ids(connection, sheet, level)}
        values = {name: _add_column(connection, sheet, level, name) for name in names}
        table = extended_table(level, find_user_columns(connection))
        if level == "link":
            bulk.upsert(connection, table, keys, values)
        else:
            bulk.update(connection, table, keys["id"], values)
    return [f"{table.name}.{name}" for name in names]


def read_link_scores(
    connection: sa.Connection, corpus: Corpus, path: Path
) -> dict[int, tuple[Array, Array, Array]]:
    """By document id: the two markable ids of each link, and its score."""
    sheet = read_sheet(path, _LINK_KEYS, _SCORES)
    names = [name for name in _SCORES if name in sheet.columns]
    if len(names) != 1:
        raise sheet.error(None, "give the scores in one column, named confidence or score")
    scores = sheet.values(names[0], "number")
    sheet.refuse(np.isnan(scores), lambda _: f"no {names[0]}; give one, or leave the row out")
    first, second, documents = _links(connection, sheet)
    sheet.refuse(
        ~np.isin(documents, document_ids(connection, corpus.id)),
        lambda row: f"markable {first[row]} is not in corpus '{corpus.name}'; check --corpus",
    )
    order = np.argsort(documents, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(documents[order])) + 1)
    return {int(documents[rows[0]]): (first[rows], second[rows], scores[rows]) for rows in groups}


def _level_of(sheet: Sheet) -> str:
    if any(key in sheet.columns for key in _LINK_KEYS):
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


def _key(sheet: Sheet, level: str) -> str:
    for name in (f"{level}_id", "id"):
        if name in sheet.columns:
            return name
    wanted = f"{' and '.join(_ENDS)}, or link_id" if level == "link" else f"{level}_id or id"
    raise sheet.error(None, f"the header must name {wanted}")


def _ids(sheet: Sheet, name: str) -> Array:
    ids = sheet.values(name, "number")
    whole = (ids == np.floor(ids)) & (np.abs(ids) < 2**31)
    sheet.refuse(~whole, lambda _: f"{name} must be an id from the database: a whole number")
    return ids.astype(np.int64)


def _look_up(
    connection: sa.Connection, sheet: Sheet, table: sa.Table, ids: Array, *names: str
) -> Table:
    """These columns of the table's row for each id."""
    query = sa.select(table.c.id, *(table.c[name] for name in names)).order_by(table.c.id)
    found = bulk.select(connection, query.where(table.c.id.between(int(ids.min()), int(ids.max()))))
    known = found.pop("id").astype(np.int64)
    sheet.refuse(
        ~np.isin(ids, known),
        lambda row: f"there is no {table.name} with id {ids[row]}; take the ids from this database",
    )
    typed = {name: np.array(values.tolist()) for name, values in found.items()}
    return Table(len(known), typed).take(np.searchsorted(known, ids))


def _refuse_repeats(sheet: Sheet, keys: Array, what: str) -> None:
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    earlier = firsts[inverse]
    sheet.refuse(
        earlier != np.arange(len(keys)),
        lambda row: f"this {what} is in {sheet.place(earlier[row])} too; keep one row for each",
    )


def _row_ids(connection: sa.Connection, sheet: Sheet, level: str) -> Array:
    ids = _ids(sheet, _key(sheet, level))
    _look_up(connection, sheet, schema.LEVEL_TABLES[level], ids)
    _refuse_repeats(sheet, ids, level)
    return ids


def _gold_markables(connection: sa.Connection, sheet: Sheet, ids: Array) -> Table:
    names = "document_id", "begin_word_id", "end_word_id", "source"
    markables = _look_up(connection, sheet, schema.markable, ids, *names)
    sheet.refuse(
        markables["source"] != schema.GOLD,
        lambda row: f"markable {ids[row]} was detected in a run; name gold markables only",
    )
    return markables


def _links(connection: sa.Connection, sheet: Sheet) -> tuple[Array, Array, Array]:
    """Each row's earlier markable, later markable and document, as ids."""
    if all(end in sheet.columns for end in _ENDS):
        first, second = (_ids(sheet, end) for end in _ENDS)
    else:
        links = _look_up(connection, sheet, schema.link, _ids(sheet, _key(sheet, "link")), *_ENDS)
        first, second = (links[end] for end in _ENDS)
    one, other = (_gold_markables(connection, sheet, ids) for ids in (first, second))
    sheet.refuse(first == second, lambda row: f"markable {first[row]} is linked to itself")
    sheet.refuse(
        one["document_id"] != other["document_id"],
        lambda row: f"markables {first[row]} and {second[row]} are in different documents",
    )
    starts, ends = (one[name] - other[name] for name in ("begin_word_id", "end_word_id"))
    backwards = np.select([starts != 0, ends != 0], [starts > 0, ends < 0], first > second)
    first, second = np.where(backwards, second, first), np.where(backwards, first, second)
    _refuse_repeats(sheet, first << 32 | second, "link")
    return first, second, one["document_id"]
