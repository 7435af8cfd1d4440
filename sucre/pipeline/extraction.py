"""Feature tables as files for outside learners, or as columns of the database."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple
from zlib import crc32

import pyarrow as pa
import pyarrow.compute as pc

from sucre.corpus.columns import Column
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.progress import Progress
from sucre.db import bulk
from sucre.db.database import Database
from sucre.db.user_columns import add_user_column, extended_table, find_user_columns
from sucre.execution.workers import ALONE, Workers
from sucre.fdl.compiler import RESERVED_NAMES, compile_file
from sucre.fdl.tree import LEVELS
from sucre.formats.output import binary_output
from sucre.formats.spreadsheet import FORMULA
from sucre.jobs.extract import Extraction, Request

_SUFFIXES = {".csv": "csv", ".parquet": "parquet", ".pq": "parquet"}
_SUFFIXES |= dict.fromkeys((".svm", ".svmlight", ".libsvm", ".dat"), "svmlight")
_HASHED_VALUES = 4096
_GROUP_ROWS = 65_536


def _as_text(column: Any) -> Any:
    if column.type != pa.string():
        return column
    coded = column.dictionary_encode()
    return pc.replace_substring_regex(coded.dictionary, f"(?s){FORMULA}", r"'\0").take(
        coded.indices
    )


def _csv_lines(batch: Any) -> bytes:
    from pyarrow import csv

    safe = pa.RecordBatch.from_arrays(list(map(_as_text, batch.columns)), schema=batch.schema)
    csv.write_csv(safe, buffer := pa.BufferOutputStream(), csv.WriteOptions(include_header=False))
    return bytes(buffer.getvalue())


def _write_csv(schema: Any, lines: Iterable[bytes], out: IO[bytes]) -> None:
    out.write(",".join(schema.names).encode() + b"\n")
    out.writelines(lines)


def _as_it_is(batch: Any) -> Any:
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
    if tuple(schema.names[:3]) != RESERVED_NAMES:
        raise SucreError("SVMlight holds links only; write .csv or .parquet")
    out.writelines(lines)


class _Writer(NamedTuple):
    encode: Callable[[Any], Any]
    """The part of the work that workers can do, batch by batch."""
    write: Callable[[Any, Iterable[Any], IO[bytes]], None]


_WRITERS = {
    "csv": _Writer(_csv_lines, _write_csv),
    "parquet": _Writer(_as_it_is, _write_parquet),
    "svmlight": _Writer(_svmlight_lines, _write_svmlight),
}


def extract(
    database: Database,
    request: Request,
    out: Path,
    format: str | None,
    progress: Progress,
    workers: Workers = ALONE,
) -> None:
    format = format or _SUFFIXES.get(out.suffix.lower(), "csv" if not out.suffix else None)
    if format is None:
        raise SucreError(f"cannot tell the format of {out}; end it in .csv, .parquet or .svm")
    if format not in _WRITERS:
        raise SucreError(f"cannot extract to '{format}'; {suggest(format, _WRITERS)}")
    with database.read() as connection:
        extraction = Extraction(connection, request, progress)
        encode, write = _WRITERS[format]
        with binary_output(out) as stream, extraction.pieces(encode, database, workers) as pieces:
            write(extraction.schema, pieces, stream)


def feature_table(
    database: Database, request: Request, progress: Progress, workers: Workers = ALONE
) -> Any:
    """All of it in memory, as an Arrow table."""
    with database.read() as connection:
        extraction = Extraction(connection, request, progress)
        with extraction.pieces(_as_it_is, database, workers) as batches:
            return pa.Table.from_batches(list(batches), extraction.schema)


def show_sql(database: Database, request: Request, progress: Progress) -> str:
    with database.read() as connection:
        return Extraction(connection, request, progress).sql()


def store_features(
    database: Database, features: str | Path, corpus: str, progress: Progress
) -> list[str]:
    """Write a file's atomic features into columns. Returns the columns' names."""
    stored = []
    with database.write() as connection:
        program = compile_file(features, find_user_columns(connection))
        levels: list[Any] = [level for level in LEVELS if program.at(level)]
        if not levels:
            raise SucreError(f"{program.name} defines no atomic feature, such as `word capital: …`")
        for level in levels:
            extraction = Extraction(connection, Request(features, corpus, level), progress)
            for feature in extraction.features:
                add_user_column(connection, level, Column(feature.name, feature.kind))  # type: ignore[arg-type]
                stored.append(f"{level}.{feature.name}")
            table = extended_table(level, find_user_columns(connection))
            for batch in extraction.batches():
                ids, *values = (column.to_numpy(zero_copy_only=False) for column in batch.columns)
                bulk.update(
                    connection, table, ids, dict(zip(batch.schema.names[1:], values, strict=True))
                )
    return stored
