"""Resolving running text that spaCy has parsed, or a document with syntax of its own."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from numbers import Real
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from sucre.corpus.annotation import SyntaxSource
from sucre.corpus.batch import BATCH_WORDS, chunks, in_batches
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, unless_failed
from sucre.corpus.progress import Progress
from sucre.corpus.zeros import empty_nodes
from sucre.fdl.tree import columns_read
from sucre.preprocess.annotators.devices import check_device
from sucre.preprocess.annotators.spacy.pipelines import (
    has_pipeline,
    load_pipeline,
    recorded_pipeline,
)
from sucre.preprocess.annotators.spacy.text import Text, parse_texts
from sucre.preprocess.annotators.vectors import VectorAnnotator
from sucre.preprocess.language_check import language_warning, sure_language
from sucre.preprocess.syntax.dependencies import UNIVERSAL_RELATIONS
from sucre.preprocess.words.lexicon import language_code
from sucre.resolver.archive import ModelBytes, digest
from sucre.resolver.building import CANNOT_RESTORE, build_resolver
from sucre.resolver.chosen_links import linked_responses
from sucre.resolver.columns import (
    DEFINE_INSTEAD,
    SOURCE_COLUMNS,
    gold_only_columns,
    is_users,
    listed,
    missing_in_training,
)
from sucre.resolver.model import read_model
from sucre.resolver.spec import ResolverSpec
from sucre.resolver.vectors import vector_annotator
from sucre.resources import MODELS, MULTILINGUAL_MODEL, find_model, shipped_with_digest

_LANGUAGE_WARNINGS = 5
"""How many texts of one job are named for being in another language."""

Responder: TypeAlias = Callable[[Sequence[Document | SucreError]], list[Document | SucreError]]
"""Gives each document's response, or why it has none. An error in a document's place stays."""


class _Span(NamedTuple):
    text: str
    start: int
    end: int


class Mention(_Span):
    """`text` is the input's `[start:end]`. As a tuple it is just those three."""

    confidence: float = 1.0
    """That of its link to its antecedent; for a first mention, of the best link to it."""
    head: str = ""
    head_start: int = 0
    kind: str = ""
    """One of name, nominal, pronoun and zero. A zero has no characters, and stands by its verb."""


class TextResolver:
    """Adds the annotation that a model needs besides the parse, then detects and resolves."""

    def __init__(
        self, path: Path | ModelBytes, trust: Collection[str] = (), threshold: float | None = None
    ) -> None:
        """`threshold` is the confidence that a link needs; by default, the model's own."""
        spec, model = _spec(threshold), read_model(path, trust)
        self._resolver, _ = build_resolver(spec, model)
        self._path, self._trained, self._trust = path, model.description, trust
        self._restores_zeros = bool(model.detector and model.detector.restorer)
        self._vectors: dict[str | None, VectorAnnotator] = {}  # shared with its copies
        self._device: str | None = None
        self._warned: set[str] = set()
        read = columns_read(trees := self._resolver.trees())
        needed = {column for column in read if is_users(*column)} | gold_only_columns(trees)
        if lacking := needed - missing_in_training(model):
            raise SucreError(
                f"{path} needs the column {listed(lacking)}, which a text lacks; {DEFINE_INSTEAD} "
                "and train again, or use `sucre decode` on a corpus that has it"
            )
        self._empty = needed | (read & SOURCE_COLUMNS)

    def with_threshold(self, threshold: float | None) -> Self:
        """The same at another threshold, without reading the model again."""
        if (threshold := _spec(threshold).threshold) is None:
            return self
        other = copy(self)
        other._resolver = replace(self._resolver, threshold=threshold)
        return other

    def on_device(self, device: str | None) -> Self:
        """The same with its encoder there. By default it runs on a GPU, if there is one."""
        check_device(device)
        other = copy(self)
        other._device = device
        return other

    def usual_pipeline(self) -> str:
        """The spaCy pipeline that annotated the training corpus, or else the language's."""
        if self._needs_language:
            raise SucreError(
                "the model knows several languages; say which one the text is in with --language "
                f"({', '.join(self._languages)})"
            )
        return recorded_pipeline(self._trained.annotation, self._trained.language)

    def parser(self, pipeline: str | None, language: str | None, progress: Progress) -> str:
        """The pipeline that was named, or else the one that the model knows for the language."""
        code = language_code(language)
        if pipeline:
            if code and (own := load_pipeline(pipeline).lang) != code:
                self._warn_once(
                    f"The pipeline is for '{own}', so the text is read as that.", progress
                )
            return pipeline
        if not code:
            return self.usual_pipeline()
        parses = (
            annotation
            for each, annotation in self._sources
            if each == code and SyntaxSource.of(annotation) is SyntaxSource.SPACY
        )
        return recorded_pipeline(next(parses, ""), language)

    def keeps_syntax(self, document: Document, language: str | None) -> bool:
        """Whether a corpus file's prepared document is resolved with its own tags and syntax.

        Unless the language is given, a model that has a usual pipeline takes that one's parse.
        """
        annotation, trained = document.features["annotation"], self._trained
        is_ud = (
            annotation == UNIVERSAL_RELATIONS or SyntaxSource.of(annotation) is SyntaxSource.SPACY
        )
        if not is_ud or all(each != UNIVERSAL_RELATIONS for _, each in self._sources):
            return False
        is_parsed = SyntaxSource.of(trained.annotation) is SyntaxSource.SPACY
        return (
            bool(language)
            or self._needs_language
            or not (is_parsed or has_pipeline(trained.language))
        )

    def language_of(self, document: Document, progress: Progress) -> str | None:
        """For a document that no pipeline reads, and whose language was not given."""
        if own := document.features.get("language"):
            return str(own)
        if len(self._languages) < 2:
            return self._trained.language
        found = sure_language(_prose(document), self._languages)
        self._warn_once(
            f"Text is taken to be in '{found}'; --language names another language."
            if found
            else "The language of some text is not known, which costs accuracy; give --language.",
            progress,
        )
        return found

    @cached_property
    def _sources(self) -> list[tuple[str, str]]:
        """The language code and the annotation of each training corpus, the leading one first."""
        trained = self._trained
        others = ((each["language"], each["annotation"]) for each in trained.corpora)
        pairs = [(trained.language, trained.annotation), *others]
        return [(language_code(language), annotation) for language, annotation in pairs]

    @cached_property
    def _languages(self) -> list[str]:
        return sorted({code for code, _ in self._sources if code})

    @cached_property
    def _needs_language(self) -> bool:
        """A user's model of several languages has that of its leading corpus for a default."""
        return len(self._languages) > 1 and bool(shipped_with_digest(digest(self._path)))

    def _warn_once(self, note: str, progress: Progress) -> None:
        if note not in self._warned:
            self._warned.add(note)
            progress.note(note)

    def resolve_texts(
        self,
        texts: Iterable[tuple[str, str]],
        pipeline: str | None,
        progress: Progress,
        markup: str | None = None,
        language: str | None = None,
    ) -> Iterator[Document]:
        """Parse and resolve each pair of a name and a text."""
        nlp = load_pipeline(self.parser(pipeline, language, progress))
        respond, named = (
            self.responder(progress),
            (Text(text, name, markup) for name, text in texts),
        )
        batches = chunks(named, Text.size, BATCH_WORDS)
        responses = (each for some in batches for each in respond(parse_texts(nlp, some, progress)))
        return map(unless_failed, responses)

    def responder(self, progress: Progress) -> Responder:
        """A function that resolves batches, and names the first few texts in another language."""
        warned = 0

        def respond(batch: Sequence[Document | SucreError]) -> list[Document | SucreError]:
            nonlocal warned
            documents = [each for each in batch if isinstance(each, Document)]
            for document in documents:
                if warned <= _LANGUAGE_WARNINGS and (warning := self._language_warning(document)):
                    warned += 1
                    named = f"{document.name}: {warning}"
                    more = "More texts seem to be in another language; no more are named."
                    progress.note(named if warned <= _LANGUAGE_WARNINGS else more)
            responses = iter(self._or_errors(documents, progress))
            return [next(responses) if isinstance(each, Document) else each for each in batch]

        return respond

    def _or_errors(
        self, documents: list[Document], progress: Progress
    ) -> list[Document | SucreError]:
        """A document that fails, as in a user's function, does not spoil the others."""
        try:
            return [*self(documents, progress)]
        except SucreError as error:
            if len(documents) < 2:
                return [error] * len(documents)
        return [each for document in documents for each in self._or_errors([document], progress)]

    def __call__(self, documents: Sequence[Document], progress: Progress) -> list[Document]:
        """The responses to prepared documents, with each markable's chosen link."""
        for document in documents:
            self._note_mismatches(document, progress)
        worded = [each for each in documents if len(each.words)]
        if "wordnet" in self._trained.resources:
            from sucre.preprocess.annotators.wordnet import apply_wordnet

            for document in worded:
                apply_wordnet(document)
        if worded and (annotator := self.load_encoder(progress)):
            annotator.annotate(worded)
        responses = iter(self.respond(worded))
        return [next(responses) if len(each.words) else each for each in documents]

    def _note_mismatches(self, document: Document, progress: Progress) -> None:
        annotation, language = document.features["annotation"], document.features.get("language")
        notes = self._trained.mismatches(annotation, language)
        is_parsed = SyntaxSource.of(annotation) is SyntaxSource.SPACY
        if empty := self._empty if is_parsed else self._empty - SOURCE_COLUMNS:
            notes.append(f"The model reads {listed(empty)}, which a text lacks.")
        expects_zeros = not self._restores_zeros and self._trained.expects_zeros(language)
        if expects_zeros and not empty_nodes(document.words).any():
            notes.append(f"The model learned from zeros, which this text lacks. {CANNOT_RESTORE}")
        for note in notes:
            self._warn_once(note, progress)

    def load_encoder(self, progress: Progress) -> VectorAnnotator | None:
        """None if the model reads no vectors."""
        if (encoder := self._trained.encoder) and encoder not in self._vectors:
            self._vectors[encoder] = vector_annotator(encoder, self._path, self._trust, progress)
        found = self._vectors.get(encoder)
        return found and replace(found, device=self._device)

    def respond(self, documents: Sequence[Document]) -> list[Document]:
        """Detect and link in documents that have all the annotation that the model reads."""
        detected, link = self._resolver.detect_all(documents), self._resolver.link
        responses = in_batches(lambda batch: linked_responses(link(batch)), detected)
        thresholds = {"thresholds": (self._resolver.threshold, self._trained.threshold)}
        return [replace(each, features=each.features | thresholds) for each in responses]

    def _language_warning(self, document: Document) -> str | None:
        """None if the text may be in the language that it is read as."""
        language = document.features.get("language")
        return language_warning(_prose(document), language) if language else None


def _prose(document: Document) -> str:
    """Its words, which leave out code and markup."""
    return " ".join(document.words["string"])


def model_for(model: str | Path | None, language: str | None) -> str | Path | None:
    """The model that was named, or else the shipped one for the language."""
    if not isinstance(language, str | None):
        raise SucreError(f"the language is a code such as en or de, not {language!r}")
    if model is not None or language_code(language) in ("", "en"):
        return model
    if MULTILINGUAL_MODEL not in MODELS:
        raise SucreError(f"no model for '{language}' is installed; name one with --model")
    return MODELS[MULTILINGUAL_MODEL]


def _spec(threshold: object) -> ResolverSpec:
    if threshold is None:
        return ResolverSpec(markables="detected")
    if isinstance(threshold, bool) or not isinstance(threshold, Real):
        raise SucreError(f"the threshold is a confidence, from 0 to 1, not {threshold!r}")
    return ResolverSpec(markables="detected", threshold=float(threshold))


def cached_resolver(model: str | Path | None, trust: tuple[str, ...] = ()) -> TextResolver:
    """A model is read again only when its file has changed."""
    path = find_model(model)
    status = path.stat()
    return _resolver_of(path.resolve(), trust, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _resolver_of(path: Path, trust: tuple[str, ...], *_version: int) -> TextResolver:
    return TextResolver(path, trust)
