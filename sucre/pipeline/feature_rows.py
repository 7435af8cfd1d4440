"""One document's rows of a feature table, as Arrow batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from sys import getsizeof
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.db.fetch import Fetcher
from sucre.fdl.program import Feature, Program
from sucre.fdl.vectorized.evaluator import Evaluator, Frame
from sucre.jobs.links import link_blocks
from sucre.pipeline import programs
from sucre.pipeline.options import Level, LinkOptions

ARROW_TYPES = {"boolean": pa.int8(), "number": pa.float64()}


def _arrow_column(frame: Frame, feature: Feature) -> Any:
    if not feature.tree.type.is_string:
        numbers = frame.numbers(feature.tree) + 0.0  # no negative zero
        return pa.array(numbers, from_pandas=True).cast(ARROW_TYPES[feature.kind])
    codes = frame[feature.tree]
    strings = frame.evaluator.strings.decode(np.arange(codes.max(initial=-1) + 1))
    return pa.array(strings, pa.string()).take(pa.array(codes, mask=codes < 0))


@dataclass(frozen=True)
class FeatureRows:
    level: Level
    links: LinkOptions
    program: Program
    features: list[Feature]
    schema: Any

    def fetcher(self, connection: sa.Connection) -> Fetcher:
        trees = [*(each.tree for each in self.features), *self.program.trees()]
        return Fetcher(connection, programs.unread_columns(trees))

    def batches(self, document: Document) -> Iterator[Any]:
        evaluator, level = Evaluator(document), self.level
        if level != "link":
            yield self._batch(evaluator.atomic(level), evaluator.rows.tables[level]["id"])
            return
        markable_ids, entities = document.markables["id"], document.entity_numbers()
        for links in link_blocks(evaluator, self.program, self.links):
            ends = (markable_ids[end] for end in links)
            yield self._batch(evaluator.links(*links), *ends, links.coreferent(entities))

    def encoded(
        self, encode: Callable[[Any], Any], limit: int, document: Document
    ) -> list[Any] | None:
        """None if they take more bytes than the limit."""
        pieces, size = [], 0
        for piece in map(encode, self.batches(document)):
            if (size := size + getsizeof(piece)) > limit:
                return None
            pieces.append(piece)
        return pieces

    def _batch(self, frame: Frame, *keys: Array) -> Any:
        ids = [pa.array(key).cast(type) for key, type in zip(keys, self.schema.types, strict=False)]
        values = (_arrow_column(frame, each) for each in self.features)
        return pa.RecordBatch.from_arrays([*ids, *values], schema=self.schema)
