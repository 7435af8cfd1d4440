"""Small annotated documents, and their tables as the formats write them."""

import csv
import re
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sucre.corpus.document import Markable, markable_table
from sucre.formats.registry import ReadOptions, read_documents, write_documents
from sucre.preprocess.prepare import prepare
from tests.spacy_pipeline import NAME

_MARKS = re.compile(r"\[(\w+) |(\])")


def story(marked, name="story"):
    """A parsed text whose gold markables are marked as `[1 Ann] lost [1 her] key`."""
    from sucre.corpus.progress import Progress
    from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
    from sucre.preprocess.annotators.spacy.text import parse_text
    from sucre.preprocess.prepare import describe_markables

    text, opened, spans, position = "", [], [], 0
    for mark in _MARKS.finditer(marked):
        text, position = text + marked[position : mark.start()], mark.end()
        if mark[1]:
            opened.append((mark[1], len(text)))
        else:
            spans.append((*opened.pop(), len(text)))
    document = parse_text(load_pipeline(NAME), text + marked[position:], name, Progress())
    begins, ends = document.words["begin_char"], document.words["end_char"]
    document.markables = markable_table(
        Markable(np.searchsorted(begins, start), np.searchsorted(ends, stop), entity=entity)
        for entity, start, stop in spans
    )
    describe_markables(document)
    return document


def corpus_document(text, suffix):
    with TemporaryDirectory() as folder:
        path = Path(folder, f"corpus{suffix}")
        path.write_text(text, encoding="utf-8")
        [document] = read_documents([path], ReadOptions(), print)
    return prepare(document, "en")


def written(format, *documents):
    out = StringIO(newline="")
    write_documents(documents, format, out)
    return out.getvalue()


def table(text, *columns):
    """The named columns of a CSV table."""
    rows = csv.DictReader(StringIO(text, newline=""))
    return [tuple(row[name] for name in columns) for row in rows]
