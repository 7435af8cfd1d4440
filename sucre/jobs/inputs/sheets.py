"""Matching the rows of a user's CSV or Parquet file to the database's, by their ids."""

from pathlib import Path

import numpy as np
import sqlalchemy as sa

from sucre.corpus.table import Array, Table
from sucre.db import schema
from sucre.db.corpora import StoredCorpus
from sucre.db.lookup import rows_between
from sucre.formats.spreadsheet import Sheet, read_sheet

LINK_ENDS = ("first_markable_id", "second_markable_id")
LINK_KEYS = (*LINK_ENDS, "link_id")
_SCORES = ("confidence", "score")


def read_link_scores(
    corpus: StoredCorpus, path: Path, encoding: str | None = None
) -> dict[int, tuple[Array, Array, Array]]:
    """By document id: the two markable ids of each link, and its score."""
    sheet = read_sheet(path, LINK_KEYS, _SCORES, encoding)
    names = [name for name in _SCORES if name in sheet.columns]
    if len(names) != 1:
        raise sheet.error(None, "give the scores in one column, named confidence or score")
    scores = sheet.values(names[0], "number")
    sheet.refuse(np.isnan(scores), lambda _: f"no {names[0]}; give one, or leave the row out")
    first, second, documents = link_ids(corpus.connection, sheet)
    sheet.refuse(
        ~np.isin(documents, corpus.document_ids()),
        lambda row: f"markable {first[row]} is not in corpus '{corpus.name}'; check --corpus",
    )
    order = np.argsort(documents, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(documents[order])) + 1)
    return {int(documents[rows[0]]): (first[rows], second[rows], scores[rows]) for rows in groups}


def _key(sheet: Sheet, level: str) -> str:
    for name in (f"{level}_id", "id"):
        if name in sheet.columns:
            return name
    wanted = f"{' and '.join(LINK_ENDS)}, or link_id" if level == "link" else f"{level}_id or id"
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
    found = rows_between(connection, table, ids, *names)
    known = found["id"]
    sheet.refuse(
        ~np.isin(ids, known),
        lambda row: (
            f"there is no {table.name} with id {ids[row]}; take the ids from this database anew, "
            "since they change when a corpus is loaded again or a run is replaced"
        ),
    )
    return found.take(np.searchsorted(known, ids))


def _refuse_repeats(sheet: Sheet, keys: Array, what: str) -> None:
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    earlier = firsts[inverse]
    sheet.refuse(
        earlier != np.arange(len(keys)),
        lambda row: f"this {what} is in {sheet.place(earlier[row])} too; keep one row for each",
    )


def row_ids(connection: sa.Connection, sheet: Sheet, level: str) -> Array:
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


def link_ids(connection: sa.Connection, sheet: Sheet) -> tuple[Array, Array, Array]:
    """Each row's earlier markable, later markable and document, as ids."""
    if all(end in sheet.columns for end in LINK_ENDS):
        first, second = (_ids(sheet, end) for end in LINK_ENDS)
    else:
        links = _look_up(
            connection, sheet, schema.link, _ids(sheet, _key(sheet, "link")), *LINK_ENDS
        )
        first, second = (links[end] for end in LINK_ENDS)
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
