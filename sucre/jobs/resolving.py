"""The work of `sucre resolve`: reading its inputs in batches, and resolving those in workers."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.batch import BATCH_WORDS, chunks
from sucre.corpus.document import Document, markable_table
from sucre.corpus.errors import SucreError, unless_failed
from sucre.corpus.progress import Progress
from sucre.formats.inputs import CorpusFile, Input, TextFile
from sucre.formats.records.reader import BadRecords, RecordFile
from sucre.formats.records.rows import Record
from sucre.preprocess.annotators.spacy.annotator import SpacyAnnotator
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline, renewed_pipeline
from sucre.preprocess.annotators.spacy.text import Text, parse_texts
from sucre.preprocess.prepare import prepare
from sucre.resolver.text import Responder, TextResolver


class Result(NamedTuple):
    response: Document
    record: Record | None = None
    """The record that it came from."""


class _Source(NamedTuple):
    content: Text | Document
    record: Record | None = None
    is_step: bool = True
    """Whether it moves the progress bar."""

    def size(self) -> int:
        return (
            self.content.size() if isinstance(self.content, Text) else len(self.content.words) + 1
        )


class _Outcome(NamedTuple):
    response: Document | SucreError
    is_parsed: bool


class _KeptNotes(Progress):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)


@dataclass
class BatchResolver:
    """Parses and resolves. It reads its model when it is first used, so each worker has its own."""

    model: Path
    trust: Collection[str]
    threshold: float | None
    pipeline: str | None
    language: str | None
    device: str | None
    reads_text: bool
    progress: Progress

    @cached_property
    def _resolver(self) -> TextResolver:
        return TextResolver(self.model, self.trust, self.threshold).on_device(self.device)

    @cached_property
    def _parser(self) -> str:
        return self._resolver.parser(self.pipeline, self.language, self.progress)

    @cached_property
    def _respond(self) -> Responder:
        return self._resolver.responder(self.progress)

    def check(self) -> None:
        """Refuse a bad model or a missing pipeline, before anything is written."""
        _ = self._resolver
        if self.reads_text:
            load_pipeline(self._parser)

    def __call__(self, sources: Sequence[_Source]) -> list[_Outcome]:
        self.check()
        batch = [each.content for each in sources]
        texts = [each for each in batch if isinstance(each, Text)]
        parsed = iter(
            parse_texts(renewed_pipeline(self._parser), texts, self.progress) if texts else ()
        )
        documents = [
            next(parsed) if isinstance(each, Text) else self._annotated(each) for each in batch
        ]
        is_parsed = (isinstance(each, Document) for each in documents)
        return list(map(_Outcome, self._respond(documents), is_parsed))

    def _annotated(self, key: Document) -> Document:
        def prepared(language: str | None) -> Document:
            # `prepare` works in place, and may be needed again with another language.
            return prepare(deepcopy(key.with_markables(markable_table([]))), language)

        document, resolver = prepared(language := self.language), self._resolver
        if self.pipeline or not resolver.keeps_syntax(document, language):
            nlp = renewed_pipeline(self._parser)
            if language:
                document.features["language"] = nlp.lang
            SpacyAnnotator(self._parser)(document)
            return document
        return document if language else prepared(resolver.language_of(document, self.progress))


def _with_notes(
    resolver: BatchResolver, kept: _KeptNotes, batch: Sequence[_Source]
) -> tuple[list[_Outcome], list[str]]:
    outcomes = resolver(batch)
    notes, kept.notes = kept.notes, []
    return outcomes, notes


class Inputs:
    """The texts, records and documents of some files, as one stream."""

    def __init__(self, files: Sequence[Input], markup: str | None, bad: BadRecords) -> None:
        self.files, self._markup, self.bad = files, markup, bad
        self._index = 0

    def steps(self) -> int | None:
        """A step is a record or a file. Those of a pipe or a lone corpus file are not known."""
        if self._is_one_corpus or any(each.file.is_pipe for each in self.files):
            return None
        return sum(each.count() if isinstance(each, RecordFile) else 1 for each in self.files)

    @property
    def _is_one_corpus(self) -> bool:
        return len(self.files) == 1 and isinstance(self.files[0], CorpusFile)

    def is_ready(self) -> bool:
        """Whether reading on would not wait for a pipe, whose writer may be waiting for results."""
        return all(each.file.is_ready() for each in self.files[self._index : self._index + 2])

    def __iter__(self) -> Iterator[_Source]:
        for index, file in enumerate(self.files):
            self._index = index
            if isinstance(file, TextFile):
                yield _Source(Text(file.file.text(), file.name, file.markup))
            elif isinstance(file, RecordFile):
                for record in file.records(self.bad):
                    yield _Source(Text(record.text, record.name, self._markup), record)
            else:
                for number, key in enumerate(file.documents()):
                    yield _Source(key, is_step=self._is_one_corpus or not number)


def resolve_inputs(
    inputs: Inputs, resolver: BatchResolver, jobs: int, counter: Progress | None
) -> Iterator[Result]:
    """In the order of the inputs. A record that cannot be parsed is a bad one."""
    total = inputs.steps() if counter else None  # counting records reads their files once more
    with (
        closing(_outcomes(inputs, resolver, jobs)) as outcomes,
        (counter or Progress()).stage("Resolving", total) as advance,
    ):
        for source, (response, is_parsed) in outcomes:
            if source.record and not is_parsed:
                inputs.bad.report(source.record.place, str(response))
            else:
                yield Result(unless_failed(response), source.record)
            if source.is_step:
                advance()


def _outcomes(
    inputs: Inputs, resolver: BatchResolver, jobs: int
) -> Generator[tuple[_Source, _Outcome], None, None]:
    batches = chunks(inputs, _Source.size, BATCH_WORDS, inputs.is_ready)
    if jobs == 1:
        resolver.check()
        for batch in batches:
            yield from zip(batch, resolver(batch), strict=True)
        return
    from sucre.execution.stream import stream  # one job starts sooner without what it imports

    kept, told = _KeptNotes(), set[str]()
    work = partial(_with_notes, replace(resolver, progress=kept), kept)
    with closing(stream(work, batches, jobs, inputs.is_ready)) as finished:
        for batch, (outcomes, notes) in finished:
            for note in notes:
                if note not in told:  # each worker has the same to say about the model
                    resolver.progress.note(note)
                    told.add(note)
            yield from zip(batch, outcomes, strict=True)
