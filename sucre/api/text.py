"""`sucre.resolve`, `sucre.resolve_many` and the spaCy component's resolver. None has a database."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self, TypeGuard

from sucre.api.results import Resolved
from sucre.api.session import File, Names, optional_text, repeated
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.formats.text.results import result_record
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from sucre.preprocess.annotators.spacy.text import from_doc, parse_text
from sucre.preprocess.layout.reader import read_layout
from sucre.report.progress import LoggedNotes
from sucre.resolver.archive import ModelBytes
from sucre.resolver.text import TextResolver, cached_resolver, model_for
from sucre.resources import find_model


def resolve(
    text: str,
    model: File | None = None,
    pipeline: File | None = None,
    *,
    trust: Names = (),
    threshold: float | None = None,
    markup: str | None = None,
    language: str | None = None,
) -> Resolved:
    """The chains and entities of a text, and the text with its anaphors replaced.

    `model` is a model file or a shipped name, by default `en`. `pipeline` is a spaCy pipeline, by
    default the one that annotated the model's training corpus. Both are kept for the next call.
    `trust` names the packages that the model may import, and an encoder that it may download.
    `threshold` is the confidence that links and replacements need. `markup` is "plain",
    "markdown" or "html"; by default it is told from the text. `language` is a code such as "de".
    It chooses the pipeline, and for another language than English the model `multilingual`.
    """
    if not isinstance(text, str):
        raise SucreError(f"resolve takes the text as a str, not a {type(text).__name__}")
    resolver = cached_resolver(model_for(model, language), repeated(trust)).with_threshold(
        threshold
    )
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
) -> Iterator[Resolved]:
    """One result for each item, in order. An item is read only when its result is asked for.

    An item is a string, an (id, text) pair, or a mapping with `text_field` and perhaps `id_field`.
    A result's `id` is the item's, or else its position from 0. A bad item is logged, and gets an
    empty result whose `error` says why. The other options are those of `resolve`.
    """
    _check_iterable(texts)
    read_layout("", None, markup)  # a bad option is refused now, and is no fault of an item
    resolver = cached_resolver(model_for(model, language), repeated(trust)).with_threshold(
        threshold
    )
    notes = LoggedNotes()
    nlp = load_pipeline(resolver.parser(optional_text(pipeline), language, notes))
    resolver.load_encoder(notes)
    respond = resolver.batch(notes)

    def result(position: int, item: object) -> Resolved:
        id_ = _id_of(item, id_field, position)
        name = f"item {position}" if id_ is position else f"item {position} (id {id_!r})"
        try:
            document = parse_text(nlp, _text_of(item, text_field), name, notes, markup)
            record = result_record(respond(document))
        except SucreError as error:
            record = {"entities": [], "replacements": [], "resolved": "", "error": str(error)}
            notes.note(f"{name} is not resolved: {error}")
        return Resolved.from_dict(record | {"id": id_})

    return (result(position, item) for position, item in enumerate(texts))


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
        self, name: str, data: bytes, trust: Names, threshold: float | None = None
    ) -> None:
        self.model, self._trust = ModelBytes(name, data), repeated(trust)
        self._threshold = threshold

    @classmethod
    def of_file(
        cls,
        model: File | None,
        trust: Names,
        threshold: float | None = None,
        language: str | None = None,
    ) -> Self:
        path = find_model(model_for(model, language))
        return cls(str(path), path.read_bytes(), trust, threshold)

    def __reduce__(self) -> tuple[object, ...]:
        return DocResolver, (*self.model, self._trust, self._threshold)

    @cached_property
    def _respond(self) -> Callable[[Document], Document]:
        return TextResolver(self.model, self._trust, self._threshold).batch(LoggedNotes())

    def check(self) -> None:
        """Read the model now, so that a bad one is refused before the first text."""
        _ = self._respond

    def record(self, nlp: Any, doc: Any) -> dict[str, Any]:
        """The result for a Doc that `nlp` has parsed, as plain data."""
        return result_record(self._respond(from_doc(nlp, doc)))
