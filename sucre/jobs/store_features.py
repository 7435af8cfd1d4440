"""`sucre store-features`: a file's atomic features, computed and stored as the user's columns."""

from pathlib import Path
from typing import Any

from sucre.corpus.columns import Column
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import bulk
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.db.user_columns import add_user_column, extended_table, find_user_columns
from sucre.fdl.compiler import compile_file
from sucre.fdl.tree import LEVELS
from sucre.jobs.inputs.columns import fetcher_for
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
        document_ids = find_corpus(connection, corpus).document_ids()
        for level in levels:
            values = FeatureTable(program, level, LinkOptions())
            for feature in values.features:
                add_user_column(connection, level, Column(feature.name, feature.kind))  # type: ignore[arg-type]
                stored.append(f"{level}.{feature.name}")
            table = extended_table(level, find_user_columns(connection))
            fetcher = fetcher_for(values.trees())(connection)
            for document in map(fetcher.document, progress.track(document_ids, "Extracting")):
                (batch,) = values.batches(document)
                ids, *arrays = (each.to_numpy(zero_copy_only=False) for each in batch.columns)
                columns = dict(zip(batch.schema.names[1:], arrays, strict=True))
                bulk.update(connection, table, ids, columns)
    return stored
