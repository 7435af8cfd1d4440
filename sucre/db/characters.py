"""The characters and quotations of a decoding, which the views of those names show."""

import numpy as np
import sqlalchemy as sa

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.quotations import Dialogue, Speech, quotation_table
from sucre.corpus.table import Array, Table
from sucre.db import bulk
from sucre.db.revision import has_annotations, has_characters
from sucre.db.schema import run, run_annotation, run_character, run_document, run_quotation


def store_dialogue(
    connection: sa.Connection,
    run_id: int,
    document_id: int,
    first_word_id: int,
    markable_ids: Array,
    dialogue: Dialogue,
) -> None:
    """`markable_ids` are those of the response."""

    def insert(target: sa.Table, table: Table) -> None:
        owners = {"run_id": run_id, "document_id": document_id}
        columns = {name: np.full(len(table), value) for name, value in owners.items()}
        columns |= {name: values for name, values in table.columns.items() if name in target.c}
        bulk.insert(connection, target, columns)

    characters, quotations = dialogue
    ids = np.append(markable_ids, np.nan)  # NO_ROW indexes the last
    insert(run_character, characters.with_columns(entity=characters["entity"].astype(float)))
    insert(
        run_quotation,
        quotations.with_columns(
            begin_word_id=quotations["begin"] + first_word_id,
            end_word_id=quotations["end"] + first_word_id,
            speaker_markable_id=ids[quotations["speaker"]],
            addressee_markable_id=ids[quotations["addressee"]],
        ),
    )


def update_run_statistics(connection: sa.Connection) -> None:
    """Call after a decoding. Without statistics, PostgreSQL joins the views pair by pair."""
    if connection.dialect.name == "postgresql" and has_characters(connection):
        connection.exec_driver_sql(
            "ANALYZE corpus, run, run_markable, run_character, run_quotation"
        )


def fetch_quotations(connection: sa.Connection, run_id: int, response: Document) -> Table | None:
    """None if the run stored none, as one of an earlier release did not."""
    owners = {"run_id": run_id, "document_id": response.features["id"]}
    stored = sa.select(run_document.c.has_characters).filter_by(**owners)
    if not has_characters(connection) or not connection.scalar(stored):
        return None
    ids = response.words["id"]  # with restored zeros, they are not consecutive
    first, last = ids[[0, -1]].tolist()
    rows = {number: row for row, number in enumerate(response.markables["id"].tolist())}
    query = sa.select(run_quotation).filter_by(**owners).order_by(run_quotation.c.turn)
    return quotation_table(
        Speech(
            int(ids.searchsorted(each.begin_word_id)),
            int(ids.searchsorted(each.end_word_id)),
            each.turn,
            rows.get(each.speaker_markable_id, NO_ROW),
            rows.get(each.addressee_markable_id, NO_ROW),
            each.confidence,
            each.speaker_label,
            each.addressee_label,
        )
        for each in connection.execute(query)
        if first <= each.begin_word_id <= each.end_word_id <= last  # the user may have cut words
    )


def decodings_without_characters(connection: sa.Connection) -> list[str]:
    """The names of the finished decodings that the views leave out, wholly or in part."""
    if not has_characters(connection):
        return []
    lacking = sa.select(run_document.c.run_id).where(run_document.c.has_characters.is_(None))
    query = sa.select(run.c.name).where(run.c.kind == "decoding", run.c.finished)
    if has_annotations(connection):  # no decoding could give them any
        query = query.where(run.c.id.not_in(sa.select(run_annotation.c.run_id)))
    return list(connection.scalars(query.where(run.c.id.in_(lacking)).order_by(run.c.id)))
