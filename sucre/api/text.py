"""`sucre.resolve`: the chains of a text, with no database."""

from dataclasses import dataclass
from typing import Any

from sucre.api.session import File, Names, optional_text, repeated
from sucre.corpus.errors import SucreError
from sucre.formats.text.resolved import resolved_text
from sucre.preprocess.annotators.spacy.text import from_doc
from sucre.report.progress import LoggedNotes
from sucre.resolver.text import Mention, TextResolver, cached_resolver, mention_chains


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
    resolver = load_resolver(model, trust)
    (response,) = resolver.resolve_texts([("text", text)], optional_text(pipeline), LoggedNotes())
    return Resolved(mention_chains(response), resolved_text(response))


def resolve_doc(nlp: Any, doc: Any, model: File | None, trust: Names) -> list[list[Mention]]:
    """The chains of a spaCy Doc that `nlp` has parsed."""
    return mention_chains(load_resolver(model, trust)(from_doc(nlp, doc), LoggedNotes()))


def load_resolver(model: File | None, trust: Names) -> TextResolver:
    return cached_resolver(model, repeated(trust))
