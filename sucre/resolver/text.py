"""Resolving running text that spaCy has parsed."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.fdl.tree import columns_read
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline, recorded_pipeline
from sucre.preprocess.annotators.spacy.text import parse_text
from sucre.preprocess.annotators.vectors import VectorAnnotator
from sucre.resolver.archive import ModelBytes
from sucre.resolver.building import build_resolver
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
from sucre.resources import find_model


class Mention(NamedTuple):
    """`text` is the input's `[start:end]`."""

    text: str
    start: int
    end: int


class TextResolver:
    """Adds the annotation that a model needs besides the parse, then detects and resolves."""

    def __init__(
        self, path: Path | ModelBytes, trust: Collection[str] = (), threshold: float | None = None
    ) -> None:
        """`threshold` is the confidence that a link needs; by default, the model's own."""
        spec = ResolverSpec(markables="detected", threshold=threshold)
        model = read_model(path, trust)
        self._resolver, _ = build_resolver(spec, model)
        self._path, self._trained, self._trust = path, model.description, trust
        self._vectors: VectorAnnotator | None = None
        self._warned: set[str] = set()
        read = columns_read(trees := self._resolver.trees())
        needed = {column for column in read if is_users(*column)} | gold_only_columns(trees)
        if lacking := needed - missing_in_training(model):
            raise SucreError(
                f"{path} needs the column {listed(lacking)}, which a text lacks; {DEFINE_INSTEAD} "
                "and train again, or use `sucre decode` on a corpus that has it"
            )
        self._empty = needed | (read & SOURCE_COLUMNS)

    def usual_pipeline(self) -> str:
        """The spaCy pipeline that annotated the training corpus, or else the language's."""
        return recorded_pipeline(self._trained.annotation, self._trained.language)

    def resolve_texts(
        self,
        texts: Iterable[tuple[str, str]],
        pipeline: str | None,
        progress: Progress,
        markup: str | None = None,
    ) -> Iterator[Document]:
        """Parse and resolve each pair of a name and a text."""
        nlp = load_pipeline(pipeline or self.usual_pipeline())
        options = (markup,) if markup else ()
        return (
            self(parse_text(nlp, text, name, progress, *options), progress) for name, text in texts
        )

    def __call__(self, document: Document, progress: Progress) -> Document:
        features = document.features
        notes = self._trained.mismatches(features["annotation"], features.get("language"))
        if self._empty:
            notes.append(f"The model reads {listed(self._empty)}, which a text lacks.")
        for note in notes:
            if note not in self._warned:
                self._warned.add(note)
                progress.note(note)
        if not len(document.words):
            return document
        if "wordnet" in self._trained.resources:
            from sucre.preprocess.annotators.wordnet import apply_wordnet

            apply_wordnet(document)
        if encoder := self._trained.encoder:
            if not self._vectors:
                self._vectors = vector_annotator(encoder, self._path, self._trust, progress)
            self._vectors(document)
        return self._resolver(document).response()


def cached_resolver(model: str | Path | None, trust: tuple[str, ...] = ()) -> TextResolver:
    """A model is read again only when its file has changed."""
    path = find_model(model)
    status = path.stat()
    return _resolver_of(path.resolve(), trust, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _resolver_of(path: Path, trust: tuple[str, ...], *_version: int) -> TextResolver:
    return TextResolver(path, trust)


def mention_chains(response: Document) -> list[list[Mention]]:
    """The entities that are mentioned more than once, with offsets into the text."""
    text, markables = response.features["text"], response.markables
    starts = response.words["begin_char"][markables["begin"]].tolist()
    ends = response.words["end_char"][markables["end"]].tolist()
    return [
        [Mention(text[starts[row] : ends[row]], starts[row], ends[row]) for row in chain]
        for chain in response.chains()
        if len(chain) > 1
    ]
