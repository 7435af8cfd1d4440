"""`sucre resolve`: from texts, records and corpus files to their chains. It needs no database."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TextIO

from sucre.corpus.choices import Markup, check_choice
from sucre.corpus.document import Document, markable_table
from sucre.corpus.errors import SucreError, counted, suggest
from sucre.corpus.progress import Progress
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
from sucre.jobs.inputs.texts import parse_input
from sucre.preprocess.annotators.spacy.annotator import SpacyAnnotator
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from sucre.preprocess.prepare import prepare
from sucre.report.terminal.results import chain_text
from sucre.resolver.text import TextResolver, model_for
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
    if format not in (formats := ["chains", *writable_names()]):
        raise SucreError(f"cannot write the format '{format}'; {suggest(format, formats)}")
    if writer := FORMATS[format].folder_writer if format in FORMATS else None:
        check_folder(format, out)
    check_choice("--markup", options.reading.markup, Markup)
    inputs, model_file = (
        find_inputs(paths, options.reading, encoding, progress.note),
        find_model(model_for(model, options.language)),
    )
    read = [*(each.file.path for each in inputs), model_file]
    read += filter(None, [beside(path, ".txt") for path in read if path.suffix.lower() == ".ann"])
    refuse_inputs(out, read)
    bad = BadRecords(progress.note)

    def results() -> Iterator[_Result]:
        resolver = TextResolver(model_file, trust, options.threshold)
        respond, count = resolver.batch(progress), 0
        counter = progress if out else Progress()  # a bar would run through the results
        documents = _documents(inputs, resolver, pipeline, options, bad, progress, counter)
        for document, record in documents:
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
    elif writer:
        responses = (as_response(each.response) for each in results())
        write_folder(responses, writer(), out, progress.note, partial(refuse_inputs, inputs=read))
    else:
        with text_output(out) as stream:
            _write(_flushing(results(), stream), inputs, format, out, stream, progress)
    if bad.count and not options.skip_invalid:
        raise SucreError(f"left out {counted(bad.count, 'bad record')}; the others are written")


def _documents(
    inputs: Sequence[Input],
    resolver: TextResolver,
    pipeline: str | None,
    options: ResolveOptions,
    bad: BadRecords,
    progress: Progress,
    counter: Progress,
) -> Iterator[tuple[Document, Record | None]]:
    """Annotated, one at a time. Of a file with many documents, only `counter` hears."""
    language, reading = options.language, options.reading
    parser = cache(lambda: resolver.parser(pipeline, language, progress))

    def annotated(key: Document) -> Document:
        def prepared(language: str | None) -> Document:
            # `prepare` works in place, and may be needed again with another language.
            return prepare(deepcopy(key.with_markables(markable_table([]))), language)

        document = prepared(language)
        if pipeline or not resolver.keeps_syntax(document, language):
            if language:
                document.features["language"] = load_pipeline(parser()).lang
            SpacyAnnotator(parser())(document)
            return document
        return document if language else prepared(resolver.language_of(document, progress))

    if not all(isinstance(file, CorpusFile) for file in inputs):
        load_pipeline(parser())  # one that is missing is refused before anything is written
    for file in inputs:
        if isinstance(file, CorpusFile):
            yield from (
                (annotated(key), None) for key in counter.track(file.documents(), "Resolving")
            )
        elif isinstance(file, TextFile):
            yield from parse_input(load_pipeline(parser()), file, reading, bad, progress)
        else:
            records = parse_input(load_pipeline(parser()), file, reading, bad, Progress())
            yield from counter.track(records, "Resolving")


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
