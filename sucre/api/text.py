"""`sucre.resolve`, `sucre.resolve_many` and the spaCy component's resolver. None has a database."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from itertools import starmap
from math import ceil
from typing import Any, NamedTuple, Self, TypeGuard

from sucre.api.results import Resolved
from sucre.api.session import File, Names, optional_text, repeated
from sucre.corpus.batch import BATCH_WORDS, chunks
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest, unless_failed
from sucre.formats.text.results import result_record
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline, renewed_pipeline
from sucre.preprocess.annotators.spacy.text import Text, from_doc, parse_texts
from sucre.preprocess.layout.reader import read_layout
from sucre.report.progress import LoggedNotes
from sucre.resolver.archive import ModelBytes
from sucre.resolver.text import Responder, TextResolver, cached_resolver, model_for
from sucre.resources import find_model

_LONG_STREAM = 1_000
"""After so many texts from an iterator, its caller is told of batches."""


def resolve(
    text: str,
    model: File | None = None,
    pipeline: File | None = None,
    *,
    trust: Names = (),
    threshold: float | None = None,
    markup: str | None = None,
    language: str | None = None,
    device: str | None = None,
) -> Resolved:
    """The chains and entities of a text, and the text with its anaphors replaced.

    `model` is a model file or a shipped name, by default `en`. `pipeline` is a spaCy pipeline, by
    default the one that annotated the model's training corpus. Both are kept for the next call.
    `trust` names the packages that the model may import, and an encoder that it may download.
    `threshold` is the confidence that links and replacements need. `markup` is "plain",
    "markdown" or "html"; by default it is told from the text. `language` is a code such as "de".
    It chooses the pipeline, and for another language than English the model `multilingual`.
    `device` is where a model's encoder runs, such as "cpu"; by default, on a GPU if there is one.
    """
    if not isinstance(text, str):
        raise SucreError(f"resolve takes the text as a str, not a {type(text).__name__}")
    resolver = cached_resolver(model_for(model, language), repeated(trust))
    resolver = resolver.with_threshold(threshold).on_device(device)
    texts, notes = [("text", text)], LoggedNotes()
    (response,) = resolver.resolve_texts(texts, optional_text(pipeline), notes, markup, language)
    return Resolved.from_dict(result_record(response))


def resolve_many(
    texts: Iterable[Any],
    model: File | None = None,
    pipeline: File | None = None,
    *,
    trust: Names = (),
    threshold: float | None = None,
    markup: str | None = None,
    text_field: str = "text",
    id_field: str = "id",
    language: str | None = None,
    device: str | None = None,
    batch_size: int | None = None,
) -> Iterator[Resolved]:
    """One result for each item, in order.

    An item is a string, an (id, text) pair, or a mapping with `text_field` and perhaps `id_field`.
    A result's `id` is the item's, or else its position from 0. A bad item is logged, and gets an
    empty result whose `error` says why. The other options are those of `resolve`.

    Batches are much quicker, and give the same results. A list, or anything else with a length, is
    read in batches. An iterator's item is read only when its result is asked for, unless
    `batch_size` allows so many to be read at a time.
    """
    _check_iterable(texts)
    if batch_size is not None and (type(batch_size) is not int or batch_size < 1):
        raise SucreError(f"batch_size is a number of texts, 1 or more, not {batch_size!r}")
    read_layout("", None, markup)  # a bad option is refused now, and is no fault of an item
    resolver = cached_resolver(model_for(model, language), repeated(trust))
    resolver = resolver.with_threshold(threshold).on_device(device)
    notes = LoggedNotes()
    load_pipeline(parser := resolver.parser(optional_text(pipeline), language, notes))
    resolver.load_encoder(notes)
    respond = resolver.responder(notes)
    is_lazy = batch_size is None and not isinstance(texts, Sized)

    def read(position: int, item: object) -> _Item:
        if is_lazy and position == _LONG_STREAM:
            notes.note(
                "resolve_many reads an iterator one text at a time; batch_size=200 is quicker."
            )
        id_ = _id_of(item, id_field, position)
        name = f"item {position}" if id_ is position else f"item {position} (id {id_!r})"
        try:
            return _Item(id_, Text(_text_of(item, text_field), name, markup))
        except SucreError as error:
            return _Item(id_, Text("", name), error)

    def result(item: _Item, response: Document | SucreError) -> Resolved:
        try:
            record = result_record(unless_failed(item.error or response))
        except SucreError as error:
            record = {"entities": [], "replacements": [], "resolved": "", "error": str(error)}
            notes.note(f"{item.text.name} is not resolved: {error}")
        return Resolved.from_dict(record | {"id": item.id})

    def results(batch: list[_Item]) -> Iterator[Resolved]:
        parsed = parse_texts(renewed_pipeline(parser), [each.text for each in batch], notes)
        return map(result, batch, respond(parsed))

    least_size = ceil(BATCH_WORDS / (1 if is_lazy else batch_size or BATCH_WORDS))
    items = starmap(read, enumerate(texts))
    batches = chunks(items, lambda item: max(item.text.size(), least_size), BATCH_WORDS)
    return (each for batch in batches for each in results(batch))


class _Item(NamedTuple):
    id: object
    text: Text
    error: SucreError | None = None


def _check_iterable(texts: object) -> None:
    """Refuse what would be iterated over by its characters, keys or column names."""
    if isinstance(texts, str):
        advice = "for one text, use sucre.resolve"
    elif isinstance(texts, Mapping):
        advice = "for texts by id, give its .items(); for one record, a list of it"
    elif hasattr(texts, "columns") and hasattr(texts, "to_dict"):
        advice = "give a column, or its .to_dict('records')"
    elif isinstance(texts, bytes | bytearray) or not isinstance(texts, Iterable):
        advice = "give strings, (id, text) pairs or mappings"
    else:
        return
    raise SucreError(f"resolve_many takes many texts, not a {type(texts).__name__}; {advice}")


def _is_pair(item: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(item, tuple | list) and len(item) == 2


def _id_of(item: object, id_field: str, position: int) -> object:
    if isinstance(item, Mapping):
        return position if item.get(id_field) is None else item[id_field]
    return item[0] if _is_pair(item) else position


def _text_of(item: object, text_field: str) -> str:
    if isinstance(item, str):
        return item
    if isinstance(item, Mapping):
        if text_field not in item:
            fields = suggest(text_field, map(str, item), "Fields")
            raise SucreError(f"it has no '{text_field}'; name another with text_field. {fields}")
        text = item[text_field]
    elif _is_pair(item):
        text = item[1]
    else:
        raise SucreError(f"it is {_described(item)}, not a str, an (id, text) pair or a mapping")
    if not isinstance(text, str):
        raise SucreError(f"its text is {_described(text)}, not a str")
    return text


def _described(value: object) -> str:
    return "None" if value is None else f"of type {type(value).__name__}"


class DocResolver:
    """Resolves spaCy Docs. It holds its model file's bytes, and so outlives the file."""

    def __init__(
        self,
        name: str,
        data: bytes,
        trust: Names,
        threshold: float | None = None,
        device: str | None = None,
    ) -> None:
        self.model, self._trust = ModelBytes(name, data), repeated(trust)
        self._threshold, self._device = threshold, device

    @classmethod
    def of_file(
        cls,
        model: File | None,
        trust: Names,
        threshold: float | None = None,
        language: str | None = None,
        device: str | None = None,
    ) -> Self:
        path = find_model(model_for(model, language))
        return cls(str(path), path.read_bytes(), trust, threshold, device)

    def __reduce__(self) -> tuple[object, ...]:
        return DocResolver, (*self.model, self._trust, self._threshold, self._device)

    @cached_property
    def _respond(self) -> Responder:
        resolver = TextResolver(self.model, self._trust, self._threshold)
        return resolver.on_device(self._device).responder(LoggedNotes())

    def check(self) -> None:
        """Read the model now, so that a bad one is refused before the first text."""
        _ = self._respond

    def records(self, nlp: Any, docs: Iterable[Any]) -> Iterator[dict[str, Any] | SucreError]:
        """The result for each Doc that `nlp` has parsed, as plain data, or why it has none."""

        def converted(doc: Any) -> Document | SucreError:
            try:
                return from_doc(nlp, doc)
            except SucreError as error:
                return error

        for batch in chunks(docs, len, BATCH_WORDS):
            for each in self._respond(list(map(converted, batch))):
                yield result_record(each) if isinstance(each, Document) else each
