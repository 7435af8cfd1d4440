"""Parsing a file of running text or of records, alike for `resolve` and `load`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.formats.inputs import TextFile, TextOptions
from sucre.formats.records.reader import BadRecords, RecordFile
from sucre.formats.records.rows import Record
from sucre.preprocess.annotators.spacy.text import parse_text

if TYPE_CHECKING:
    from spacy.language import Language


def parse_input(
    nlp: "Language",
    file: TextFile | RecordFile,
    options: TextOptions,
    bad: BadRecords,
    progress: Progress,
) -> Iterator[tuple[Document, Record | None]]:
    """Each document, with its record if it is one. A record that cannot be parsed is a bad one."""
    if isinstance(file, TextFile):
        yield parse_text(nlp, file.file.text(), file.name, progress, file.markup), None
        return
    for record in file.records(bad):
        try:
            document = parse_text(nlp, record.text, record.name, progress, options.markup)
        except SucreError as error:
            bad.report(record.place, str(error))
        else:
            yield document, record
