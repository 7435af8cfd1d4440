"""`sucre resolve`: from texts, records and corpus files to their chains. It needs no database."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from stat import S_ISREG
from typing import TextIO

from sucre.corpus.choices import Markup, check_choice, check_jobs
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, counted, suggest
from sucre.corpus.progress import NotesOnly, Progress
from sucre.formats.inputs import CorpusFile, Input, TextFile, TextOptions, find_inputs
from sucre.formats.output import refuse_inputs, text_output
from sucre.formats.records.reader import BadRecords, RecordFile
from sucre.formats.records.rows import Record
from sucre.formats.records.writer import write_records
from sucre.formats.registry import FORMATS, TABLES, writable_names, write_documents
from sucre.formats.response import as_response
from sucre.formats.standoff.files import STANDOFF_FORMATS, beside
from sucre.formats.standoff.output import check_folder, write_folder
from sucre.formats.suffixes import note_suffix
from sucre.formats.tables.folder import write_table_folder
from sucre.formats.text.resolved import resolved_text
from sucre.formats.text.writer import write_named_texts
from sucre.jobs.resolving import BatchResolver, Inputs, Result, resolve_inputs
from sucre.report.terminal.results import chain_text
from sucre.resolver.text import model_for
from sucre.resources import find_model

_NEEDS_WORDS = ("conllu", TABLES, *STANDOFF_FORMATS)
"""These formats cannot write a document without words."""


@dataclass(frozen=True)
class ResolveOptions:
    reading: TextOptions = field(default_factory=TextOptions)
    threshold: float | None = None
    skip_invalid: bool = False
    """Whether it is a success that only bad records were left out."""
    language: str | None = None
    device: str | None = None
    jobs: int = 1


def resolve_files(
    paths: Sequence[Path],
    model: str | None,
    pipeline: str | None,
    format: str,
    out: Path | None,
    trust: Collection[str],
    progress: Progress,
    encoding: str | None = None,
    options: ResolveOptions | None = None,
) -> None:
    """`format` is `chains`, or any that can be written.

    Bad records are left out, and raise an error only once all the others are written.
    """
    options = options or ResolveOptions()
    if format not in (formats := ["chains", *writable_names()]):
        raise SucreError(f"cannot write the format '{format}'; {suggest(format, formats)}")
    if writer := FORMATS[format].folder_writer if format in FORMATS else None:
        check_folder(format, out)
    check_jobs(options.jobs)
    check_choice("--markup", options.reading.markup, Markup)
    inputs, model_file = (
        find_inputs(paths, options.reading, encoding, progress.note),
        find_model(model_for(model, options.language)),
    )
    read = [*(each.file.path for each in inputs), model_file]
    read += filter(None, [beside(path, ".txt") for path in read if path.suffix.lower() == ".ann"])
    refuse_inputs(out, read)
    bad = BadRecords(progress.note)

    is_one_text = len(inputs) == 1 and isinstance(inputs[0], TextFile)
    # A bar would run through results that go to the terminal, or to a program that shows them.
    is_counted = (bool(out) or _is_file(sys.stdout)) and not is_one_text
    reads_text = not all(isinstance(each, CorpusFile) for each in inputs)
    resolver = BatchResolver(
        model_file,
        trust,
        options.threshold,
        pipeline,
        options.language,
        options.device,
        reads_text,
        NotesOnly(progress) if is_counted else progress,
    )

    def results() -> Iterator[Result]:
        counter, count = progress if is_counted else None, 0
        jobs = 1 if is_one_text else options.jobs
        for result in resolve_inputs(
            Inputs(inputs, options.reading.markup, bad), resolver, jobs, counter
        ):
            count += 1
            if format in _NEEDS_WORDS and result.record and not len(result.response.words):
                progress.note(f"'{result.response.name}' has no words, so {format} omits it.")
            else:
                yield result
        if bad.count and not count:  # an earlier --out is then left as it is
            raise SucreError("no record could be read")

    if format == TABLES:
        responses = (as_response(each.response) for each in results())
        write_table_folder((each for each in responses if len(each.words)), {}, out)
    elif writer:
        responses = (as_response(each.response) for each in results())
        write_folder(responses, writer(), out, progress.note, partial(refuse_inputs, inputs=read))
    else:
        with text_output(out) as stream:
            _write(_flushing(results(), stream), inputs, format, out, stream, progress)
    if bad.count and not options.skip_invalid:
        raise SucreError(f"left out {counted(bad.count, 'bad record')}; the others are written")


def _is_file(stream: TextIO) -> bool:
    try:
        return S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:  # it is kept in memory
        return False


def _flushing(results: Iterable[Result], stream: TextIO) -> Iterator[Result]:
    """A writer asks for the next result when it has written the last, which may then be read."""
    for result in results:
        yield result
        stream.flush()


def _write(
    results: Iterable[Result],
    inputs: Sequence[Input],
    format: str,
    out: Path | None,
    stream: TextIO,
    progress: Progress,
) -> None:
    files = [each for each in inputs if isinstance(each, RecordFile)]
    if files and format == "resolved":
        rows = (
            (record or _as_record(response, files[0]), resolved_text(as_response(response)))
            for response, record in results
        )
        write_records(rows, files, len(files) == len(inputs), out, stream)
        return
    if format == "chains":
        stream.writelines(f"{chain_text(each.response)}\n" for each in results)
    elif files and format == "text":
        write_named_texts((each.response for each in results), stream)
    else:
        responses = (as_response(each.response) for each in results)
        write_documents(responses, format, stream, progress.note)
    note_suffix(out, format, progress.note)


def _as_record(document: Document, like: RecordFile) -> Record:
    """A whole file, for when it is resolved together with records."""
    name, text = document.name, document.features.get("text") or ""
    return Record(name, text, {like.fields.id: name}, name)
