"""`sucre.resolve` and the spaCy component: the chains of a text, with no database."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from sucre.api.session import File, Names, optional_text, repeated
from sucre.corpus.errors import SucreError
from sucre.formats.text.resolved import resolved_text
from sucre.preprocess.annotators.spacy.text import from_doc
from sucre.report.progress import LoggedNotes
from sucre.resolver.archive import ModelBytes
from sucre.resolver.text import Mention, TextResolver, cached_resolver, mention_chains
from sucre.resources import find_model


@dataclass(frozen=True)
class Resolved:
    chains: list[list[Mention]]
    """The entities that are mentioned more than once, in order of appearance."""
    resolved: str
    """The text with its anaphors replaced."""


def resolve(
    text: str, model: File | None = None, pipeline: File | None = None, *, trust: Names = ()
) -> Resolved:
    """The chains of a text, and the text with its anaphors replaced.

    `model` is a model file or a shipped name, by default `en`. `pipeline` is a spaCy pipeline, by
    default the one that annotated the model's training corpus. Both are kept for the next call.
    `trust` names the packages that the model may import, and an encoder that it may download.
    """
    if not isinstance(text, str):
        raise SucreError(f"resolve takes the text as a str, not a {type(text).__name__}")
    resolver = cached_resolver(model, repeated(trust))
    (response,) = resolver.resolve_texts([("text", text)], optional_text(pipeline), LoggedNotes())
    return Resolved(mention_chains(response), resolved_text(response))


class DocResolver:
    """Resolves spaCy Docs. It holds its model file's bytes, and so outlives the file."""

    def __init__(self, name: str, data: bytes, trust: Names) -> None:
        self.model, self._trust = ModelBytes(name, data), repeated(trust)

    @classmethod
    def of_file(cls, model: File | None, trust: Names) -> Self:
        path = find_model(model)
        return cls(str(path), path.read_bytes(), trust)

    def __reduce__(self) -> tuple[object, ...]:
        return DocResolver, (*self.model, self._trust)

    @cached_property
    def _resolver(self) -> TextResolver:
        return TextResolver(self.model, self._trust)

    def check(self) -> None:
        """Read the model now, so that a bad one is refused before the first text."""
        _ = self._resolver

    def chains(self, nlp: Any, doc: Any) -> list[list[Mention]]:
        """The chains of a Doc that `nlp` has parsed."""
        return mention_chains(self._resolver(from_doc(nlp, doc), LoggedNotes()))
