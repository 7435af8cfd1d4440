"""`sucre extract`: a table of feature values, the same from either back end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

import pyarrow as pa

from sucre.corpus.choices import Engine, Level, check_choice
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus, find_corpus
from sucre.db.database import Database
from sucre.execution.tasks import Task
from sucre.execution.workers import ONE_PROCESS, Workers
from sucre.fdl.compiler import compile_file, feature_files, with_admission
from sucre.fdl.sql.dialects import dialect_of, readable, register_functions
from sucre.fdl.sql.queries import Queries
from sucre.formats.feature_tables import find_writer, unchanged
from sucre.formats.output import binary_output, refuse_inputs
from sucre.jobs.inputs.columns import fetcher_for, review_program
from sucre.learning.candidates import LinkOptions
from sucre.learning.feature_table import FeatureTable

_SQL_ROWS = 20_000
_SENT_BYTES = 128 * 1024**2
"""The largest table that a worker sends. A longer document's is streamed by this process."""


@dataclass(frozen=True)
class ExtractOptions:
    features: str | Path
    level: Level
    links: LinkOptions
    engine: Engine
    workers: Workers

    def __post_init__(self) -> None:
        check_choice("level", self.level, Level)
        check_choice("engine", self.engine, Engine)


def extract_to_file(
    database: Database,
    corpus: str,
    options: ExtractOptions,
    out: Path,
    format: str | None,
    progress: Progress,
) -> None:
    refuse_inputs(out, feature_files(options.features))
    encode, write = find_writer(out, format)
    with database.read() as connection:
        extraction = Extraction(find_corpus(connection, corpus), options, progress)
        with binary_output(out) as stream, extraction.batches(database, encode) as batches:
            write(extraction.table.schema, batches, stream)


def extract_to_memory(
    database: Database, corpus: str, options: ExtractOptions, progress: Progress
) -> Any:
    """The whole table, in Arrow's form."""
    with database.read() as connection:
        extraction = Extraction(find_corpus(connection, corpus), options, progress)
        with extraction.batches(database, unchanged) as batches:
            return pa.Table.from_batches(list(batches), extraction.table.schema)


def extraction_sql(
    database: Database, corpus: str, options: ExtractOptions, progress: Progress
) -> str:
    with database.read() as connection:
        extraction = Extraction(find_corpus(connection, corpus), options, progress)
        return readable(extraction.query(), connection)


class Extraction:
    """A feature file, compiled for a corpus and ready to give its table."""

    def __init__(self, corpus: StoredCorpus, options: ExtractOptions, progress: Progress) -> None:
        self._corpus, self._options, self._progress = corpus, options, progress
        program, level = compile_file(options.features, corpus.user_columns), options.level
        program = with_admission(program, options.links.admit, corpus.user_columns)
        self.table = FeatureTable(program, level, options.links)
        if not self.table.features:
            others = [level for level, features in program.features.items() if features]
            hint = f"; try --level {others[0]}" if others and others != [level] else ""
            raise SucreError(f"{program.name} defines no {level} feature to extract{hint}")
        admissions = program.admissions if level == "link" else ()
        trees = [*(f.tree for f in self.table.features), *(a.condition for a in admissions)]
        review_program(corpus, program, trees, progress)
        if skipped := len(program.at(level)) - len(self.table.features):
            progress.note(
                f"Leaving out {counted(skipped, 'feature')} of entities, which exist only in "
                "decoding."
            )

    def query(self) -> Any:
        corpus, level, links = self._corpus, self.table.level, self.table.links
        queries = Queries(dialect_of(corpus.connection), corpus.user_columns, corpus.id)
        if level != "link":
            return queries.rows(level, self.table.features)
        if (links.purpose, links.mode) != ("decode", "full"):
            raise SucreError("SQL extracts the decoding links of --mode full; use --engine numpy")
        return queries.links(self.table.features, links.window, self.table.program.admissions)

    @contextmanager
    def batches(self, database: Database, encode: Callable[[Any], Any]) -> Iterator[Iterator[Any]]:
        """Yields the batches, each encoded by the process that computed it."""
        corpus, workers, ids = self._corpus, self._options.workers, self._corpus.document_ids()
        workers.check(database)
        if self._options.engine == "sql":
            if workers != ONE_PROCESS:
                raise SucreError("--engine sql is one query; --jobs and --scheduler go with numpy")
            yield map(encode, self._from_sql())
            return
        if not workers.distributes(ids):
            yield self._from_numpy(ids, encode, repeat(None, len(ids)))
            return
        compute = partial(self.table.encoded_batches, encode, _SENT_BYTES)
        task = Task(fetcher_for(self.table.trees()), compute)
        with workers.results(database, task, ids, self._progress) as results:
            yield self._from_numpy(ids, encode, results)
        with database.read() as now:  # the workers read it later than this connection did
            if replace(corpus, connection=now).document_sizes() != corpus.document_sizes():
                raise SucreError(f"corpus '{corpus.name}' changed meanwhile; extract again")

    def _from_numpy(
        self, ids: list[int], encode: Callable[[Any], Any], results: Iterator[list[Any] | None]
    ) -> Iterator[Any]:
        """`results` has each document's batches from a worker, or None to compute them here."""
        fetcher = fetcher_for(self.table.trees())(self._corpus.connection)
        for number, sent in zip(self._progress.track(ids, "Extracting"), results, strict=True):
            if sent is None:
                yield from map(encode, self.table.batches(fetcher.document(number)))
            else:
                yield from sent

    def _from_sql(self) -> Iterator[Any]:
        connection = self._corpus.connection
        register_functions(connection, self.table.trees())
        result = connection.execute(self.query(), execution_options={"stream_results": True})
        for rows in self._progress.track(result.partitions(_SQL_ROWS), "Extracting"):
            yield self.table.batch_from_sql(rows)
