"""Write the characters or the quotations of documents as one CSV table."""

import csv
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import TextIO

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.offsets import word_offsets
from sucre.corpus.table import Table, missing
from sucre.formats.characters.dialogue import describe_dialogue
from sucre.formats.round_trip import ReportLoss
from sucre.formats.spreadsheet import as_text

_CHARACTERS = ("entity", "name", "names", "gender", "mentions", "quotations")
_QUOTATIONS = (
    *("turn", "start", "end", "speaker", "addressee", "speaker_entity", "addressee_entity"),
    *("confidence", "text"),
)


def write_characters(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    _write(documents, _CHARACTERS, lambda each: describe_dialogue(each).characters, out)


def write_quotations(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    _write(documents, _QUOTATIONS, _quotations, out)


def _quotations(document: Document) -> Table:
    table = describe_dialogue(document).quotations
    offsets = word_offsets(document)
    starts, ends = np.transpose(offsets) if offsets else np.full((2, len(document.words)), None)
    return table.with_columns(
        start=starts[table["begin"]],
        end=ends[table["end"]],
        speaker=table["speaker_name"],
        addressee=table["addressee_name"],
    )


def _write(
    documents: Iterable[Document],
    columns: Sequence[str],
    table_of: Callable[[Document], Table],
    out: TextIO,
) -> None:
    # With CSV's own line ending, a cell that holds either of its characters is quoted.
    writer = csv.writer(out, lineterminator="\r\n")
    header = [("document", *columns)]  # it waits for a document, since reading may fail
    for document in documents:
        table = table_of(document)
        cells = (np.where(missing(table[name]), np.array(None), table[name]) for name in columns)
        rows = zip(repeat(document.name), *(each.tolist() for each in cells))
        writer.writerows([*header, *(map(as_text, row) for row in rows)])
        header = []
    writer.writerows(header)
