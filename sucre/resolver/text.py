"""From running text to chains, with no database."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.progress import Progress
from sucre.formats.output import text_output
from sucre.formats.registry import FORMATS, write_documents
from sucre.formats.response import as_response
from sucre.formats.text.reader import read_texts, text_files
from sucre.formats.text.resolved import resolved_text
from sucre.pipeline.models import annotation_notes, model_resolver
from sucre.pipeline.options import DecodeOptions, repeated
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline, recorded_pipeline
from sucre.preprocess.annotators.spacy.text import parse_text
from sucre.preprocess.annotators.vectors import VectorAnnotator
from sucre.report.progress import LoggedNotes
from sucre.report.terminal.tables import chain_text
from sucre.resolver.model import read_model

SHIPPED_MODEL = Path(__file__).parents[1] / "resources" / "models" / "en.sucre"


class Mention(NamedTuple):
    """`text` is the input's `[start:end]`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Resolved:
    chains: list[list[Mention]]
    """The entities that are mentioned more than once, in order of appearance."""
    resolved: str
    """The text with its anaphors replaced."""


class TextResolver:
    """A model, set to find its own markables in documents that a pipeline has annotated."""

    def __init__(self, path: Path, trust: Collection[str] = ()) -> None:
        self._model, self._trust = read_model(path, trust), trust
        self._resolver = model_resolver(self._model, DecodeOptions(path, markables="detected"))
        self._told: set[str] = set()

    def usual_pipeline(self) -> str:
        trained = self._model.description
        return recorded_pipeline(trained.annotation, trained.language)

    def __call__(self, document: Document, progress: Progress) -> Document:
        features = document.features
        for note in annotation_notes(self._model, features["annotation"], features["language"]):
            if note not in self._told:
                self._told.add(note)
                progress.note(note)
        if not len(document.words):
            return document
        if "wordnet" in self._model.description.resources:
            from sucre.preprocess.annotators.wordnet import apply_wordnet

            apply_wordnet(document)
        if encoder := self._model.description.encoder:
            VectorAnnotator(encoder, download=encoder in self._trust)(document)
        return self._resolver(document).response()


def cached_resolver(model: str | Path | None, trust: str | Iterable[str] = ()) -> TextResolver:
    """A model is read again only when its file has changed."""
    path = SHIPPED_MODEL if model is None else Path(model)
    try:
        status = path.stat()
    except OSError as error:
        raise SucreError(f"{path}: {error.strerror}") from None
    return _resolver_of(path.resolve(), repeated(trust), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _resolver_of(path: Path, trust: tuple[str, ...], *_version: int) -> TextResolver:
    return TextResolver(path, trust)


def mention_chains(response: Document) -> list[list[Mention]]:
    text, markables = response.features["text"], response.markables
    starts = response.words["begin_char"][markables["begin"]].tolist()
    ends = response.words["end_char"][markables["end"]].tolist()
    return [
        [Mention(text[starts[row] : ends[row]], starts[row], ends[row]) for row in chain]
        for chain in response.chains()
        if len(chain) > 1
    ]


def resolve(
    text: str,
    model: str | Path | None = None,
    pipeline: str | Path | None = None,
    *,
    trust: str | Iterable[str] = (),
) -> Resolved:
    """The chains of a text, and the text with its anaphors replaced.

    `model` is a model file, by default the shipped English one. `pipeline` is a spaCy pipeline, by
    default the one that annotated the model's training corpus. Both are kept for the next call.
    `trust` names the packages that the model may import, and an encoder that it may download.
    """
    if not isinstance(text, str):
        raise SucreError(f"resolve takes the text as a str, not a {type(text).__name__}")
    resolver, progress = cached_resolver(model, trust), LoggedNotes()
    nlp = load_pipeline(str(pipeline or resolver.usual_pipeline()))
    response = resolver(parse_text(nlp, text, "text", progress), progress)
    return Resolved(mention_chains(response), resolved_text(response))


def resolve_files(
    paths: Sequence[Path],
    model: Path | None,
    pipeline: str | None,
    format: str,
    out: Path | None,
    trust: Collection[str],
    progress: Progress,
) -> None:
    """Each file is one document. `format` is `chains`, or any that can be written."""
    formats = ["chains", *(name for name, each in FORMATS.items() if each.write)]
    if format not in formats:
        raise SucreError(f"cannot write the format '{format}'; {suggest(format, formats)}")
    files = text_files(paths)
    if out and out.resolve() in {file.resolve() for file in files if str(file) != "-"}:
        raise SucreError(f"{out} is also an input; choose another --out")
    with text_output(out) as stream:
        resolver = TextResolver(model or SHIPPED_MODEL, trust)
        nlp = load_pipeline(pipeline or resolver.usual_pipeline())
        responses = (
            resolver(parse_text(nlp, text, name, progress), progress)
            for name, text in read_texts(files)
        )
        if format == "chains":
            stream.writelines(f"{chain_text(response)}\n" for response in responses)
        else:
            write_documents(map(as_response, responses), format, stream, progress.note)
