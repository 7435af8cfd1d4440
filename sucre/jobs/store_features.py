"""`sucre store-features`: a file's atomic features, computed and stored as the user's columns."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sucre.corpus.columns import Column
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import bulk
from sucre.db.corpora import StoredCorpus, find_corpus
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.runs import all_runs
from sucre.db.user_columns import add_user_column, extended_table, find_user_columns
from sucre.db.values import distinct_values
from sucre.fdl.compiler import compile_file
from sucre.fdl.tree import LEVELS
from sucre.jobs.inputs.columns import fetcher_for, review_program
from sucre.jobs.inputs.stored_run import run_document
from sucre.learning.candidates import LinkOptions
from sucre.learning.feature_table import FeatureTable


def store_features(
    database: Database, features: str | Path, corpus: str, progress: Progress
) -> list[str]:
    """Returns the names of the columns."""
    stored = []
    with database.write() as connection:
        program = compile_file(features, find_user_columns(connection))
        levels: list[Any] = [level for level in LEVELS if program.at(level)]
        if not levels:
            raise SucreError(f"{program.name} defines no atomic feature, such as `word capital: …`")
        found = find_corpus(connection, corpus)
        trees = [feature.tree for level in levels for feature in program.at(level)]
        review_program(found, program, trees, progress)
        for level in levels:
            values = FeatureTable(program, level, LinkOptions())
            for feature in values.features:
                add_user_column(connection, level, Column(feature.name, feature.kind))  # type: ignore[arg-type]
                stored.append(f"{level}.{feature.name}")
            table = extended_table(level, find_user_columns(connection))
            fetcher = fetcher_for(values.trees())(connection)
            for document in _documents(found, fetcher, level, progress):
                (batch,) = values.batches(document)
                ids, *arrays = (each.to_numpy(zero_copy_only=False) for each in batch.columns)
                columns = dict(zip(batch.schema.names[1:], arrays, strict=True))
                bulk.update(connection, table, ids, columns)
    if "markable" in levels:
        progress.note(
            "Markables that are detected later get no stored values. To read these features on "
            f'them, write include "{features}" in your feature file.'
        )
    return stored


def _documents(
    corpus: StoredCorpus, fetcher: Fetcher, level: str, progress: Progress
) -> Iterator[Document]:
    """For markables, a document comes with its gold ones, and again with each run's own."""
    runs = []
    if level == "markable":
        ids = distinct_values(corpus.connection, {}, corpus.id, level, "run_id")
        runs = [run for run in all_runs(corpus.connection).values() if run.id in ids]
    for document in map(fetcher.document, progress.track(corpus.document_ids(), "Extracting")):
        yield document
        yield from (run_document(fetcher, run, document) for run in runs)
