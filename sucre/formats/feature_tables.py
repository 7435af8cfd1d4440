"""Writing Arrow batches of feature values as CSV, Parquet or SVMlight."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple
from zlib import crc32

import pyarrow as pa
import pyarrow.compute as pc

from sucre.corpus.errors import SucreError, suggest
from sucre.formats.spreadsheet import FORMULA

_SUFFIXES = {".csv": "csv", ".parquet": "parquet", ".pq": "parquet"}
_SUFFIXES |= dict.fromkeys((".svm", ".svmlight", ".libsvm", ".dat"), "svmlight")
_HASHED_VALUES = 4096
_GROUP_ROWS = 65_536


def _escape_formulas(column: Any) -> Any:
    if column.type != pa.string():
        return column
    coded = column.dictionary_encode()
    return pc.replace_substring_regex(coded.dictionary, f"(?s){FORMULA}", r"'\0").take(
        coded.indices
    )


def _csv_lines(batch: Any) -> bytes:
    from pyarrow import csv

    safe = pa.RecordBatch.from_arrays(
        list(map(_escape_formulas, batch.columns)), schema=batch.schema
    )
    csv.write_csv(safe, buffer := pa.BufferOutputStream(), csv.WriteOptions(include_header=False))
    return bytes(buffer.getvalue())


def _write_csv(schema: Any, lines: Iterable[bytes], out: IO[bytes]) -> None:
    out.write(",".join(schema.names).encode() + b"\n")
    out.writelines(lines)


def unchanged(batch: Any) -> Any:
    return batch


def _write_parquet(schema: Any, batches: Iterable[Any], out: IO[bytes]) -> None:
    from pyarrow import parquet

    with parquet.ParquetWriter(out, schema) as writer:
        # Row groups of one size make the file the same whichever engine cut the batches.
        pending = schema.empty_table()
        for batch in batches:
            pending = pa.concat_tables([pending, pa.Table.from_batches([batch])])
            while len(pending) >= _GROUP_ROWS:
                writer.write_table(pending.slice(0, _GROUP_ROWS).combine_chunks())
                pending = pending.slice(_GROUP_ROWS)
        if len(pending):
            writer.write_table(pending.combine_chunks())


def _svmlight_terms(column: Any, base: int) -> Any:
    """Index `base` says that the value is missing. A zero is left out, as the format expects."""
    coded = column.dictionary_encode()
    terms = [
        f" {base + 1 + crc32(value.encode()) % _HASHED_VALUES}:1"
        if isinstance(value, str)
        else f" {base + 1}:{value:.17g}" * (value != 0)
        for value in coded.dictionary.to_pylist()
    ]
    return pa.array(terms, pa.string()).take(coded.indices).fill_null(f" {base}:1")


def _svmlight_lines(batch: Any) -> bytes:
    """Strings are hashed, so that an index means the same in the files of any two corpora."""
    first, second = (ids.cast(pa.string()) for ids in batch.columns[:2])
    pieces, base = [pc.if_else(pc.equal(batch["status"], 1), "+1", "-1"), " qid:", second], 1
    for column in batch.columns[3:]:
        pieces.append(_svmlight_terms(column, base))
        base += 1 + (_HASHED_VALUES if column.type == pa.string() else 1)
    lines = pc.binary_join_element_wise(*pieces, " # ", first, " ", second, "\n", "")
    return "".join(lines.to_pylist()).encode()


def _write_svmlight(schema: Any, lines: Iterable[bytes], out: IO[bytes]) -> None:
    if schema.names[0] != "first_markable_id":
        raise SucreError("SVMlight holds links only; write .csv or .parquet")
    out.writelines(lines)


class Writer(NamedTuple):
    encode: Callable[[Any], Any]
    """Encodes one batch, and can run in a worker."""
    write: Callable[[Any, Iterable[Any], IO[bytes]], None]


_WRITERS = {
    "csv": Writer(_csv_lines, _write_csv),
    "parquet": Writer(unchanged, _write_parquet),
    "svmlight": Writer(_svmlight_lines, _write_svmlight),
}


def find_writer(out: Path, format: str | None) -> Writer:
    """By the format's name, or else by the file's."""
    format = format or _SUFFIXES.get(out.suffix.lower(), "csv" if not out.suffix else None)
    if format is None:
        raise SucreError(f"cannot tell the format of {out}; end it in .csv, .parquet or .svm")
    if format not in _WRITERS:
        raise SucreError(f"cannot extract to '{format}'; {suggest(format, _WRITERS)}")
    return _WRITERS[format]
