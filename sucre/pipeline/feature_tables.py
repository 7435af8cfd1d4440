"""Feature values as Arrow batches, the same from either back end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.db import corpora
from sucre.db.fetch import Fetcher
from sucre.db.user_columns import find_user_columns
from sucre.fdl.compiler import RESERVED_NAMES, compile_file, with_admission
from sucre.fdl.program import Feature
from sucre.fdl.sql.dialects import dialect_of, readable, register_functions
from sucre.fdl.sql.queries import Queries
from sucre.fdl.vectorized.evaluator import Evaluator, Frame
from sucre.pipeline import programs
from sucre.pipeline.linking import link_blocks
from sucre.pipeline.options import Engine, Level, LinkOptions, check_choice

_ARROW_TYPES = {"boolean": pa.int8(), "number": pa.float64()}
_SQL_ROWS = 20_000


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


def _arrow_column(frame: Frame, feature: Feature) -> Any:
    if not feature.tree.type.is_string:
        numbers = frame.numbers(feature.tree) + 0.0  # no negative zero
        return pa.array(numbers, from_pandas=True).cast(_ARROW_TYPES[feature.kind])
    codes = frame[feature.tree]
    strings = frame.evaluator.strings.decode(np.arange(codes.max(initial=-1) + 1))
    return pa.array(strings, pa.string()).take(pa.array(codes, mask=codes < 0))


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
            + [(each.name, _ARROW_TYPES.get(each.kind, pa.string())) for each in self.features]
        )

    def batches(self) -> Iterator[Any]:
        return self._from_sql() if self._request.engine == "sql" else self._from_numpy()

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
            yield self._batch([_from_driver(values, type) for values, type in columns])

    def _from_numpy(self) -> Iterator[Any]:
        level, trees = self._request.level, [each.tree for each in self.features]
        fetcher = Fetcher(
            self._connection, programs.unread_columns([*trees, *self._program.trees()])
        )
        ids = corpora.document_ids(self._connection, self._corpus.id)
        for document in map(fetcher.document, self._progress.track(ids, "Extracting")):
            evaluator = Evaluator(document)
            if level != "link":
                row_ids = evaluator.rows.tables[level]["id"]
                yield self._batch_of(evaluator.atomic(level), row_ids)
                continue
            markable_ids, entities = document.markables["id"], document.entity_numbers()
            for links in link_blocks(evaluator, self._program, self._request.links):
                ends = (markable_ids[end] for end in links)
                yield self._batch_of(evaluator.links(*links), *ends, links.coreferent(entities))

    def _batch_of(self, frame: Frame, *keys: Array) -> Any:
        ids = [pa.array(key).cast(type) for key, type in zip(keys, self.schema.types, strict=False)]
        return self._batch([*ids, *(_arrow_column(frame, each) for each in self.features)])

    def _batch(self, columns: list[Any]) -> Any:
        return pa.RecordBatch.from_arrays(columns, schema=self.schema)


def _from_driver(values: Sequence[Any], type: Any) -> Any:
    if type == pa.string():
        return pa.array(values, type)
    return pa.array(np.array(values, dtype=np.float64) + 0.0, from_pandas=True).cast(type)
