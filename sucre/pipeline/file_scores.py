"""Scoring one file against another. It needs no database, and imports none."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.evaluation import scoring
from sucre.formats.registry import ReadOptions, read_documents


def read_for_scoring(
    path: Path,
    options: ReadOptions,
    settings: scoring.Settings,
    language: str | None,
    progress: Progress,
) -> Iterator[Document]:
    documents = read_documents([path], options, progress.note)
    if (settings.match, settings.mode) == ("exact", "full"):
        return documents
    from sucre.preprocess.prepare import prepare

    return (prepare(document, language) for document in documents)


def score_files(
    key: Path,
    response: Path,
    options: ReadOptions,
    settings: scoring.Settings,
    language: str | None,
    progress: Progress,
) -> scoring.Counts:
    sides = (
        read_for_scoring(path, each, settings, language, progress)
        for path, each in ((key, options), (response, replace(options, response=True)))
    )
    counts = (scoring.count(*pair, settings) for pair in scoring.pair_documents(*sides))
    return sum(counts, scoring.no_counts())
