"""The table of feature values for an outside learner, as Arrow batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from sys import getsizeof
from typing import Any

import numpy as np
import pyarrow as pa

from sucre.corpus.choices import Level
from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.fdl.compiler import RESERVED_NAMES
from sucre.fdl.program import Feature, Program
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Evaluator, Frame
from sucre.learning.candidates import LinkOptions

_ARROW_TYPES = {"boolean": pa.int8(), "number": pa.float64()}


@dataclass(frozen=True)
class FeatureTable:
    """A row for each link, or for each word, markable and so on: its ids, then its features."""

    program: Program
    level: Level
    links: LinkOptions

    @cached_property
    def features(self) -> list[Feature]:
        """Those of entities are left out, since they exist only in decoding."""
        return [each for each in self.program.at(self.level) if not each.tree.uses_entities]

    @cached_property
    def schema(self) -> Any:
        keys = RESERVED_NAMES if self.level == "link" else ("id",)
        return pa.schema(
            [(name, pa.int8() if name == "status" else pa.int64()) for name in keys]
            + [(each.name, _ARROW_TYPES.get(each.kind, pa.string())) for each in self.features]
        )

    def trees(self) -> list[Node]:
        return [*self.program.trees(), *(each.tree for each in self.features)]

    def batches(self, document: Document) -> Iterator[Any]:
        """One document's rows, from the NumPy back end."""
        evaluator, level = Evaluator(document), self.level
        if level != "link":
            yield self._batch(evaluator.atomic(level), evaluator.rows.tables[level]["id"])
            return
        markable_ids, entities = document.markables["id"], document.entity_numbers()
        for links in self.links.blocks(evaluator, self.program.admissions):
            ends = (markable_ids[end] for end in links)
            yield self._batch(evaluator.links(*links), *ends, links.coreferent(entities))

    def encoded_batches(
        self, encode: Callable[[Any], Any], limit: int, document: Document
    ) -> list[Any] | None:
        """For a worker to send back; None if they take more bytes than the limit."""
        pieces, size = [], 0
        for piece in map(encode, self.batches(document)):
            if (size := size + getsizeof(piece)) > limit:
                return None
            pieces.append(piece)
        return pieces

    def batch_from_sql(self, rows: Sequence[Sequence[Any]]) -> Any:
        columns = zip(zip(*rows, strict=True), self.schema.types, strict=True)
        arrays = [
            pa.array(values, type)
            if type == pa.string()
            else _numbers(np.array(values, float), type)
            for values, type in columns
        ]
        return pa.RecordBatch.from_arrays(arrays, schema=self.schema)

    def _batch(self, frame: Frame, *keys: Array) -> Any:
        ids = [pa.array(key).cast(type) for key, type in zip(keys, self.schema.types, strict=False)]
        values = (_column(frame, each) for each in self.features)
        return pa.RecordBatch.from_arrays([*ids, *values], schema=self.schema)


def _numbers(values: Array, type: Any) -> Any:
    return pa.array(values + 0.0, from_pandas=True).cast(type)  # adding turns -0.0 into 0.0


def _column(frame: Frame, feature: Feature) -> Any:
    if not feature.tree.type.is_string:
        return _numbers(frame.numbers(feature.tree), _ARROW_TYPES[feature.kind])
    codes = frame[feature.tree]
    strings = frame.evaluator.strings.decode(np.arange(codes.max(initial=-1) + 1))
    return pa.array(strings, pa.string()).take(pa.array(codes, mask=codes < 0))
