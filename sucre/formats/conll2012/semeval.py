"""SemEval-2010 Task 1, where each annotation has a gold column and a predicted one beside it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import TextIO

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import counted
from sucre.formats.conll2012.cells import split_parts, split_rows
from sucre.formats.conll2012.layout import BLANKS, Layout
from sucre.formats.conll2012.names import document_name
from sucre.formats.conll2012.reader import read_part
from sucre.formats.conll2012.writer import document_body, has_source_rows, with_rows
from sucre.formats.round_trip import ReportLoss
from sucre.formats.source import Source

SETTINGS = {"gold": "gold", "regular": "predicted"}
"""The columns that each of the task's settings reads."""

_PAIRED = ("lemma", "xpos", "feats", "head", "deprel", "ner")
_WIDTH = 17
"""The columns of a sentence with no predicates, each of which adds argument columns."""


def _paired_columns(setting: str) -> dict[str, int]:
    return {role: 2 + 2 * pair + (setting == "regular") for pair, role in enumerate(_PAIRED)}


def _columns(setting: str) -> dict[str, int]:
    return {"id": 0, "form": 1, **_paired_columns(setting), "coref": -1}


def recognise_semeval(lines: list[str]) -> bool:
    rows = list(islice((line.split() for line in lines if not line.startswith("#")), 2))
    if not rows or len(rows[0]) < _WIDTH or rows[0][0] != "1":
        return False
    # A CoNLL-2012 document named 1 has that name on every row, and numbers in the third column.
    return any(row[0] == "2" for row in rows[1:]) or not rows[0][2].isdecimal()


def read_semeval(source: Source) -> Iterator[Document]:
    filled: set[str] = set()
    for number, part in enumerate(split_parts(source), 1):
        table = split_rows(part.rows, None, conll2012=False)
        for line, row in zip(part.rows.lines, table, strict=True):
            if len(row) < _WIDTH:
                cause = f"{counted(len(row), 'column')}, where SemEval-2010 has at least {_WIDTH}"
                raise source.error(line, f"{cause}; for another layout, give --columns")
        filled.update([each for each in SETTINGS.keys() - filled if _has_values(table, each)])
        document = read_part(part, number, table, _columns(source.setting))
        document.features["format"] = "semeval"
        yield document
    # Of a response, only the coreference column matters.
    if filled and source.setting not in filled and not source.response:
        other = filled.pop()
        source.warn(
            f"{source.path}: the {SETTINGS[source.setting]} columns are empty; "
            f"give --setting {other} to read the {SETTINGS[other]} ones"
        )


def _has_values(table: list[list[str]], setting: str) -> bool:
    indices = _paired_columns(setting).values()
    return any(row[index] not in BLANKS for row in table for index in indices)


def write_semeval(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    for document in documents:
        if has_source_rows(document, "semeval"):
            layout = Layout.loads(document.features["layout"])
        else:
            document, layout = _as_semeval(document), Layout(_columns("gold"), blank="_")
        if not layout.begin or document_name(layout.begin) != document.name:
            name = " ".join(document.name.split())
            layout = replace(layout, begin=f"#begin document {name}", end=f"#end document {name}")
        body = document_body(document, layout, report_loss, "semeval")
        out.write(f"{layout.begin}\n{body}{layout.end}\n")


def _as_semeval(document: Document) -> Document:
    """The document with blank rows to fill in, and its empty nodes as ordinary words."""
    words = document.words
    rows = (
        str(number) + "\t_" * (_WIDTH - 1)
        for start, stop in pairwise(document.sentence_bounds())
        for number in range(1, stop - start + 1)
    )
    words = words.with_columns(
        empty=np.zeros(len(words), dtype=bool),
        xpos=np.where(words["xpos"].astype(bool), words["xpos"], words["upos"]),
    )
    return with_rows(replace(document, words=words), rows)
