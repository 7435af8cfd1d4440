"""Feature values as Arrow batches, the same from either back end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.execution.tasks import Task
from sucre.execution.workers import ALONE, Workers
from sucre.fdl.compiler import RESERVED_NAMES, compile_file, with_admission
from sucre.fdl.sql.dialects import dialect_of, readable, register_functions
from sucre.fdl.sql.queries import Queries
from sucre.pipeline.feature_rows import ARROW_TYPES, FeatureRows
from sucre.pipeline.options import Engine, Level, LinkOptions, check_choice

_SQL_ROWS = 20_000
_SENT_BYTES = 128 * 1024**2
"""The largest table that a worker sends. A longer document's is streamed by this process."""


@dataclass(frozen=True)
class Request:
    features: str | Path
    corpus: str
    level: Level = "link"
    links: LinkOptions = field(default_factory=LinkOptions)
    engine: Engine = "numpy"

    def __post_init__(self) -> None:
        check_choice("level", self.level, Level)
        check_choice("engine", self.engine, Engine)


class Extraction:
    """A feature file, checked against a corpus, ready to give its table."""

    def __init__(self, connection: sa.Connection, request: Request, progress: Progress) -> None:
        self._connection, self._request, self._progress = connection, request, progress
        self._corpus = corpora.find_corpus(connection, request.corpus)
        self._user_columns = find_user_columns(connection)
        program = compile_file(request.features, self._user_columns)
        self._program = with_admission(program, request.links.admit, self._user_columns)
        self.features = [each for each in program.at(request.level) if not each.tree.uses_entities]
        if not self.features:
            others = [level for level, features in program.features.items() if features]
            hint = f"; try --level {others[0]}" if others and others != [request.level] else ""
            raise SucreError(f"{program.name} defines no {request.level} feature to extract{hint}")
        if skipped := len(program.at(request.level)) - len(self.features):
            progress.note(
                f"Leaving out {skipped} features of entities, which exist only in decoding."
            )
        keys = RESERVED_NAMES if request.level == "link" else ("id",)
        self.schema = pa.schema(
            [(name, pa.int8() if name == "status" else pa.int64()) for name in keys]
            + [(each.name, ARROW_TYPES.get(each.kind, pa.string())) for each in self.features]
        )
        self._rows = FeatureRows(
            request.level, request.links, self._program, self.features, self.schema
        )

    def batches(self) -> Iterator[Any]:
        return self._from_sql() if self._request.engine == "sql" else self._from_numpy()

    @contextmanager
    def pieces(
        self, encode: Callable[[Any], Any], database: Database, workers: Workers
    ) -> Iterator[Iterator[Any]]:
        """Yields the batches, each encoded by the process that computed it."""
        workers.check(database)
        if self._request.engine == "sql" and workers != ALONE:
            raise SucreError("--engine sql is one query; --jobs and --scheduler go with numpy")
        ids = corpora.document_ids(self._connection, self._corpus.id)
        if not workers.share(ids):
            yield map(encode, self.batches())
            return
        task = Task(self._rows.fetcher, partial(self._rows.encoded, encode, _SENT_BYTES))
        with workers.results(database, task, ids, self._progress) as results:
            yield self._joined(encode, ids, results)
        with database.read() as now:  # the workers read it later than this connection did
            sizes = (
                corpora.document_sizes(each, self._corpus.id) for each in (self._connection, now)
            )
            if next(sizes) != next(sizes):
                raise SucreError(f"corpus '{self._corpus.name}' changed meanwhile; extract again")

    def _joined(
        self, encode: Callable[[Any], Any], ids: list[int], results: Iterable[list[Any] | None]
    ) -> Iterator[Any]:
        fetcher = self._rows.fetcher(self._connection)
        for document_id, pieces in zip(
            self._progress.track(ids, "Extracting"), results, strict=True
        ):
            if pieces is None:
                yield from map(encode, self._rows.batches(fetcher.document(document_id)))
            else:
                yield from pieces

    def sql(self) -> str:
        return readable(self._query(), self._connection)

    def _query(self) -> Any:
        level, links = self._request.level, self._request.links
        queries = Queries(dialect_of(self._connection), self._user_columns, self._corpus.id)
        if level != "link":
            return queries.rows(level, self.features)
        if (links.purpose, links.mode) != ("decode", "full"):
            raise SucreError("SQL extracts the decoding links of --mode full; use --engine numpy")
        return queries.links(self.features, links.window, self._program.admissions)

    def _from_sql(self) -> Iterator[Any]:
        register_functions(
            self._connection, [*self._program.trees(), *(f.tree for f in self.features)]
        )
        result = self._connection.execute(self._query(), execution_options={"stream_results": True})
        for rows in self._progress.track(result.partitions(_SQL_ROWS), "Extracting"):
            columns = zip(zip(*rows, strict=True), self.schema.types, strict=True)
            arrays = [_from_driver(values, type) for values, type in columns]
            yield pa.RecordBatch.from_arrays(arrays, schema=self.schema)

    def _from_numpy(self) -> Iterator[Any]:
        fetcher = self._rows.fetcher(self._connection)
        ids = corpora.document_ids(self._connection, self._corpus.id)
        for document in map(fetcher.document, self._progress.track(ids, "Extracting")):
            yield from self._rows.batches(document)


def _from_driver(values: Sequence[Any], type: Any) -> Any:
    if type == pa.string():
        return pa.array(values, type)
    return pa.array(np.array(values, dtype=np.float64) + 0.0, from_pandas=True).cast(type)
