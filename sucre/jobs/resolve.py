"""`sucre resolve`: from texts, records and corpus files to their chains. It needs no database."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TextIO

from sucre.corpus.choices import Markup, check_choice
from sucre.corpus.document import Document, markable_table
from sucre.corpus.errors import SucreError, counted, suggest
from sucre.corpus.progress import Progress
from sucre.formats.inputs import Input, TextFile, TextOptions, find_inputs
from sucre.formats.output import refuse_inputs, text_output
from sucre.formats.records.reader import BadRecords, RecordFile
from sucre.formats.records.rows import Record
from sucre.formats.records.writer import write_records
from sucre.formats.registry import FORMATS, TABLES, write_documents
from sucre.formats.response import as_response
from sucre.formats.suffixes import note_suffix
from sucre.formats.tables.folder import write_table_folder
from sucre.formats.text.resolved import resolved_text
from sucre.formats.text.writer import write_named_texts
from sucre.jobs.inputs.texts import parse_input
from sucre.preprocess.annotators.spacy.annotator import SpacyAnnotator
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from sucre.preprocess.prepare import prepare
from sucre.report.terminal.results import chain_text
from sucre.resolver.text import TextResolver
from sucre.resources import find_model

_NEEDS_WORDS = ("conllu", TABLES)
"""These formats cannot write a document without words."""


@dataclass(frozen=True)
class ResolveOptions:
    reading: TextOptions = field(default_factory=TextOptions)
    threshold: float | None = None
    skip_invalid: bool = False
    """Whether it is a success that only bad records were left out."""


class _Result(NamedTuple):
    response: Document
    record: Record | None = None
    """The record that it came from."""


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
    formats = ["chains", *(name for name, each in FORMATS.items() if each.write), TABLES]
    if format not in formats:
        raise SucreError(f"cannot write the format '{format}'; {suggest(format, formats)}")
    check_choice("--markup", options.reading.markup, Markup)
    inputs, model_file = (
        find_inputs(paths, options.reading, encoding, progress.note),
        find_model(model),
    )
    refuse_inputs(out, [*(each.file.path for each in inputs), model_file])
    bad = BadRecords(progress.note)

    def results() -> Iterator[_Result]:
        resolver = TextResolver(model_file, trust, options.threshold)
        respond, count = resolver.batch(progress), 0
        counter = progress if out else Progress()  # a bar would run through the results
        name = pipeline or resolver.usual_pipeline()
        for document, record in _documents(inputs, name, options.reading, bad, progress, counter):
            count += 1
            if format in _NEEDS_WORDS and record and not len(document.words):
                progress.note(f"'{document.name}' has no words, so {format} omits it.")
            else:
                yield _Result(respond(document), record)
        if bad.count and not count:  # an earlier --out is then left as it is
            raise SucreError("no record could be read")

    if format == TABLES:
        responses = (as_response(each.response) for each in results())
        write_table_folder((each for each in responses if len(each.words)), {}, out)
    else:
        with text_output(out) as stream:
            _write(_flushing(results(), stream), inputs, format, out, stream, progress)
    if bad.count and not options.skip_invalid:
        raise SucreError(f"left out {counted(bad.count, 'bad record')}; the others are written")


def _documents(
    inputs: Iterable[Input],
    pipeline: str,
    options: TextOptions,
    bad: BadRecords,
    progress: Progress,
    counter: Progress,
) -> Iterator[tuple[Document, Record | None]]:
    """Annotated, one at a time. Of a file with many documents, only `counter` hears."""
    nlp = load_pipeline(pipeline)
    for file in inputs:
        if isinstance(file, TextFile):
            yield from parse_input(nlp, file, options, bad, progress)
        elif isinstance(file, RecordFile):
            yield from counter.track(parse_input(nlp, file, options, bad, Progress()), "Resolving")
        else:
            for key in counter.track(file.documents(), "Resolving"):
                document = prepare(key.with_markables(markable_table([])), None)
                SpacyAnnotator(pipeline)(document)
                yield document, None


def _flushing(results: Iterable[_Result], stream: TextIO) -> Iterator[_Result]:
    """A writer asks for the next result when it has written the last, which may then be read."""
    for result in results:
        yield result
        stream.flush()


def _write(
    results: Iterable[_Result],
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
